"""Finds the events that are likely to duplicate one, for an analyst to judge.

They are of its kind, day and region as far as those are known, and alike in their words. The town
may be a neighbouring one, as that is often what kept two rows apart.
"""

import json
import math
import sqlite3
from functools import lru_cache

from escr_jax.config import NewsConfig
from escr_jax.news.vectors.terms import term_of
from escr_jax.results import Lookalike
from escr_jax.store.database import Database
from escr_jax.text.words import split_words

_MOST, _COMPARED = 3, 50
# `e` is the event and `o` another. A comparison with an unknown fact is null, and so no conflict.
_CANDIDATES = """
SELECT o.key, coalesce(o.own_title, o.title) AS title, o.date, o.place, o.actors, o.victims,
    o.story = e.story AS same_story,
    abs(julianday(o.date) - julianday(e.date)) <= :days AND length(o.date) = 10 AS same_day,
    o.place = e.place AND o.precision = 'town' AS same_town,
    o.dead = nullif(e.dead, 0) OR o.injured = nullif(e.injured, 0) AS same_toll
FROM stored_events e CROSS JOIN stored_events o
WHERE e.number = :event AND o.number != e.number AND o.number IN (
    SELECT number FROM stored_events WHERE story = e.story AND kind = e.kind
    UNION SELECT number FROM stored_events WHERE kind = e.kind AND region = e.region
    AND date BETWEEN date(e.date, -:days || ' days') AND date(e.date, :days || ' days')
)
AND o.verdict IS NOT 'reject' AND e.verdict IS NOT 'reject'
AND NOT (o.verdict IS 'confirm' AND e.verdict IS 'confirm')
AND NOT EXISTS (SELECT 1 FROM apart WHERE (one, other) = (e.number, o.number))
AND (o.country != e.country) IS NOT TRUE AND (o.region != e.region) IS NOT TRUE
AND (
    o.precision = 'town' AND e.precision = 'town'
    AND max(abs(o.latitude - e.latitude), abs(o.longitude - e.longitude)) > :degrees
) IS NOT TRUE
AND (
    abs(julianday(o.date) - julianday(e.date)) <= :days
    OR instr(o.date, e.date) = 1 OR instr(e.date, o.date) = 1
    -- An article that tells of a happening twice, once with no date, mostly means two of them.
    OR (o.date IS NULL OR e.date IS NULL) AND o.first_report IS NOT e.first_report
)
ORDER BY o.importance DESC, o.number LIMIT :compared
"""

_DUPLICATE_DAYS = 1  # between their dates, at most
_DUPLICATE_DEGREES = 0.3  # between their towns, at most
_DUPLICATE_LIKENESS = 0.5  # at least: the cosine of their words, and
_DUPLICATE_FACT = 0.1  # this much for each fact that they share


def lookalikes(db: Database, event: sqlite3.Row, config: NewsConfig) -> tuple[Lookalike, ...]:
    """Returns the likeliest duplicates of a row of the view `events`, from the whole store."""
    values = {"event": event["number"], "compared": _COMPARED}
    values |= {"days": _DUPLICATE_DAYS, "degrees": _DUPLICATE_DEGREES}
    scored = [(_likeness(event, other, config), other) for other in db.execute(_CANDIDATES, values)]
    scored.sort(key=lambda pair: -pair[0])
    return tuple(
        Lookalike(other["key"], other["title"], other["date"], other["place"])
        for likeness, other in scored[:_MOST]
        if likeness >= _DUPLICATE_LIKENESS
    )


def _likeness(event: sqlite3.Row, other: sqlite3.Row, config: NewsConfig) -> float:
    """Returns the cosine of their titles and people, and more for each fact that they share."""
    ours, theirs = (_words(row["title"], row["actors"], row["victims"]) for row in (event, other))
    cosine = len(ours & theirs) / (math.sqrt(len(ours) * len(theirs)) or 1)
    shared = sum(bool(other[f"same_{fact}"]) for fact in ("story", "day", "town", "toll"))
    return cosine + _DUPLICATE_FACT * shared


@lru_cache(maxsize=2**14)
def _words(title: str, actors: str, victims: str) -> frozenset[str]:
    text = " ".join([title, *json.loads(actors), *json.loads(victims)])
    return frozenset(map(term_of, split_words(text).forms)) - {""}
