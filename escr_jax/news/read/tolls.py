"""Reads a report's toll from the groups of people that are tied to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from escr_jax.arrays import Floats
from escr_jax.config import ReaderConfig
from escr_jax.grouping import group
from escr_jax.news.reports import Claim, Extent

_UNSTATED = 0.1  # the support for a small toll that no one sentence gives
_MISCOUNTED = 0.05  # the least belief in a large toll, so that a sure statement of one prevails
_VALUES_KEPT = 3
_FAINT = 0.02  # A value that is less likely than this is not kept.


class Group(NamedTuple):
    """These are some people in one sentence, such as "six traders"."""

    value: int
    weight: float  # the probability that they count towards the toll
    sentence: int
    extent: Extent
    mention: Extent


def _sums(groups: Sequence[Group]) -> list[tuple[int, float]]:
    """Returns the totals that one sentence may give, each with its probability."""
    distinct = {
        people.extent[0]: people for people in sorted(groups, key=lambda people: people.weight)
    }
    ranked = sorted(distinct.values(), key=lambda people: -people.weight)
    sums = []
    for n, last in enumerate(ranked):
        values = [people.value for people in ranked[: n + 1]]
        # Where one number is the sum of the others, they are its parts.
        total = max(values) if n > 1 and 2 * max(values) == sum(values) else sum(values)
        sums.append((total, last.weight * (1 - ranked[n + 1].weight if ranked[n + 1 :] else 1)))
    return sums


def toll_values(
    groups: Sequence[Group], counted: Floats | None, config: ReaderConfig
) -> tuple[Claim, ...]:
    """Returns the likeliest values of a toll. What their probabilities leave is "not reported".

    `counted` has the reader's probabilities of 0, 1, 2 and so on, and last that of any more.
    """
    if not groups:
        return ()
    stated: dict[int, float] = {}
    for sentence in group(groups, (people.sentence for people in groups)):
        for count, probability in _sums(sentence):
            stated[count] = 1 - (1 - stated.get(count, 0)) * (1 - probability)
    surest = max(groups, key=lambda people: people.weight)
    scores: dict[int, float] = dict(stated)
    silence = 1 - surest.weight
    if counted is not None:
        counted = np.append(counted[:-1], counted[-1] + _MISCOUNTED)
        open_class, power = len(counted) - 1, config.stated_weight
        values = {*stated, *(range(1, open_class) if any(stated.keys()) else ())}
        scores = {
            toll: counted[min(toll, open_class)] * (stated.get(toll, 0) + _UNSTATED) ** power
            for toll in values
        }
        silence = counted[0] * (silence + _UNSTATED) ** power
    total = sum(scores.values()) + silence + 1e-9
    mentions = {
        people.value: people.mention for people in sorted(groups, key=lambda people: people.weight)
    }
    likeliest = sorted(scores, key=lambda value: (-scores[value], value))[:_VALUES_KEPT]
    claims = (
        Claim(toll, round(float(scores[toll] / total), 3), mentions.get(toll, surest.mention))
        for toll in likeliest
    )
    return tuple(claim for claim in claims if claim.weight > _FAINT)
