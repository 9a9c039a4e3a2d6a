"""Reads values in a record's inner objects, and the layouts in which pandas saves a table."""

from collections.abc import Mapping
from typing import Any

from escr_jax.formats.inputs.columns import candidates
from escr_jax.text.tags import plain_line

_WRAPPED_VALUES = ("rendered", "main", "$date", "$oid")  # {"main": "..."} is that text
_DEEPEST = 3


def flattened(fields: Mapping[str, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """Returns the fields, with a key such as `source.name` for each value in an inner object."""
    flat = {}
    for key, value in fields.items():
        flat[name := f"{prefix}{key}"] = value
        if isinstance(value, Mapping) and depth < _DEEPEST:
            flat[name] = next((value[inner] for inner in _WRAPPED_VALUES if inner in value), value)
            if key == "title" and isinstance(value.get("rendered"), str):  # That is HTML.
                flat[name] = plain_line(value["rendered"])
            flat |= flattened(value, f"{name}.", depth + 1)
    return flat


def plain_keys(fields: Mapping[str, Any]) -> list[str]:
    """Returns the keys, inner ones too, that hold neither a list nor an object."""
    return [key for key, value in flattened(fields).items() if not isinstance(value, list | dict)]


def _has_text(fields: Mapping[str, Any], chosen: Mapping[str, str]) -> bool:
    return bool(candidates("text", plain_keys(fields), chosen))


def rows_of_layout(fields: Mapping[str, Any], chosen: Mapping[str, str]) -> list[Any] | None:
    """Returns the rows of a table that is saved by its columns or by its index, or split."""
    names, rows = fields.get("columns"), fields.get("data")
    if (
        isinstance(names, list)
        and isinstance(rows, list)
        and all(type(row) is list for row in rows)
    ):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    values = list(fields.values())
    if not values or not all(isinstance(value, dict) for value in values):
        return None
    in_columns = all(value.keys() == values[0].keys() for value in values)
    if not _has_text(values[0], chosen) and not _has_text(fields, chosen) and in_columns:
        return [{name: column[row] for name, column in fields.items()} for row in values[0]]
    return values if all(_has_text(value, chosen) for value in values) else None
