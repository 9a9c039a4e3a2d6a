"""Finds copies and near-copies of one article, as when many papers print a wire story."""

import re
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.corpus import Document
from escr_jax.text.sentences import without_urls
from escr_jax.text.words import plain_words

_SHINGLE = 5  # A shingle is a run of this many words.
# These bound the work for each document.
_INDEXED = 32  # shingles under which an original is indexed
_ASKED = 8  # shingles that are looked up in the index
_REMEMBERED = 16  # documents that the index keeps for one shingle
_CHECKED = 4  # candidates that are compared in full
_ALIKE = 0.6  # Two texts are copies if they share this fraction of all their shingles.
# An article that was cut to fit is a copy too, if the longer text has this fraction of its
# shingles, and it has at least this many.
_CONTAINED, _LEAST_CONTAINED = 0.85, 30


def canonical_order(documents: Sequence[Document]) -> list[int]:
    """Returns the documents' indices by date, then longest first.

    The order depends on neither the input's order nor its ids.
    """

    def key(i: int) -> tuple[object, ...]:
        document, text = documents[i], without_urls(documents[i].text)
        spans = [
            (len(document.text) - mention.start, mention.text)
            for mention in document.mentions or ()
        ]
        return (
            document.date is None,
            document.date,
            -len(text.split()),
            text,
            document.mentions is None,
            spans,
        )

    return sorted(range(len(documents)), key=key)


def _shingles(text: str) -> Ints:
    """Returns the sorted hashes of the shingles. The first few are a sample that copies share."""
    words = plain_words(without_urls(text).lower()) or [""]
    hashes = np.array([zlib.crc32(word.encode()) for word in words], np.uint64)
    size = min(_SHINGLE, len(words))
    mixed = np.zeros(len(words) - size + 1, np.uint64)
    for k in range(size):
        mixed = (mixed + hashes[k : k + len(mixed)]) * np.uint64(0x9E3779B97F4A7C15)
    return np.unique(mixed)


def _same_figures(a: str, b: str) -> bool:
    """Tells whether two texts share most of their figures.

    An update changes a figure or two, while another day's notice in the same words changes most.
    """
    one, other = (set(re.findall(r"\d+", without_urls(text))) for text in (a, b))
    return 3 * len(one & other) >= 2 * min(len(one), len(other))


def _alike(a: Ints, b: Ints) -> bool:
    shared, fewer = len(np.intersect1d(a, b, assume_unique=True)), min(len(a), len(b))
    contained = fewer >= _LEAST_CONTAINED and shared >= _CONTAINED * fewer
    return contained or shared >= _ALIKE * (len(a) + len(b) - shared)


def find_originals(
    documents: Sequence[Document], days: float = np.inf, order: Sequence[int] = ()
) -> Ints:
    """Returns, for each document, the index of its first copy that is at most `days` older.

    A caller that already has `canonical_order(documents)` can pass it as `order`.
    """
    originals = np.arange(len(documents))
    shingles: dict[int, Ints] = {}
    index: dict[int, deque[int]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    for i in order or canonical_order(documents):
        document_shingles, date = _shingles(documents[i].text), documents[i].date
        hits = Counter(
            j for key in document_shingles[:_ASKED].tolist() for j in reversed(index.get(key, ()))
        )
        for j, _ in hits.most_common(_CHECKED):
            earlier_date = documents[j].date
            if date and earlier_date and (date - earlier_date).days > days:
                continue
            is_alike = _alike(document_shingles, shingles[j])
            if is_alike and _same_figures(documents[i].text, documents[j].text):
                originals[i] = j
                break
        else:
            shingles[i] = document_shingles
            for key in document_shingles[:_INDEXED].tolist():
                index[key].append(i)
    return originals
