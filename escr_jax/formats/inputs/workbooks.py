"""Reads Excel workbooks."""

import warnings
from collections.abc import Iterator, Mapping
from itertools import chain, islice, zip_longest
from typing import IO, Any, NamedTuple

from escr_jax.corpus import Skipped
from escr_jax.errors import InputError
from escr_jax.formats.inputs.columns import (
    LINES_BEFORE_HEADER,
    candidates,
    find_columns,
    find_header,
    has_whole_text,
)
from escr_jax.formats.inputs.extras import ARCHIVE_FAULTS, check_archive, damaged, require
from escr_jax.formats.records import Record
from escr_jax.formats.sources import Source


class _Sheet(NamedTuple):
    place: str
    header: list[str]
    records: Iterator[Record]


def worksheets(source: Source, file: IO[bytes]) -> list[Any]:
    """Returns the sheets of cells, which can be read while the file is open."""
    import openpyxl

    check_archive(source, file, "Excel workbook")
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    except (*ARCHIVE_FAULTS, OSError) as error:
        raise damaged(source, "Excel workbook", error) from None
    if not book.worksheets:
        raise InputError(
            f"{source}: the workbook has no sheet of cells that can be read, as when it is saved "
            'as "Strict Open XML". Save it as "Excel Workbook", or as CSV.'
        )
    return book.worksheets


def filled_rows(source: Source, worksheet: Any) -> Iterator[tuple[int, list[str]]]:
    """Yields each row's number and its cells, which are text as in a CSV."""
    from openpyxl.utils.escape import unescape

    worksheet.reset_dimensions()  # some programs state too few
    try:
        for number, row in enumerate(worksheet.iter_rows(values_only=True), 1):
            cells = ["" if cell is None else unescape(str(cell)) for cell in row]
            if any(map(str.strip, cells)):
                yield number, cells
    except ARCHIVE_FAULTS as error:
        raise damaged(source, "Excel workbook", error) from None


def _sheet(source: Source, worksheet: Any, chosen: Mapping[str, str]) -> _Sheet | None:
    place, rows = f"{source}, sheet {worksheet.title!r}", filled_rows(source, worksheet)
    if not (top := list(islice(rows, LINES_BEFORE_HEADER))):
        return None
    width = max(len(row) for _, row in top)
    lines = [[cell.strip() for cell in row] + [""] * (width - len(row)) for _, row in top]
    position = find_header(lines, chosen) or 0
    header, below = lines[position], chain(top[position + 1 :], rows)
    records = (
        Record(f"{place}, row {number}", dict(zip_longest(header, cells[:width], fillvalue="")))
        for number, cells in below
    )
    return _Sheet(place, header, records)


def read_workbook(
    source: Source, chosen: Mapping[str, str]
) -> Iterator[tuple[Iterator[Record], dict[str, str]] | Skipped]:
    """Yields the rows of each sheet with a text column, and the column of each field."""
    require(source, "tables", "openpyxl")
    with source.open() as file:
        all_sheets = (_sheet(source, worksheet, chosen) for worksheet in worksheets(source, file))
        sheets = [sheet for sheet in all_sheets if sheet]
        # Beside a sheet of articles, one with only a `description` tends to be a codebook.
        wanted = (
            [sheet for sheet in sheets if has_whole_text(sheet.header, chosen)]
            or [sheet for sheet in sheets if candidates("text", sheet.header, chosen)]
            or sheets[:1]  # so that the refusal lists its columns
        )
        for sheet in sheets:
            if sheet in wanted:
                yield sheet.records, find_columns(sheet.header, chosen, sheet.place)
            else:
                yield Skipped(sheet.place, "a sheet with no text column")
