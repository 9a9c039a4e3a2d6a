"""This computes the cosines of listed pairs of vectors, dense or sparse. Axes: P pairs."""

from typing import Any

import numpy as np

from escr_jax.arrays import Floats, Ints
from escr_jax.news.vectors.directions import Directions
from escr_jax.news.vectors.sparse import Sparse, mapped, unit
from escr_jax.threads import in_blocks

PAIRS_AT_ONCE = 16_384
_MOST_ENTRIES = 4_000_000  # No more are copied out of a sparse matrix at once.


def _entries(matrix: Sparse, rows: Ints) -> int:
    return int((matrix.indptr[rows + 1] - matrix.indptr[rows]).sum(dtype=np.int64))


def _looked_up(light: Sparse, heavy: Sparse, rows: Ints) -> Floats:
    """Returns the products of rows, without copying a long document's row for each mention."""
    used, inverse = np.unique(rows, return_inverse=True)
    products, step = np.zeros(len(rows), np.float32), max(_MOST_ENTRIES // heavy.shape[1], 1)
    for start in range(0, len(used), step):
        table = heavy[used[start : start + step]].toarray()
        pairs = np.flatnonzero((start <= inverse) & (inverse < start + step))
        entries = light[pairs]
        table_rows = np.repeat(inverse[pairs] - start, np.diff(entries.indptr))
        entries.data = entries.data * table[table_rows, entries.indices]
        products[pairs] = entries @ np.ones(heavy.shape[1], np.float32)
    return products


def cosines(a: Any, first: Ints, second: Ints, b: Any = None) -> Floats:
    """Returns the products of rows `first` of `a` with rows `second` of `b`, or of `a`. [P].

    Both are Directions, or both are Sparse, whose rows are multiplied as they are.
    """
    b = a if b is None else b

    def products(block: slice) -> Floats:
        if isinstance(a, Directions):
            return a.paired(first[block], b, second[block])
        ends = [(a, first[block]), (b, second[block])]
        ends.sort(key=lambda end: _entries(*end))
        (light_matrix, light_rows), (heavy_matrix, heavy_rows) = ends
        light = light_matrix[light_rows]
        if _entries(heavy_matrix, heavy_rows) > _MOST_ENTRIES:
            return _looked_up(light, heavy_matrix, heavy_rows)
        return light.multiply(heavy_matrix[heavy_rows]) @ np.ones(a.shape[1], np.float32)

    return np.concatenate(list(in_blocks(products, len(first), PAIRS_AT_ONCE)), dtype=np.float32)


def shares(weights: Sparse, has: Sparse, first: Ints, second: Ints) -> Floats:
    """Returns how much of each end's squared `weights` lies on what the other `has`. [2, P]."""
    squares = mapped(unit(weights), np.square)
    return np.stack([cosines(squares, a, b, has) for a, b in ((first, second), (second, first))])


def distinct(first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """Returns the two ends of the distinct pairs, and which of them each given pair is."""
    size = int(second.max(initial=0)) + 1
    keys, inverse = np.unique(first.astype(np.int64) * size + second, return_inverse=True)
    return keys // size, keys % size, inverse
