"""This counts the votes of an event's reports for a fact."""

import datetime
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from escr_jax.config.news import FactSettings
from escr_jax.grouping import group
from escr_jax.news.reports import Claim, Extent, Report

Value = TypeVar("Value", bound=Hashable)


@dataclass(frozen=True)
class Voter:
    """This is one report of an event. Voters come by date, and an article's copies have one."""

    report: Report
    article: int
    published: datetime.date | None
    positions: Mapping[Extent, int]  # where each mention of its article stands among the event's
    language: str | None = "en"  # its article's

    def position(self, claim: Claim) -> int:
        """Returns the position among the event's mentions of the one that a claim is tied to."""
        return self.positions.get(claim.mention, self.positions[self.report.mentions[0]])

    def standing(self, config: FactSettings) -> float:
        """Returns how well the report should know the event: a passing reference knows little."""
        main = max(self.report.main, 0.8 * self.report.is_main)
        return self.report.certainty * (config.passing_vote + (1 - config.passing_vote) * main)


def by_language(voters: Sequence[Voter]) -> list[list[Voter]]:
    """Returns the voters of each language: English first, and then the commonest."""
    groups = group(voters, (voter.language for voter in voters))
    return sorted(groups, key=lambda members: (members[0].language != "en", -len(members)))


def least_votes(voters: Sequence[Voter], config: FactSettings) -> float:
    """Returns the votes that a fact needs. Among many reports, one always errs or is astray."""
    return max(config.fact_least, config.fact_share * len({voter.article for voter in voters}))


class Votes(Generic[Value]):
    """This adds up the votes for each value. An article votes with its surest claim of it."""

    def __init__(
        self,
        voters: Iterable[Voter],
        claims_of: Callable[[Report], Iterable[Claim]],
        value_of: Callable[[Claim], Value],
    ) -> None:
        self._claims = [
            (value_of(claim), claim, voter) for voter in voters for claim in claims_of(voter.report)
        ]
        best: dict[tuple[Value, int], float] = {}
        for value, claim, voter in self._claims:
            best[value, voter.article] = max(claim.weight, best.get((value, voter.article), 0))
        self.totals: dict[Value, float] = {}
        for (value, _), weight in best.items():
            self.totals[value] = self.totals.get(value, 0) + weight

    def surest(self, value: Value) -> Claim:
        claims = (claim for given, claim, _ in self._claims if given == value)
        return max(claims, key=lambda claim: claim.weight)

    def mentions(self, values: Iterable[Value]) -> tuple[int, ...]:
        """Returns the positions of the mentions that gave one of these values, the surest first.

        Those with under a third of the surest one's weight are left out.
        """
        wanted = set(values)
        weighted = [
            (claim.weight, voter.position(claim))
            for value, claim, voter in self._claims
            if value in wanted
        ]
        weighted.sort(key=lambda pair: -pair[0])
        return tuple(
            dict.fromkeys(position for weight, position in weighted if 3 * weight >= weighted[0][0])
        )
