"""Tells which database made a file, and reads the lines of its Word and RTF files."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from escr_jax.formats.inputs.exports import factiva, nexis, proquest
from escr_jax.formats.inputs.extras import ARCHIVE_FAULTS, check_archive, damaged, require
from escr_jax.formats.records import Record
from escr_jax.formats.sources import Source, checked_encoding
from escr_jax.limits import WHOLE_FILE_BYTES, check_cell
from escr_jax.text.tags import with_whole_characters

_LONGEST_MARK = 200  # characters


class Layout(NamedTuple):
    database: str
    divider: re.Pattern[str]  # the line between articles
    marks: set[re.Pattern[str]]  # lines that together show the layout
    article: Callable[[list[str]], dict[str, Any] | None]  # from the lines up to the next divider


_LAYOUTS = (
    Layout("Nexis Uni", nexis.LAST_LINE, {nexis.LAST_LINE, nexis.BODY}, nexis.article),
    Layout("LexisNexis", nexis.NUMBER_LINE, {nexis.NUMBER_LINE, nexis.LENGTH}, nexis.text_article),
    Layout("Factiva", factiva.LAST_LINE, {factiva.LAST_LINE, factiva.WORD_COUNT}, factiva.article),
    Layout("ProQuest", proquest.RULE, {proquest.RULE, proquest.FIELD_LINE}, proquest.article),
    # One article that was cut from an export has no rule.
    Layout("ProQuest", proquest.RULE, {proquest.ID_LINE, proquest.FIELD_LINE}, proquest.article),
)
_MARKS = {mark for layout in _LAYOUTS for mark in layout.marks}


def _trimmed(line: str) -> str:
    """Strips a line, and makes plain the no-break spaces that Word and browsers put in labels."""
    return line.replace("\xa0", " ").strip()


def find_layout(lines: Iterable[str]) -> Layout | None:
    """Returns the first layout of which all the marks occur."""
    seen: set[re.Pattern[str]] = set()
    for line in filter(None, map(_trimmed, lines)):
        seen.update(mark for mark in _MARKS if mark.fullmatch(line[:_LONGEST_MARK]))
        for layout in _LAYOUTS:
            if layout.marks <= seen:
                return layout
    return None


def read_export(read_lines: Callable[[], Iterable[str]], source: Source) -> Iterator[Record] | None:
    """Returns the articles in the lines, or None if they are no database's export."""
    if not (layout := find_layout(read_lines())):
        return None
    articles = filter(None, map(layout.article, _stretches(read_lines(), layout, source)))
    return (Record(f"{source}, article {n}", fields) for n, fields in enumerate(articles, 1))


def _stretches(lines: Iterable[str], layout: Layout, source: Source) -> Iterator[list[str]]:
    """Yields the lines up to each divider, with it, and then those after the last."""
    stretch, size = [], 0
    for line in map(_trimmed, lines):
        stretch.append(line)
        check_cell(str(source), size := size + len(line) + 1)
        if layout.divider.fullmatch(line[:_LONGEST_MARK]):
            yield stretch
            stretch, size = [], 0
    yield stretch


def read_rich_text(source: Source, kind: str) -> Iterator[Record] | None:
    """Returns the articles of a Word or RTF file, or None if it is no database's export."""
    source = replace(source, most_bytes=WHOLE_FILE_BYTES)
    lines = _word_paragraphs(source) if kind == "docx" else _rtf_lines(source)
    return read_export(lambda: lines, source)


def _word_paragraphs(source: Source) -> list[str]:
    """Returns the paragraphs, without tables: those hold the search's filters, or figures."""
    require(source, "exports", "docx")
    import docx

    with source.open() as file:
        check_archive(source, file, "Word file")
        try:
            return [paragraph.text for paragraph in docx.Document(file).paragraphs]
        except ARCHIVE_FAULTS as error:
            raise damaged(source, "Word file", error) from None


def _rtf_lines(source: Source) -> list[str]:
    """Returns the lines of an RTF file. A table's row is a line, with `|` after each cell."""
    require(source, "exports", "striprtf.striprtf")
    from striprtf.striprtf import rtf_to_text

    code = source.read_bytes(WHOLE_FILE_BYTES).decode(
        checked_encoding(source.encoding or "cp1252"), "replace"
    )
    try:
        # With this space, the library does not write each link's address into the text.
        text = rtf_to_text(code.replace("\\fldinst{", "\\fldinst {"), errors="replace")
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise damaged(source, "RTF file", error) from None
    return with_whole_characters(text).splitlines()
