"""Who did it and to whom, by the votes of an event's reports."""

from collections.abc import Callable, Iterable, Sequence

from escr_jax.config import NewsConfig
from escr_jax.news.describe.votes import Voter, Votes, least_votes
from escr_jax.news.reports import Claim, Report
from escr_jax.text.en import FUNCTION_WORDS
from escr_jax.text.lemmas import lemma

_ACTORS = 5  # at most, and as many victims


def _head(claim: Claim) -> str:
    """Returns the last word, which "Captain Vask" shares with "Joren Vask"."""
    return lemma(claim.value.rpartition(" ")[2])


def event_people(
    voters: Sequence[Voter], claims_of: Callable[[Report], Iterable[Claim]], config: NewsConfig
) -> dict[str, tuple[int, ...]]:
    """Returns the people with the most votes, each with the mentions that name them."""
    votes = Votes(voters, claims_of, _head)
    heads = [head for head in votes.totals if head not in FUNCTION_WORDS]
    heads.sort(key=lambda head: -votes.totals[head])
    least = max(
        [least_votes(voters, config), *(config.actor_share * votes.totals[h] for h in heads)]
    )
    chosen = [head for head in heads[:_ACTORS] if votes.totals[head] >= least]
    return {votes.surest(head).value: votes.mentions([head]) for head in chosen}
