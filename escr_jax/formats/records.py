"""Reads JSON records one at a time, from JSON Lines, an array or one object."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any

from escr_jax.errors import InputError
from escr_jax.formats.json_events import Event, JsonEvents, build, item_starts
from escr_jax.formats.sources import Source


@dataclass(frozen=True)
class Record:
    """This is a JSON object, with the place to name when something is wrong with it."""

    place: str
    fields: dict[str, Any]

    def fault(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")


def record_starts(
    chunks: Iterable[str], name: object
) -> Iterator[tuple[str, Event, Iterator[Event]]]:
    """Yields each record's place, its first event, and the events to read the rest of it from."""
    stream = JsonEvents(chunks, name)
    for first in (events := iter(stream)):
        if first[0] == "start_array":
            for number, start in enumerate(item_starts(events), 1):
                yield f"{name}, record {number}", start, events
        else:
            yield stream.place, first, events


def parse_records(chunks: Iterable[str], name: object, most_items: float = inf) -> Iterator[Record]:
    """Yields the objects of a text that comes in lines. Their lists keep `most_items` items."""
    for place, first, events in record_starts(chunks, name):
        yield as_record(place, build(first, events, most_items))


def as_record(place: str, value: Any) -> Record:
    if not isinstance(value, dict):
        raise InputError(f"{place}: {value!r:.40} is not an object. Write a record as {{...}}.")
    return Record(place, value)


def read_records(path: Path, encoding: str | None = None) -> list[Record]:
    return list(parse_records(Source(path, encoding).chunks(), path))


def json_lines(records: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
