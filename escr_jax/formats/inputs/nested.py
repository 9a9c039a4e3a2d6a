"""Documents inside JSON of other shapes: services' responses, and pandas' layouts."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from escr_jax.formats.inputs.columns import candidates
from escr_jax.formats.records import Record, as_record

_WRAPPED_VALUES = ("rendered", "main", "$date", "$oid")  # {"rendered": "..."} is that text
_DEEPEST = 3


def flattened(fields: Mapping[str, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """With a key such as `source.name` for each value in an inner object."""
    flat = {}
    for key, value in fields.items():
        flat[name := f"{prefix}{key}"] = value
        if isinstance(value, Mapping) and depth < _DEEPEST:
            flat[name] = next((value[own] for own in _WRAPPED_VALUES if own in value), value)
            flat |= flattened(value, f"{name}.", depth + 1)
    return flat


def _has_text(fields: Mapping[str, Any], chosen: Mapping[str, str]) -> bool:
    keys = [key for key, value in flattened(fields).items() if not isinstance(value, list | dict)]
    return bool(candidates("text", keys, chosen))


def _rows_of_layout(fields: Mapping[str, Any], chosen: Mapping[str, str]) -> list[Any] | None:
    """A table that is saved by its columns or by its index, or split."""
    names, rows = fields.get("columns"), fields.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(type(r) is list for r in rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    values = list(fields.values())
    if not values or not all(isinstance(value, dict) for value in values):
        return None
    in_columns = all(value.keys() == values[0].keys() for value in values)
    if not _has_text(values[0], chosen) and not _has_text(fields, chosen) and in_columns:
        return [{name: column[row] for name, column in fields.items()} for row in values[0]]
    return values if all(_has_text(value, chosen) for value in values) else None


def _lists(fields: Mapping[str, Any]) -> dict[str, list[Any]]:
    return {
        key: value
        for key, value in flattened(fields).items()
        if isinstance(value, list) and all(isinstance(item, dict) for item in value)
    }


def _wrapped(record: Record, chosen: Mapping[str, str]) -> list[str]:
    """The keys of the lists that hold a response's documents."""
    if _has_text(record.fields, chosen) or "mentions" in record.fields:
        return []
    lists = {key: items for key, items in _lists(record.fields).items() if items}
    with_text = [k for k, items in lists.items() if any(_has_text(item, chosen) for item in items)]
    # A lone list with no text is taken too, so that the refusal names its keys.
    return with_text or (list(lists) if len(lists) == 1 and "status" in record.fields else [])


def unwrapped(records: Iterable[Record], chosen: Mapping[str, str]) -> Iterator[Record]:
    """The first record shows whether a file holds documents, or responses that hold them."""
    rest = iter(records)
    if not (first := next(rest, None)):
        return
    keys = _wrapped(first, chosen)
    is_table = not keys and _rows_of_layout(first.fields, chosen) is not None
    for record in chain([first], rest):
        rows = _rows_of_layout(record.fields, chosen) if is_table else None
        if keys and (lists := _lists(record.fields)).keys() & keys:
            rows = [item for key in keys for item in lists.get(key, ())]
        if rows is None:
            yield record
        else:
            yield from (as_record(f"{record.place}, item {n}", r) for n, r in enumerate(rows, 1))
