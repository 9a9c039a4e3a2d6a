"""Which documents may report the same events. There is no K, and no table of all pairs."""

import numpy as np
from scipy.sparse import vstack

from escr_jax.corpus import Floats, Pairs
from escr_jax.linking.vectors import Sparse, cosines, distinct, largest, ranks, sparse

_TERMS, _POSTINGS = 40, 200  # a document's heaviest terms, and a term's heaviest documents
_ROWS_AT_ONCE = 500
_LEAST_SIMILARITY = 0.06


def related_documents(vectors: Sparse, days: Floats, count: int, window: int) -> Pairs:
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
    similarity = cosines(vectors, rows, columns)
    kept = (ranks(rows, similarity) < count) & (similarity >= _LEAST_SIMILARITY)
    first, second, _ = distinct(np.minimum(rows, columns)[kept], np.maximum(rows, columns)[kept])
    return Pairs(size, first, second, cosines(vectors, first, second))


def mirrored(pairs: Pairs) -> Sparse:
    """[size, size], symmetric."""
    half = sparse(pairs.first, pairs.second, (pairs.size, pairs.size), pairs.probability)
    return half + half.T
