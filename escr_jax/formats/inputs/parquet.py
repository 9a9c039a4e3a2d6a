"""Reads Parquet files."""

from collections.abc import Iterator
from typing import Any

from escr_jax.formats.inputs.extras import damaged, require
from escr_jax.formats.records import Record
from escr_jax.formats.sources import Source, check_size
from escr_jax.limits import check_cell

_ROWS_AT_ONCE = 64


def read_parquet(source: Source) -> Iterator[Record]:
    require(source, "tables", "pyarrow")
    import pyarrow
    import pyarrow.parquet

    with source.open() as file:
        try:
            table = pyarrow.parquet.ParquetFile(file)
            groups = [table.metadata.row_group(n) for n in range(table.num_row_groups)]
            check_size(source, sum(group.total_byte_size for group in groups), source.most_bytes)
            for group in groups:
                check_cell(str(source), group.total_byte_size // max(group.num_rows, 1))
            schema = pyarrow.schema(map(_in_microseconds, table.schema_arrow))
            batches = table.iter_batches(_ROWS_AT_ONCE)
            rows = (row for batch in batches for row in batch.cast(schema, safe=False).to_pylist())
            yield from (Record(f"{source}, row {n}", row) for n, row in enumerate(rows, 1))
        except (pyarrow.ArrowException, OSError, OverflowError, UnicodeError) as error:
            raise damaged(source, "Parquet file", error) from None


def _in_microseconds(field: Any) -> Any:
    """Returns a field with microseconds for nanoseconds, which Python's times cannot hold.

    Without pandas, pyarrow refuses to drop them by itself.
    """
    import pyarrow
    from pyarrow import types

    kind = field.type
    if types.is_struct(kind):
        kind = pyarrow.struct(map(_in_microseconds, kind))
    elif types.is_map(kind):
        kind = pyarrow.map_(_in_microseconds(kind.key_field), _in_microseconds(kind.item_field))
    elif types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        kind = pyarrow.large_list(_in_microseconds(kind.value_field))
    elif types.is_timestamp(kind) and kind.unit == "ns":
        kind = pyarrow.timestamp("us", kind.tz)
    elif kind == pyarrow.duration("ns"):
        kind = pyarrow.duration("us")
    elif kind == pyarrow.time64("ns"):
        kind = pyarrow.time64("us")
    return field.with_type(kind)
