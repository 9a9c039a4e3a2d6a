"""Reads labelled reports, which train the reader: articles with the events that they tell of.

Offsets count in the title, a line break and the text, so that a label can lie in the title.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from escr_jax.corpus import Document
from escr_jax.errors import InputError
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import parse_documents
from escr_jax.formats.records import Record, read_records
from escr_jax.kinds import KINDS, TOLLS

Extent: TypeAlias = tuple[int, int]
_WITH_VALUES = ("day", "place", *TOLLS)
_WITHOUT_VALUES = ("mentions", "title", "actors", "victims")


@dataclass(frozen=True)
class LabelledEvent:
    slug: str  # the event's name, which is the same in every article of a file
    kind: str | None
    planned: bool
    main: bool
    spans: Mapping[str, list[Extent]]  # by field
    values: Mapping[str, Any]  # of the day, the place and each toll that is labelled


@dataclass(frozen=True)
class LabelledArticle:
    document: Document
    read_to: int  # the offset up to which the labels are complete
    names: list[Extent]  # of places
    events: list[LabelledEvent]
    story: str | None
    weight: float  # of its corpus's examples
    is_complete: bool  # Otherwise only some of its events, or some of their facts, are labelled.
    rejected: list[Extent]  # mentions that are known to name no event

    @property
    def text_start(self) -> int:
        return len(self.document.title or "") + 1


def read_labelled_reports(path: Path) -> dict[str, list[LabelledArticle]]:
    """Returns the articles of a file, or of each file in a folder, by the file's name."""
    if not (files := [path] if path.is_file() else sorted(path.glob("*.jsonl"))):
        raise InputError(
            f"{path}: no .jsonl file of labelled reports, or folder of them. See docs/training.md."
        )
    return {file.stem: _articles(file) for file in files}


def _articles(file: Path) -> list[LabelledArticle]:
    records = read_records(file)
    corpus = parse_documents(records, Reading())
    if corpus.skipped or not records:
        raise InputError(f"{file}: it is empty, or a record has no text or is a copy. Remove that.")
    articles = []
    for document, record in zip(corpus.documents, records, strict=True):
        try:
            articles.append(_article(document, record))
        except (KeyError, TypeError, ValueError) as error:
            raise record.fault(
                f"its labels are malformed ({error!r}). See docs/formats.md."
            ) from None
    return articles


def _article(document: Document, record: Record) -> LabelledArticle:
    # The offsets count any spaces around the title, which reading a document strips.
    document = replace(document, title=record.fields.get("title"))
    length = len(document.title or "") + 1 + len(document.text)

    def extents(pairs: Any) -> list[Extent]:
        offsets = [(int(start), int(end)) for start, end in pairs]
        if not all(0 <= start < end <= length for start, end in offsets):
            raise ValueError("a span lies outside the title and the text")
        return offsets

    events = []
    for fields in record.fields["events"]:
        if fields.get("kind") not in (None, *KINDS):
            raise ValueError(f"{fields['kind']} is no kind of event")
        given = {name: fields[name] for name in _WITH_VALUES if name in fields}
        spans = {name: extents(fields.get(name, ())) for name in _WITHOUT_VALUES}
        spans |= {
            name: extents(given[name]["spans"] if name in given else ()) for name in _WITH_VALUES
        }
        values = {name: fact["value"] for name, fact in given.items()}
        planned, main = fields.get("status") == "planned", bool(fields.get("main"))
        events.append(
            LabelledEvent(str(fields["slug"]), fields.get("kind"), planned, main, spans, values)
        )
    read_to, names = int(record.fields.get("read_to", length)), record.fields.get("names", ())
    return LabelledArticle(
        document,
        read_to,
        extents(names),
        events,
        record.fields.get("story"),
        float(record.fields.get("weight", 1)),
        "names" in record.fields,
        extents(record.fields.get("rejected", ())),
    )
