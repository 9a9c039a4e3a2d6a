"""Routine notices: one form of words that recurs with other figures, as in daily market reports.

To every measure of similarity two of them look like reports of one event. Axes: N documents.
"""

import re
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from escr_jax.corpus import Flags, Floats, Ints, numbered
from escr_jax.linking.vectors import Sparse, cosines, shares, sparse, weighted
from escr_jax.text.keywords import DIGITS

_FIGURE = re.compile(rf"\b(?:\d+(?: [.,:/-] \d+)*|{'|'.join(DIGITS)})\b")
_ALIKE = 0.18  # the similarity from which two documents may be of one series
_LEAST_SERIES, _SERIES_SHARE = 6, 0.65  # like documents that have other figures in the same slots
_LEAST_NOTICES, _NOTICE_SHARE = 2, 0.3  # among like documents, which make one a notice too
_SAME_SLOTS, _SAME_FIGURES = 0.7, 0.4


def _marks(entries: Iterable[tuple[int, Hashable]], size: int) -> Sparse:
    """[N, keys]: 1 where a document has a key."""
    distinct = list(dict.fromkeys(entries))
    rows, columns = np.array([d for d, _ in distinct], int), numbered(key for _, key in distinct)
    return sparse(rows, columns, (size, columns.max(initial=0) + 1))


class Figures:
    """Each document's figures and their slots. A slot is the two words before and the one after."""

    def __init__(self, sentences: Iterable[tuple[int, Sequence[str]]], size: int) -> None:
        found = []
        for document, forms in sentences:
            text = " ".join(forms).lower()
            if values := _FIGURE.findall(text):
                words = _FIGURE.sub("\0", text).split(" ")
                places = (i for i, word in enumerate(words) if word == "\0")
                found += [
                    (document, " ".join(words[max(i - 2, 0) : i + 2]), DIGITS.get(value, value))
                    for i, value in zip(places, values, strict=False)
                ]
        self.slots = _marks(((d, slot) for d, slot, _ in found), size)
        self.filled = _marks(((d, (slot, value)) for d, slot, value in found), size)
        self.values = _marks(((d, value) for d, _, value in found), size)

    def notices(self, document: Ints, other: Ints, similarity: Floats) -> Flags:
        """[N], from each document's nearest."""
        document, other = document[similarity > _ALIKE], other[similarity > _ALIKE]

        def count(weights: Flags | None) -> Ints:
            return np.bincount(document, weights, self.slots.shape[0])

        common, same = (cosines(marks, document, other) for marks in (self.slots, self.filled))
        differing = count(same < common / 2)
        found = (differing >= _LEAST_SERIES) & (differing > _SERIES_SHARE * count(common > 0))
        # A notice with few figures, such as a headline alone, is known by its company.
        near = count(found[other])
        return found | ((near >= _LEAST_NOTICES) & (near >= _NOTICE_SHARE * count(None)))

    def agree(self, first: Ints, second: Ints) -> Flags:
        """Whether one has much of the other's figures, above all the rare ones, and few clash."""
        common, same = (cosines(marks, first, second) for marks in (self.slots, self.filled))
        rarity = np.log((self.values.shape[0] + 1) / np.maximum(self.values.sum(0), 1))
        found = shares(weighted(self.values, rarity), self.values, first, second)
        return (same >= _SAME_SLOTS * common) & (found.max(0) >= _SAME_FIGURES)
