"""Which documents may report the same events. There is no K, and no table of all pairs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import vstack

from escr_jax.corpus import Floats, Ints, Pairs
from escr_jax.linking.vectors import (
    Sparse,
    cosines,
    distinct,
    largest,
    mapped,
    norms,
    ranks,
    sparse,
)

_TERMS, _POSTINGS = 40, 200  # a document's heaviest terms, and a term's heaviest documents
_ROWS_AT_ONCE = 500
_LEAST_SIMILARITY = 0.06
_LEAST_NAMES = 0.15


def same_subject(names: Sparse, has: Sparse, first: Ints, second: Ints) -> NDArray[np.bool]:
    """False for look-alikes, such as two firms' earnings notes: neither has the other's names.

    `names` [N, V] are unit vectors of the names in the leads, and `has` marks all terms.
    """
    shares, nameless = mapped(names, np.square), norms(names) == 0
    found = np.maximum(cosines(shares, first, second, has), cosines(shares, second, first, has))
    return (found >= _LEAST_NAMES) | nameless[first] | nameless[second]


def related_documents(
    vectors: Sparse, allowed: Callable[[Ints, Ints], Any], days: Floats, count: int, window: int
) -> Pairs:
    """Each document's `count` nearest by cosine, within `window` days. An unknown day is NaN."""
    size = vectors.shape[0]
    queries, postings = largest(vectors, _TERMS), largest(vectors.T.tocsr(), _POSTINGS)
    found = []
    for start in range(0, size, _ROWS_AT_ONCE):
        hits = (queries[start : start + _ROWS_AT_ONCE] @ postings).tocoo()
        own = hits.row + start
        kept = (own != hits.col) & ~(np.abs(days[own] - days[hits.col]) > window)
        near = sparse(hits.row[kept], hits.col[kept], hits.shape, hits.data[kept])
        found.append(largest(near, 2 * count))
    rows, columns = vstack(found).nonzero()
    similarity = cosines(vectors, rows, columns) * allowed(rows, columns)
    kept = (ranks(rows, similarity) < count) & (similarity >= _LEAST_SIMILARITY)
    first, second, _ = distinct(np.minimum(rows, columns)[kept], np.maximum(rows, columns)[kept])
    return Pairs(size, first, second, cosines(vectors, first, second))


def mirrored(pairs: Pairs) -> Sparse:
    """[size, size], symmetric."""
    half = sparse(pairs.first, pairs.second, (pairs.size, pairs.size), pairs.probability)
    return half + half.T
