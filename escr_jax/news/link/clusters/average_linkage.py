"""This is average linkage on a sparse list of scored pairs."""

import heapq
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from escr_jax.arrays import Ints, Pairs
from escr_jax.grouping import components, roots
from escr_jax.progress import progress

_PAIRS_AT_ONCE = 200_000


def average_linkage(pairs: Pairs, threshold: float, support: float) -> Ints:
    """Merges the two closest clusters while their mean score is above `threshold`.

    A pair that is not listed counts as 0, but only until there are `support` pairs for each member
    of the smaller cluster: a large event's members cannot all be each other's candidates.
    """
    part = components(pairs, threshold)  # a mean above the threshold needs a pair above it
    inside = pairs.where(part[pairs.first] == part[pairs.second])
    # Parts do not touch each other, so a few at a time need be held as Python objects.
    batch = (np.cumsum(np.bincount(part[inside.first])) // _PAIRS_AT_ONCE)[part[inside.first]]
    leader = np.arange(pairs.size)
    with progress("Clustering", len(batch)) as advance:
        for number in np.unique(batch):
            batch_pairs = inside.where(batch == number)
            for a, b in _merges(batch_pairs, threshold, support):
                leader[b] = a
            advance(len(batch_pairs.first))
    return roots(leader)


def _merges(pairs: Pairs, threshold: float, support: float) -> Iterator[tuple[int, int]]:
    """Yields each merge in order, as the cluster that stays and the one that it absorbs."""
    edges: dict[int, dict[int, tuple[float, int]]] = defaultdict(dict)  # sum, count
    size: dict[int, int] = defaultdict(lambda: 1)
    heap: list[tuple[float, int, int]] = []
    for i, j, p in zip(pairs.first.data, pairs.second.data, pairs.probability.data, strict=True):
        edges[i][j] = edges[j][i] = (p, 1)
        if p > threshold:
            heap.append((-p, i, j))
    heapq.heapify(heap)

    def mean(a: int, b: int) -> float:
        total, count = edges[a][b]
        return total / max(count, min(size[a] * size[b], support * min(size[a], size[b])))

    while heap:
        score, a, b = heapq.heappop(heap)
        if b not in edges[a]:
            continue
        if (current_mean := mean(a, b)) < -score:  # a cluster has grown since
            if current_mean > threshold:
                heapq.heappush(heap, (-current_mean, a, b))
            continue
        if len(edges[a]) < len(edges[b]):
            a, b = b, a
        yield a, b
        size[a] += size[b]
        del edges[a][b], edges[b][a]
        for c, (total, count) in edges[b].items():
            before = edges[a].get(c, (0.0, 0))
            edges[a][c] = edges[c][a] = (before[0] + total, before[1] + count)
            del edges[c][b]
            if (current_mean := mean(a, c)) > threshold:
                heapq.heappush(heap, (-current_mean, a, c))
        edges[b] = {}
