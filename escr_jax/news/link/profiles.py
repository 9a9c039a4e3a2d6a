"""A profile says what a cluster is about, as sums over its members. Axes: C clusters, V terms.

Two profiles add. A field keeps only its largest entries, so a profile's size is bounded however
many members it sums up. The members are mentions for clusters, reports for events, and documents
for stories.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.news.vectors.neighbours import largest
from escr_jax.news.vectors.sparse import Sparse, sparse


@dataclass(frozen=True)
class Vocabulary:
    """This describes the term that each column stands for. Every array is [V]."""

    idf: Floats
    names: Flags
    numbers: Flags
    triggers: Ints  # how many mentions have it as their head


@dataclass(frozen=True)
class Profiles:
    """These are the profiles of all clusters, with a row for each."""

    fields: dict[str, Sparse]  # [C, columns] each
    totals: dict[str, Floats]  # [C] each; "members" counts them
    links: dict[str, Sparse]  # [C, C] each, symmetric: sums over pairs of members
    vocabulary: Vocabulary

    @property
    def sizes(self) -> Floats:
        return self.totals["members"]

    def mean(self, name: str, rows: Ints | slice = slice(None)) -> Floats:
        return self.totals[name][rows] / self.sizes[rows]


def membership(labels: Ints) -> Sparse:
    """Returns a matrix with 1 where an item has a label. [labels, items].

    The labels are 0, 1, 2 and so on, or -1 for an item that has none.
    """
    items = np.flatnonzero(labels >= 0)
    return sparse(labels[items], items, (labels.max(initial=-1) + 1, len(labels)))


def summed(
    fields: Iterable[tuple[str, Sparse]],
    totals: Iterable[tuple[str, Floats]],
    links: Iterable[tuple[str, Sparse]],
    vocabulary: Vocabulary,
    labels: Ints,
    most: int,
) -> Profiles:
    """Sums the rows of each label into a profile, whose fields keep at most `most` entries."""
    members = membership(labels)
    return Profiles(
        {name: largest(members @ values, most) for name, values in fields},
        {name: members @ values for name, values in totals},
        {name: (members @ values @ members.T).tocsr() for name, values in links},
        vocabulary,
    )


def sum_by_label(profiles: Profiles, labels: Ints, most: int) -> Profiles:
    """Returns for each label the sum of the profiles that have it."""
    return summed(
        profiles.fields.items(),
        profiles.totals.items(),
        profiles.links.items(),
        profiles.vocabulary,
        labels,
        most,
    )


def day_totals(days: Floats) -> dict[str, Floats]:
    """Returns the totals of members that were reported on `days`, which are NaN where unknown."""
    days_or_zero = np.nan_to_num(days)
    dated = np.isfinite(days).astype(np.float32)
    return {
        "members": np.ones_like(dated),
        "dated": dated,
        "day": days_or_zero,
        "day squared": days_or_zero**2,
    }


def day_features(profiles: Profiles, first: Ints, second: Ints) -> Iterator[Floats]:
    """Yields how long each cluster of a pair was reported for, and how far apart they were."""
    totals, means, spreads = profiles.totals, [], []
    for end in (first, second):
        count = np.maximum(totals["dated"][end], 1)
        means.append(totals["day"][end] / count)
        spreads.append(np.sqrt(np.maximum(totals["day squared"][end] / count - means[-1] ** 2, 0)))
    dated = (totals["dated"][first] > 0) & (totals["dated"][second] > 0)
    gap = (means[0] - means[1]) * dated
    yield dated.astype(np.float32)
    yield from map(np.log1p, (*spreads, np.maximum(gap, 0), np.maximum(-gap, 0)))
    yield np.log1p(np.abs(gap) / (1 + sum(spreads)))
    yield np.tanh(np.abs(gap) / 60)
