"""Dense and sparse vectors, and their cosines for listed pairs. Axes: N rows, P pairs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array, diags_array

from escr_jax.corpus import Floats, Ints

Sparse: TypeAlias = Any  # a csr_array
_PAIRS_AT_ONCE = {"dense": 512, "sparse": 20_000}  # what a processor's cache holds


def quantise(vectors: Floats) -> Ints:
    """Directions in one byte a number. It moves a cosine by about 0.001."""
    largest = np.maximum(np.abs(vectors).max(-1, keepdims=True, initial=0), 1e-9)
    return np.rint(vectors * (127 / largest)).astype(np.int8)


@dataclass(frozen=True)
class Directions:
    """[N, D] quantised vectors."""

    values: Ints
    scales: Floats  # [N], to unit length

    @classmethod
    def of(cls, values: Ints) -> "Directions":
        squares = np.einsum("nd,nd->n", values, values, dtype=np.float32)
        return cls(values, 1 / np.sqrt(np.maximum(squares, 1)))

    def __getitem__(self, rows: Ints | slice) -> Floats:
        return self.values[rows] * self.scales[rows, None]


def cosines(a: Any, first: Ints, second: Ints, b: Any = None) -> Floats:
    """[P]: rows `first` of `a` with rows `second` of `b`, or of `a`.

    Both are Directions, or both are Sparse, whose rows are multiplied as they are.
    """
    b = a if b is None else b
    dense = isinstance(a, Directions)
    out, size = np.zeros(len(first), np.float32), _PAIRS_AT_ONCE["dense" if dense else "sparse"]
    for start in range(0, len(first), size):
        i, j = first[start : start + size], second[start : start + size]
        if dense:
            dots = np.vecdot(a.values[i].astype(np.float32), b.values[j].astype(np.float32))
            out[start : start + size] = dots * a.scales[i] * b.scales[j]
        else:
            out[start : start + size] = a[i].multiply(b[j]).sum(1)
    return out


def distinct(first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct pairs' two ends, and which of them each given pair is."""
    size = int(second.max(initial=0)) + 1
    keys, inverse = np.unique(first.astype(np.int64) * size + second, return_inverse=True)
    return keys // size, keys % size, inverse


def sparse(rows: Ints, columns: Ints, shape: tuple[int, int], values: Any = 1.0) -> Sparse:
    """Values at the same place add up."""
    data = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
    return csr_array((data, (rows, columns)), shape=shape)


def mapped(matrix: Sparse, function: Callable[[Floats], Floats]) -> Sparse:
    return csr_array((function(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)


def weighted(matrix: Sparse, columns: Floats) -> Sparse:
    result = matrix @ diags_array(columns.astype(np.float32))
    result.sort_indices()
    return result


def norms(matrix: Sparse) -> Floats:
    return np.sqrt(mapped(matrix, np.square).sum(1))


def unit(matrix: Sparse) -> Sparse:
    lengths = np.repeat(np.maximum(norms(matrix), 1e-9), np.diff(matrix.indptr))
    return mapped(matrix, lambda data: data / lengths)


def shares(weights: Sparse, has: Sparse, first: Ints, second: Ints) -> Floats:
    """[2, P]: how much of each end's squared `weights` lies on what the other end `has`."""
    squares = mapped(unit(weights), np.square)
    return np.stack([cosines(squares, a, b, has) for a, b in ((first, second), (second, first))])


def ranks(owners: Ints, scores: Floats) -> Ints:
    """Each item's place among those of its owner, 0 for the highest score."""
    order = np.lexsort((-scores, owners))
    places = np.empty(len(order), int)
    places[order] = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    return places


def largest(matrix: Sparse, count: int) -> Sparse:
    """Only the `count` largest values of each row."""
    entries = matrix.tocoo()
    kept = ranks(entries.row, entries.data) < count
    return sparse(entries.row[kept], entries.col[kept], matrix.shape, entries.data[kept])
