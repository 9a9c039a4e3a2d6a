"""From a path or from Python values to the articles or the documents in them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from escr_jax.corpus import Article, Corpus, Document, Skipped
from escr_jax.errors import InputError
from escr_jax.formats.articles import parse_articles
from escr_jax.formats.delimited import parse_table
from escr_jax.formats.documents import Reading, parse_documents
from escr_jax.formats.ecbplus import is_ecbplus, read_ecbplus
from escr_jax.formats.files import read_text, suffix
from escr_jax.formats.records import Record, read_records
from escr_jax.formats.splits import split_documents, take_split
from escr_jax.formats.standin import COMPOSITES, read_standin
from escr_jax.limits import check_length

_TABLES = (".csv", ".tsv", ".tab")
_NOT_TEXT = (".xlsx", ".xls", ".ods", ".docx", ".doc", ".pdf", ".zip", ".parquet")


def _are_articles(records: Sequence[Record]) -> bool:
    keys = records[0].fields if records else {}
    return "event_clusters" in keys or ("sentences" in keys and "text" not in keys)


def read_input(path: Path, reading: Reading) -> list[Article] | Corpus:
    """Whichever form the input has. ECB+ is documents."""
    if is_ecbplus(path):
        return _corpus(read_ecbplus(path, reading.split), reading)
    whole = replace(reading, mentions="gold") if reading.split else reading
    if path.is_dir() or suffix(path) == ".txt":
        if whole.mentions == "gold":
            raise InputError(f"{path}: plain text has no labels to score, train on or split by.")
        return _text_files(path, reading.encoding)
    if suffix(path) in _NOT_TEXT:
        raise InputError(f"{path}: this kind of file cannot be read. Save it as CSV or as .txt.")
    if suffix(path) in _TABLES:
        rows, columns = parse_table(read_text(path, reading.encoding), path, reading.columns)
        return parse_documents(rows, whole, columns)
    records = read_records(path, reading.encoding)
    if _are_articles(records) and "text" not in reading.columns:
        return _articles(records, reading)
    corpus = parse_documents(records, whole)
    if not reading.split:
        return corpus
    return _corpus(split_documents(corpus.documents, reading.split), reading)


def _corpus(documents: Sequence[Document], reading: Reading) -> Corpus:
    ignored = reading.mentions == "ignore"
    return Corpus(tuple(replace(d, mentions=None) if ignored else d for d in documents))


def _articles(records: Sequence[Record], reading: Reading) -> list[Article]:
    articles = parse_articles(records, gold=reading.mentions == "gold")
    return take_split(articles, reading.split) if reading.split else articles


def read_articles(path: Path, reading: Reading) -> list[Article]:
    """A file of articles, or the stand-in articles of ECB+."""
    if is_ecbplus(path):
        splits = [reading.split] if reading.split else COMPOSITES
        return [a for s in splits for part in read_standin(path, s).values() for a in part]
    is_json = not path.is_dir() and suffix(path) not in (*_TABLES, *_NOT_TEXT)
    records = read_records(path, reading.encoding) if is_json else []
    keys = records[0].fields if records else {}
    if not is_json or ("text" in keys and "sentences" not in keys):
        raise InputError(
            f"{path}: it is in the Documents form, and here the Articles form is needed, as in "
            '{"id": 1, "sentences": ["...", "..."]}. For documents, use a model such as fast.'
        )
    return _articles(records, reading)


def read_documents(path: Path, reading: Reading) -> Corpus:
    found = read_input(path, reading)
    if not isinstance(found, Corpus):
        raise InputError(
            f"{path}: it is in the Articles form, and here the Documents form is needed, as in "
            '{"id": 1, "text": "..."}. For articles, use a model such as sentences.'
        )
    return found


def _text_files(path: Path, encoding: str | None) -> Corpus:
    files = {path.name: path}
    if path.is_dir():
        named = {file.relative_to(path).as_posix(): file for file in path.rglob("*")}
        files = {n: named[n] for n in sorted(named) if "/." not in f"/{n}" and named[n].is_file()}
        if not any(suffix(file) == ".txt" for file in files.values()):
            raise InputError(
                f"{path}: the folder has no .txt file. Add some, or name a CSV or JSON file itself."
            )
    documents, skipped = [], []
    for name, file in files.items():
        if suffix(file) != ".txt":
            skipped.append(Skipped(name, "not a .txt file"))
        elif (text := read_text(file, encoding)).strip():
            check_length(str(file), len(text))
            documents.append(Document(name, text))
        else:
            skipped.append(Skipped(name, "empty text"))
    return Corpus(tuple(documents), tuple(skipped))


def python_items(inputs: Any) -> list[Any]:
    """One text or dict, or each of several."""
    if isinstance(inputs, str | Mapping):
        return [inputs]
    if not (isinstance(inputs, Iterable) or hasattr(inputs, "__getitem__")):
        raise InputError(f"the input {inputs!r:.40} is no text, dict or list of them. Give one.")
    return list(inputs)


def python_documents(inputs: Any, reading: Reading) -> Corpus:
    """Texts or dicts, one or several, a pandas table, or a `Path` to read."""
    if isinstance(inputs, PathLike):
        return read_documents(Path(inputs), reading)
    if hasattr(inputs, "columns") and hasattr(inputs, "to_dict"):
        inputs = inputs.to_dict("records")
    records = []
    for n, item in enumerate(python_items(inputs)):
        if not (item is None or isinstance(item, str | Mapping | float)):
            raise InputError(f"document {n}: {item!r:.40} is neither text nor a dict. Give one.")
        fields = item if isinstance(item, Mapping) else {"id": n, "text": item}
        records.append(Record(f"document {n}", {str(key): value for key, value in fields.items()}))
    if _are_articles(records):
        raise InputError('document 0 has "sentences" and no "text". Use load("sentences") for it.')
    return parse_documents(records, reading, first_number=0)
