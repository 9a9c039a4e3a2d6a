"""Defines the type aliases for arrays, and `Pairs`, a list of scored pairs."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool]
Batch: TypeAlias = dict[str, Any]  # arrays that share their first axis
UNKNOWN = -1  # the label of an item that has none


@dataclass(frozen=True)
class Pairs:
    """This is a sparse list of scored pairs among `size` mentions, with first < second."""

    size: int
    first: Ints
    second: Ints
    probability: Floats

    def where(self, kept: Flags | Ints) -> "Pairs":
        return Pairs(self.size, self.first[kept], self.second[kept], self.probability[kept])

    def matrix(self) -> Floats:
        """Returns the probabilities as a symmetric [size, size] matrix, with 0 for no pair."""
        matrix = np.zeros((self.size, self.size))
        matrix[self.first, self.second] = matrix[self.second, self.first] = self.probability
        return matrix
