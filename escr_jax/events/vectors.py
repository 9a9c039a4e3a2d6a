"""Dense and sparse vectors, and their cosines for listed pairs. Axes: N rows, P pairs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array, vstack

from escr_jax.corpus import Flags, Floats, Ints, Pairs
from escr_jax.events.large_array import LargeArray
from escr_jax.threads import in_blocks

Sparse: TypeAlias = Any  # a csr_array
PAIRS_AT_ONCE, _DENSE_PAIRS, _ROWS_AT_ONCE = 16_384, 512, 4096  # what a processor's cache holds
_MOST_ENTRIES = 4_000_000  # that are copied out of a sparse matrix at once


def quantise(vectors: Floats) -> Ints:
    """Directions in one byte a number. It moves a cosine by about 0.001."""
    largest = np.maximum(np.abs(vectors).max(-1, keepdims=True, initial=0), 1e-9)
    return np.rint(vectors * (127 / largest)).astype(np.int8)


@dataclass(frozen=True)
class Directions:
    """[N, D] quantised vectors. Products of their whole numbers are exact in float32."""

    values: LargeArray
    scales: Floats  # [N], to unit length
    gains: Floats | None = None  # [N], which the scales include: see sketches.py

    def scaled(self, gains: Floats) -> "Directions":
        return Directions(self.values, self.scales * gains, gains)

    def _whole(self, rows: Ints) -> Floats:
        return self.values[rows].astype(np.float32)

    def unit(self, rows: Ints) -> Floats:
        return self._whole(rows) * self.scales[rows, None]

    def table(self, first: Ints, second: Ints, weight: float) -> Floats:
        """[first, second]: their cosines, times `weight`."""
        dots = self._whole(first) @ self._whole(second).T
        dots *= self.scales[first, None]
        dots *= weight * self.scales[second]
        return dots

    def paired(self, first: Ints, other: "Directions", second: Ints) -> Floats:
        dots = np.empty(len(first), np.float32)
        for start in range(0, len(first), _DENSE_PAIRS):
            part = slice(start, start + _DENSE_PAIRS)
            dots[part] = np.vecdot(self._whole(first[part]), other._whole(second[part]))
        return np.minimum(dots * self.scales[first] * other.scales[second], 1)

    def mixed(self, weights: Sparse, owner: Ints) -> "Directions":
        """For each row of `weights`, the sum of these vectors. `owner` has each column's."""

        def mix(block: slice) -> Ints:
            rows = weights[block]
            used, columns = np.unique(owner[rows.indices], return_inverse=True)
            scaled = (rows.data * self.scales[used][columns], columns, rows.indptr)
            sums = csr_array(scaled, (rows.shape[0], len(used))) @ self._whole(used)
            squares[block] = np.vecdot(sums, sums)
            return quantise(sums)

        squares = np.zeros(weights.shape[0], np.float32)
        found = directions(in_blocks(mix, weights.shape[0], _DENSE_PAIRS), self.values.width)
        if self.gains is None:
            return found
        noise = mapped(weights, np.square) @ (self.gains[owner] ** 2 - 1)
        most = self.gains.max() ** 2
        return found.scaled(np.sqrt((squares / np.maximum(squares - noise, 1e-9)).clip(1, most)))


def directions(blocks: Iterable[Ints], width: int) -> Directions:
    """Of quantised rows that come a block at a time."""
    squares = [np.zeros(0, np.float32)]

    def measured(rows: Ints) -> Ints:
        whole = rows.astype(np.float32)
        squares.append(np.vecdot(whole, whole))
        return rows

    values = LargeArray(map(measured, blocks), width, np.int8)
    return Directions(values, 1 / np.sqrt(np.maximum(np.concatenate(squares), 1)))


def _entries(matrix: Sparse, rows: Ints) -> int:
    return int((matrix.indptr[rows + 1] - matrix.indptr[rows]).sum(dtype=np.int64))


def _looked_up(light: Sparse, heavy: Sparse, rows: Ints) -> Floats:
    """Products row by row. A long document's row is not copied for each of its mentions."""
    used, inverse = np.unique(rows, return_inverse=True)
    table, own = heavy[used].sorted_indices().tocoo(), light.tocoo()
    keys = table.row.astype(np.int64) * heavy.shape[1] + table.col
    wanted = inverse[own.row].astype(np.int64) * heavy.shape[1] + own.col
    at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.bincount(own.row, own.data * table.data[at] * (keys[at] == wanted), len(rows))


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


def stacked(rows: Callable[[slice], Sparse], total: int) -> Sparse:
    """A matrix made in blocks, so that what is computed on the way stays small."""
    return vstack(list(in_blocks(rows, total, _ROWS_AT_ONCE)), format="csr")


def distinct(first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct pairs' two ends, and which of them each given pair is."""
    size = int(second.max(initial=0)) + 1
    keys, inverse = np.unique(first.astype(np.int64) * size + second, return_inverse=True)
    return keys // size, keys % size, inverse


def sparse(rows: Ints, columns: Ints, shape: tuple[int, int], values: Any = 1.0) -> Sparse:
    """Values at the same place add up."""
    data = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
    return csr_array((data, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def mirrored(pairs: Pairs) -> Sparse:
    """[size, size], symmetric."""
    half = sparse(pairs.first, pairs.second, (pairs.size, pairs.size), pairs.probability)
    return half + half.T


def mapped(matrix: Sparse, function: Callable[[Floats], Floats]) -> Sparse:
    return csr_array((function(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)


def weighted(matrix: Sparse, columns: Floats | Flags) -> Sparse:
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


def shares(weights: Sparse, has: Sparse, first: Ints, second: Ints) -> Floats:
    """[2, P]: how much of each end's squared `weights` lies on what the other end `has`."""
    squares = mapped(unit(weights), np.square)
    return np.stack([cosines(squares, a, b, has) for a, b in ((first, second), (second, first))])


def ranks(owners: Ints, scores: Floats) -> Ints:
    """Each item's place among those of its owner, 0 for the highest score. None is negative."""
    bits = scores.astype(np.float32).view(np.int32)  # they have the order of the numbers
    order = np.argsort((owners.astype(np.int64) << 32) - bits, kind="stable")
    places = np.empty(len(order), int)
    sizes = np.bincount(owners)
    places[order] = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places


def nearest(
    queries: Sparse,
    postings: Sparse,
    count: int,
    allowed: Callable[[Ints, Ints, Floats], Flags],
    size: int,
    stage: str | None = None,
) -> tuple[Ints, Ints]:
    """[N, V], [V, N]: each row with the `count` others of the largest products that are allowed.

    It works on `size` rows at once.
    """

    def of(block: slice) -> Sparse:
        hits = (queries[block] @ postings).tocoo()
        own = hits.row + block.start
        kept = (own != hits.col) & allowed(own, hits.col, hits.data)
        return largest(sparse(hits.row[kept], hits.col[kept], hits.shape, hits.data[kept]), count)

    return vstack(list(in_blocks(of, queries.shape[0], size, stage))).nonzero()


def largest(matrix: Sparse, count: int) -> Sparse:
    """Only the `count` largest values of each row."""
    sizes = np.diff(matrix.indptr)
    owner = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    kept = (sizes <= count)[owner]
    kept[~kept] = ranks(owner[~kept], matrix.data[~kept]) < count
    starts = np.append(0, np.cumsum(np.minimum(sizes, count))).astype(np.int32)
    values = matrix.data[kept].astype(np.float32, copy=False)
    result = csr_array((values, matrix.indices[kept].astype(np.int32), starts), shape=matrix.shape)
    result.sort_indices()
    return result
