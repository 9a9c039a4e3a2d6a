"""Copies and near-copies of one article, as when many papers print a wire story."""

import re
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.corpus import Document
from escr_jax.text.sentences import without_urls
from escr_jax.text.words import visible

_SHINGLE = 5  # words
_INDEXED, _ASKED, _REMEMBERED, _CHECKED = 32, 8, 16, 4  # they bound the work for each document
_ALIKE = 0.6  # of the shingles of both
_CONTAINED, _LEAST_CONTAINED = 0.85, 30  # of the shingles of a story that was cut to fit


def canonical_order(documents: Sequence[Document]) -> list[int]:
    """By date, then longest first. It depends on neither the input's order nor its names."""

    def key(i: int) -> tuple[object, ...]:
        d, text = documents[i], without_urls(documents[i].text)
        spans = [(len(d.text) - m.start, m.text) for m in d.mentions or ()]
        return d.date is None, d.date, -len(text.split()), text, d.mentions is None, spans

    return sorted(range(len(documents)), key=key)


def _shingles(text: str) -> Ints:
    """Sorted hashes, so that the first few are a sample that copies share."""
    words = re.findall(r"\w+", visible(without_urls(text)).lower()) or [""]
    hashes = np.array([zlib.crc32(word.encode()) for word in words], np.uint64)
    size = min(_SHINGLE, len(words))
    mixed = np.zeros(len(words) - size + 1, np.uint64)
    for k in range(size):
        mixed = (mixed + hashes[k : k + len(mixed)]) * np.uint64(0x9E3779B97F4A7C15)
    return np.unique(mixed)


def _same_figures(a: str, b: str) -> bool:
    """An update changes a figure or two. Another day's notice in the same words changes most."""
    one, other = (set(re.findall(r"\d+", without_urls(text))) for text in (a, b))
    return 3 * len(one & other) >= 2 * min(len(one), len(other))


def _alike(a: Ints, b: Ints) -> bool:
    shared, fewer = len(np.intersect1d(a, b, assume_unique=True)), min(len(a), len(b))
    contained = fewer >= _LEAST_CONTAINED and shared >= _CONTAINED * fewer
    return contained or shared >= _ALIKE * (len(a) + len(b) - shared)


def find_originals(
    documents: Sequence[Document], days: float = np.inf, order: Sequence[int] = ()
) -> Ints:
    """For each document, the first of its copies, which is at most `days` older.

    `order` is the canonical one, where the caller has it.
    """
    originals = np.arange(len(documents))
    shingles: dict[int, Ints] = {}
    index: dict[int, deque[int]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    for i in order or canonical_order(documents):
        own, date = _shingles(documents[i].text), documents[i].date
        hits = Counter(j for key in own[:_ASKED].tolist() for j in reversed(index.get(key, ())))
        for j, _ in hits.most_common(_CHECKED):
            then = documents[j].date
            if date and then and (date - then).days > days:
                continue
            if _alike(own, shingles[j]) and _same_figures(documents[i].text, documents[j].text):
                originals[i] = j
                break
        else:
            shingles[i] = own
            for key in own[:_INDEXED].tolist():
                index[key].append(i)
    return originals
