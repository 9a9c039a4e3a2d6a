"""Splits text into words that are spelled one way, however it was typed or tokenised.

`didn’t`, `didn't` and `did n't` give the same words, and so do `4.6` and `4 . 6`. Raw and
tokenised text therefore look alike to every model, and none can tell ECB+'s two subtopics apart
by their tokenisation.
"""

import html
import re
import textwrap
import unicodedata
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

LONGEST_TITLE = 90
ELLIPSIS = " ..."  # This ends a title that was cut short.
# Joiners and the marks of writing direction belong to no word, unless they stand inside one.
_CONTROLS = r"\u061c\u200c-\u200f\u202a-\u202e\u2066-\u2069"
# The others say where a word may or may not be broken.
_INVISIBLE = re.compile(rf"(?:[\u00ad\u200b\u2060\ufeff{_CONTROLS}]|&shy;|&#173;)+")
# Accents, vowel signs and the like combine with the letter before them, but `\w` lacks them.
_COMBINING = "".join(
    character
    for character in map(chr, (*range(0x300, 0x2000), *range(0xA800, 0xAC00), 0x3099, 0x309A))
    if unicodedata.category(character)[0] == "M"
)
_WITHOUT_COMBINING = dict.fromkeys(map(ord, _COMBINING))
_RUN = re.compile(rf"[\w{_COMBINING}]+")
_LETTER = rf"(?:[^\W_]|[{_COMBINING}]|(?<=[\w{_COMBINING}]){_INVISIBLE.pattern}(?=\w))"
_WORD = re.compile(
    rf"{_LETTER}+?(?=n ?['’] ?t\b)|n ?['’] ?t\b|['’] ?(?:s|re|ve|ll|d|m)\b(?![\u0300-\u036f])"
    rf"|{_LETTER}+|``|''|--+|&(?:lt|gt|amp|quot|apos|#\d{{2,5}});|[^\s{_CONTROLS}]",
    re.IGNORECASE,
)
_TATWEEL = "\u0640"  # It only stretches an Arabic word.
_SPELLING = str.maketrans(
    {"’": "'", "‘": "'", "`": "'", "“": '"', "”": '"', "–": "-", "—": "-", " ": None}
    | dict(zip("„‚।॥۔։።؟،؛٪٫٬", "\"'.....?,;%.,", strict=True))
    | dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd")  # tokenisers refuse surrogates
)
_NO_SPACE_BEFORE = {*",.;:!?)]%-/", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m"}
_NO_SPACE_AFTER = {*"([$£€-/¿¡"}
# In English pages these are arrows, as in "Read more »".
_ANGLE_QUOTES = dict(zip("«»‹›", "\"\"''", strict=True))
# An apostrophe stands for a vowel in "l'attaque" and "jusqu'à", and opens no quotation.
_ELISION = re.compile(r"(?:[cdjlmnst]|\w*qu)'[aeiouyhà-æè-ïò-öù-üœ]", re.IGNORECASE)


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


def is_word(form: str) -> bool:
    """Tells whether a form is all letters. Unlike `isalpha`, it allows their combining marks."""
    return form.isalpha() or (not form.isascii() and form.translate(_WITHOUT_COMBINING).isalpha())


def is_word_or_number(form: str) -> bool:
    """Tells whether a form is all letters and digits, with any combining marks."""
    return form.isalnum() or (not form.isascii() and form.translate(_WITHOUT_COMBINING).isalnum())


def plain_words(text: str) -> list[str]:
    """Returns the runs of letters and digits. It is quicker than `split_words`, and cruder."""
    return _RUN.findall(visible(text))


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


def split_words(text: str, start: int = 0, end: int | None = None, language: str = "en") -> Words:
    """Returns the words of `text[start:end]`. Each punctuation mark is a word."""
    matches = list(_WORD.finditer(text, start, len(text) if end is None else end))
    forms = tuple(map(_spell, map(re.Match.group, matches)))
    if language != "en":
        forms = tuple(_ANGLE_QUOTES.get(form, form) for form in forms)
    return Words(
        forms,
        array("i", map(re.Match.start, matches)),
        array("i", map(re.Match.end, matches)),
        language,
    )


@lru_cache(maxsize=2**17)  # The cache also keeps each word in memory only once.
def _spell(word: str) -> str:
    if not word.isascii():
        word = unicodedata.normalize("NFC", visible(word) or word).replace(_TATWEEL, "") or "-"
    if word.isalnum():
        return word
    word = visible(word) or word
    if word[0] == "&":
        word = html.unescape(word) or word
    return '"' if word in ("``", "''") else "-" if word[:2] == "--" else word.translate(_SPELLING)


def join_words(forms: Sequence[str]) -> tuple[str, list[int]]:
    """Returns the words as ordinary prose, which encoders expect, and where each one ends."""
    text, ends = "", []
    elisions = _elisions(forms) if "'" in forms else ()
    for i, form in enumerate(forms):
        in_number = i > 1 and form.isdigit() and forms[i - 1] in ".,:" and forms[i - 2].isdigit()
        is_attached = in_number or i in elisions or form in _NO_SPACE_BEFORE
        if i and not (is_attached or forms[i - 1] in _NO_SPACE_AFTER):
            text += " "
        text += form
        ends.append(len(text))
    return text, ends


def _elisions(forms: Sequence[str]) -> set[int]:
    """Returns the positions of the apostrophe and the last word in each such as "l'attaque"."""
    return {
        position
        for i in range(1, len(forms) - 1)
        if forms[i] == "'" and _ELISION.match("".join(forms[i - 1 : i + 2]))
        for position in (i, i + 1)
    }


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
