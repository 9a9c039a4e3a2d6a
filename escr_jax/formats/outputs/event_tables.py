"""Writes the rows of `--events` as CSV, GeoJSON, an Excel workbook or Parquet."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias

from escr_jax.errors import InputError
from escr_jax.formats.files import suffix
from escr_jax.formats.outputs.predictions import csv_lines
from escr_jax.kinds import TOLLS

_Records: TypeAlias = Iterable[dict[str, Any]]
_COUNTS = ("id", "story", "documents", "distinct_documents", "sources", "mentions", *TOLLS)
_FRACTIONS, _DAYS = ("latitude", "longitude", "confidence"), ("first_date", "last_date")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MOST_SHEET_ROWS, _LONGEST_CELL = 1_048_575, 32_767


def _geojson(columns: Sequence[str], records: _Records) -> Iterator[str]:
    """Yields a GeoJSON file. An event with no coordinates is a feature with a null geometry."""
    yield '{"type": "FeatureCollection", "features": [\n'
    for n, record in enumerate(records):
        point = {"type": "Point", "coordinates": [record["longitude"], record["latitude"]]}
        geometry = None if record["latitude"] is None else point
        feature = {
            "type": "Feature",
            "id": record["key"],
            "geometry": geometry,
            "properties": record,
        }
        yield ",\n" * (n > 0) + json.dumps(feature, ensure_ascii=False, default=str)
    yield "\n]}\n"


def _workbook(columns: Sequence[str], records: _Records) -> Iterator[bytes]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("events")
    sheet.freeze_panes = "A2"

    def cell(column: str, value: object) -> object:
        if column != "date" and not (value and isinstance(value, str)):
            return None if value == "" else value
        text = WriteOnlyCell(sheet)
        if value:
            text.value = _NOT_IN_XML.sub(" ", str(value))[:_LONGEST_CELL]
            text.data_type = "s"  # Text that starts with = would otherwise be a formula.
        if column == "date":
            text.number_format = "@"  # A month that is typed there would otherwise become a day.
        return text

    sheet.append(columns)
    for n, record in enumerate(records):
        if n == _MOST_SHEET_ROWS:
            raise InputError("--events: a sheet cannot hold so many rows. Give .csv or .parquet.")
        sheet.append(list(map(cell, columns, record.values())))
    workbook.save(file := io.BytesIO())
    yield file.getvalue()


def _parquet(columns: Sequence[str], records: _Records) -> Iterator[bytes]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = dict.fromkeys(columns, pa.string()) | dict.fromkeys(_COUNTS, pa.int64())
    types |= dict.fromkeys(_FRACTIONS, pa.float64()) | dict.fromkeys(_DAYS, pa.date32())
    # A document's id is text for one input, and a number for another.
    rows = [
        record
        | {"first_report": None if record["first_report"] is None else str(record["first_report"])}
        for record in records
    ]
    pq.write_table(pa.Table.from_pylist(rows, pa.schema(types)), file := io.BytesIO())
    yield file.getvalue()


# For each ending, what writes it and the package that this needs.
_WRITERS: dict[str, tuple[Callable[[Sequence[str], _Records], Iterator[Any]], str | None]] = {
    "": (csv_lines, None),
    ".csv": (csv_lines, None),
    ".geojson": (_geojson, None),
    ".xlsx": (_workbook, "openpyxl"),
    ".parquet": (_parquet, "pyarrow"),
}
EVENT_ENDINGS = tuple(filter(None, _WRITERS))


def check_installed(path: Path) -> None:
    if (package := _WRITERS[suffix(path)][1]) and not find_spec(package):
        raise InputError(
            f"--events={path}: this kind of file needs {package}. "
            'Install it with pip install ".[tables]", or give .csv.'
        )


def event_table(path: Path, columns: Sequence[str], records: _Records) -> Iterator[str | bytes]:
    """Yields the content of a file, in the form that its ending names."""
    return _WRITERS[suffix(path)][0](columns, records)
