"""When an event happened, by the votes of its reports."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import date

from escr_jax.config import NewsConfig
from escr_jax.news.describe.statements import Statement, Votes, least_votes
from escr_jax.text.times import Period, Tense, resolve

_AHEAD = re.compile(
    r"\b(?:will|shall|(?:is|are|set|due|expected|plans?|going) to|scheduled|slated|upcoming"
    r"|planned|ahead of)\b|['’]ll\b",
    re.IGNORECASE,
)
_DAY, _MONTH, _YEAR = 10, 7, 4  # characters that name one
_FIRST_DAYS = 3  # in which an event's reports mostly appear
_COMPARED = 30  # periods with the most votes


def _tense(said: Statement, planned: bool) -> Tense:
    s, words = said.sentence, said.clause.words
    before = " ".join(s.forms[max(said.head - 8, words[0] - 2, 0) : said.head + 3])
    past = said.clause.verbal and s.tags[said.head] == "v" and s.forms[said.head] != said.trigger
    return "future" if _AHEAD.search(before) or (planned and not past) else "past" if past else None


def _claims(
    statements: Sequence[Statement], planned: bool, config: NewsConfig
) -> Iterator[tuple[Period, float, Statement]]:
    for said in statements:
        for words, time in said.sentence.times:
            if period := resolve(time, said.document.date, _tense(said, planned)):
                tags = said.sentence.tags
                qualifies = tags[words.stop :][:1] == "'" or tags[: words.start][-1:] in ("d", "'")
                own = said.modifies(words) if qualifies else None
                weight = {None: 1, True: config.fact_modifier, False: config.fact_step}[own]
                yield period, weight * said.closeness(words, config), said


def _agreement(day: Period, other: Period, config: NewsConfig) -> float:
    """How much a vote for the `other` is one for this period."""
    if other.any_year and other.first.year != day.first.year:
        return config.date_other_year * _agreement(day, other.in_year(day.first.year), config)
    if (other.first, other.last) == (day.first, day.last):
        return 1
    gap = max(other.first - day.last, day.first - other.last).days
    return config.date_nearby * (gap <= 1) / (1 + (other.last - other.first).days / 365)


def event_date(
    statements: Sequence[Statement], planned: bool, config: NewsConfig
) -> tuple[str | None, tuple[int, ...]]:
    """A day, a month or a year, the finest that the reports agree on, and the mentions for it."""
    if not any(said.sentence.times for said in statements):
        return None, ()
    votes = Votes(_claims(statements, planned, config))
    if sum(votes.totals.values()) < (least := least_votes(statements, config)):
        return None, ()
    totals = dict(sorted(votes.totals.items(), key=lambda item: -item[1])[:_COMPARED])
    years = {p.first.year for p in totals if not p.any_year and (p.last - p.first).days > 360}
    moved = [p.in_year(year) for p in totals if p.any_year for year in sorted(years)]
    reported = {s.report: s.document.date for s in statements if s.document.date}
    days = sorted(day.toordinal() for day in reported.values())

    def support(period: Period) -> float:
        return sum(weight * _agreement(period, p, config) for p, weight in totals.items())

    def plausibility(period: Period) -> float:
        """Reports follow what has happened, and soon."""
        if planned or not days:
            return 1
        start = period.first.toordinal()
        early, soon = (bisect_left(days, start + n) / len(days) for n in (-1, _FIRST_DAYS))
        return (1 - early * config.date_early) * (1 + config.date_soon * (soon - early))

    scores = {p: support(p) * plausibility(p) for p in dict.fromkeys([*totals, *moved])}
    for size in (_DAY, _MONTH, _YEAR):
        if choices := [p for p in scores if _named(p.first, size) == _named(p.last, size)]:
            best = max(choices, key=scores.__getitem__)
            # Time zones and late editions spread a day's votes over its neighbours.
            near = [p for p in choices if size == _DAY and abs((p.first - best.first).days) <= 1]
            name = _named(max([best, *near], key=lambda p: totals.get(p, 0)).first, size)
            given = [p for p in votes.totals if _gives(p, name)]
            against = [p for p in totals if not (p in given or p in near or _holds(p, name))]
            won, lost = (sum(votes.totals[p] for p in own) for own in (given, against))
            if won >= least and won >= config.date_share * (won + lost):
                return name, votes.mentions(given)
    return None, ()


def _named(day: date, size: int) -> str:
    return day.isoformat()[:size]


def _gives(period: Period, name: str) -> bool:
    """Whether it lies in that day, month or year."""
    if period.any_year and len(name) > _YEAR:
        period = period.in_year(int(name[:_YEAR]))
    return _named(period.first, len(name)) == _named(period.last, len(name)) == name


def _holds(period: Period, name: str) -> bool:
    return _named(period.first, len(name)) <= name <= _named(period.last, len(name))
