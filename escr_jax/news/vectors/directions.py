"""This keeps dense vectors in one byte for each number. Axes: N rows, D width."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from escr_jax.arrays import Floats, Ints
from escr_jax.news.vectors.large_array import LargeArray
from escr_jax.news.vectors.sparse import Sparse, mapped
from escr_jax.threads import in_blocks

_DENSE_PAIRS = 512  # what a processor's cache holds


def quantise(vectors: Floats) -> Ints:
    """Returns the vectors' directions in one byte a number, which moves a cosine by about 0.001."""
    largest = np.maximum(np.abs(vectors).max(-1, keepdims=True, initial=0), 1e-9)
    return np.rint(vectors * (127 / largest)).astype(np.int8)


@dataclass(frozen=True)
class Directions:
    """These are quantised vectors, [N, D]. Products of their whole numbers are exact in float32."""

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
        """Returns the cosines of rows `first` with rows `second`, as a table, times `weight`."""
        dots = self._whole(first) @ self._whole(second).T
        dots *= self.scales[first, None]
        dots *= weight * self.scales[second]
        return dots

    def paired(self, first: Ints, other: "Directions", second: Ints) -> Floats:
        """Returns the cosine of each row in `first` with the matching row of `other`."""
        dots = np.empty(len(first), np.float32)
        for start in range(0, len(first), _DENSE_PAIRS):
            part = slice(start, start + _DENSE_PAIRS)
            dots[part] = np.vecdot(self._whole(first[part]), other._whole(second[part]))
        return np.minimum(dots * self.scales[first] * other.scales[second], 1)

    def mixed(self, weights: Sparse, owner: Ints) -> "Directions":
        """Returns a weighted sum for each row of `weights`. `owner` names each column's vector."""

        def mix(block: slice) -> Ints:
            rows = weights[block]
            used, columns = np.unique(owner[rows.indices], return_inverse=True)
            scaled = (rows.data * self.scales[used][columns], columns, rows.indptr)
            sums = csr_array(scaled, (rows.shape[0], len(used))) @ self._whole(used)
            squares[block] = np.vecdot(sums, sums)
            return quantise(sums)

        squares = np.zeros(weights.shape[0], np.float32)
        result = directions(in_blocks(mix, weights.shape[0], _DENSE_PAIRS), self.values.width)
        if self.gains is None:
            return result
        noise = mapped(weights, np.square) @ (self.gains[owner] ** 2 - 1)
        most = self.gains.max() ** 2
        return result.scaled(np.sqrt((squares / np.maximum(squares - noise, 1e-9)).clip(1, most)))


def directions(blocks: Iterable[Ints], width: int) -> Directions:
    """Returns the directions of quantised rows that come a block at a time."""
    squares = [np.zeros(0, np.float32)]

    def measured(rows: Ints) -> Ints:
        whole = rows.astype(np.float32)
        squares.append(np.vecdot(whole, whole))
        return rows

    values = LargeArray(map(measured, blocks), width, np.int8)
    return Directions(values, 1 / np.sqrt(np.maximum(np.concatenate(squares), 1)))
