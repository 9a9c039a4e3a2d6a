"""Excel workbooks and Parquet files. Their libraries are large, so they come with an extra."""

import warnings
import zipfile
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import IO, Any

from escr_jax.corpus import Skipped
from escr_jax.errors import InputError
from escr_jax.formats.inputs.columns import LINES_BEFORE_HEADER, find_columns, header_fit
from escr_jax.formats.records import Record
from escr_jax.formats.sources import Source, check_size, read_limited
from escr_jax.limits import check_cell

_ROWS_AT_ONCE = 64


def _absent(source: Source, error: ImportError) -> InputError:
    return InputError(
        f'{source}: reading it needs {error.name}. Run pip install "escr-jax[tables]", or in a '
        'clone pip install ".[tables]". Or save it as CSV.'
    )


def _damaged(source: Source, kind: str, error: Exception) -> InputError:
    return InputError(
        f"{source}: not a whole {kind} ({error!s:.200}). Copy it again, or save it as CSV."
    )


def read_parquet(source: Source) -> Iterator[Record]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise _absent(source, error) from None
    with source.open() as file:
        try:
            table = pyarrow.parquet.ParquetFile(file)
            groups = [table.metadata.row_group(n) for n in range(table.num_row_groups)]
            check_size(source, sum(group.total_byte_size for group in groups), source.most_bytes)
            for group in groups:
                check_cell(str(source), group.total_byte_size // max(group.num_rows, 1))
            rows = (row for batch in table.iter_batches(_ROWS_AT_ONCE) for row in batch.to_pylist())
            yield from (Record(f"{source}, row {n}", row) for n, row in enumerate(rows, 1))
        except (pyarrow.ArrowException, OSError, OverflowError) as error:
            raise _damaged(source, "Parquet file", error) from None


def _check_archive(source: Source, file: IO[bytes]) -> None:
    """Before the library, which would hold a cell of any size."""
    archive = zipfile.ZipFile(file)
    check_size(source, sum(part.file_size for part in archive.infolist()), source.most_bytes)
    for part in archive.infolist():
        run = 0
        for chunk in read_limited(archive.open(part), source, source.most_bytes):
            check_cell(str(source), run := 0 if b"<" in chunk else run + len(chunk))


def _sheets(source: Source) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each one's name and rows. Cells are text, as in a CSV."""
    try:
        import openpyxl
        from openpyxl.utils.escape import unescape
    except ImportError as error:
        raise _absent(source, error) from None
    faults = (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, TypeError)

    def rows(sheet: Any) -> Iterator[list[str]]:
        sheet.reset_dimensions()  # some programs state too few
        try:
            for row in sheet.iter_rows(values_only=True):
                yield ["" if cell is None else unescape(str(cell)) for cell in row]
        except faults as error:
            raise _damaged(source, "Excel workbook", error) from None

    with source.open() as file:
        try:
            _check_archive(source, file)
            with warnings.catch_warnings(action="ignore"):  # about styles
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        except InputError:
            raise
        except faults as error:
            raise _damaged(source, "Excel workbook", error) from None
        yield from ((sheet.title, rows(sheet)) for sheet in book.worksheets)


def read_workbook(
    source: Source, chosen: Mapping[str, str]
) -> Iterator[tuple[Iterator[Record], dict[str, str]] | Skipped]:
    """For each sheet with a text column, its rows and the column of each field."""
    others: dict[str, list[str]] = {}
    found = False
    for name, cells in _sheets(source):
        place = f"{source}, sheet {name!r}"
        rows = ((n, row) for n, row in enumerate(cells, 1) if any(map(str.strip, row)))
        if not (top := list(islice(rows, LINES_BEFORE_HEADER))):
            continue
        width = max(len(row) for _, row in top)
        options = [[cell.strip() for cell in row] + [""] * (width - len(row)) for _, row in top]
        header = max(options, key=lambda names: header_fit(names, chosen))
        if not header_fit(header, chosen):
            others[place] = header
            yield Skipped(place, "a sheet with no text column")
            continue
        below, found = chain(top[options.index(header) + 1 :], rows), True
        records = (
            Record(f"{place}, row {n}", dict(zip(header, r, strict=False))) for n, r in below
        )
        yield records, find_columns(header, chosen, place)
    if others and not found:
        place, header = next(iter(others.items()))
        find_columns(header, chosen, place)
