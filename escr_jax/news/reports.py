"""Defines a report, which is what one article says of one event.

Reading makes it, and nothing parses the text again.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, TypeAlias

from escr_jax.places.gazetteer import Place

Extent: TypeAlias = tuple[int, int]  # the start and end of a mention


class Claim(NamedTuple):
    """This is a fact as some words of the article give it."""

    value: Any
    weight: float  # the probability that the words are said of this event
    mention: Extent  # the one that they are tied to


class Stated(NamedTuple):
    """This is a figure in the text, with its span."""

    kind: str  # a toll or a currency
    value: int | float
    start: int
    end: int
    mention: Extent


class PlaceName(NamedTuple):
    text: str
    qualifier: str | None  # the name that follows it, as in "Paris, Tennessee"
    in_dateline: bool


@dataclass(frozen=True)
class Report:
    mentions: tuple[Extent, ...]  # The surest is first, and the report belongs to that one's event.
    # These four are probabilities.
    certainty: float  # that it is an event at all
    main: float  # that the article is mainly about it
    planned: float
    fresh: float  # that it happened on the article's day or the day before
    is_main: bool
    kinds: Mapping[str, float]
    titles: tuple[Claim, ...]
    days: tuple[Claim, ...]  # Each value is the first day, the last, and whether any year would do.
    names: tuple[Claim, ...]  # of places
    actors: tuple[Claim, ...]
    victims: tuple[Claim, ...]
    tolls: Mapping[str, tuple[Claim, ...]]  # each toll's likeliest values, with their probabilities
    figures: tuple[Stated, ...]
    places: tuple[Claim, ...] = ()  # Each value is a Place. The geocoder fills them in.

    def to_json(self) -> str:
        cells = [getattr(self, field.name) for field in fields(self)]
        return json.dumps(cells, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Report":
        def claims(rows: Any, value: Any = lambda cell: cell) -> tuple[Claim, ...]:
            return tuple(
                Claim(value(cell), weight, tuple(mention)) for cell, weight, mention in rows
            )

        mentions, *traits, titles, days, names, actors, victims, tolls, figures, places = (
            json.loads(text)
        )
        certainty, main, planned, fresh, is_main, kinds = traits
        return cls(
            tuple(map(tuple, mentions)),
            certainty,
            main,
            planned,
            fresh,
            is_main,
            kinds,
            claims(titles),
            claims(days, tuple),
            claims(names),
            claims(actors),
            claims(victims),
            {toll: claims(rows) for toll, rows in tolls.items()},
            tuple(
                Stated(kind, amount, start, end, tuple(mention))
                for kind, amount, start, end, mention in figures
            ),
            claims(places, Place._make),
        )
