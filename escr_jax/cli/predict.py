"""Find the events in documents, or which sentences of each article describe the same event."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from escr_jax.cli.command import run
from escr_jax.cli.outputs import Outputs, checked_outputs
from escr_jax.cli.predict_flags import model_kind, parse_flags, reading_of, run_of
from escr_jax.cli.summaries import summarise_articles, summarise_events
from escr_jax.cli.workers import chosen_workers
from escr_jax.corpus import Article
from escr_jax.errors import InputError
from escr_jax.formats.files import STANDARD_OUTPUT
from escr_jax.formats.inputs.articles import prediction_record
from escr_jax.formats.inputs.reading import read_articles, read_into
from escr_jax.formats.inputs.staging import StagedInput, open_staging
from escr_jax.formats.outputs.predictions import csv_lines
from escr_jax.formats.outputs.report import MOST_MENTIONS, report_page
from escr_jax.formats.outputs.report_data import Whole
from escr_jax.formats.records import json_lines
from escr_jax.loading import load
from escr_jax.news.run import BATCH_CHARACTERS
from escr_jax.progress import log
from escr_jax.results import SENTENCE_COLUMNS, Clustering, Reiterable, mention_records

if TYPE_CHECKING:
    from escr_jax.news.workers import MakeWorkers
    from escr_jax.store.selection import Selection

_CHARACTERS_AT_ONCE = 100_000_000  # of a store's texts, for one output


def _start() -> None:
    from escr_jax.nn.process import tune_process  # JAX is slow to import: faults come first

    tune_process(training=False)


def _load(name: str) -> Any:
    _start()
    return load(name)


def _nothing(flags: argparse.Namespace) -> str:
    return f"{flags.input[0]}: the input has no text that can be read"


def _predict_articles(
    articles: Sequence[Article], flags: argparse.Namespace, outputs: Outputs
) -> None:
    for name in (
        "report",
        "events",
        "kind",
        "detect",
        "cache",
        "keep_furniture",
        "read_all",
        "scheduler",
        "part_size",
    ):
        if getattr(flags, name):
            raise InputError(
                f"--{name} is for documents, and {flags.input[0]} is read as articles. "
                'Leave it out, or give each record a "text".'
            )
    if not (articles := articles[: flags.limit]):
        outputs.keep_earlier(_nothing(flags))
    from escr_jax.papers.ors.prediction import as_clustering

    labels = _load(flags.model or "sentences").cluster(articles, flags.threshold)
    if outputs.as_csv:
        lines = list(csv_lines(SENTENCE_COLUMNS, mention_records(as_clustering(articles, labels))))
    else:
        lines = [json_lines(map(prediction_record, articles, labels))]
    outputs.write({outputs.output or STANDARD_OUTPUT: lines}, summarise_articles(articles, labels))


def _write_events(
    events: "Selection", outputs: Outputs, kinds: Sequence[str], keep_earlier: bool = False
) -> None:
    """Writes the outputs. A result larger than one batch is streamed from its store."""

    def page(part: Clustering) -> str:
        rejected = tuple(event for event in part.rejected if not kinds or event.kind in kinds)
        in_all = Whole(events.count_events(kinds), events.count_documents(), events.outlets)
        return report_page(replace(part, rejected=rejected), in_all)

    if events.characters <= BATCH_CHARACTERS:
        whole = events.whole(outputs.has_clusters)
        chosen = replace(
            whole, events=tuple(event for event in whole.events if not kinds or event.kind in kinds)
        )
        contents = outputs.of_events(whole, [whole], [chosen], lambda: page(chosen))
        summary = summarise_events(whole, kinds)
    else:
        contents = outputs.of_events(
            events,
            Reiterable(lambda: events.cluster_parts(_CHARACTERS_AT_ONCE)),
            Reiterable(lambda: events.event_parts(_CHARACTERS_AT_ONCE, kinds)),
            lambda: page(events.front(MOST_MENTIONS, _CHARACTERS_AT_ONCE, kinds)),
        )
        summary = summarise_events(events, kinds)
    for file in outputs.earlier if keep_earlier else ():
        log.warning("Nothing is new, so %s is left as it was.", file)
        del contents[file]
    outputs.write(contents, summary)


def _predict_documents(
    staged: StagedInput, flags: argparse.Namespace, outputs: Outputs, make_workers: "MakeWorkers"
) -> None:
    staged.keep_first(flags.limit)
    if flags.store:
        from escr_jax.store.interface import Store

        _start()
        opening = Store(flags.store, flags.model)._added(staged, run_of(flags), make_workers)
    else:
        opening = _load(flags.model or "fast").events_in(staged, run_of(flags), make_workers)
    with opening as events:
        from escr_jax.store.admission import KNOWN

        is_empty = not any(events.documents)
        if is_empty and all(entry.reason != KNOWN for entry in events.skipped):
            reasons = "".join(f" (first skipped: {entry.reason})" for entry in events.skipped[:1])
            outputs.keep_earlier(_nothing(flags) + reasons)
        if flags.store and not is_empty:
            log.info("The articles are in %s. The outputs hold what changed.", flags.store)
        _write_events(events, outputs, flags.kind, keep_earlier=is_empty)


def _read_store(flags: argparse.Namespace, outputs: Outputs) -> None:
    from escr_jax.store.interface import Store

    with Store(flags.store)._period(flags.since, flags.until) as events:
        _write_events(events, outputs, flags.kind)


def _predict(argv: Sequence[str] | None) -> None:
    flags = parse_flags(argv, __doc__)
    kind = None if flags.store else model_kind(flags)
    outputs, reading = checked_outputs(flags), reading_of(flags)
    if not flags.input:
        _read_store(flags, outputs)
    elif kind == "sentences":
        _predict_articles(read_articles(flags.input, reading), flags, outputs)
    else:
        lasting, any_size = bool(flags.store), bool(flags.scheduler or flags.part_size)
        with chosen_workers(flags) as make_workers, open_staging(lasting, flags.replace) as staged:
            may_be_articles = kind is None and not lasting
            articles = read_into(
                staged, flags.input, reading, articles=may_be_articles, any_size=any_size
            )
            if articles is None:
                _predict_documents(staged, flags, outputs, make_workers)
            else:
                _predict_articles(articles, flags, outputs)


def main(argv: Sequence[str] | None = None) -> int:
    return run(_predict, argv)
