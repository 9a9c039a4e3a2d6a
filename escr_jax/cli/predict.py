"""Find the events in documents, or which sentences of each article describe the same event."""

import argparse
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from escr_jax.cli.command import SPLITS, Parser, path, run
from escr_jax.cli.outputs import Outputs, checked_outputs
from escr_jax.cli.summaries import summarise_articles, summarise_events
from escr_jax.corpus import Article, Corpus
from escr_jax.errors import InputError
from escr_jax.formats.files import STANDARD_OUTPUT, check_writable
from escr_jax.formats.inputs.articles import prediction_record
from escr_jax.formats.inputs.columns import NAMES
from escr_jax.formats.inputs.dates import ORDERS
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.file_kinds import KINDS
from escr_jax.formats.inputs.reading import piled, read_articles, read_documents, read_input
from escr_jax.formats.model_folder import find_model, read_manifest
from escr_jax.formats.outputs.predictions import csv_lines
from escr_jax.formats.outputs.report import MOST_MENTIONS, report_page
from escr_jax.formats.records import json_lines
from escr_jax.progress import log
from escr_jax.results import SENTENCE_COLUMNS, Again, mention_records

_CHARACTERS_AT_ONCE = 100_000_000  # of a store's texts, for one output
_FOR_INPUT = ("threshold", "limit", "split", "detect", "keep_furniture", "cache")


def _flags(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__)
    add = parser.add_argument
    add("--input", type=path, nargs="+", action="extend", help="files, folders, or - for a pipe")
    add("--model", help="a bundled name or a folder (default: fast, or sentences for articles)")
    add("--output", type=path, help="a .json or .csv file (default: print JSON)")
    add("--events", type=path, help="a .csv file with a row for each event")
    add("--report", type=path, help="an .html page of the events in documents")
    add("--store", type=path, help="an event store, to add the input to or else to read")
    add("--since", metavar="DAY", help="read the store's events with a report from this day")
    add("--until", metavar="DAY", help="and up to this one")
    add("--split", choices=SPLITS, help="the part of a labelled input to use")
    add("--detect", action="store_true", help="find mentions, even where they are given")
    add("--keep_furniture", action="store_true", help="read footers, teasers and markup as text")
    add("--threshold", type=float, help="from 0 to 1; higher links less")
    add("--limit", type=int, help="use only the first N articles or documents")
    add("--cache", type=path, help="a folder that keeps encoded sentences for later runs")
    for field in NAMES:
        add(f"--{field}_column", metavar="NAME", help=f"the column or key of the {field}")
    add("--date_order", choices=ORDERS, help="how to read a date such as 3/4/2024")
    add("--encoding", help="of the input (default: UTF-8)")
    add("--input_format", choices=KINDS, help="where the input's name does not say it")
    flags = parser.parse_args(argv)
    if not (flags.input or flags.store):
        parser.error("the following arguments are required: --input, or --store")
    if (flags.since, flags.until) != (None, None) and (flags.input or not flags.store):
        raise InputError("--since and --until read a store. Give --store, and leave out --input.")
    for name in _FOR_INPUT:
        if not flags.input and getattr(flags, name) != parser.get_default(name):
            raise InputError(f"--{name} is for adding to a store. Give --input, or leave it out.")
    if flags.threshold is not None and not 0 <= flags.threshold <= 1:
        raise InputError(f"--threshold={flags.threshold}: not a probability. Give 0 to 1.")
    if flags.limit is not None and flags.limit < 1:
        raise InputError(f"--limit={flags.limit}: nothing would be left. Give 1 or more.")
    if flags.cache:
        check_writable(flags.cache / "encoded.sqlite")
    return flags


def _reading(flags: argparse.Namespace) -> Reading:
    columns = {f: name for f in NAMES if (name := getattr(flags, f"{f}_column")) is not None}
    mentions: Any = "ignore" if flags.detect else "given"
    return Reading(
        flags.split, flags.encoding, mentions, columns, flags.date_order, flags.input_format
    )


def _read(flags: argparse.Namespace) -> list[Article] | Corpus:
    if flags.model is None:
        return read_input(flags.input, _reading(flags))
    kind = read_manifest(find_model(flags.model)).config.kind
    if job := {"roles": "it tags roles", "news": "it serves other models"}.get(kind):
        raise InputError(f"--model={flags.model}: {job} and links no events. Try fast.")
    return (read_articles if kind == "sentences" else read_documents)(flags.input, _reading(flags))


def _start() -> None:
    from escr_jax.nn.process import tune_process  # JAX is slow to import: faults come first

    tune_process(training=False)


def _load(name: str) -> Any:
    from escr_jax import pipeline

    _start()
    return pipeline.load(name)


def _run(flags: argparse.Namespace) -> Any:
    from escr_jax.pipeline.documents import Run

    return Run(flags.threshold, flags.split, flags.cache, flags.keep_furniture)


def _nothing(flags: argparse.Namespace) -> str:
    return f"{flags.input[0]}: the input has no text that can be read"


def _predict_articles(
    articles: Sequence[Article], flags: argparse.Namespace, outputs: Outputs
) -> None:
    for name in ("report", "events", "detect", "cache", "keep_furniture"):
        if getattr(flags, name):
            raise InputError(
                f"--{name} is for documents, and {flags.input[0]} is read as articles. "
                'Leave it out, or give each record a "text".'
            )
    if not articles:
        outputs.keep_earlier(_nothing(flags))
    from escr_jax.pipeline.sentences import as_clustering

    labels = _load(flags.model or "sentences").cluster(articles, flags.threshold)
    if outputs.as_csv:
        lines = list(csv_lines(SENTENCE_COLUMNS, mention_records(as_clustering(articles, labels))))
    else:
        lines = [json_lines(map(prediction_record, articles, labels))]
    outputs.write({outputs.output or STANDARD_OUTPUT: lines}, summarise_articles(articles, labels))


def _predict_documents(corpus: Corpus, flags: argparse.Namespace, outputs: Outputs) -> None:
    result = _load(flags.model or "fast").resolve(corpus, _run(flags))
    if not result.documents:
        reasons = "".join(f" (first skipped: {entry.reason})" for entry in result.skipped[:1])
        outputs.keep_earlier(_nothing(flags) + reasons)
    contents = outputs.of_events(result, [result], lambda: report_page(result))
    outputs.write(contents, summarise_events(result))


def _use_store(flags: argparse.Namespace, outputs: Outputs) -> None:
    with ExitStack() as stack:
        pile = flags.input and stack.enter_context(piled(flags.input, _reading(flags), True))
        if flags.input and not len(pile):
            outputs.keep_earlier(_nothing(flags))
        from escr_jax.store import Store

        store = Store(flags.store, flags.model)
        if flags.input:
            _start()
            events = stack.enter_context(store._added(pile, _run(flags), flags.limit))
            log.info("%s is up to date. The outputs hold what changed.", flags.store)
        else:
            events = stack.enter_context(store._period(flags.since, flags.until))
        contents = outputs.of_events(
            events,
            Again(lambda: events.parts(_CHARACTERS_AT_ONCE)),
            lambda: report_page(events.front(MOST_MENTIONS, _CHARACTERS_AT_ONCE), events.size),
        )
        outputs.write(contents, summarise_events(events))


def _predict(argv: Sequence[str] | None) -> None:
    flags = _flags(argv)
    outputs = checked_outputs(flags)
    if flags.store:
        _use_store(flags, outputs)
    elif isinstance(found := _read(flags), Corpus):
        _predict_documents(replace(found, documents=found.documents[: flags.limit]), flags, outputs)
    else:
        _predict_articles(found[: flags.limit], flags, outputs)


def main(argv: Sequence[str] | None = None) -> int:
    return run(_predict, argv)
