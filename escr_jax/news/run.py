"""What one run is told beside its articles."""

import math
from dataclasses import dataclass
from pathlib import Path

BATCH_CHARACTERS = 12_000_000


@dataclass(frozen=True)
class Run:
    threshold: float | None = None
    cache: Path | None = None
    keep_furniture: bool = False
    split: str | None = None  # of a labelled corpus; it chooses the K of the papers' models
    part_size: int | None = None  # the characters in a batch, where the user sets them

    @property
    def batch_characters(self) -> float:
        """A split is predicted for its score, and so is one batch by default."""
        return self.part_size or (math.inf if self.split else BATCH_CHARACTERS)
