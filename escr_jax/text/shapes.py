"""Gives features of a word's spelling and word class, which a lower-cased encoder misses."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from escr_jax.arrays import Floats
from escr_jax.text.en import FUNCTION_WORDS
from escr_jax.text.lemmas import lemma, word_classes
from escr_jax.text.words import is_word, is_word_or_number

SHAPES = 12


@lru_cache(maxsize=2**17)
def _shape(word: str) -> bytes:
    lower, classes = word.lower(), word_classes(word)
    flags = (
        word.istitle(),
        is_word(word),
        lower in FUNCTION_WORDS,
        *(name in classes for name in ("NOUN", "VERB", "ADJ")),
        not classes,
        lemma(word) != lower,
        lower.endswith("ing"),
        lower.endswith("ed"),
        lower.endswith(("ion", "ions", "ment", "ments", "al", "ance", "ure")),
        lower.endswith(("er", "ers", "or", "ors", "ist", "ists")),
    )
    return bytes(flags)


def word_shapes(forms: Sequence[str]) -> Floats:
    """Returns each word's features as 0 or 1: [words, SHAPES]."""
    flags = np.frombuffer(b"".join(map(_shape, forms)), np.uint8)
    return flags.reshape(-1, SHAPES).astype(np.float32)


CASES = 6


@lru_cache(maxsize=2**17)
def word_case(word: str) -> int:
    """Returns 0 to 5: for lower case, a capital first, all capitals, digits, both, and a mark.

    A script without capitals counts as lower case.
    """
    if is_word(word):
        return 0 if not word[0].istitle() else 2 if word.isupper() else 1
    return 3 if word.isdigit() else 4 if is_word_or_number(word) else 5
