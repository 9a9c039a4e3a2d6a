"""This finds each row's largest values, and its nearest rows. Axes: N rows, V columns."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, vstack

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.news.vectors.sparse import Sparse, sparse
from escr_jax.threads import in_blocks


def ranks(owners: Ints, scores: Floats) -> Ints:
    """Returns each item's place among those of its owner, with 0 for the highest score.

    No score may be negative.
    """
    bits = scores.astype(np.float32).view(np.int32)  # they have the order of the numbers
    order = np.argsort((owners.astype(np.int64) << 32) - bits, kind="stable")
    places = np.empty(len(order), int)
    sizes = np.bincount(owners)
    places[order] = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places


def _cutoffs(starts: Ints, values: Floats, count: int) -> Floats:
    """Returns the `count`th largest value of each row, or 0. This is quicker than sorting."""
    sizes = np.diff(starts)
    rows = np.zeros((len(sizes), max(sizes.max(initial=0), count)), values.dtype)
    rows[np.arange(rows.shape[1]) < sizes[:, None]] = values
    return np.partition(rows, -count)[:, -count]


def nearest(
    queries: Sparse,
    postings: Sparse,
    count: int,
    allowed: Callable[[Ints, Ints, Floats], Flags],
    size: int,
    stage: str | None = None,
) -> tuple[Ints, Ints]:
    """Pairs each row with the `count` `allowed` others that have the largest products with it.

    `queries` is [N, V] and `postings` is [V, N]. The search takes `size` rows at once.
    """

    def search(block: slice) -> Sparse:
        products = queries[block] @ postings
        hits = products.tocoo()
        query_rows = hits.row + block.start
        values = hits.data * ((query_rows != hits.col) & allowed(query_rows, hits.col, hits.data))
        kept = (values > 0) & (values >= _cutoffs(products.indptr, values, count)[hits.row])
        return largest(sparse(hits.row[kept], hits.col[kept], hits.shape, values[kept]), count)

    return vstack(list(in_blocks(search, queries.shape[0], size, stage))).nonzero()


def largest(matrix: Sparse, count: int) -> Sparse:
    """Returns the matrix with only the `count` largest values of each row."""
    sizes = np.diff(matrix.indptr)
    owner = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    kept = (sizes <= count)[owner]
    kept[~kept] = ranks(owner[~kept], matrix.data[~kept]) < count
    starts = np.append(0, np.cumsum(np.minimum(sizes, count))).astype(np.int32)
    values = matrix.data[kept].astype(np.float32, copy=False)
    result = csr_array((values, matrix.indices[kept].astype(np.int32), starts), shape=matrix.shape)
    result.sort_indices()
    return result
