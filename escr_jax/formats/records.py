"""JSON records: as JSON Lines, an array or one object. They are read one at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from escr_jax.errors import InputError
from escr_jax.formats.sources import Source
from escr_jax.limits import JSON_DEPTH, check_cell

_LONGEST_TOKEN = 12  # a fault this near the end of what has been read may be no fault
_MOST_AT_ONCE = 2**23  # characters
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


class _Scanner:
    """JSON values from a text that comes in chunks."""

    def __init__(self, chunks: Iterable[str], name: object) -> None:
        self._chunks, self._name = iter(chunks), name
        self._decode = json.JSONDecoder(parse_float=_number).raw_decode
        self._text, self._at = "", 0
        self._line, self._column = 1, 1  # of `_at`

    @property
    def place(self) -> str:
        return f"{self._name}, line {self._line}"

    def _move(self, to: int) -> None:
        breaks = self._text.count("\n", self._at, to)
        last = self._text.rfind("\n", self._at, to)
        self._column = to - last if breaks else self._column + to - self._at
        self._line, self._at = self._line + breaks, to

    def _read_more(self) -> bool:
        """About as much again, so that a long value is decoded only a few times."""
        parts, wanted = [self._text[self._at :]], min(len(self._text) - self._at, _MOST_AT_ONCE)
        for chunk in self._chunks:
            parts.append(chunk)
            if (wanted := wanted - len(chunk)) <= 0:
                break
        if len(parts) > 1:
            self._text, self._at = "".join(parts), 0
        return len(parts) > 1

    def peek(self) -> str:
        """The next character that is no space, or "" at the end."""
        while not (content := _CONTENT.search(self._text, self._at)):
            self._move(len(self._text))
            if not self._read_more():
                return ""
        self._move(content.start())
        return content[0]

    def take(self, character: str) -> bool:
        if found := self.peek() == character:
            self._move(self._at + 1)
        return found

    def value(self, deepest: int) -> Any:
        self.peek()
        while True:
            try:
                value, end = self._decode(self._text, self._at)
                break
            except json.JSONDecodeError as error:
                rest = len(self._text) - error.pos
                if in_string := error.msg.startswith("Unterminated"):
                    check_cell(self.place, rest)
                if not ((in_string or rest < _LONGEST_TOKEN) and self._read_more()):
                    raise self.broken(error.msg.removesuffix(" at"), error.pos) from None
            except RecursionError:
                raise self._too_deep() from None
            except ValueError:
                raise InputError(
                    f"{self.place}: a number has thousands of digits. Write it as text."
                ) from None
        if _depth(value) > deepest:
            raise self._too_deep()
        self._move(end)
        return value

    def broken(self, cause: str, position: int | None = None) -> InputError:
        place = self.place
        self._move(position or self._at)
        return InputError(
            f"{place}: broken JSON ({cause} at line {self._line}, column {self._column}). "
            "Mend it: the file must hold JSON Lines, an array of objects or one object."
        )

    def _too_deep(self) -> InputError:
        return InputError(
            f"{self.place}: the JSON is nested too deeply. The limit is {JSON_DEPTH} levels: "
            "keep only the fields that are needed."
        )


def parse_records(chunks: Iterable[str], name: object) -> Iterator[Record]:
    """The objects in JSON Lines, in an array, or alone."""
    scanner = _Scanner(chunks, name)
    while scanner.peek():
        if not scanner.take("["):
            yield as_record(scanner.place, scanner.value(JSON_DEPTH))
            continue
        for n in count(1):
            if scanner.take("]"):
                break
            if n > 1 and not scanner.take(","):
                raise scanner.broken("Expecting ',' delimiter")
            yield as_record(f"{name}, record {n}", scanner.value(JSON_DEPTH - 1))


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, list | dict)]:
        depth += 1
        level = [x for item in level for x in (item.values() if isinstance(item, dict) else item)]
    return depth


def as_record(place: str, value: Any) -> Record:
    if not isinstance(value, dict):
        raise InputError(f"{place}: {value!r:.40} is not an object. Write a record as {{...}}.")
    return Record(place, value)


def read_records(path: Path, encoding: str | None = None) -> list[Record]:
    return list(parse_records(Source(path, encoding).chunks(), path))


def json_lines(records: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
