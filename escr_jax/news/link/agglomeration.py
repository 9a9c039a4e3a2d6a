"""This joins whole clusters in rounds, by a learned decision. Axes: P pairs, F features.

In each round a cluster joins its likeliest larger one, and their profiles are summed. The threshold
falls from round to round. So a doubtful cluster, such as a passing reference, is compared with a
whole event, after the sure parts of that event have joined.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from escr_jax.arrays import Floats, Ints, Pairs
from escr_jax.config import LinkingConfig
from escr_jax.news.link.profiles import Profiles, sum_by_label
from escr_jax.news.link.settled import Limits
from escr_jax.news.vectors.cosines import distinct
from escr_jax.progress import progress
from escr_jax.threads import in_blocks

_PAIRS_AT_ONCE = 4096


@dataclass(frozen=True)
class Linker:
    """These are the parts of linking that differ between clusters, events and stories."""

    # This picks the pairs to judge. It takes the profiles, the linker's config, and whether this is
    # one of the rounds that search all the profiles for similar ones.
    candidates: Callable[[Profiles, Any, bool], tuple[Ints, Ints]]
    features: Callable[[Profiles, Ints, Ints], Floats]  # [P, F], the smaller cluster first
    log_odds: Callable[[Floats], Floats]  # [P, F] -> [P]
    threshold: float
    # This is a penalty that rules set by hand, as for two clusters that name different places. It
    # is subtracted from the log odds of each pair.
    handicap: Callable[[Profiles, Ints, Ints], Floats] | None = None


@dataclass(frozen=True)
class Round:
    """This is the state of the clusters at the start of a round."""

    labels: Ints  # the cluster that each initial profile is in by now
    profiles: Profiles
    first: Ints  # [P]: the pairs that are judged in this round
    second: Ints


def smaller_first(profiles: Profiles, one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """Returns the distinct pairs of two different clusters, each with its smaller one first."""
    sizes = profiles.sizes
    swap = (sizes[one] > sizes[other]) | ((sizes[one] == sizes[other]) & (one < other))
    first, second = np.where(swap, other, one), np.where(swap, one, other)
    first, second, _ = distinct(first[one != other], second[one != other])
    return first, second


def _probabilities(current: Round, linker: Linker) -> Floats:
    """Returns the probability that each pair of the round belongs together. [P]."""

    def judge(block: slice) -> Floats:
        pairs = current.profiles, current.first[block], current.second[block]
        handicap = linker.handicap(*pairs) if linker.handicap else 0
        return linker.log_odds(linker.features(*pairs)) - handicap

    if not len(current.first):
        return np.zeros(0, np.float32)
    return expit(np.concatenate(list(in_blocks(judge, len(current.first), _PAIRS_AT_ONCE))))


def _labels_after_joining(pairs: Pairs, threshold: float, limits: Limits) -> Ints:
    """Returns a label for each cluster, after the pairs above `threshold` have joined.

    A cluster tries only its likeliest pair, and waits for the next round if that one is refused.
    A cluster that absorbs another is not itself absorbed in that round. A constrained cluster is
    one that is held apart from some other. A cluster absorbs at most one of those in a round.
    Otherwise two that a user has split could rejoin through it.
    """
    into, cannot_move = list(range(pairs.size)), set()
    constrained, took_constrained = set(limits.apart.ravel().tolist()), set()
    sure = pairs.where(pairs.probability > threshold)
    sure = sure.where(np.argsort(-sure.probability, kind="stable"))
    for small, large in zip(sure.first.tolist(), sure.second.tolist(), strict=True):
        if (
            small not in cannot_move
            and into[large] == large
            and not (small in constrained and large in took_constrained)
        ):
            into[small] = large
            cannot_move.add(large)
            if small in constrained:
                took_constrained.add(large)
        cannot_move.add(small)
    return np.unique(into, return_inverse=True)[1]


def rounds(
    profiles: Profiles, linker: Linker, config: LinkingConfig, limits: Limits | None = None
) -> Iterator[Round]:
    """Yields each round of linking. The last one judges nothing, and holds the result."""
    labels: Ints = np.arange(len(profiles.sizes))
    no_rows = np.zeros(0, int)
    limits = limits or Limits.none(len(labels))  # These say which pairs may not join.
    judged, to_rejudge = Pairs(0, no_rows, no_rows, np.zeros(0)), (no_rows, no_rows)
    start = max(config.first_threshold, linker.threshold)
    falling = np.linspace(start, linker.threshold, config.falling_rounds).tolist()
    thresholds = falling + falling[-1:] * config.level_rounds  # The last rounds keep the lowest.
    for number, threshold in enumerate(thresholds):
        size = len(profiles.sizes)
        candidates = linker.candidates(profiles, config, number % config.search_every == 0)
        one = np.append(candidates[0], to_rejudge[0])
        other = np.append(candidates[1], to_rejudge[1])
        first, second = smaller_first(profiles, one, other)
        # Each pair is coded as one integer, to find those that have not been judged.
        new = ~np.isin(first * size + second, judged.first * size + judged.second)
        new &= limits.allow(first, second)
        yield (current := Round(labels, profiles, first[new], second[new]))
        ends = np.append(judged.first, current.first), np.append(judged.second, current.second)
        judged = Pairs(size, *ends, np.append(judged.probability, _probabilities(current, linker)))

        new_labels = _labels_after_joining(judged, threshold, limits)
        to_rejudge = no_rows, no_rows
        nothing_joined = len(new_labels) == new_labels.max() + 1
        if nothing_joined:
            continue
        # A pair's score is stale once either cluster has grown. If it was plausible, the pair is
        # judged again in the next round.
        grew = np.bincount(new_labels) > 1
        # The pairs keep the old `size`, which nothing reads before the next round replaces it.
        judged = Pairs(
            size, new_labels[judged.first], new_labels[judged.second], judged.probability
        )
        stale = grew[judged.first] | grew[judged.second]
        plausible = judged.where(stale & (judged.probability > config.rejudge_from))
        judged, to_rejudge = judged.where(~stale), (plausible.first, plausible.second)
        labels = new_labels[labels]
        profiles = sum_by_label(profiles, new_labels, config.profile_size)
        limits = limits.joined(new_labels)
    yield Round(labels, profiles, no_rows, no_rows)


def agglomerate(
    profiles: Profiles,
    linker: Linker,
    config: LinkingConfig,
    stage: str,
    limits: Limits | None = None,
) -> Round:
    """Returns the last round, which has a label for each profile and a profile for each label."""
    with progress(stage, config.falling_rounds + config.level_rounds + 1) as advance:
        for current in rounds(profiles, linker, config, limits):
            last = current
            advance(1)
    return last
