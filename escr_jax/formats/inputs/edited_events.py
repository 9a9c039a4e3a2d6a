"""Reads an events file that a user has edited and saved, as CSV or as an Excel workbook."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeAlias

from escr_jax.errors import InputError
from escr_jax.formats.files import suffix
from escr_jax.formats.inputs.extras import require
from escr_jax.formats.inputs.workbooks import filled_rows, worksheets
from escr_jax.formats.records import Record
from escr_jax.formats.sources import Source
from escr_jax.limits import CELL_CHARACTERS

_Rows: TypeAlias = Iterable[tuple[str, list[str]]]  # each with the place to name in a fault
_ROWS_BEFORE_HEADER = 10
_OTHER_ENDINGS = (".xls", ".ods", ".numbers", ".parquet", ".geojson", ".json", ".html", ".db")
# Excel leaves out the empty cells at the end of some rows, and these columns are mostly empty.
_MAY_BE_CUT = {"verdict", "duplicate_of", ""}


def column_name(cell: object) -> str:
    """Returns a header's cell as the events file spells it, so that "Duplicate of" will do."""
    return "_".join(str(cell).lower().replace("-", " ").split())


def read_edited_events(source: Source) -> list[Record]:
    """Returns the rows under the header, which is the first row with a cell `key`."""
    if suffix(source.path) in _OTHER_ENDINGS:
        raise InputError(f"{source}: this kind of file cannot be applied. Save it as CSV or .xlsx.")
    is_workbook = suffix(source.path) in (".xlsx", ".xlsm")
    tables = map(_under_header, _sheets(source) if is_workbook else [_lines(source)])
    if not (with_header := [records for records in tables if records is not None]):
        raise InputError(
            f"{source}: no header has the column key. "
            "Edit a file that escr-predict --store=STORE --events=FILE has written."
        )
    return [record for records in with_header for record in records]


def _under_header(table: _Rows) -> list[Record] | None:
    rows = ((place, row) for place, row in table if any(map(str.strip, row)))
    headers = ((at, list(map(column_name, row))) for at, row in islice(rows, _ROWS_BEFORE_HEADER))
    place, names = next((header for header in headers if "key" in header[1]), ("", []))
    if not names:
        return None
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise InputError(f"{place}: there are {count} columns {name}. Delete or rename one.")
    records = []
    for place, row in rows:
        is_note = not any(map(str.strip, row[1:])) and not row[0].strip().startswith("e-")
        if is_note or list(map(column_name, row)) == names:  # Joined files repeat their header.
            continue
        if not _MAY_BE_CUT.issuperset(names[len(row) :]) or any(map(str.strip, row[len(names) :])):
            raise InputError(
                f"{place}: the row has {len(row)} cells and the header {len(names)}. "
                "Put quotation marks around a cell that holds the separator, or add the empty ones."
            )
        records.append(Record(place, dict(zip(names, row + [""] * len(names), strict=False))))
    return records


def _lines(source: Source) -> _Rows:
    """Returns the rows of a CSV, numbered as a spreadsheet shows them."""
    lines = list(source.lines())
    filled = islice(filter(str.strip, lines), _ROWS_BEFORE_HEADER)
    delimiters = (
        delimiter
        for line in filled
        for delimiter in ",;\t|"
        if "key" in (column_name(cell.strip('" \r\n')) for cell in line.split(delimiter))
    )
    rows = csv.reader(lines, delimiter=next(delimiters, ","), skipinitialspace=True, strict=True)
    limit = csv.field_size_limit(CELL_CHARACTERS)
    try:
        return [(f"{source}, row {n}", row) for n, row in enumerate(rows, 1)]
    except csv.Error as error:
        raise InputError(
            f"{source}, line {rows.line_num}: a quoted cell is broken ({error}). "
            "Close its quotation mark, and double those inside it."
        ) from None
    finally:
        csv.field_size_limit(limit)


def _sheets(source: Source) -> Iterator[_Rows]:
    require(source, "tables", "openpyxl")
    with source.open() as file:
        for sheet in worksheets(source, file):
            place, rows = f"{source}, sheet {sheet.title!r}", list(filled_rows(source, sheet))
            width = max((len(row) for _, row in rows), default=0)
            yield [(f"{place}, row {n}", row + [""] * (width - len(row))) for n, row in rows]
