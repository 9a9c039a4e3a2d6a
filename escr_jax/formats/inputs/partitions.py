"""Reads the columns that Spark and others move into folders' names, as in `date=2024-10-01/`."""

import re
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from escr_jax.formats.inputs.columns import candidates
from escr_jax.formats.inputs.documents import Reading

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_WHOLE_DAY = re.compile(r"\d{4}-?\d\d-?\d\d")
_DAY_NAMES = ("day", "dt", "ds")  # usual for a partition, though not for a column


def _partitions(path: Path) -> dict[str, str]:
    folders = takewhile(lambda name: "=" in name, reversed(path.absolute().parent.parts))
    pairs = (name.split("=", 1) for name in folders)
    return {unquote(key): "" if value == _NO_VALUE else unquote(value) for key, value in pairs}


def _day(partitions: dict[str, str]) -> str:
    values = {key.lower(): value for key, value in partitions.items()}
    if all(parts := [values.get(key, "") for key in ("year", "month", "day")]):
        return "-".join(parts)
    return next(filter(_WHOLE_DAY.match, (values.get(key, "") for key in _DAY_NAMES)), "")


def with_partitions(reading: Reading, path: Path) -> Reading:
    """Returns how to read a file whose folders may name its date and its outlet.

    The file's own columns come first, unless the user has chosen the partition.
    """
    partitions, columns = _partitions(path), dict(reading.columns)
    defaults = {} if "date" in columns else {"date": _day(partitions)}
    for field in ("date", "source"):
        for key in candidates(field, list(partitions), reading.columns)[:1]:
            defaults[field] = partitions[key]
            if field in columns:
                columns[field] = ""
    filled = {field: value for field, value in defaults.items() if value}
    return replace(reading, columns=columns, defaults=filled)
