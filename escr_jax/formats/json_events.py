"""Reads JSON as a stream of ijson's events, so that no value has to be in memory whole."""

import re
import string
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import inf
from typing import Any, TypeAlias

import ijson

from escr_jax.errors import InputError
from escr_jax.limits import JSON_DEPTH, check_cell

Event: TypeAlias = tuple[str, Any]  # such as ("start_map", None) or ("string", "Flood")

# The C backend garbles half an emoji, which cut texts end in, and crashes on a very long number.
_BACKEND = ijson.get_backend("python")
_STRING_OR_NO_NUMBER = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*+"?)|NaN|-?Infinity')
_WORD_CHARACTERS = f"{string.ascii_letters}{string.digits}+-."  # of a number, or of true or null
_DEPTH_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class JsonEvents:
    """Iterates over the events of the values in a text, and knows the line of the latest one."""

    def __init__(self, chunks: Iterable[str], name: object) -> None:
        self._name, self._line, self._first_line, self._depth = name, 1, 1, 0
        self._events = self._checked(self._parsed(chunks))

    def __iter__(self) -> Iterator[Event]:
        return self._events

    @property
    def place(self) -> str:
        """This names the line on which the current outermost value starts."""
        return f"{self._name}, line {self._first_line}"

    def _checked(self, events: Iterable[Event]) -> Iterator[Event]:
        for kind, value in events:
            if not self._depth:
                self._first_line = self._line
            if kind in _DEPTH_STEPS:
                self._depth += _DEPTH_STEPS[kind]
                if self._depth > JSON_DEPTH:
                    raise InputError(
                        f"{self.place}: the JSON is nested too deeply. The limit is {JSON_DEPTH} "
                        "levels: keep only the fields that are needed."
                    )
            elif type(value) is float and value.is_integer() and abs(value) < 2**53:
                # Tables save a column of whole numbers as 2.0, once it has a gap.
                value = int(value)
            yield kind, value

    def _parsed(self, chunks: Iterable[str]) -> Iterator[Event]:
        events, is_empty = ijson.sendable_list(), True
        parser = _BACKEND.basic_parse_coro(events, multiple_values=True, use_float=True)
        try:
            for piece in self._pieces(chunks):
                is_empty = False
                parser.send(_with_nulls(piece).encode(errors="replace"))
                yield from events
                events.clear()
            if not is_empty:
                parser.close()
        except InputError:
            raise
        except (ijson.JSONError, ValueError) as error:
            yield from events
            raise self._broken(str(error)) from None
        finally:
            with suppress(ijson.JSONError, ValueError):  # It complains if it is left halfway.
                parser.close()
        yield from events

    def _pieces(self, chunks: Iterable[str]) -> Iterator[str]:
        """Yields the text, cut between tokens. ijson would hold an unfinished one of any length."""
        rest = ""
        for chunk in chunks:
            if rest or not chunk.isspace():
                piece, rest = _cut_between_tokens(rest + chunk)
                if piece:
                    yield piece
                if rest.endswith("\n"):
                    raise self._broken("A string is not closed")
                check_cell(self.place, len(rest))
            self._line += chunk.endswith("\n")
        if rest.startswith('"'):
            raise self._broken("A string is not closed")
        if rest:
            yield rest

    def _broken(self, cause: str) -> InputError:
        first_line = self._first_line if self._depth else self._line
        return InputError(
            f"{self._name}, line {first_line}: broken JSON (in line {self._line}: {cause:.100}). "
            "Mend it: the file must hold JSON Lines, an array of objects or one object."
        )


def _cut_between_tokens(text: str) -> tuple[str, str]:
    """Returns the text's whole tokens, and a last one that may be unfinished."""
    unescaped = text.replace("\\\\", "__").replace('\\"', "__")
    in_string = unescaped.count('"') % 2
    cut = unescaped.rindex('"') if in_string else len(text.rstrip(_WORD_CHARACTERS))
    return text[:cut], text[cut:]


def _with_nulls(text: str) -> str:
    """Replaces NaN and Infinity, which Python and pandas write and JSON lacks, with null."""
    if "NaN" not in text and "Infinity" not in text:
        return text
    return _STRING_OR_NO_NUMBER.sub(lambda match: match[1] or "null", text)


def build(first: Event, events: Iterator[Event], most_items: float = inf) -> Any:
    """Returns the value that starts with an event. Its lists keep only their first items."""
    kind, value = first
    if kind == "start_map":
        return {key: build(next(events), events, most_items) for key in keys(events)}
    if kind == "start_array":
        values = (build(start, events, most_items) for start in item_starts(events))
        return [value for position, value in enumerate(values) if position < most_items]
    return value


def keys(events: Iterator[Event]) -> Iterator[str]:
    """Yields the keys of an object that has begun. The caller reads the value after each."""
    while (event := next(events))[0] != "end_map":
        yield event[1]


def item_starts(events: Iterator[Event]) -> Iterator[Event]:
    """Yields the first event of each item of a list that has begun. The caller reads the rest."""
    while (event := next(events))[0] != "end_array":
        yield event
