"""Reads the articles or documents in paths or in Python values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count
from math import inf
from os import PathLike
from pathlib import Path
from typing import Any

from escr_jax.corpus import Article, Corpus, Document, Name, Skipped
from escr_jax.errors import InputError
from escr_jax.formats.inputs.articles import parse_articles
from escr_jax.formats.inputs.delimited import read_table
from escr_jax.formats.inputs.documents import Entry, Reading, parse_entries
from escr_jax.formats.inputs.ecbplus import is_ecbplus, read_ecbplus
from escr_jax.formats.inputs.feeds import read_feed
from escr_jax.formats.inputs.file_kinds import EXPORT_KINDS, KINDS, folder_files, kind_of
from escr_jax.formats.inputs.parquet import read_parquet
from escr_jax.formats.inputs.partitions import with_partitions
from escr_jax.formats.inputs.prose import PROSE_KINDS, read_if_export, read_prose
from escr_jax.formats.inputs.responses import read_json, record_outlines, unwrapped
from escr_jax.formats.inputs.splits import split_documents, take_split
from escr_jax.formats.inputs.staging import StagedInput, open_staging
from escr_jax.formats.inputs.standin import COMPOSITES, read_standin
from escr_jax.formats.inputs.workbooks import read_workbook
from escr_jax.formats.records import Record, parse_records
from escr_jax.formats.sources import Source
from escr_jax.limits import FILE_BYTES

Paths = Path | Sequence[Path]


def _is_article(record: Record, reading: Reading) -> bool:
    keys = record.fields
    listed = "event_clusters" in keys or ("sentences" in keys and "text" not in keys)
    return listed and "text" not in reading.columns


def _not_documents(place: object) -> InputError:
    return InputError(
        f"{place}: it is in the Articles form, and here the Documents form is needed, as in "
        '{"id": 1, "text": "..."}. For articles, use a model such as sentences.'
    )


def _not_articles(place: object) -> InputError:
    return InputError(
        f"{place}: it is in the Documents form, and here the Articles form is needed, as in "
        '{"id": 1, "sentences": ["...", "..."]}. For documents, use a model such as fast.'
    )


def _listed(paths: Paths) -> Sequence[Path]:
    return [paths] if isinstance(paths, Path) else paths


def _numbered(name: str) -> Iterator[Name]:
    """Yields ids for the documents that have none, in one file of a folder."""
    return chain([name], (f"{name}:{n}" for n in count(2)))


def _entries(path: object, corpus: Corpus) -> Iterator[Entry]:
    for document in corpus.documents:
        yield Entry(
            f"{path} (id {document.id!r})",
            document,
            str(document.date) if document.date else None,
            True,
        )


class _Reader:
    """This adds documents to a staged input, and keeps the records of articles."""

    def __init__(self, staged: StagedInput, reading: Reading, any_size: bool = False) -> None:
        self._most = inf if any_size or staged.lasting else FILE_BYTES
        self._staged, self._reading, self._numbers = staged, reading, count(1)
        self.articles: dict[str, list[Record]] = {}  # by file

    def read(self, paths: Sequence[Path]) -> None:
        for path in paths:
            self._staged.add(self._input(path, alone=len(paths) == 1), self._reading)

    def _input(self, path: Path, alone: bool) -> Iterator[Entry | Skipped]:
        """Yields one input's entries.

        Among several inputs, a lone article's id is its whole path.
        """
        reading, most = self._reading, self._most
        if is_ecbplus(path):
            yield from _entries(path, _corpus(read_ecbplus(path, reading.split), reading))
        elif path.is_dir():
            files, main_kind = folder_files(path, reading.kind)
            for name, file, kind in files:
                doc = name if alone or self._staged.lasting else (path / name).as_posix()
                source = Source(file, reading.encoding, most)
                other = Skipped(doc, f"not a {KINDS[main_kind][0]} file")
                if kind == main_kind or (kind == "txt" and not reading.kind):
                    yield from self._file(source, kind, doc, in_folder=True)
                elif kind in EXPORT_KINDS and not reading.kind:
                    yield from read_if_export(source, kind, _numbered(doc), reading, other)
                else:
                    yield other
        else:
            with Source(path, reading.encoding, most).rereadable() as source:
                name = path.name if alone or self._staged.lasting else path.as_posix()
                yield from self._file(source, kind_of(source, reading.kind), name, in_folder=False)

    def _file(
        self, source: Source, kind: str, name: str, in_folder: bool
    ) -> Iterator[Entry | Skipped]:
        names = _numbered(name) if in_folder else self._numbers
        reading = with_partitions(self._reading, source.path)
        if kind in PROSE_KINDS:
            yield from read_prose(source, kind, name, names, reading, in_folder)
        elif kind in ("csv", "tsv"):
            rows, columns = read_table(source, reading.columns, kind == "tsv")
            yield from parse_entries(rows, reading, names, columns)
        elif kind == "xlsx":
            for sheet in read_workbook(source, reading.columns):
                if isinstance(sheet, Skipped):
                    yield sheet
                else:
                    yield from parse_entries(sheet[0], reading, names, sheet[1])
        elif kind == "json":
            outlines = record_outlines(source)
            if (first := next(outlines, None)) and _is_article(first, reading):
                self.articles[str(source)] = list(parse_records(source.chunks(), source))
            elif first:
                records = read_json(source, chain([first], outlines), reading.columns)
                yield from parse_entries(records, reading, names)
        else:
            rest = read_parquet(source) if kind == "parquet" else read_feed(source)
            yield from parse_entries(rest, reading, names)


def read_into(
    staged: StagedInput,
    paths: Paths,
    reading: Reading,
    *,
    articles: bool = True,
    any_size: bool = False,
) -> list[Article] | None:
    """Adds the input's documents to `staged` or, if it is in the Articles form, returns those."""
    if reading.split and not all(map(is_ecbplus, _listed(paths))):
        with open_staging() as whole:
            labelled = replace(reading, mentions="gold")
            if (records := _read_files(whole, paths, labelled, articles, any_size)) is not None:
                return _articles(records, reading)
            split = split_documents(whole.corpus(gold=True).documents, reading.split)
        staged.add(_entries(_listed(paths)[0], _corpus(split, reading)), Reading())
        return None
    records = _read_files(staged, paths, reading, articles, any_size)
    return None if records is None else _articles(records, reading)


def _read_files(
    staged: StagedInput, paths: Paths, reading: Reading, articles: bool, any_size: bool
) -> list[Record] | None:
    (reader := _Reader(staged, reading, any_size)).read(_listed(paths))
    if not reader.articles:
        return None
    if len(staged) or not articles:
        raise _not_documents(next(iter(reader.articles)))
    return [record for records in reader.articles.values() for record in records]


def read_input(paths: Paths, reading: Reading, *, articles: bool = True) -> list[Article] | Corpus:
    """Returns the input in whichever form it has. ECB+ is documents."""
    with open_staging() as staged:
        parsed_articles = read_into(staged, paths, reading, articles=articles)
        if parsed_articles is not None:
            return parsed_articles
        return staged.corpus(gold=reading.mentions == "gold")


def _corpus(documents: Sequence[Document], reading: Reading) -> Corpus:
    ignored = reading.mentions == "ignore"
    return Corpus(
        tuple(replace(document, mentions=None) if ignored else document for document in documents)
    )


def _articles(records: Sequence[Record], reading: Reading) -> list[Article]:
    articles = parse_articles(records, gold=reading.mentions == "gold")
    return take_split(articles, reading.split) if reading.split else articles


def read_articles(paths: Paths, reading: Reading) -> list[Article]:
    """Returns the articles in files, or the stand-in articles derived from ECB+."""
    articles: list[Article] = []
    records: list[Record] = []
    for path in _listed(paths):
        if is_ecbplus(path):
            splits = [reading.split] if reading.split else COMPOSITES
            articles += [
                article
                for split in splits
                for part in read_standin(path, split).values()
                for article in part
            ]
            continue
        if path.is_dir():
            raise _not_articles(path)
        with Source(path, reading.encoding).rereadable() as source:
            if kind_of(source, reading.kind) not in ("json", "txt"):
                raise _not_articles(source)
            file_records = list(parse_records(source.chunks(), source))
        if (
            file_records
            and "text" in file_records[0].fields
            and "sentences" not in file_records[0].fields
        ):
            raise _not_articles(source)
        records += file_records
    return articles + _articles(records, reading) if records or not articles else articles


def read_documents(paths: Paths, reading: Reading) -> Corpus:
    corpus = read_input(paths, reading, articles=False)
    assert isinstance(corpus, Corpus)
    return corpus


def parse_documents(records: Iterable[Record], reading: Reading) -> Corpus:
    """Returns the records as a corpus. A document without an id is named by its number."""
    with open_staging() as staged:
        staged.add(parse_entries(records, reading, count(1)), reading)
        return staged.corpus(gold=reading.mentions == "gold")


def python_items(inputs: Any) -> Iterable[Any]:
    """Returns the input as an iterable, in which one text or dict is a single item."""
    if isinstance(inputs, str | Mapping):
        return [inputs]
    if not (isinstance(inputs, Iterable) or hasattr(inputs, "__getitem__")):
        raise InputError(f"the input {inputs!r:.40} is no text, dict or list of them. Give one.")
    return inputs


def _python_paths(inputs: Any) -> list[Path]:
    items = inputs if isinstance(inputs, list | tuple) else [inputs]
    return list(map(Path, items)) if all(isinstance(item, PathLike) for item in items) else []


def _python_records(inputs: Any, reading: Reading) -> Iterator[Record]:
    if hasattr(inputs, "columns") and hasattr(inputs, "to_dict"):
        inputs = inputs.to_dict("records")
    for n, item in enumerate(python_items(inputs)):
        if not (item is None or isinstance(item, str | Mapping | float)):
            raise InputError(f"document {n}: {item!r:.40} is neither text nor a dict. Give one.")
        fields = item if isinstance(item, Mapping) else {"number": n, "text": item}
        record = Record(f"document {n}", {str(key): value for key, value in fields.items()})
        if n == 0 and _is_article(record, reading):
            raise InputError('document 0 has "sentences" and no "text". Use load("sentences").')
        yield record


@contextmanager
def stage_inputs(
    inputs: Any, reading: Reading, lasting: bool = False, replacing: bool = False
) -> Iterator[StagedInput]:
    """Reads texts or dicts, one or several, a pandas table, or one or several `Path`s."""
    with open_staging(lasting, replacing) as staged:
        if paths := _python_paths(inputs):
            read_into(staged, paths, reading, articles=False)
        else:
            records = unwrapped(_python_records(inputs, reading), reading.columns)
            staged.add(parse_entries(records, reading, count(0)), reading)
        yield staged


@contextmanager
def stage_corpus(corpus: Corpus) -> Iterator[StagedInput]:
    with open_staging() as staged:
        staged.add(chain(corpus.skipped, _entries("the corpus", corpus)), Reading())
        yield staged
