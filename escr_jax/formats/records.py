"""JSON records: as JSON Lines, an array or one object."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from escr_jax.errors import InputError
from escr_jax.formats.files import read_text
from escr_jax.limits import JSON_DEPTH

_CONTENT = re.compile(r"\S")


@dataclass(frozen=True)
class Record:
    """A JSON object, and the place to name when something is wrong with it."""

    place: str
    fields: dict[str, Any]

    def fault(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")


def _number(text: str) -> float:
    """Tables save a column of whole numbers as 2.0, once it has a gap."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def parse_records(text: str, path: Path) -> list[Record]:
    """The objects in JSON Lines, in an array, or alone."""
    decoder = json.JSONDecoder(parse_float=_number)
    records: list[Record] = []
    line, start, end = 1, 0, 0
    while content := _CONTENT.search(text, end):
        line += text.count("\n", start, content.start())
        start = content.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path}, line {line}: broken JSON ({error.msg.removesuffix(' at')} at line "
                f"{error.lineno}, column {error.colno}). Mend it: the file must hold JSON Lines, "
                "an array of objects or one object."
            ) from None
        except RecursionError:
            raise _too_deep(path, line) from None
        except ValueError:
            raise InputError(
                f"{path}, line {line}: a number has thousands of digits. Write it as text."
            ) from None
        if _depth(value) > JSON_DEPTH:
            raise _too_deep(path, line)
        if isinstance(value, list):
            records += [as_record(f"{path}, record {n}", item) for n, item in enumerate(value, 1)]
        else:
            records.append(as_record(f"{path}, line {line}", value))
    return records


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, list | dict)]:
        depth += 1
        level = [x for item in level for x in (item.values() if isinstance(item, dict) else item)]
    return depth


def _too_deep(path: Path, line: int) -> InputError:
    return InputError(
        f"{path}, line {line}: the JSON is nested too deeply. The limit is {JSON_DEPTH} levels: "
        "keep only the fields that are needed."
    )


def as_record(place: str, value: Any) -> Record:
    if not isinstance(value, dict):
        raise InputError(f"{place}: {value!r:.40} is not an object. Write a record as {{...}}.")
    return Record(place, value)


def read_records(path: Path, encoding: str | None = None) -> list[Record]:
    return parse_records(read_text(path, encoding), path)


def json_lines(records: list[dict[str, Any]]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
