"""Routine notices: one form of words that recurs with other figures, as in daily market reports.

To every measure of similarity two of them look like reports of one event. Axes: N documents.
"""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from escr_jax.corpus import Flags, Floats, Ints, numbered
from escr_jax.linking.vectors import Sparse, cosines, shares, sparse, weighted
from escr_jax.text.keywords import DIGITS, MONTH

_FIGURE = re.compile(rf"\b(?:\d+(?: [.,:/-] \d+)*|{'|'.join(DIGITS)})\b")
ALIKE = 0.18  # the similarity from which two documents may be of one series
# Like documents with other figures in the same slots. In ECB+'s train topics a real story has ten.
_LEAST_SERIES, _SERIES_SHARE, _OTHER_FIGURES = 12, 0.6, 0.3
_LEAST_NOTICES, _NOTICE_SHARE = 2, 0.2  # among like documents, which make one a notice too
_SAME_SLOTS, _SAME_FIGURES, _CLASHING_FIGURES = 0.7, 0.4, 0.6


class Verdicts(NamedTuple):
    """For each pair of documents."""

    routine: Flags  # one of them is a notice
    agree: Flags  # their figures are those of one occasion
    clash: Flags  # the same slots hold other figures


def _marks(entries: Iterable[tuple[int, Hashable]], size: int) -> Sparse:
    """[N, keys]: 1 where a document has a key."""
    distinct = list(dict.fromkeys(entries))
    rows, columns = np.array([d for d, _ in distinct], int), numbered(key for _, key in distinct)
    return sparse(rows, columns, (size, columns.max(initial=0) + 1))


def _is_slot(words: Sequence[str], value: str) -> bool:
    """Not for dates and times, in which the reports of one event differ as much as any."""
    dated = ":" in value or any(MONTH.fullmatch(w) or w in ("am", "pm", "may") for w in words)
    return not dated and sum(word.isalpha() for word in words) >= 2


class Figures:
    """Each document's figures and their slots. A slot is the two words before and the one after."""

    def __init__(self, sentences: Iterable[tuple[int, Sequence[str]]], size: int) -> None:
        found = []
        for document, forms in sentences:
            text = " ".join(forms).lower()
            if values := _FIGURE.findall(text):
                words = _FIGURE.sub("\0", text).split(" ")
                places = (i for i, word in enumerate(words) if word == "\0")
                for i, value in zip(places, values, strict=False):
                    if _is_slot(slot := tuple(words[max(i - 2, 0) : i + 2]), value):
                        found.append((document, slot, DIGITS.get(value, value)))
        self.slots = _marks(((d, slot) for d, slot, _ in found), size)
        self.filled = _marks(((d, (slot, value)) for d, slot, value in found), size)
        self.values = _marks(((d, value) for d, _, value in found), size)

    def judge(self, document: Ints, other: Ints, similarity: Floats) -> Verdicts:
        """On each document and each of its nearest."""
        common, same = (cosines(marks, document, other) for marks in (self.slots, self.filled))
        rarity = np.log((self.values.shape[0] + 1) / np.maximum(self.values.sum(0), 1))
        shared = shares(weighted(self.values, rarity), self.values, document, other).max(0)
        alike, refilled = similarity > ALIKE, same < common / 2

        def count(pairs: Flags) -> Ints:
            return np.bincount(document[alike & pairs], minlength=self.slots.shape[0])

        series = count(refilled & (shared < _OTHER_FIGURES))
        notice = (series >= _LEAST_SERIES) & (series > _SERIES_SHARE * count(common > 0))
        # A notice with few figures, such as a headline alone, is known by its company.
        near = count(notice[other])
        notice |= (near >= _LEAST_NOTICES) & (near >= _NOTICE_SHARE * count(alike))
        return Verdicts(
            routine=notice[document] | notice[other],
            agree=(same >= _SAME_SLOTS * common) & (shared >= _SAME_FIGURES),
            clash=refilled & (shared < _CLASHING_FIGURES),
        )
