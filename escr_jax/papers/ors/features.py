"""Measures how alike two sentences are, beside the rest of their article. Axes: N sentences.

No feature says what a sentence is about. On a small corpus, whatever can learn that learns the
training stories by heart.
"""

from collections.abc import Iterator, Sequence, Set

import numpy as np

from escr_jax.arrays import Floats
from escr_jax.text.keywords import Keywords

FEATURES = 72


def _tables(*families: Sequence[Set[str]]) -> list[Floats]:
    """Returns an [N, words] table of ones for each list of word sets, all with the same columns."""
    words = sorted({word for sets in families for sentence in sets for word in sentence})
    column = {word: i for i, word in enumerate(words)}
    tables = [np.zeros((len(sets), len(words)), np.float32) for sets in families]
    for table, sets in zip(tables, families, strict=True):
        for row, sentence in zip(table, sets, strict=True):
            row[[column[word] for word in sentence]] = 1
    return list(tables)


def _overlap(marked: Sequence[Set[str]], among: Sequence[Set[str]]) -> list[Floats]:
    """Returns five [N, N] measures of how two sentences' `marked` words overlap.

    They are the words shared, the fewer and the more words left unmatched, the share matched, and
    whether both have such words and share none. One sentence's `marked` words are looked for
    `among` the other's, so that a name is found in a headline too.
    """
    sought, pool = _tables(marked, among)
    found = sought @ pool.T
    shared, left = found + found.T - sought @ sought.T, sought.sum(1, keepdims=True) - found
    fewer, more = np.minimum(left, left.T), np.maximum(left, left.T)
    clash = np.minimum(fewer, 1) * (shared == 0)
    return [*np.log1p([shared, fewer, more]), shared / (shared + fewer + 0.5), clash]


def _dividing(marked: Sequence[Set[str]], among: Sequence[Set[str]]) -> Iterator[Floats]:
    """Yields the words shared and unshared, weighted most where a word is in half the article."""
    sought, pool = _tables(marked, among)
    count = pool.sum(0)
    share = count / (len(sought) + 1)
    weighted = sought * (count > 1) * 4 * share * (1 - share)
    shared = weighted @ sought.T
    left = np.maximum(weighted.sum(1, keepdims=True) - shared, 0)
    yield from np.log1p([shared, np.minimum(left, left.T), np.maximum(left, left.T)])


def in_context(similarity: Floats) -> Iterator[Floats]:
    """Yields a similarity, and seven [N, N] measures of its context.

    They are its mean in the article, the two sentences' mean and highest similarities, and how
    alike the two are in their similarities to the other sentences.
    """
    n = len(similarity)
    others, thirds = 1 - np.eye(n, dtype=np.float32), max(n - 2, 1)
    s = similarity * others
    mean = s.sum(1) / (n - 1)
    yield s
    yield np.full_like(s, mean.mean())
    for level in (mean, s.max(1)):
        yield np.minimum.outer(level, level)
        yield np.maximum.outer(level, level)
    centred, squares = (s - mean.mean()) * others, (s * s).sum(1)
    yield centred @ centred / thirds
    yield np.sqrt(np.maximum(np.add.outer(squares, squares) - 2 * (s @ s + s * s), 0) / thirds)


def _matrices(vectors: Floats, sentences: Sequence[Keywords]) -> Iterator[Floats]:
    n = len(sentences)
    centred = vectors - vectors.mean(0)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)
    yield centred @ centred.T + 1 / (n - 1)  # centring alone makes the mean cosine -1 / (n - 1)
    yield np.full((n, n), 1 / n)
    yield np.full((n, n), float(n == 2))
    headline = np.array([s.headline for s in sentences], float)
    yield np.add.outer(headline, headline)
    length = np.log1p([len(s.bigrams) for s in sentences])
    yield np.minimum.outer(length, length)
    yield np.maximum.outer(length, length)
    yield from in_context(vectors @ vectors.T)

    stems, names = [s.stems for s in sentences], [s.names for s in sentences]
    numbers, days = [s.numbers for s in sentences], [s.days for s in sentences]
    for marked, among in ((stems, stems), (names, stems), (numbers, numbers), (days, days)):
        *counts, matched, clash = _overlap(marked, among)
        yield from (*counts, clash)
        yield from in_context(matched - clash if marked is days else matched)
    bigrams = [s.bigrams for s in sentences]
    yield from _overlap(bigrams, bigrams)[:4]
    everything = [s.stems | s.numbers for s in sentences]
    yield from _dividing(everything, everything)
    yield from _dividing([s.names | s.numbers for s in sentences], everything)


def context_features(vectors: Floats, sentences: Sequence[Keywords]) -> Floats:
    """Returns [pairs i < j, FEATURES] from an article's unit vectors [N, D] and its keywords."""
    first, second = np.triu_indices(len(sentences), 1)
    features = np.zeros((len(first), FEATURES), np.float32)
    if len(first):
        for column, matrix in zip(features.T, _matrices(vectors, sentences), strict=True):
            column[:] = matrix[first, second]
    return features
