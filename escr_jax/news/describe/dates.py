"""This decides when an event happened, by the votes of its reports."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date

from escr_jax.config.news import FactSettings
from escr_jax.news.describe.votes import Voter, Votes, least_votes
from escr_jax.news.reports import Claim
from escr_jax.text.times import Period

_DAY, _MONTH, _YEAR = 10, 7, 4  # the lengths of YYYY-MM-DD, YYYY-MM and YYYY
_FIRST_DAYS = 3  # Most reports of an event appear within so many days.
_COMPARED = 30  # Only so many periods, those with the most votes, are compared.


def event_date(
    voters: Sequence[Voter], planned: bool, config: FactSettings
) -> tuple[str | None, tuple[int, ...]]:
    """Returns the finest day, month or year that the reports agree on, and the mentions for it.

    Breaking news that gives no day has that of its first report.
    """
    name, mentions = _stated_date(voters, planned, config)
    if planned or len(name or "") == _DAY:
        return name, mentions
    earliest = [
        voter for voter in voters if voter.published and voter.published == voters[0].published
    ]
    weights = [voter.standing(config) for voter in earliest]
    fresh = sum(
        weight * voter.report.fresh for weight, voter in zip(weights, earliest, strict=True)
    )
    day = str(voters[0].published)
    if fresh > config.date_fresh * sum(weights) and day.startswith(name or ""):
        return day, tuple(voter.positions[voter.report.mentions[0]] for voter in earliest)
    return name, mentions


def _period(claim: Claim) -> Period:
    first, last, any_year = claim.value
    return Period(date.fromisoformat(first), date.fromisoformat(last), any_year)


def _agreement(day: Period, other: Period, config: FactSettings) -> float:
    """Returns how much a vote for the `other` period counts for `day`, from 0 to 1."""
    if other.any_year and other.first.year != day.first.year:
        return config.date_other_year * _agreement(day, other.in_year(day.first.year), config)
    if (other.first, other.last) == (day.first, day.last):
        return 1
    gap = max(other.first - day.last, day.first - other.last).days
    return config.date_nearby * (gap <= 1) / (1 + (other.last - other.first).days / 365)


def _stated_date(
    voters: Sequence[Voter], planned: bool, config: FactSettings
) -> tuple[str | None, tuple[int, ...]]:
    """Returns the finest date that the reports' words agree on, and the mentions that give it."""
    votes = Votes(voters, lambda report: report.days, _period)
    if sum(votes.totals.values()) < (least := least_votes(voters, config)):
        return None, ()
    totals = dict(sorted(votes.totals.items(), key=lambda item: -item[1])[:_COMPARED])
    years = {p.first.year for p in totals if not p.any_year and (p.last - p.first).days > 360}
    in_named_years = [p.in_year(year) for p in totals if p.any_year for year in sorted(years)]
    reported = {voter.article: voter.published for voter in voters if voter.published}
    report_days = sorted(day.toordinal() for day in reported.values())

    def support(period: Period) -> float:
        return sum(weight * _agreement(period, p, config) for p, weight in totals.items())

    def plausibility(period: Period) -> float:
        """Returns a factor that favours a period which the reports follow, and follow soon."""
        if planned or not report_days:
            return 1
        start = period.first.toordinal()
        early, soon = (
            bisect_left(report_days, start + n) / len(report_days) for n in (-1, _FIRST_DAYS)
        )
        return (1 - early * config.date_early) * (1 + config.date_soon * (soon - early))

    scores = {p: support(p) * plausibility(p) for p in dict.fromkeys([*totals, *in_named_years])}
    for length in (_DAY, _MONTH, _YEAR):
        if choices := [p for p in scores if _named(p.first, length) == _named(p.last, length)]:
            best = max(choices, key=scores.__getitem__)
            # Time zones and late editions spread a day's votes over its neighbours.
            near = [p for p in choices if length == _DAY and abs((p.first - best.first).days) <= 1]
            name = _named(max([best, *near], key=lambda p: totals.get(p, 0)).first, length)
            given = [p for p in votes.totals if _gives(p, name)]
            against = [p for p in totals if not (p in given or p in near or _holds(p, name))]
            won, lost = (sum(votes.totals[p] for p in side) for side in (given, against))
            if won >= least and won >= config.date_share * (won + lost):
                return name, votes.mentions(given)
    return None, ()


def _named(day: date, length: int) -> str:
    """Returns the name of the day, or of its month or year, according to the length."""
    return day.isoformat()[:length]


def _gives(period: Period, name: str) -> bool:
    """Tells whether the period lies within the named day, month or year."""
    if period.any_year and len(name) > _YEAR:
        period = period.in_year(int(name[:_YEAR]))
    return _named(period.first, len(name)) == _named(period.last, len(name)) == name


def _holds(period: Period, name: str) -> bool:
    """Tells whether the period overlaps the named day, month or year."""
    return _named(period.first, len(name)) <= name <= _named(period.last, len(name))
