"""This holds linking to what earlier additions and an analyst have decided.

Axes: I items, which are mentions, reports or documents, C clusters, P pairs.
"""

from dataclasses import dataclass

import numpy as np

from escr_jax.arrays import Flags, Ints
from escr_jax.news.vectors.cosines import distinct
from escr_jax.news.vectors.neighbours import ranks

OPEN = -1


@dataclass(frozen=True)
class Limits:
    """Two clusters may join if one has something new, and they are not held apart."""

    fresh: Flags  # [C]
    apart: Ints  # [2, P]

    @classmethod
    def none(cls, size: int) -> "Limits":
        return cls(np.ones(size, bool), np.zeros((2, 0), int))

    def joined(self, labels: Ints) -> "Limits":
        """Returns the limits that hold once the clusters with the same label have joined."""
        return Limits(np.bincount(labels, self.fresh) > 0, labels[self.apart])

    def allow(self, first: Ints, second: Ints) -> Flags:
        """Returns whether each pair of clusters may join. [P]."""
        size, (one, other) = len(self.fresh), self.apart
        barred = np.isin(first * size + second, [one * size + other, other * size + one])
        return (self.fresh[first] | self.fresh[second]) & ~barred


@dataclass(frozen=True)
class Settled:
    """This is what a store has settled: items with the same number stay together."""

    numbers: Ints  # [I]: that of each one's cluster, event or story, or OPEN
    fresh: Flags  # [I]: whether the item is in a new document
    apart: Ints  # [2, P]: pairs of numbers that must not join

    def start(self, clusters: Ints) -> tuple[Ints, Limits]:
        """Returns the labels that linking starts from [I], and the limits on joining them.

        An open item, which has no number yet, goes with most of the settled items in its cluster.
        """
        held = self.numbers != OPEN
        cluster, number, which = distinct(clusters[held], self.numbers[held])
        is_commonest = ranks(cluster, np.bincount(which).astype(np.float32)) == 0
        target = self.numbers.max() + 1 + np.arange(clusters.max() + 1)
        target[cluster[is_commonest]] = number[is_commonest]
        start_numbers = np.where(held, self.numbers, target[clusters])
        used_numbers, labels = np.unique(start_numbers, return_inverse=True)
        apart = self.apart[:, np.isin(self.apart, number).all(0)]
        return labels, Limits(
            np.bincount(labels, self.fresh) > 0, np.searchsorted(used_numbers, apart)
        )


@dataclass(frozen=True)
class Earlier:
    """This is what is already decided in a table that has stored documents beside new ones."""

    clusters: Settled  # of the mentions
    events: Settled  # of the reports
    stories: Settled  # of the documents

    def of_mentions(self, rows: slice) -> "Earlier":
        """Returns what is decided when only these mentions are linked."""
        clusters = self.clusters
        part = Settled(clusters.numbers[rows], clusters.fresh[rows], clusters.apart)
        return Earlier(part, self.events, self.stories)
