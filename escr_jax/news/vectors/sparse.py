"""These functions work on sparse matrices that hold a vector in each row."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array, vstack

from escr_jax.arrays import Flags, Floats, Ints, Pairs
from escr_jax.threads import in_blocks

Sparse: TypeAlias = Any  # a csr_array
_ROWS_AT_ONCE = 4096  # what a processor's cache holds


def stacked(rows: Callable[[slice], Sparse], total: int) -> Sparse:
    """Builds a matrix in blocks of rows, so that what is computed on the way stays small."""
    return vstack(list(in_blocks(rows, total, _ROWS_AT_ONCE)), format="csr")


def sparse(rows: Ints, columns: Ints, shape: tuple[int, int], values: Any = 1.0) -> Sparse:
    """Returns a matrix with these entries. Values at the same place add up."""
    data = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
    return csr_array((data, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def mirrored(pairs: Pairs) -> Sparse:
    """Returns the pairs' probabilities as a symmetric matrix. [size, size]."""
    half = sparse(pairs.first, pairs.second, (pairs.size, pairs.size), pairs.probability)
    return half + half.T


def mapped(matrix: Sparse, function: Callable[[Floats], Floats]) -> Sparse:
    """Returns the matrix with `function` applied to its stored values."""
    return csr_array((function(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)


def weighted(matrix: Sparse, columns: Floats | Flags) -> Sparse:
    """Returns a copy of the matrix in which each column is multiplied by its weight."""
    result = matrix.astype(np.float32)
    result.data *= columns.astype(np.float32)[result.indices]
    result.eliminate_zeros()
    result.sort_indices()
    return result


def norms(matrix: Sparse) -> Floats:
    return np.sqrt(mapped(matrix, np.square).sum(1))


def unit(matrix: Sparse) -> Sparse:
    lengths = np.repeat(np.maximum(norms(matrix), 1e-9), np.diff(matrix.indptr))
    return mapped(matrix, lambda data: data / lengths)
