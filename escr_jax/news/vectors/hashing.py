"""This hashes features of words to columns of a sparse matrix, so that no word list is stored."""

import re
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from escr_jax.arrays import Ints
from escr_jax.news.vectors.sparse import Sparse, sparse

COLUMNS = 2**17
Codes = NDArray[np.uint32]


def code(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


@cache
def _coder(spelling: Callable[[str], str]) -> Callable[[str], int]:
    return lru_cache(maxsize=2**16)(lambda word: code(spelling(word)))


def codes(words: Iterable[str], spelling: Callable[[str], str]) -> Codes:
    """Returns the hash of each word, after `spelling` has rewritten it."""
    return np.fromiter(map(_coder(spelling), words), np.uint32)


def plain(word: str) -> str:
    """Returns the word in lower case, with any number as 0."""
    return re.sub(r"\d+", "0", word.lower())


def shape(word: str) -> str:
    """Returns "0", "a", "A" or "Aa" by a word's digit or case, and punctuation as it is."""
    if word[0].isalnum():
        is_lower = word == word.lower()  # This holds too in a script that has no capitals.
        return "0" if word[0].isdigit() else "a" if is_lower else "Aa"[: 2 - word.isupper()]
    return word


def columns(name: str, *parts: ArrayLike) -> Ints:
    """Returns the column of each item's feature, which is all of these parts together."""
    mixed: Any = np.uint64(code(name))
    for part in parts:
        mixed = (mixed + np.asarray(part).astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return (mixed % np.uint64(COLUMNS)).astype(np.int32)


def one_hot(features: Mapping[str, tuple[ArrayLike, ...]]) -> Sparse:
    """Returns a 1 in the column of each named feature of each item. [items, COLUMNS]."""
    hashed = np.stack([columns(name, *parts) for name, parts in features.items()], 1)
    rows = np.repeat(np.arange(len(hashed)), len(features))
    return sparse(rows, hashed.ravel(), (len(hashed), COLUMNS))
