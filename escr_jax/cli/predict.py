"""Find the events in documents, or which sentences of each article describe the same event."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

from escr_jax.cli.command import run
from escr_jax.cli.outputs import Outputs, checked_outputs
from escr_jax.cli.predict_flags import (
    IN_PARTS,
    PART_CHARACTERS,
    model_kind,
    parse_flags,
    reading_of,
)
from escr_jax.cli.summaries import summarise_articles, summarise_events
from escr_jax.cli.workers import chosen_workers
from escr_jax.corpus import Article, Corpus, Document, Skipped
from escr_jax.errors import InputError
from escr_jax.formats.files import STANDARD_OUTPUT
from escr_jax.formats.inputs.articles import prediction_record
from escr_jax.formats.inputs.cutting import parts
from escr_jax.formats.inputs.pile import Pile
from escr_jax.formats.inputs.reading import open_input, piled, read_articles
from escr_jax.formats.outputs.predictions import csv_lines
from escr_jax.formats.outputs.report import MOST_MENTIONS, report_page
from escr_jax.formats.records import json_lines
from escr_jax.progress import log
from escr_jax.results import SENTENCE_COLUMNS, Again, Clustering, mention_records

_CHARACTERS_AT_ONCE = 100_000_000  # of a store's texts, for one output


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
    for name in ("report", "events", "detect", "cache", "keep_furniture", "scheduler", "part_size"):
        if getattr(flags, name):
            raise InputError(
                f"--{name} is for documents, and {flags.input[0]} is read as articles. "
                'Leave it out, or give each record a "text".'
            )
    if not (articles := articles[: flags.limit]):
        outputs.keep_earlier(_nothing(flags))
    from escr_jax.pipeline.sentences import as_clustering

    labels = _load(flags.model or "sentences").cluster(articles, flags.threshold)
    if outputs.as_csv:
        lines = list(csv_lines(SENTENCE_COLUMNS, mention_records(as_clustering(articles, labels))))
    else:
        lines = [json_lines(map(prediction_record, articles, labels))]
    outputs.write({outputs.output or STANDARD_OUTPUT: lines}, summarise_articles(articles, labels))


def _write_whole(result: Clustering, flags: argparse.Namespace, outputs: Outputs) -> None:
    if not result.documents:
        _keep_earlier(result.skipped, flags, outputs)
    contents = outputs.of_events(result, [result], lambda: report_page(result))
    outputs.write(contents, summarise_events(result))


def _keep_earlier(skipped: Sequence[Skipped], flags: argparse.Namespace, outputs: Outputs) -> None:
    reasons = "".join(f" (first skipped: {entry.reason})" for entry in skipped[:1])
    outputs.keep_earlier(_nothing(flags) + reasons)


def _write_streamed(events: Any, outputs: Outputs) -> None:
    """Of a `Selection`."""
    contents = outputs.of_events(
        events,
        Again(lambda: events.parts(_CHARACTERS_AT_ONCE)),
        lambda: report_page(events.front(MOST_MENTIONS, _CHARACTERS_AT_ONCE), events.size),
    )
    outputs.write(contents, summarise_events(events))


def _predict_documents(
    found: Corpus | Pile, flags: argparse.Namespace, outputs: Outputs, workers: Any
) -> None:
    model, run = _load(flags.model or "fast"), _run(flags)
    size = flags.part_size or (None if flags.split else PART_CHARACTERS)  # a split is for scores
    if size and model.config.kind in IN_PARTS:
        cut = Again(partial(_parts, found, flags.limit, size))
        if (count := sum(1 for _ in cut)) > 1:
            from escr_jax.archive import linked_in_parts

            with linked_in_parts(workers(model, run), cut, count, found.skipped) as events:
                if not any(events.documents):
                    _keep_earlier(events.skipped, flags, outputs)
                _write_streamed(events, outputs)
            return
    if isinstance(found, Pile):
        corpus = found.corpus(limit=flags.limit)
    else:
        corpus = replace(found, documents=found.documents[: flags.limit])
    if flags.scheduler:
        from escr_jax.pipeline.tasks import resolve_on

        _write_whole(resolve_on(workers(model, run), corpus), flags, outputs)
    else:
        _write_whole(model.resolve(corpus, run), flags, outputs)


def _parts(found: Corpus | Pile, limit: int | None, size: int) -> Iterator[list[Document]]:
    if isinstance(found, Pile):
        return parts(found.by_date(limit), size)
    return parts(sorted(found.documents[:limit], key=lambda d: (d.date is None, d.date)), size)


def _use_store(flags: argparse.Namespace, outputs: Outputs, workers: Any) -> None:
    with ExitStack() as stack:
        pile = flags.input and stack.enter_context(piled(flags.input, reading_of(flags), True))
        if flags.input and not len(pile):
            outputs.keep_earlier(_nothing(flags))
        from escr_jax.store import Store

        store = Store(flags.store, flags.model)
        if flags.input:
            _start()
            events = stack.enter_context(store._added(pile, _run(flags), flags.limit, workers))
            log.info("%s is up to date. The outputs hold what changed.", flags.store)
        else:
            events = stack.enter_context(store._period(flags.since, flags.until))
        _write_streamed(events, outputs)


def _predict(argv: Sequence[str] | None) -> None:
    flags = parse_flags(argv, __doc__)
    outputs, kind = checked_outputs(flags), None if flags.store else model_kind(flags)
    with chosen_workers(flags) as workers:
        if flags.store:
            _use_store(flags, outputs, workers)
        elif kind == "sentences":
            _predict_articles(read_articles(flags.input, reading_of(flags)), flags, outputs)
        else:
            options = {
                "articles": kind is None,
                "any_size": bool(flags.scheduler or flags.part_size),
            }
            with open_input(flags.input, reading_of(flags), **options) as found:
                if isinstance(found, list):
                    _predict_articles(found, flags, outputs)
                else:
                    _predict_documents(found, flags, outputs, workers)


def main(argv: Sequence[str] | None = None) -> int:
    return run(_predict, argv)
