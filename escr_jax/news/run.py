"""Holds the options of one run."""

import math
from dataclasses import dataclass
from pathlib import Path

BATCH_CHARACTERS = 12_000_000


@dataclass(frozen=True)
class Run:
    threshold: float | None = None
    cache: Path | None = None
    keep_furniture: bool = False
    read_all: bool = False  # whether to do without the skimmer and the student
    split: str | None = None  # of a labelled corpus; it chooses the K of the papers' models
    part_size: int | None = None  # the characters in a batch, where the user sets them

    @property
    def batch_characters(self) -> float:
        """Returns a batch's size. A split is predicted to be scored, so by default it is whole."""
        return self.part_size or (math.inf if self.split else BATCH_CHARACTERS)
