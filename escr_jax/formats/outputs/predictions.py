"""Writes a clustering as JSON or CSV, and reads it back for scoring."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from operator import attrgetter, index
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from escr_jax.corpus import Document, Mention, Span
from escr_jax.errors import InputError
from escr_jax.formats.files import check_format
from escr_jax.formats.records import Record
from escr_jax.grouping import group
from escr_jax.results import Cluster, Event, Figure, Lookalike, Result, Support

FORMAT = 1
_DOCUMENT_KEYS = (
    "id",
    "title",
    "date",
    "source",
    "url",
    "story",
    "event",
    "copy_of",
    "passed_over",
    "language",
)
_PARTS = (Figure, Lookalike, Support)
_FORMULA_STARTS = ("=", "+", "-", "@")


def _as_text(value: object) -> object:
    """Puts an apostrophe before a cell that a spreadsheet would run as a formula."""
    if isinstance(value, str) and (
        value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))
    ):
        return f"'{value}"
    return value


def csv_lines(columns: Sequence[str], records: Iterable[dict[str, Any]]) -> Iterator[str]:
    """Yields the lines of a CSV. It starts with a BOM, without which Excel misreads UTF-8."""
    row = csv.writer(SimpleNamespace(write=str)).writerow  # it returns what it would write
    yield "\ufeff" + row(columns)
    yield from (row(map(_as_text, record.values())) for record in records)


def as_json(value: object) -> object:
    """Converts what `json` does not know: a date, or a figure or another part of an event."""
    if isinstance(value, _PARTS):
        return {key: getattr(value, key) for key in value.__slots__}
    return str(value)


def clustering_json(clustering: Result) -> Iterator[str]:
    """Yields one JSON object, with a document, story, event or cluster on each line."""
    dump = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=as_json).encode
    yield f'{{"format": {FORMAT}, "skipped": {dump(list(map(vars, clustering.skipped)))}'
    documents = (
        {key: getattr(document, key) for key in _DOCUMENT_KEYS} for document in clustering.documents
    )
    tables = {
        "documents": documents,
        "stories": map(vars, clustering.stories),
        "events": _records(clustering.events, Event),
        "rejected": _records(clustering.rejected, Event),
        "clusters": _records(clustering.clusters, Cluster),
    }
    for name, rows in tables.items():
        yield f', "{name}": [\n'
        yield from (",\n" * (n > 0) + dump(row) for n, row in enumerate(rows))
        yield "\n]"
    yield "}\n"


def _records(rows: Iterable[Cluster], kind: type[Cluster]) -> Iterator[dict[str, object]]:
    keys = [field.name for field in fields(kind) if field.name != "mentions"]
    cells_of = attrgetter(*keys)
    for row in rows:
        yield dict(zip(keys, cells_of(row), strict=True), mentions=list(map(_span, row.mentions)))


def _span(mention: Mention) -> dict[str, object]:
    return {"doc": mention.doc, "start": mention.start, "end": mention.end, "text": mention.text}


def is_clustering(records: Sequence[Record]) -> bool:
    return len(records) == 1 and "clusters" in records[0].fields


def parse_clustering(path: Path, record: Record, gold: Sequence[Document]) -> list[list[Span]]:
    """Returns a prediction's clusters, checked against the documents that it should be about."""
    check_format(path, record.fields.get("format", FORMAT), FORMAT)
    texts = {str(document.id): document.text for document in gold}
    owners: dict[Span, int] = {}
    try:
        for n, cluster in enumerate(record.fields["clusters"]):
            for mention in cluster["mentions"]:
                span = doc, start, end = (
                    str(mention["doc"]),
                    index(mention["start"]),
                    index(mention["end"]),
                )
                place = f"{path}, cluster {n}: the mention {start}-{end} of document {doc!r}"
                if doc not in texts:
                    raise InputError(
                        f"{place}: the gold data has no such id. "
                        "Predict on the gold data, with the same --split."
                    )
                text = texts[doc][start:end]
                if not 0 <= start < end <= len(texts[doc]) or mention.get("text", text) != text:
                    raise InputError(
                        f"{place} does not fit the gold text, which has {text!r:.40} there. "
                        "Predict on the gold data."
                    )
                if span in owners:
                    raise InputError(f"{place} is in cluster {owners[span]} too. Keep it in one.")
                owners[span] = n
    except (KeyError, TypeError) as error:
        raise InputError(
            f'{path}: not a prediction on documents ({error!r}). Each of its "clusters" needs '
            '"mentions", each with a "doc", a "start" and an "end".'
        ) from None
    return group(owners, owners.values())
