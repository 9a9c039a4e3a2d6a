"""Pools the states of a sentence's words into the vectors of its mentions.

Axes: K mentions, W words, D width.
"""

from collections.abc import Sequence

import numpy as np

from escr_jax.arrays import Floats, Ints
from escr_jax.news.networks.detector import DEPTHS
from escr_jax.news.read.sentence_batches import Forms
from escr_jax.news.vectors.directions import quantise
from escr_jax.news.vectors.sparse import sparse
from escr_jax.text.lemmas import head

VIEWS = ("low", "middle", "top", "left", "right")  # a mention at three depths, and its context
_CONTEXT_DEPTH = 1  # The context is pooled from the middle states.


def with_heads(forms: Forms, spans: Sequence[tuple[int, int]]) -> Ints:
    """Returns each span's first word, its head, and the word after its last: [K, 3]."""
    rows = [(first, first + head(forms[first:last]), last) for first, last in spans]
    return np.array(rows, np.int32).reshape(-1, 3)


def mention_weights(spans: Ints, words: Ints) -> Ints:
    """Returns weights [K, W] for some word positions: 1 inside a mention, and 2 at its head."""
    first, heads, last = spans.T[:, :, None]
    return ((first <= words) & (words < last)) * (1 + (words == heads))


def mention_vectors(states: Sequence[Floats], sentence: Ints, spans: Ints, halving: float) -> Ints:
    """Returns the quantised VIEWS of each mention: [K, VIEWS, D].

    `states` has [W, DEPTHS × D] for each sentence, and `sentence` [K] says which each mention is
    in. A context word's weight halves with every `halving` words of distance from the mention.
    """
    sizes = np.array([len(words) for words in states])
    width, positions = states[0].shape[1] // DEPTHS, np.arange(sizes.max())
    first, _, last = spans.T[:, :, None]
    context = [
        np.where(distance > 0, 0.5 ** (np.abs(distance) / halving), 0)
        for distance in (first - positions, positions - last + 1)
    ]
    weights = np.stack([*[mention_weights(spans, positions)] * DEPTHS, *context], 1)
    mention, view, word = (weights * (positions < sizes[sentence, None, None])).nonzero()
    depth = np.where(view < DEPTHS, view, _CONTEXT_DEPTH)
    first_word = np.cumsum(sizes) - sizes
    table = np.concatenate(states, dtype=np.float32).reshape(-1, width)
    pooling = sparse(
        mention * len(VIEWS) + view,
        (first_word[sentence[mention]] + word) * DEPTHS + depth,
        (len(spans) * len(VIEWS), len(table)),
        weights[mention, view, word],
    )
    return quantise(pooling @ table).reshape(-1, len(VIEWS), width)
