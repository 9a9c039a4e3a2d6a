"""A row's `revision` is a short checksum of each cell as the row was written.

An edited file thus carries its own record of what it held. The store keeps no earlier rows, in
which the words of a removed article would live on.
"""

import base64
import hashlib
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from escr_jax.results import FACTS

# Nobody edits `first_date`, so it shows in which order a spreadsheet has written days and months.
_CELLS = ("key", "first_date", "verdict", *FACTS)
_WIDTH = 4  # With so many characters for a cell, one edit in a million goes unseen.
_PREFIX = "r"  # so that no spreadsheet takes a revision for a number
_FORM = re.compile(f"{_PREFIX}[a-z2-7]{{{_WIDTH * len(_CELLS)}}}")
_BLANKS = re.compile(r"[\s\x00-\x1f\ufffe\uffff]+")


def cell_text(value: object) -> str:
    """Returns a value as text, with the spaces and composed letters that any file gives it."""
    if isinstance(value, tuple | list):
        value = "; ".join(map(str, value))
    if isinstance(value, float):
        value = f"{value + 0.0:.6f}".rstrip("0").rstrip(".")
    text = "" if value is None else str(value)
    return unicodedata.normalize("NFC", _BLANKS.sub(" ", text).strip())


def _checksum(key: str, value: object) -> str:
    # A CSV guards a formula with an apostrophe, which a spreadsheet may keep or drop.
    text = f"{key} " + cell_text(value).lstrip("' ")
    return base64.b32encode(hashlib.sha256(text.encode()).digest()[:5])[:_WIDTH].decode().lower()


def revision_of(cells: Mapping[str, Any]) -> str:
    """Returns the revision of a row that has these cells."""
    return _PREFIX + "".join(_checksum(cells["key"], cells.get(name)) for name in _CELLS)


@dataclass(frozen=True)
class Revision:
    """This records what a row held when it was written."""

    key: str
    text: str

    @property
    def is_intact(self) -> bool:
        """Tells whether this is a whole revision, and belongs to the row with this key."""
        return bool(_FORM.fullmatch(self.text)) and self.had("key", self.key)

    def had(self, name: str, value: object) -> bool:
        """Tells whether a cell had this value."""
        start = len(_PREFIX) + _WIDTH * _CELLS.index(name)
        return self.text[start : start + _WIDTH] == _checksum(self.key, value)
