"""Find the events in documents, or which sentences of each article describe the same event."""

import argparse
import logging
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from escr_jax.cli.command import SPLITS, Parser, path, run
from escr_jax.cli.summaries import summarise_articles, summarise_events
from escr_jax.corpus import MENTION_COLUMNS, SENTENCE_COLUMNS, Article, Corpus
from escr_jax.errors import InputError
from escr_jax.formats.articles import prediction_record
from escr_jax.formats.columns import NAMES
from escr_jax.formats.dates import ORDERS
from escr_jax.formats.documents import Reading
from escr_jax.formats.files import check_writable, encode_text, suffix, write_file
from escr_jax.formats.inputs import read_articles, read_documents, read_input
from escr_jax.formats.model_folder import find_model, read_manifest
from escr_jax.formats.predictions import clustering_csv, clustering_json, events_csv
from escr_jax.formats.records import json_lines

log = logging.getLogger("escr_jax")
_OUTPUTS = ("output", "events", "report")


def _flags(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__)
    add = parser.add_argument
    add("--input", required=True, type=path, help="CSV, TSV, JSON, .txt, a folder, or ECB+")
    add("--model", help="a bundled name or a folder (default: fast, or sentences for articles)")
    add("--output", type=path, help="a .json or .csv file (default: print JSON)")
    add("--events", type=path, help="a .csv file with a row for each event")
    add("--report", type=path, help="an .html page of the events in documents")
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
    flags = parser.parse_args(argv)
    if flags.threshold is not None and not 0 <= flags.threshold <= 1:
        raise InputError(f"--threshold={flags.threshold}: not a probability. Give 0 to 1.")
    if flags.limit is not None and flags.limit < 1:
        raise InputError(f"--limit={flags.limit}: nothing would be left. Give 1 or more.")
    taken = {flags.input.resolve(): "the input"}
    for name in _OUTPUTS:
        if file := getattr(flags, name):
            check_writable(file)
            if file.resolve() in taken and (file.is_file() or not file.exists()):
                raise InputError(f"--{name}={file}: this is {taken[file.resolve()]}. Rename it.")
            taken[file.resolve()] = f"the {name}"
    if flags.cache:
        check_writable(flags.cache / "encoded.sqlite")
    if flags.output and suffix(flags.output) in (".html", ".tsv", ".xlsx"):
        raise InputError(f"--output={flags.output}: give .json or .csv, or --report for a page.")
    if flags.events and suffix(flags.events) not in (".csv", ""):
        raise InputError(f"--events={flags.events}: give .csv, or --output for JSON.")
    return flags


def _read(flags: argparse.Namespace) -> list[Article] | Corpus:
    columns = {f: name for f in NAMES if (name := getattr(flags, f"{f}_column")) is not None}
    reading = Reading(
        flags.split,
        flags.encoding,
        "ignore" if flags.detect else "given",
        columns,
        flags.date_order,
    )
    if flags.model is None:
        return read_input(flags.input, reading)
    kind = read_manifest(find_model(flags.model)).config.kind
    if job := {"roles": "it tags roles", "news": "it serves other models"}.get(kind):
        raise InputError(f"--model={flags.model}: {job} and links no events. Try fast.")
    return (read_articles if kind == "sentences" else read_documents)(flags.input, reading)


def _load(name: str) -> Any:
    from escr_jax import pipeline  # JAX is slow to import: faults in the input come first
    from escr_jax.models.devices import tune_process

    tune_process(training=False)
    return pipeline.load(name)


def _write(output: Path | None, lines: Iterable[str]) -> None:
    if output:
        write_file(output, lines)
    else:
        sys.stdout.buffer.writelines(map(encode_text, lines))
        sys.stdout.flush()


def _predict_articles(articles: Sequence[Article], flags: argparse.Namespace) -> str:
    for name in ("report", "events", "detect", "cache", "keep_furniture"):
        if getattr(flags, name):
            raise InputError(
                f"--{name} is for documents, and {flags.input} is read as articles. "
                'Leave it out, or give each record a "text".'
            )
    from escr_jax.pipeline.sentences import as_clustering

    labels = _load(flags.model or "sentences").cluster(articles, flags.threshold)
    if flags.output and suffix(flags.output) == ".csv":
        _write(flags.output, clustering_csv(as_clustering(articles, labels), SENTENCE_COLUMNS))
    else:
        _write(flags.output, [json_lines(list(map(prediction_record, articles, labels)))])
    return summarise_articles(articles, labels)


def _predict_documents(corpus: Corpus, flags: argparse.Namespace) -> str:
    from escr_jax.pipeline.documents import Run

    options = Run(flags.threshold, flags.split, flags.cache, flags.keep_furniture)
    result = _load(flags.model or "fast").resolve(corpus, options)
    if flags.report:
        from escr_jax.formats.report import report_page

        write_file(flags.report, report_page(result))
    if flags.events:
        write_file(flags.events, events_csv(result))
    if flags.output and suffix(flags.output) == ".csv":
        _write(flags.output, clustering_csv(result, MENTION_COLUMNS))
    elif flags.output or not ((flags.report or flags.events) and sys.stdout.isatty()):
        _write(flags.output, clustering_json(result))
    return summarise_events(result)


def _predict(argv: Sequence[str] | None) -> None:
    flags = _flags(argv)
    found = _read(flags)
    if isinstance(found, Corpus):
        corpus = replace(found, documents=found.documents[: flags.limit])
        log.info("%s", _predict_documents(corpus, flags))
    else:
        log.info("%s", _predict_articles(found[: flags.limit], flags))
    for file in filter(None, (getattr(flags, name) for name in _OUTPUTS)):
        log.info("Wrote %s", file)


def main(argv: Sequence[str] | None = None) -> int:
    return run(_predict, argv)
