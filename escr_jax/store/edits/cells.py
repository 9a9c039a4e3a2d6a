"""This tells whether a user has edited a cell of a file, and which value it then holds.

A spreadsheet also changes cells that nobody touched. It respells dates and numbers, takes some
words for numbers, and loses the letters that its encoding lacks.
"""

import re
from collections.abc import Collection, Iterator
from typing import Any

from escr_jax.errors import InputError, suggest
from escr_jax.kinds import KINDS, TOLLS
from escr_jax.results import CONFIRM, REJECT
from escr_jax.store.edits.checksums import Revision, cell_text
from escr_jax.store.edits.dates import earlier_dates, parse_date
from escr_jax.text.words import LONGEST_TITLE

_CHOICES = {
    "kind": KINDS,
    "status": ("happened", "planned"),
    "precision": ("town", "region", "country"),
    "verdict": (CONFIRM, REJECT),
}
_DEGREES = {"latitude": 90, "longitude": 180}
_LISTS = ("actors", "victims")
_WHOLE = re.compile(r"(\d{1,3}(?:[,. '\u2019]\d{3})+|\d{1,10})(?:[.,]0{1,2})?")
_THOUSANDS_OR_DECIMALS = re.compile(r"(\d{1,3})[.,]000")
_DECIMAL = re.compile(r"[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d\d?)?")
_GUARD = re.compile(r"^' ?(?=[-=+@])")  # by which a CSV keeps a cell from being a formula
_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|Err:\d+|#{3,}")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_LIKE_A_VALUE = re.compile(rf"true|false|(?=.*\d)(?:[\W\d]|{_MONTH}|[ap]m|(?<=\d)e)+", re.I)
_LOST_LETTER = re.compile(r"\?[^\W\d]|\ufffd")
# A spreadsheet that opens UTF-8 as Western text shows each letter's bytes, as in "ZoÃ«".
_AS_WESTERN = {bytes([n]).decode("cp1252", "ignore") or chr(n): chr(n) for n in range(0x80, 0xC0)}
_GARBLED = re.compile(rf"[ÂÃÄÅÎÐÑØÙâð][\x80-\xbf{''.join(_AS_WESTERN)}]|(?<![A-Z])Ã(?: |$)")


def text_of(cell: object) -> str:
    """Returns a cell of a file or of a pandas table as text."""
    is_missing = not isinstance(cell, str) and str(cell) in ("nan", "<NA>", "NaT")
    return "" if is_missing else _GUARD.sub("", cell_text(cell))


def is_edited(
    name: str, text: str, revision: Revision, stored: object, orders: Collection[str]
) -> bool:
    """Tells whether a user has changed a cell. `stored` is its value in the store today."""
    unclear = name in TOLLS and _THOUSANDS_OR_DECIMALS.fullmatch(text)
    if unclear and int(unclear[1]) and revision.had(name, unclear[1]):
        raise InputError(
            f"{name} is {text}, which could be {unclear[1]} or {unclear[1]}000. Type one of those."
        )
    if any(revision.had(name, value) for value in _earlier_values(name, text, orders)):
        return False
    return not (revision.had(name, stored) and _is_damaged(name, text, stored))


def _earlier_values(name: str, text: str, orders: Collection[str]) -> Iterator[object]:
    """Yields the values that a spreadsheet could have saved as this text."""
    yield text
    if _GARBLED.search(text):
        as_bytes = text.translate(str.maketrans(_AS_WESTERN)).encode("latin-1", "replace")
        yield as_bytes.decode(errors="replace")
    if name == "date":
        yield from earlier_dates(text, orders)
    elif name in TOLLS and (digits := _digits(text)):
        yield int(digits)
    elif name in _DEGREES:
        if (degrees := _number(text)) is not None:
            yield degrees
        # Where the comma is the decimal sign, 10.31672 can be read as 1031672.
        sign, digits = "-" * text.startswith("-"), re.sub(r"\D", "", text)
        if digits and (degrees is None or abs(degrees) > _DEGREES[name]):
            yield from (float(f"{sign}{int(digits)}e-{places}") for places in range(1, 7))


def _is_damaged(name: str, text: str, written: object) -> bool:
    """Tells whether the text is what a spreadsheet leaves of the value that was written."""
    if name in _DEGREES:
        decimals = len(text.replace(",", ".").partition(".")[2])
        degrees = _number(text)
        if degrees is None or not isinstance(written, float):
            return False
        return decimals > 1 and abs(degrees - written) <= 0.501 * 10**-decimals
    if name == "date" or name in TOLLS:
        return False
    before = cell_text(written)
    if _LIKE_A_VALUE.fullmatch(before) and _LIKE_A_VALUE.fullmatch(text):
        return True
    return len(before) == len(text) and all(map(_may_become, before, text))


def _may_become(letter: str, saved: str) -> bool:
    """Tells whether Excel's plain CSV may save a letter so: as itself, "?" or a look-alike."""
    if letter == saved or (saved in "?\ufffd" and not letter.isascii()):
        return True
    return saved.isascii() and not letter.encode("cp1252", "ignore")


def _digits(text: str) -> str | None:
    match = _WHOLE.fullmatch(text)
    return re.sub(r"\D", "", match[1]) if match else None


def _number(text: str) -> float | None:
    text = text.replace(",", ".").replace("\u2212", "-")
    return float(text) if _DECIMAL.fullmatch(text) else None


def parse_cell(name: str, text: str, orders: Collection[str]) -> Any:
    """Returns the value of an edited fact or verdict. An empty cell means that it is not known."""
    if _ERROR.fullmatch(text):
        raise InputError(f"the {name} is {text}, which is a spreadsheet's error. Type it again.")
    if _LOST_LETTER.search(text):
        raise InputError(
            f"the {name} {text!r:.60} has lost letters. "
            'Type it again, and save the file as "CSV UTF-8" or .xlsx.'
        )
    if _GARBLED.search(text):
        raise InputError(
            f"the {name} {text!r:.60} has garbled letters, as the file was not opened as UTF-8. "
            "Type it again, or edit an .xlsx file instead."
        )
    if name in _LISTS:
        return list(dict.fromkeys(filter(None, map(str.strip, text.split(";")))))
    if name in _CHOICES and (text or name in ("kind", "status")):
        return _choice(name, text)
    if not text:
        return None
    if name == "date":
        return parse_date(text, orders)
    if name in TOLLS:
        if (digits := _digits(text)) is None or len(digits) > 10:
            raise InputError(f"{name} is {text!r:.40}. Give a whole number, or leave it empty.")
        return int(digits)
    if name in _DEGREES:
        if (degrees := _number(text)) is None or abs(degrees) > _DEGREES[name]:
            most = _DEGREES[name]
            raise InputError(f"the {name} is {text!r:.40}. Give degrees from -{most} to {most}.")
        return round(degrees, 6)
    if name == "title" and len(text) > LONGEST_TITLE:
        raise InputError(f"the title has {len(text)} characters. Cut it to {LONGEST_TITLE}.")
    return text


def _choice(name: str, text: str) -> str:
    word = text.lower().removesuffix("ed") if name == "verdict" else text.lower()
    if word not in _CHOICES[name]:
        raise InputError(f"{text!r:.40} is no {name}. {suggest(word, _CHOICES[name])}")
    return word
