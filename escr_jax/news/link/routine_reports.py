"""A routine report repeats one form of words with other figures, as daily market prices do.

To every measure of similarity two of them look like reports of one event. Axes: N documents.
"""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.config import FastConfig
from escr_jax.grouping import numbered
from escr_jax.news.link.evidence import Mentions
from escr_jax.news.vectors.cosines import cosines, shares
from escr_jax.news.vectors.sparse import Sparse, sparse, weighted
from escr_jax.text.en import DIGITS, MONTH

_FIGURE = re.compile(rf"\b(?:\d+(?: [.,:/-] \d+)*|{'|'.join(DIGITS)})\b")


@dataclass(frozen=True)
class Figures:
    """These matrices, [N, keys] each, have 1 where a document has a slot or a figure.

    A figure's slot is the two words before it and the one after it.
    """

    slots: Sparse
    values: Sparse
    filled: Sparse  # slots with their values


def _marks(entries: Iterable[tuple[int, Hashable]], size: int) -> Sparse:
    """Returns a matrix with 1 where a document has a key. [N, keys]."""
    distinct = list(dict.fromkeys(entries))
    rows = np.array([owner for owner, _ in distinct], int)
    columns = numbered(key for _, key in distinct)
    return sparse(rows, columns, (size, columns.max(initial=0) + 1))


def _is_slot(words: Sequence[str], value: str) -> bool:
    """Returns whether these words make a slot.

    Dates and times make none, because the reports of one event differ in them as much as any.
    """
    dated = ":" in value or any(MONTH.fullmatch(w) or w in ("am", "pm", "may") for w in words)
    return not dated and sum(word.isalpha() for word in words) >= 2


def find_figures(mentions: Mentions, config: FastConfig) -> Figures:
    """Returns the figures in the first sentences of each document."""
    entries, size = [], len(mentions.days)
    for s in np.flatnonzero(mentions.position < config.routine_sentences).tolist():
        text, document = " ".join(mentions.sentences[s]).lower(), int(mentions.sentence_document[s])
        if values := _FIGURE.findall(text):
            words = _FIGURE.sub("\0", text).split(" ")
            places = (i for i, word in enumerate(words) if word == "\0")
            for i, value in zip(places, values, strict=False):
                if _is_slot(slot := tuple(words[max(i - 2, 0) : i + 2]), value):
                    entries.append((document, slot, DIGITS.get(value, value)))
    return Figures(
        slots=_marks(((owner, slot) for owner, slot, _ in entries), size),
        values=_marks(((owner, value) for owner, _, value in entries), size),
        filled=_marks(((owner, (slot, value)) for owner, slot, value in entries), size),
    )


def judge_routine(
    figures: Figures, document: Ints, other: Ints, similarity: Floats, config: FastConfig
) -> tuple[Flags, Flags]:
    """Returns which documents are routine [N], and which of the pairs agree in their figures.

    The pairs are each `document` with an `other` that is among its nearest.
    """
    size, values = figures.values.shape[0], figures.values
    common, same = (cosines(marks, document, other) for marks in (figures.slots, figures.filled))
    rarity = np.log((size + 1) / np.maximum(values.sum(0), 1))
    shared = shares(weighted(values, rarity), values, document, other).max(0)
    alike = similarity > config.routine_similarity

    def count(pairs: Flags) -> Ints:
        return np.bincount(document[alike & pairs], minlength=size)

    series = count((same < common / 2) & (shared < config.routine_other_figures))
    routine = (series >= config.routine_series) & (
        series > config.routine_share * count(common > 0)
    )
    # A document with few figures, such as a headline alone, is routine if its neighbours are.
    near = count(routine[other])
    routine |= (near > 1) & (near >= config.routine_company * count(alike))
    agree = (same >= config.routine_same_slots * common) & (shared >= config.routine_same_figures)
    return routine, agree
