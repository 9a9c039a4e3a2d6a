"""This decides an event's tolls, such as its number of dead, by the votes of its reports."""

from collections import defaultdict
from collections.abc import Sequence

from escr_jax.config.news import FactSettings
from escr_jax.news.describe.votes import Voter


def event_toll(voters: Sequence[Voter], toll: str, config: FactSettings) -> int | None:
    """Returns the figure that most reports give, or a later, higher one that is borne out."""
    votes: dict[int, float] = defaultdict(float)
    first_given: dict[int, str] = {}
    for voter in voters:
        claims = voter.report.tolls.get(toll, ())
        for claim in claims:
            votes[claim.value] += voter.standing(config) ** 0.5 * claim.weight
        if claims and claims[0].weight > config.toll_share:
            first_given.setdefault(claims[0].value, str(voter.published or ""))
    if not first_given or not _is_reported(voters, toll, min(first_given.values()), config):
        return None
    commonest = max(first_given, key=lambda value: (votes[value], value))
    later = [
        value
        for value, day in first_given.items()
        if value > commonest and day > first_given[commonest]
        if votes[value] >= config.toll_borne * _votes_since(voters, toll, commonest, day, config)
    ]
    return max(later, key=lambda value: (first_given[value], votes[value]), default=commonest)


def _votes_since(
    voters: Sequence[Voter], toll: str, value: int, day: str, config: FactSettings
) -> float:
    """Returns the votes for a figure from a day on. Earlier ones could not know of a rise."""
    return sum(
        voter.standing(config) ** 0.5
        * claim.weight
        * (1 if str(voter.published) >= day else config.passing_vote)
        for voter in voters
        for claim in voter.report.tolls.get(toll, ())
        if claim.value == value
    )


def _is_reported(voters: Sequence[Voter], toll: str, since: str, config: FactSettings) -> bool:
    """Tells whether enough of the reports that could know of a toll give it.

    If too few do, the figure has probably strayed in from another event.
    Deaths and injuries often come out late. For other tolls, earlier silence counts too.
    """
    given = silent = 0.0
    early_weight = 0 if toll in ("dead", "injured") else config.early_silence
    for voter in voters:
        probability = sum(claim.weight for claim in voter.report.tolls.get(toll, ()))
        standing = voter.standing(config)
        given += probability * standing**0.5
        silent += (
            (1 - probability)
            * standing
            * (1 if str(voter.published or "") >= since else early_weight)
        )
    return given >= config.toll_share * (given + silent)
