"""This decides who acted in an event and who suffered, by the votes of its reports."""

from collections.abc import Callable, Iterable, Sequence

from escr_jax.config.news import FactSettings
from escr_jax.news.describe.votes import Voter, Votes, by_language, least_votes
from escr_jax.news.reports import Claim, Report
from escr_jax.text.en import FUNCTION_WORDS
from escr_jax.text.lemmas import lemma

_MOST_PEOPLE = 5  # An event lists at most so many actors, and as many victims.


def _head(claim: Claim) -> str:
    """Returns the last word, which "Captain Vask" shares with "Joren Vask"."""
    return lemma(claim.value.rpartition(" ")[2])


def event_people(
    voters: Sequence[Voter], claims_of: Callable[[Report], Iterable[Claim]], config: FactSettings
) -> dict[str, tuple[int, ...]]:
    """Returns the people with the most votes, each with the mentions that name them.

    All come from the reports of one language, so that nobody is listed once in each.
    """
    found = (_most_voted(members, claims_of, config) for members in by_language(voters))
    return next(filter(None, found), {})


def _most_voted(
    voters: Sequence[Voter], claims_of: Callable[[Report], Iterable[Claim]], config: FactSettings
) -> dict[str, tuple[int, ...]]:
    votes = Votes(voters, claims_of, _head)
    heads = [head for head in votes.totals if head not in FUNCTION_WORDS]
    heads.sort(key=lambda head: -votes.totals[head])
    least = max(
        [least_votes(voters, config), *(config.actor_share * votes.totals[head] for head in heads)]
    )
    chosen = [head for head in heads[:_MOST_PEOPLE] if votes.totals[head] >= least]
    return {votes.surest(head).value: votes.mentions([head]) for head in chosen}
