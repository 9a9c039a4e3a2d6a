"""CSV and TSV, as spreadsheets save them."""

import csv
import io
import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path

from escr_jax.errors import InputError
from escr_jax.formats.columns import candidates, find_columns
from escr_jax.formats.records import Record

_DELIMITERS = ",\t;|"
_LINES_BEFORE_HEADER = 10
_LONGEST_HEADER = 100_000  # characters
_LARGEST_CELL = 2**31 - 1


def parse_table(
    text: str, path: Path, chosen: Mapping[str, str]
) -> tuple[list[Record], dict[str, str]]:
    """The rows under the header, and the column of each field."""
    limit = csv.field_size_limit(_LARGEST_CELL)
    try:
        lines = io.StringIO(text, newline="").readlines()
        if not text.strip():
            return [], {}
        position, delimiter, header = _header(lines, chosen)
        columns = find_columns(header, chosen, f"{path}, line {position + 1}")
        try:
            return list(_rows(lines, position, delimiter, header, path, quoted=True)), columns
        except InputError:
            if delimiter != "\t":
                raise
            # Plain TSV has no quoting: there a quotation mark is text, also at a cell's start.
            return list(_rows(lines, position, delimiter, header, path, quoted=False)), columns
    finally:
        csv.field_size_limit(limit)


def _header(lines: list[str], chosen: Mapping[str, str]) -> tuple[int, str, list[str]]:
    """The line and delimiter that give a text column and the most names. A title may be above."""
    filled = itertools.islice(
        ((i, x) for i, x in enumerate(lines) if x.strip()), _LINES_BEFORE_HEADER
    )
    options = [
        (i, delimiter, [cell.strip() for cell in cells])
        for i, line in filled
        for delimiter in _DELIMITERS
        for cells in csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter)
    ]
    named = [option for option in options if candidates("text", option[2], chosen)]
    return max(named or options[: len(_DELIMITERS)], key=lambda option: sum(map(bool, option[2])))


def _rows(
    lines: list[str], position: int, delimiter: str, header: list[str], path: Path, *, quoted: bool
) -> Iterator[Record]:
    rows = csv.reader(
        lines[position + 1 :],
        delimiter=delimiter,
        strict=True,
        skipinitialspace=f"{delimiter} " in lines[position],
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    while True:
        place = f"{path}, line {position + 2 + rows.line_num}"
        try:
            row = next(rows, None)
        except csv.Error as error:
            raise InputError(
                f"{place}: a quoted cell is broken ({error}). Close its quotation mark, and "
                "double those inside it."
            ) from None
        if row is None:
            return
        if any(cell.strip() for cell in row[len(header) :]):
            raise InputError(
                f"{place}: the row has {len(row)} cells and the header {len(header)}. "
                f"Put quotation marks around a cell that holds {delimiter!r}."
            )
        cells = dict(zip(header, row, strict=False))
        if 0 < len(row) < len(header) and any(cell.strip() for cell in row):
            raise InputError(
                f"{place}: the row has {len(row)} cells and the header {len(header)}. Add the "
                "empty ones, or put quotation marks around a cell that holds a line break."
            )
        if row and row != header:  # files that were joined repeat their header
            yield Record(place, cells)
