"""This decides when an event happened, by the votes of its reports.

A voter is one report. Voters come in order of publication, with the undated ones last.
A period is the range of days that
some words name, such as a day, a week or a year. An ISO date is YYYY-MM-DD, YYYY-MM or YYYY.
`FactSettings` explains the `date_*` keys.

A voter's `standing` is the weight of its vote, and `least_votes` is the total that a fact needs.
Mentions are returned as positions in the event's list of mentions, as in a prediction's `evidence`.
"""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date

from escr_jax.config.news import FactSettings
from escr_jax.news.describe.votes import Voter, Votes, least_votes
from escr_jax.news.reports import Claim
from escr_jax.text.times import Period

_DAY_LENGTH, _MONTH_LENGTH, _YEAR_LENGTH = 10, 7, 4  # the characters in an ISO date
_FIRST_DAYS = 3  # Most reports of an event appear within so many days.
_COMPARED = 30  # Only so many periods, those with the most votes, are compared.


def event_date(
    voters: Sequence[Voter], planned: bool, config: FactSettings
) -> tuple[str | None, tuple[int, ...]]:
    """Returns the finest day, month or year that the reports agree on, and the mentions for it.

    Breaking news that names no day gets the day on which it was first reported.
    """
    iso_date, mentions = _stated_date(voters, planned, config)
    if planned or len(iso_date or "") == _DAY_LENGTH:
        return iso_date, mentions
    earliest = [
        voter for voter in voters if voter.published and voter.published == voters[0].published
    ]
    weights = [voter.standing(config) for voter in earliest]
    # `fresh` is the probability that the event happened on the article's day or the day before.
    breaking_news_votes = sum(
        weight * voter.report.fresh for weight, voter in zip(weights, earliest, strict=True)
    )
    day = str(voters[0].published)
    if breaking_news_votes > config.date_fresh * sum(weights) and day.startswith(iso_date or ""):
        return day, tuple(voter.positions[voter.report.mentions[0]] for voter in earliest)
    return iso_date, mentions


def _period(claim: Claim) -> Period:
    first, last, any_year = claim.value
    return Period(date.fromisoformat(first), date.fromisoformat(last), any_year)


def _agreement(choice: Period, vote: Period, config: FactSettings) -> float:
    """Returns how much a vote for one period counts for the period `choice`, from 0 to 1."""
    # `any_year` marks a date that was written without its year, such as "Dec. 27".
    if vote.any_year and vote.first.year != choice.first.year:
        return config.date_other_year * _agreement(choice, vote.in_year(choice.first.year), config)
    if (vote.first, vote.last) == (choice.first, choice.last):
        return 1
    # A period that overlaps or adjoins the choice counts in part, and less the longer it is.
    touches = max(vote.first - choice.last, choice.first - vote.last).days <= 1
    length_in_years = (vote.last - vote.first).days / 365
    return config.date_nearby * touches / (1 + length_in_years)


def _stated_date(
    voters: Sequence[Voter], planned: bool, config: FactSettings
) -> tuple[str | None, tuple[int, ...]]:
    """Returns the finest date that the reports' words agree on, and the mentions that give it."""
    votes = Votes(voters, lambda report: report.days, _period)
    if sum(votes.totals.values()) < (least := least_votes(voters, config)):
        return None, ()
    leading_votes = dict(sorted(votes.totals.items(), key=lambda item: -item[1])[:_COMPARED])
    # Where some reports name a whole year, a date without a year is also tried in that one.
    years = {
        period.first.year
        for period in leading_votes
        if not period.any_year and (period.last - period.first).days > 360
    }
    in_named_years = [
        period.in_year(year)
        for period in leading_votes
        if period.any_year
        for year in sorted(years)
    ]
    reported = {voter.article: voter.published for voter in voters if voter.published}
    report_days = sorted(day.toordinal() for day in reported.values())

    def support(choice: Period) -> float:
        return sum(
            weight * _agreement(choice, vote, config) for vote, weight in leading_votes.items()
        )

    def plausibility(period: Period) -> float:
        """Returns a factor that is high if the articles appeared just after the period began."""
        if planned or not report_days:
            return 1
        start = period.first.toordinal()
        # These are shares of the articles. One from the eve of the period is not too early.
        too_early = bisect_left(report_days, start - 1) / len(report_days)
        soon_after = bisect_left(report_days, start + _FIRST_DAYS) / len(report_days) - too_early
        return (1 - too_early * config.date_early) * (1 + config.date_soon * soon_after)

    scores = {
        period: support(period) * plausibility(period)
        for period in dict.fromkeys([*leading_votes, *in_named_years])
    }
    for length in (_DAY_LENGTH, _MONTH_LENGTH, _YEAR_LENGTH):
        choices = [
            period
            for period in scores
            if _iso_date(period.first, length) == _iso_date(period.last, length)
        ]
        if not choices:
            continue
        best = max(choices, key=scores.__getitem__)
        # Time zones and late editions spread a day's votes over its neighbours. The scores count
        # those votes too, so they only find the neighbourhood. The direct votes pick its day.
        near = [
            period
            for period in choices
            if length == _DAY_LENGTH and abs((period.first - best.first).days) <= 1
        ]
        winner = max([best, *near], key=lambda period: leading_votes.get(period, 0))
        iso_date = _iso_date(winner.first, length)
        agreeing = [period for period in votes.totals if _lies_within(period, iso_date)]
        against = [
            period
            for period in leading_votes
            if not (period in agreeing or period in near or _overlaps(period, iso_date))
        ]
        won, lost = (sum(votes.totals[period] for period in side) for side in (agreeing, against))
        if won >= least and won >= config.date_share * (won + lost):
            return iso_date, votes.mentions(agreeing)
    return None, ()


def _iso_date(day: date, length: int) -> str:
    """Returns the ISO date of the day, or of its month or year, according to the length."""
    return day.isoformat()[:length]


def _lies_within(period: Period, iso_date: str) -> bool:
    """Tells whether the period lies within the day, month or year of the ISO date."""
    if period.any_year and len(iso_date) > _YEAR_LENGTH:
        period = period.in_year(int(iso_date[:_YEAR_LENGTH]))
    return (
        _iso_date(period.first, len(iso_date)) == _iso_date(period.last, len(iso_date)) == iso_date
    )


def _overlaps(period: Period, iso_date: str) -> bool:
    """Tells whether the period overlaps the day, month or year of the ISO date."""
    return (
        _iso_date(period.first, len(iso_date)) <= iso_date <= _iso_date(period.last, len(iso_date))
    )
