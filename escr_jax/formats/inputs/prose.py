"""Reads files with no columns: a database's export, a web page, or one article as plain text."""

import io
from collections.abc import Iterable, Iterator

from escr_jax.corpus import Document, Name, Skipped
from escr_jax.errors import InputError
from escr_jax.formats.inputs.columns import NAMES
from escr_jax.formats.inputs.documents import Entry, Reading, parse_entries
from escr_jax.formats.inputs.exports.layouts import read_export, read_rich_text
from escr_jax.formats.inputs.web_pages import read_export_page, read_site_page
from escr_jax.formats.records import Record
from escr_jax.formats.sources import Source
from escr_jax.limits import check_cell, check_length

PROSE_KINDS = ("txt", "html", "docx", "rtf")
_NO_EXPORT = "no export of Nexis Uni, Factiva or ProQuest"


def read_prose(
    source: Source, kind: str, name: str, names: Iterator[Name], reading: Reading, in_folder: bool
) -> Iterator[Entry | Skipped]:
    """Yields a file's articles. A lone one gets the id `name`; an export's may use `names`."""
    if reading.mentions == "gold":
        raise InputError(f"{source}: plain text has no labels to score, train on or split by.")
    if (records := _export_records(source, kind)) is not None:
        yield from _entries(records, reading, names)
    elif kind == "html":
        yield from _entries([read_site_page(source)], reading, iter([name]))
    elif kind == "txt":
        yield _plain_article(source, name, reading)
    elif in_folder:
        yield Skipped(name, _NO_EXPORT)
    else:
        raise InputError(
            f"{source}: it is {_NO_EXPORT}. Save one article as .txt, or several as CSV."
        )


def read_if_export(
    source: Source, kind: str, names: Iterator[Name], reading: Reading, otherwise: Skipped
) -> Iterator[Entry | Skipped]:
    """Reads a file that may be a mere note in a folder, and whose faults so stop nothing."""
    try:
        records = None if reading.mentions == "gold" else _export_records(source, kind)
    except InputError as error:
        yield Skipped(otherwise.doc, str(error).removeprefix(f"{source}: ").removesuffix("."))
        return
    yield from [otherwise] if records is None else _entries(records, reading, names)


def _export_records(source: Source, kind: str) -> Iterable[Record] | None:
    """Returns the articles of a database's export, or None for any other file."""
    if kind == "txt":
        return read_export(source.lines, source)
    return read_export_page(source) if kind == "html" else read_rich_text(source, kind)


def _entries(
    records: Iterable[Record], reading: Reading, names: Iterator[Name]
) -> Iterator[Entry | Skipped]:
    """Parses records with known fields. The user's choice of a column can only leave one out."""
    columns = {field: field for field in NAMES if reading.columns.get(field) != ""}
    return parse_entries(records, reading, names, columns)


def _plain_article(source: Source, name: str, reading: Reading) -> Entry | Skipped:
    content = io.StringIO(newline="")
    for chunk in source.chunks():
        content.write(chunk)
        check_cell(str(source), content.tell())
    if not (text := content.getvalue()).strip():
        return Skipped(name, "empty text")
    check_length(str(source), len(text))
    named = reading.columns.get("id") != "" and not source.name
    defaults = reading.defaults
    document = Document(name, text, source=defaults.get("source"))
    return Entry(f"{source} (id {name!r})", document, defaults.get("date"), named)
