"""Lays an article's sentences out in one row of slots, as the reader's network takes them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np

from escr_jax.arrays import Batch, Ints
from escr_jax.news.networks.reader import COUNTS, GAP
from escr_jax.news.vectors.hashing import code
from escr_jax.text.foreign_numbers import word_value
from escr_jax.text.lemmas import lemma
from escr_jax.text.numbers import small_number
from escr_jax.text.words import Words


def sentence_starts(sentences: Sequence[Sequence[str]]) -> Ints:
    """Returns the slot of each sentence's first word, and then the number of slots."""
    return np.cumsum([0, *(len(forms) + GAP for forms in sentences)])


@lru_cache(2**17)
def _lemma_and_number(word: str, language: str) -> tuple[int, int]:
    number = small_number(word) if language == "en" else word_value(word, language) or 0
    return code(lemma(word)) >> 1, min(number, COUNTS - 1)


def lay_out(sentences: Sequence[Words], length: int) -> Batch:
    """Returns `words`, `sentence`, `lemma` and `number` [length]. The title comes first."""
    position, lemmas, numbers = np.zeros((3, length), np.int32)
    words = np.zeros(length, bool)
    starts = sentence_starts([sentence.forms for sentence in sentences])
    for n, (sentence, start) in enumerate(zip(sentences, starts, strict=False)):
        if forms := sentence.forms:
            slots = slice(start, start + len(forms))
            words[slots], position[slots] = True, n
            features = map(_lemma_and_number, forms, repeat(sentence.language))
            lemmas[slots], numbers[slots] = zip(*features, strict=True)
    return {"words": words, "sentence": position, "lemma": lemmas, "number": numbers}
