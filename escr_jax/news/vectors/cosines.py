"""Cosines of listed pairs of vectors, dense or sparse. P: pairs."""

from typing import Any

import numpy as np

from escr_jax.arrays import Floats, Ints
from escr_jax.news.vectors.directions import Directions
from escr_jax.news.vectors.sparse import Sparse, mapped, unit
from escr_jax.threads import in_blocks

PAIRS_AT_ONCE = 16_384
_MOST_ENTRIES = 4_000_000  # that are copied out of a sparse matrix at once


def _entries(matrix: Sparse, rows: Ints) -> int:
    return int((matrix.indptr[rows + 1] - matrix.indptr[rows]).sum(dtype=np.int64))


def _looked_up(light: Sparse, heavy: Sparse, rows: Ints) -> Floats:
    """Products row by row. A long document's row is not copied for each of its mentions."""
    used, inverse = np.unique(rows, return_inverse=True)
    table, own = heavy[used].sorted_indices().tocoo(), light.tocoo()
    keys = table.row.astype(np.int64) * heavy.shape[1] + table.col
    wanted = inverse[own.row].astype(np.int64) * heavy.shape[1] + own.col
    at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    products = own.data * table.data[at] * (keys[at] == wanted)
    return np.bincount(own.row, products, len(rows)).astype(np.float32)


def cosines(a: Any, first: Ints, second: Ints, b: Any = None) -> Floats:
    """[P]: rows `first` of `a` with rows `second` of `b`, or of `a`.

    Both are Directions, or both are Sparse, whose rows are multiplied as they are.
    """
    b = a if b is None else b

    def products(block: slice) -> Floats:
        if isinstance(a, Directions):
            return a.paired(first[block], b, second[block])
        ends = [(a, first[block]), (b, second[block])]
        ends.sort(key=lambda end: _entries(*end))
        light = ends[0][0][ends[0][1]]
        if _entries(*ends[1]) > _MOST_ENTRIES:
            return _looked_up(light, *ends[1])
        return light.multiply(ends[1][0][ends[1][1]]) @ np.ones(a.shape[1], np.float32)

    return np.concatenate(list(in_blocks(products, len(first), PAIRS_AT_ONCE)), dtype=np.float32)


def shares(weights: Sparse, has: Sparse, first: Ints, second: Ints) -> Floats:
    """[2, P]: how much of each end's squared `weights` lies on what the other end `has`."""
    squares = mapped(unit(weights), np.square)
    return np.stack([cosines(squares, a, b, has) for a, b in ((first, second), (second, first))])


def distinct(first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct pairs' two ends, and which of them each given pair is."""
    size = int(second.max(initial=0)) + 1
    keys, inverse = np.unique(first.astype(np.int64) * size + second, return_inverse=True)
    return keys // size, keys % size, inverse
