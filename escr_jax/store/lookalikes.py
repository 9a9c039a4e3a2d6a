"""This finds the events that are likely to duplicate one, for an analyst to judge.

They are of its kind, day and region as far as those are known, and alike in their words. The town
may be a neighbouring one, as that is often what kept two rows apart.
"""

import json
import math
import sqlite3
from functools import lru_cache

from escr_jax.news.vectors.terms import term_of
from escr_jax.results import Lookalike
from escr_jax.store.database import Database
from escr_jax.text.words import split_words

_MOST = 3  # An event lists at most so many likely duplicates.
_COMPARED = 50  # They are sought among so many candidates, the most important ones.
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

_MOST_DAYS_APART = 1  # The dates of duplicates differ by at most this.
_MOST_DEGREES_APART = 0.3  # Their towns differ by at most this in latitude and longitude.
_LEAST_LIKENESS = 0.5  # A duplicate needs this score from `_likeness`.
_SHARED_FACT_BONUS = 0.1  # Each fact that two events share adds this to their likeness.


def lookalikes(db: Database, event: sqlite3.Row) -> tuple[Lookalike, ...]:
    """Returns the likeliest duplicates of a row of the view `events`, from the whole store."""
    values = {"event": event["number"], "compared": _COMPARED}
    values |= {"days": _MOST_DAYS_APART, "degrees": _MOST_DEGREES_APART}
    scored = [(_likeness(event, other), other) for other in db.execute(_CANDIDATES, values)]
    scored.sort(key=lambda pair: -pair[0])
    return tuple(
        Lookalike(other["key"], other["title"], other["date"], other["place"])
        for likeness, other in scored[:_MOST]
        if likeness >= _LEAST_LIKENESS
    )


def _likeness(event: sqlite3.Row, other: sqlite3.Row) -> float:
    """Returns the cosine of their titles and people, and more for each fact that they share."""
    ours, theirs = (_words(row["title"], row["actors"], row["victims"]) for row in (event, other))
    cosine = len(ours & theirs) / (math.sqrt(len(ours) * len(theirs)) or 1)
    shared = sum(bool(other[f"same_{fact}"]) for fact in ("story", "day", "town", "toll"))
    return cosine + _SHARED_FACT_BONUS * shared


@lru_cache(maxsize=2**14)
def _words(title: str, actors: str, victims: str) -> frozenset[str]:
    text = " ".join([title, *json.loads(actors), *json.loads(victims)])
    return frozenset(map(term_of, split_words(text).forms)) - {""}
