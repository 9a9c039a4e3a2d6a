"""Splits a sentence that is not in English into terms, and looks them up in a language's tables.

A term is a word, a mark, or a number in digits with its separators. It is folded, so that the
spellings which writers and libraries vary between are equal.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

if TYPE_CHECKING:
    from babel import Locale

Phrase: TypeAlias = tuple[str, ...]  # folded terms
_Meaning = TypeVar("_Meaning")
_LONGEST_PHRASE = 5
# `\w` lacks the vowel signs of Arabic and of the Indic scripts.
_LETTER = r"[\w\u0300-\u036f\u0610-\u061a\u064b-\u065f\u0670\u0900-\u0963\u0966-\u0dff]"
_TERM = re.compile(
    rf"""(?:\d{{1,3}}(?:(?:,\d\d){{1,6}},\d{{3}}|(?P<gap>[.,'’٬\s])\d{{3}}(?:(?P=gap)\d{{3}})*)|\d+)
    (?:[.,٫]\d+)?(?!{_LETTER})
    | [\u0621-\u064a]{{1,4}}(?=\d)  # Arabic joins its particles to a number.
    | {_LETTER}+ | \S""",
    re.VERBOSE,
)
_VARIANTS = str.maketrans("أإآةىёँ’–", "اااهيеं'-", "\u0640\u093c")
_ARABIC_VOWELS = re.compile(r"[\u064b-\u065f]")
_ARABIC_CASE = re.compile(r"(?<=..)[او]ن$")  # The nominative's ending becomes that of the others.
_ARABIC_PREFIXES = tuple(map(re.compile, ("^[وف]", "^[وف]?[بل]", "^[وف]?(?:ب?ال|لل)")))


class Term(NamedTuple):
    folded: str
    gloss: str  # in English and in lower case; it is empty if there is none
    start: int
    end: int


@lru_cache(2**16)
def fold(word: str) -> str:
    """Returns a word in lower case, with ASCII digits and without optional marks."""
    word = unicodedata.normalize("NFKC", word).casefold().translate(_VARIANTS)
    word = _ARABIC_CASE.sub("ين", _ARABIC_VOWELS.sub("", word)).replace("مائ", "مئ")
    return re.sub(r"\d", lambda digit: str(int(digit[0])), word)


def terms_of(sentence: str, glosses: Mapping[str, str]) -> list[Term]:
    return [
        Term(fold(match[0]), glosses.get(match[0], "").lower(), *match.span())
        for match in _TERM.finditer(sentence)
    ]


def phrase_of(text: str) -> Phrase:
    return tuple(fold(match[0]) for match in _TERM.finditer(text))


def without_prefixes(word: str) -> Iterator[str]:
    """Yields a word, and then what is left without the particles that Arabic joins to it."""
    yield word
    for prefix in _ARABIC_PREFIXES:
        if (match := prefix.match(word)) and len(word) - match.end() > 1:
            yield word[match.end() :]


def longest_match(
    table: Mapping[Phrase, _Meaning], terms: Sequence[Term], first: int
) -> tuple[_Meaning, int] | None:
    """Returns the meaning of the longest phrase that starts at a term, and the index after it."""
    words = [term.folded for term in terms[first : first + _LONGEST_PHRASE]]
    heads = list(without_prefixes(words[0]))
    for length in range(len(words), 0, -1):
        for head in heads:
            if (phrase := (head, *words[1:length])) in table:
                return table[phrase], first + length
    return None


@cache
def locale_of(language: str) -> "Locale | None":
    """Returns CLDR's data on a language, if it has any."""
    from babel import Locale, UnknownLocaleError  # English text does not need it.

    try:
        return Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        return None
