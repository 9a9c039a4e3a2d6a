"""Splits text into words that are spelled one way, however it was typed or tokenised.

`didn’t`, `didn't` and `did n't` give the same words, and so do `4.6` and `4 . 6`. Raw and
tokenised text therefore look alike to every model, and none can tell ECB+'s two subtopics apart
by their tokenisation.
"""

import html
import re
import textwrap
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

LONGEST_TITLE = 90
ELLIPSIS = " ..."  # This ends a title that was cut short.
# Soft hyphens and joiners, which say where a word may or may not be broken.
_INVISIBLE = re.compile(r"(?:[\u00ad\u200b-\u200d\u2060\ufeff]|&shy;|&#173;)+")
_LETTER = rf"(?:[^\W_]|[\u0300-\u036f]|(?<=\w){_INVISIBLE.pattern}(?=\w))"
_WORD = re.compile(
    rf"{_LETTER}+?(?=n ?['’] ?t\b)|n ?['’] ?t\b|['’] ?(?:s|re|ve|ll|d|m)\b|{_LETTER}+"
    r"|``|''|--+|&(?:lt|gt|amp|quot|apos|#\d{2,5});|\S",
    re.IGNORECASE,
)
_SPELLING = str.maketrans(
    {"’": "'", "‘": "'", "`": "'", "“": '"', "”": '"', "–": "-", "—": "-", " ": None}
    | dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd")  # tokenisers refuse surrogates
)
_NO_SPACE_BEFORE = {*",.;:!?)]%-/", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m"}
_NO_SPACE_AFTER = {*"([$£€-/"}


@dataclass(frozen=True, slots=True)
class Words:
    """These are the words of a text, with their offsets."""

    forms: tuple[str, ...]
    starts: Sequence[int]  # offsets in the text as given
    ends: Sequence[int]
    language: str = "en"  # the ISO 639 code

    def __getitem__(self, part: slice) -> "Words":
        return Words(self.forms[part], self.starts[part], self.ends[part], self.language)


def visible(text: str) -> str:
    """Returns the text without invisible characters such as soft hyphens."""
    return _INVISIBLE.sub("", text)


def given_offset(text: str, offset: int) -> int:
    """Converts an offset in `visible(text)` to the offset in `text`."""
    for match in _INVISIBLE.finditer(text):
        if match.start() >= offset:
            break
        offset += len(match[0])
    return offset


class VisibleStretch:
    """This is a stretch of a text without its invisible characters, for patterns to read."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._given, self._start = text[start:end], start
        self.text = visible(self._given)

    def offset_of(self, given: int) -> int:
        """Returns the offset in `self.text` of one in the whole text."""
        return len(visible(self._given[: given - self._start]))

    def given_extent(self, start: int, end: int) -> tuple[int, int]:
        """Returns where a part of `self.text` stands in the whole text."""
        return (
            self._start + given_offset(self._given, start),
            self._start + given_offset(self._given, end),
        )


def split_words(text: str, start: int = 0, end: int | None = None) -> Words:
    """Returns the words of `text[start:end]`. Each punctuation mark is a word."""
    matches = list(_WORD.finditer(text, start, len(text) if end is None else end))
    return Words(
        tuple(map(_spell, map(re.Match.group, matches))),
        array("i", map(re.Match.start, matches)),
        array("i", map(re.Match.end, matches)),
    )


@lru_cache(maxsize=2**17)  # The cache also keeps each word in memory only once.
def _spell(word: str) -> str:
    if word.isalnum():
        return word
    word = visible(word) or word
    if word[0] == "&":
        word = html.unescape(word) or word
    return '"' if word in ("``", "''") else "-" if word[:2] == "--" else word.translate(_SPELLING)


def join_words(forms: Sequence[str]) -> tuple[str, list[int]]:
    """Returns the words as ordinary prose, which encoders expect, and where each one ends."""
    text, ends = "", []
    for i, form in enumerate(forms):
        in_number = i > 1 and form.isdigit() and forms[i - 1] in ".,:" and forms[i - 2].isdigit()
        if i and not (in_number or form in _NO_SPACE_BEFORE or forms[i - 1] in _NO_SPACE_AFTER):
            text += " "
        text += form
        ends.append(len(text))
    return text, ends


@lru_cache(2**10)
def tidy(text: str) -> str:
    """Returns the text on one line, without the gaps that removed markup left before a mark."""
    return " ".join(re.sub(r"(?<=\S)\s{3,}(?=[,.;:]|['’]s\b)", "", visible(text)).split())


def cut_to(sentence: str, length: int) -> str:
    """Returns so many characters of a sentence, and an ellipsis if there are more."""
    return sentence[:length] + ELLIPSIS if length < len(sentence) else sentence


def title_length(sentence: str) -> int | None:
    """Returns the length at which `cut_to` gives what `shortened` does, if there is one."""
    title = shortened(sentence)
    length = len(title) if title == sentence else len(title) - len(ELLIPSIS)
    return length if cut_to(sentence, length) == title else None


def shortened(sentence: str) -> str:
    """Returns a sentence cut to the length of a title."""
    if len(sentence) <= LONGEST_TITLE:
        return sentence
    text, room = " ".join(sentence[: 2 * LONGEST_TITLE].split()), LONGEST_TITLE - len(ELLIPSIS)
    cut = text.rfind(" ", 0, room + 1)
    # textwrap is slow, and does something else only where it may cut at a hyphen or in a word.
    if len(text) > LONGEST_TITLE and cut > 0 and "-" not in text[cut : room + 1]:
        return cut_to(text, cut)
    title = textwrap.shorten(text, LONGEST_TITLE, placeholder=ELLIPSIS)
    return title if title != "..." else sentence[:LONGEST_TITLE]
