"""Items by their labels, and labels from links."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np

from escr_jax.arrays import Ints, Pairs

Item = TypeVar("Item")


def group(items: Iterable[Item], labels: Iterable[Hashable]) -> list[list[Item]]:
    """The items of each label, in order of first appearance."""
    groups: dict[Hashable, list[Item]] = {}
    for item, label in zip(items, labels, strict=True):
        groups.setdefault(label, []).append(item)
    return list(groups.values())


def numbered(labels: Iterable[Hashable]) -> Ints:
    """The labels as 0, 1, 2 and so on, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.fromiter((numbers.setdefault(label, len(numbers)) for label in labels), int)


def pairs_within(groups: Iterable[Ints]) -> tuple[Ints, Ints]:
    """Both ends of every pair of a group's members, group by group and row by row."""
    ends = [own[np.array(np.triu_indices(len(own), 1))] for own in groups]
    first, second = np.hstack([np.zeros((2, 0), int), *ends])
    return first, second


def components(links: Pairs, threshold: float) -> Ints:
    """A label for each mention: those that links above the threshold connect share one."""
    from scipy.sparse import coo_array, csgraph  # here, as it takes long to import

    kept = links.probability > threshold
    edges = (np.ones(kept.sum(), bool), (links.first[kept], links.second[kept]))
    graph = coo_array(edges, shape=(links.size,) * 2)
    return csgraph.connected_components(graph, directed=False)[1]


def roots(leader: Ints) -> Ints:
    """Follow each item's leader, up to one that is its own."""
    while not np.array_equal(leader, leader[leader]):
        leader = leader[leader]
    return leader
