"""Groups items by their labels, and makes labels from links."""

from collections.abc import Hashable, Iterable
from itertools import count
from typing import TypeVar

import numpy as np

from escr_jax.arrays import Ints, Pairs

Item = TypeVar("Item")


def group(items: Iterable[Item], labels: Iterable[Hashable]) -> list[list[Item]]:
    """Returns the items of each label, in order of first appearance."""
    groups: dict[Hashable, list[Item]] = {}
    for item, label in zip(items, labels, strict=True):
        groups.setdefault(label, []).append(item)
    return list(groups.values())


def numbered(labels: Iterable[Hashable]) -> Ints:
    """Returns the labels as 0, 1, 2 and so on, in order of first appearance."""
    listed = list(labels)
    numbers = dict(zip(dict.fromkeys(listed), count(), strict=False))
    return np.fromiter(map(numbers.__getitem__, listed), int, len(listed))


def pairs_within(groups: Iterable[Ints]) -> tuple[Ints, Ints]:
    """Returns both ends of every pair within a group, group by group and row by row."""
    ends = [members[np.array(np.triu_indices(len(members), 1))] for members in groups]
    first, second = np.hstack([np.zeros((2, 0), int), *ends])
    return first, second


def components(links: Pairs, threshold: float) -> Ints:
    """Returns a label for each mention. Mentions joined by links above `threshold` share one."""
    from scipy.sparse import coo_array, csgraph  # here, as it takes long to import

    kept = links.probability > threshold
    edges = (np.ones(kept.sum(), bool), (links.first[kept], links.second[kept]))
    graph = coo_array(edges, shape=(links.size,) * 2)
    return csgraph.connected_components(graph, directed=False)[1]


def roots(leader: Ints) -> Ints:
    """Follows each item's chain of leaders, and returns the item at its end, which leads itself."""
    while not np.array_equal(leader, leader[leader]):
        leader = leader[leader]
    return leader
