"""Reads labelled news, which trains a `news` model: documents with labelled words and spans."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from escr_jax.corpus import Document, Name
from escr_jax.errors import InputError
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import parse_documents
from escr_jax.formats.records import Record, read_records


class Word(NamedTuple):
    start: int
    end: int
    event: str | None  # happening/aspect, or None where it is of no one happening
    status: str | None


class Stretch(NamedTuple):
    start: int
    end: int
    furniture: bool


@dataclass(frozen=True)
class LabelledNews:
    """These documents are linked as one corpus. The labels are keyed by document id."""

    name: str
    documents: tuple[Document, ...]
    words: dict[Name, list[Word]]
    stretches: dict[Name, list[Stretch]] = field(default_factory=dict)
    stories: dict[Name, str] = field(default_factory=dict)
    weight: float = 1.0  # of its examples


def read_labelled_news(
    folder: Path, statuses: tuple[str, ...], prefix: str = ""
) -> list[LabelledNews]:
    if not (files := sorted(f for f in folder.glob("*.jsonl") if f.name.startswith(prefix))):
        raise InputError(
            f"{folder}: no folder with {prefix}*.jsonl files of labelled news. "
            "docs/real-news.md makes one."
        )
    return [_corpus(file, statuses) for file in files]


def _corpus(file: Path, statuses: tuple[str, ...]) -> LabelledNews:
    records = read_records(file)
    corpus = parse_documents(records, Reading())
    if corpus.skipped or not records:
        raise InputError(f"{file}: it is empty, or a record has no text. Remove that.")
    words, stretches, stories, weights = {}, {}, {}, []
    for document, record in zip(corpus.documents, records, strict=True):
        try:
            words[document.id] = [Word(*label) for label in record.fields.get("words", ())]
            stretches[document.id] = [
                Stretch(*label) for label in record.fields.get("furniture", ())
            ]
            weights.append(float(record.fields.get("weight", 1)))
            _check(record, document, [*words[document.id], *stretches[document.id]], statuses)
        except (TypeError, ValueError) as error:
            raise record.fault(
                f"its labels are malformed ({error}). See docs/formats.md."
            ) from None
        if story := record.fields.get("story"):
            stories[document.id] = str(story)
    return LabelledNews(file.stem, corpus.documents, words, stretches, stories, max(weights))


def _check(
    record: Record, document: Document, labels: list[Word | Stretch], statuses: tuple[str, ...]
) -> None:
    for label in labels:
        if not 0 <= label.start < label.end <= len(document.text):
            raise record.fault(f"the label {list(label)} is outside the text. Count from 0.")
        if isinstance(label, Word) and label.status not in (None, *statuses):
            raise record.fault(
                f"{label.status!r} is no status. Give null or one of: {', '.join(statuses)}."
            )
