"""Reads CSV and TSV, as spreadsheets and programs save them."""

import csv
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from escr_jax.errors import InputError
from escr_jax.formats.inputs.columns import LINES_BEFORE_HEADER, find_columns, find_header
from escr_jax.formats.records import Record
from escr_jax.formats.sources import Source
from escr_jax.limits import CELL_CHARACTERS, check_cell

_LONGEST_HEADER = 100_000  # characters


@dataclass(frozen=True)
class _Header:
    position: int  # of its line
    line: str
    delimiter: str
    names: list[str]


def read_table(
    source: Source, chosen: Mapping[str, str], tabs: bool = False
) -> tuple[Iterator[Record], dict[str, str]]:
    """Returns the rows under the header, and each field's column. `tabs` tries tabs first."""
    if not (header := _header(source, chosen, "\t,;|" if tabs else ",\t;|")):
        return iter(()), {}
    columns = find_columns(header.names, chosen, f"{source}, line {header.position + 1}")
    return _rows(source, header, header.delimiter != "\t" or _is_quoted(source, header)), columns


def _header(source: Source, chosen: Mapping[str, str], delimiters: str) -> _Header | None:
    """Finds the header, which may be under a title. With no usual name, it is the first line."""
    filled = ((i, line[:_LONGEST_HEADER]) for i, line in enumerate(source.lines()) if line.strip())
    options = [
        _Header(i, line, delimiter, [cell.strip() for cell in cells])
        for i, line in islice(filled, LINES_BEFORE_HEADER)
        for delimiter in delimiters
        for cells in csv.reader([line], delimiter=delimiter)
    ]
    names, positions = [option.names for option in options], [option.position for option in options]
    if (best := find_header(names, chosen, positions)) is not None:
        return options[best]
    return max(options[: len(delimiters)], key=lambda option: len(option.names), default=None)


def _is_quoted(source: Source, header: _Header) -> bool:
    """Tells whether a TSV quotes its cells. In plain TSV a quotation mark is ordinary text.

    If every line has all its cells, a quotation that runs over lines is a stray mark.
    """
    lines, tabs = islice(source.lines(), header.position, None), len(header.names) - 1
    lined = tabs > 0 and all(line.count("\t") == tabs for line in lines if line.strip("\r\n"))
    try:
        rows = _rows(source, header, quoted=True)
        if lined:
            return not any(
                "\n" in cell or "\r" in cell for row in rows for cell in row.fields.values()
            )
        deque(rows, maxlen=0)
    except InputError:
        return False
    return True


def _rows(source: Source, header: _Header, quoted: bool) -> Iterator[Record]:
    names, delimiter = header.names, header.delimiter
    rows = csv.reader(
        islice(source.lines(), header.position + 1, None),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=f"{delimiter} " in header.line,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    while True:
        place = f"{source}, line {header.position + 2 + rows.line_num}"
        if (row := _next_row(rows, place)) is None:
            return
        if any(cell.strip() for cell in row[len(names) :]):
            raise InputError(
                f"{place}: the row has {len(row)} cells and the header {len(names)}. "
                f"Put quotation marks around a cell that holds {delimiter!r}."
            )
        if 0 < len(row) < len(names) and any(cell.strip() for cell in row):
            raise InputError(
                f"{place}: the row has {len(row)} cells and the header {len(names)}. Add the "
                "empty ones, or put quotation marks around a cell that holds a line break."
            )
        if row and row != names:  # files that were joined repeat their header
            yield Record(place, dict(zip(names, row, strict=False)))


def _next_row(rows: Iterator[list[str]], place: str) -> list[str] | None:
    limit = csv.field_size_limit(CELL_CHARACTERS)
    try:
        return next(rows, None)
    except csv.Error as error:
        if "field limit" in str(error):
            check_cell(place, CELL_CHARACTERS + 1)
        raise InputError(
            f"{place}: a quoted cell is broken ({error}). Close its quotation mark, and "
            "double those inside it."
        ) from None
    finally:
        csv.field_size_limit(limit)
