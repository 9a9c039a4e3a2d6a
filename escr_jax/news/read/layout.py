"""Lays an article's sentences out in one row of slots, as the reader's network takes them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from escr_jax.arrays import Batch, Ints
from escr_jax.news.networks.reader import COUNTS, GAP
from escr_jax.news.vectors.hashing import code
from escr_jax.text.lemmas import lemma
from escr_jax.text.numbers import small_number


def sentence_starts(sentences: Sequence[Sequence[str]]) -> Ints:
    """Returns the slot of each sentence's first word, and then the number of slots."""
    return np.cumsum([0, *(len(forms) + GAP for forms in sentences)])


@lru_cache(2**17)
def _lemma_and_number(word: str) -> tuple[int, int]:
    return code(lemma(word)) >> 1, min(small_number(word), COUNTS - 1)


def lay_out(sentences: Sequence[Sequence[str]], length: int) -> Batch:
    """Returns `words`, `sentence`, `lemma` and `number` [length]. The title comes first."""
    position, lemmas, numbers = np.zeros((3, length), np.int32)
    words = np.zeros(length, bool)
    for n, (forms, start) in enumerate(zip(sentences, sentence_starts(sentences), strict=False)):
        if forms:
            slots = slice(start, start + len(forms))
            words[slots], position[slots] = True, n
            lemmas[slots], numbers[slots] = zip(*map(_lemma_and_number, forms), strict=True)
    return {"words": words, "sentence": position, "lemma": lemmas, "number": numbers}
