"""Finds phrases for days in languages other than English, and puts them into English.

`times.resolve` then gives the days, so that tenses and years are treated alike in all languages.
Each word of a sentence gets one symbol, and a pattern over the symbols finds the phrases:

    M month           m clipped month    W weekday          w clipped weekday
    D day in digits   O ordinal          C count in words   Y year
    N "yesterday", "today" and the like  B "yesterday" or "tomorrow", as the tense has it
    T "tomorrow" or "morning"            P part of a day    S "last", "this" or "next"
    U unit of time    K "weekend"        E "end"            A "ago"
    j joiner          x short word       z other word       - hyphen or slash    , other mark
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from escr_jax.text import en
from escr_jax.text.day_words import UNITS, Meaning, day_words
from escr_jax.text.foreign_numbers import day_ordinals, word_value
from escr_jax.text.foreign_terms import Term, longest_match, terms_of
from escr_jax.text.times import Period, Tense, find_times, resolve

# A phrase may end so many words before the tagged one ("el martes por la noche"), or start so many
# after it ("la noche del martes").
_REACH_BACK, _REACH_AHEAD = 3, 2
_SHORT_WORD = 3  # letters
_GLOSSES = {unit + ending: Meaning("U", unit) for unit in UNITS for ending in ("", "s")}
_GLOSSES |= {word: Meaning("S", word) for word in ("last", "this", "next")}
_GLOSSES |= {word: Meaning("P", word) for word in ("morning", "afternoon", "evening", "night")}
_GLOSSES |= {word: Meaning("N", word) for word in ("yesterday", "today", "tonight", "overnight")}
_GLOSSES |= {"past": Meaning("S", "last"), "weekend": Meaning("K", "weekend")}
_GLOSSES |= {"end": Meaning("E"), "ago": Meaning("A")}
_YEAR = "[jx]?(?:U?Y|SU|US)"
_PHRASES = f"""
      (?P<named>(?:W,?[jx]?)?(?:(?:D(?:-x)?j?|O[jx]?|Cj?)[Mm]|{{month_first}})(?:-M)?(?:j?{_YEAR})?
        | (?:Y|SU)M(?![jx]?Y) | M(?:-M)?{_YEAR} | m[jx]?Y | SM | M(?:-M)?S?)
    | (?P<weekend>S?(?:K|E[jx]?U)S?)
    | (?P<ago>A[xz]?[DC]U | AU | [DC]?UA)
    | (?P<weekday>(?:N(?=W)|S)?[Ww](?:S(?![UPT]))?[PT]?)
    | (?P<near>[NB][PT]?)
    | (?P<shifted>S[UPT] | [UP]S)
    | (?P<tomorrow>T)
    | (?P<year>Y)"""
_DAY_FIRST, _MONTH_FIRST = (
    re.compile(_PHRASES.format(month_first=part), re.VERBOSE) for part in ("(?!)", "(?:Yj?)?MD")
)


class _Word(NamedTuple):
    symbol: str
    english: str
    start: int
    end: int


class DayPhrase(NamedTuple):
    """This is a phrase for a day, with its offsets."""

    english: str  # It is empty for a word that means both "yesterday" and "tomorrow".
    start: int
    end: int
    is_doubtful: bool  # Its word has another meaning, so it counts only if it is tagged itself.


@lru_cache(2**14)
def _inflected(word: str, language: str) -> Meaning | None:
    """Returns the meaning of a word that differs from a known one in its ending."""
    for phrase, meaning in day_words(language).meanings.items():
        if len(phrase) == 1 and _is_form_of(word, phrase[0], meaning):
            return meaning
    return None


def _is_form_of(word: str, name: str, meaning: Meaning) -> bool:
    added = len(word) - len(name)
    if added < 0 or not word.startswith(name[:-1]) or meaning.english == "tomorrow":
        return False
    if meaning.symbol == "W" and len(name) >= 6 and word.startswith(name):  # "Montagabend"
        return True
    if word[0] < "\u0370":  # In Latin letters, people's names often begin as short months do.
        return meaning.symbol in "MWSP" and len(name) >= 7 and added <= 1
    if "\u0400" <= word[0] < "\u0500" and meaning.symbol in "MWN" and len(name) >= 4:
        is_long = len(name) >= 6 or word.startswith(name)
        return added <= (6 if is_long else 0)  # Slavic languages make adjectives of these words.
    return meaning.symbol in "MSP" and len(name) >= 3 and added <= (len(name) >= 5)


def _number(terms: Sequence[Term], n: int, language: str) -> Meaning | None:
    """Returns the meaning of a term that is a year, a day of a month or a small count."""
    word = terms[n].folded
    if re.fullmatch(r"(?:1[89]|20)\d\d", word):
        neighbours = {term.folded for term in terms[max(n - 1, 0) : n + 2]}
        return None if neighbours & en.CURRENCIES.keys() else Meaning("Y", word)
    if day := re.fullmatch(r"(\d\d?)[^\W\d]{0,2}", word):  # It may end as "1er" does.
        return Meaning("D", day[1])
    value = word_value(word, language)
    return Meaning("C", str(value)) if value and value < 100 else None


def _other(word: str, language: str) -> Meaning:
    if word in day_words(language).joiners:
        return Meaning("j")
    if not word[:1].isalnum():
        return Meaning("-" if word in ("-", "/") else "x" if word == "'" else ",")
    return Meaning("x" if len(word) <= _SHORT_WORD and not word.isdigit() else "z")


def _words(sentence: str, language: str, glosses: Mapping[str, str]) -> Iterator[_Word]:
    terms, n = terms_of(sentence, glosses), 0
    meanings = day_words(language).meanings
    while n < len(terms):
        word, found = terms[n].folded, longest_match(meanings, terms, n)
        if not found or found[0].symbol == "m":  # French "sept" is also seven.
            stop = n + 1
            is_unit_next = stop < len(terms) and meanings.get((terms[stop].folded,), "z")[0] == "U"
            if (not found or is_unit_next) and (number := _number(terms, n, language)):
                found = number, stop
        ordinal = longest_match(day_ordinals(language), terms, n)
        if ordinal and (not found or ordinal[1] > found[1]):
            found = Meaning("O", str(ordinal[0])), ordinal[1]
        meaning, stop = found or (
            (word and _inflected(word, language))
            or _GLOSSES.get(terms[n].gloss)
            or _other(word, language),
            n + 1,
        )
        yield _Word(*meaning, terms[n].start, terms[stop - 1].end)
        n = stop


def _in_english(kind: str | None, words: Sequence[_Word]) -> str | None:
    """Returns the English for a phrase of one of the pattern's kinds, if it names any days."""

    def part(symbols: str) -> str:
        return next((word.english for word in words if word.symbol in symbols), "")

    shift, unit, number = part("S"), part("U"), part("DOC")
    if kind == "named":
        is_last_year = (shift, unit) == ("last", "year")
        year = part("Y") or ("last year" if is_last_year else "")
        return f"{number or ('' if year else shift)} {part('Mm')} {year}".strip()
    if kind == "weekend":
        return f"{shift or 'the'} weekend" if unit in ("", "week") else None
    if kind == "ago":
        return f"{number or 1} {unit} ago"
    if kind == "weekday":
        return f"{shift} {part('Ww')}".strip()
    if kind == "shifted" and unit:
        return None if unit == "day" else f"{shift} {unit}"
    if kind == "shifted":
        is_last_night = shift == "last" and part("P") in ("evening", "night")
        return "today" if shift == "this" else "last night" if is_last_night else None
    return words[0].english


def _phrases(words: Sequence[_Word], language: str) -> Iterator[tuple[DayPhrase, int, int]]:
    """Yields each phrase, with the indexes of its first and last words."""
    pattern = _MONTH_FIRST if day_words(language).is_month_first else _DAY_FIRST
    for match in pattern.finditer("".join(word.symbol for word in words)):
        part = words[match.start() : match.end()]
        if (english := _in_english(match.lastgroup, part)) is not None:
            phrase = DayPhrase(english, part[0].start, part[-1].end, match[0] in ("T", "w"))
            yield phrase, match.start(), match.end() - 1


def find_foreign_times(sentence: str, language: str, glosses: Mapping[str, str]) -> list[DayPhrase]:
    """Returns each phrase that may give a day."""
    words = list(_words(sentence, language, glosses))
    return [phrase for phrase, _, _ in _phrases(words, language)]


def _phrase_at(words: Sequence[_Word], tagged: int, language: str) -> DayPhrase | None:
    """Returns the phrase that has the tagged word, or else the nearest within its clause."""
    ranked = []
    for phrase, first, last in _phrases(words, language):
        between = words[last + 1 : tagged] or words[tagged + 1 : first]
        distance = max(tagged - last, first - tagged, 0)
        is_near = first - _REACH_AHEAD <= tagged <= last + _REACH_BACK
        is_cut_off = any(word.symbol == "," for word in between)
        if is_near and not is_cut_off and not (phrase.is_doubtful and distance):
            ranked.append((phrase.is_doubtful, distance, phrase))
    return min(ranked)[-1] if ranked else None


def foreign_period_at(
    sentence: str,
    offset: int,
    language: str,
    glosses: Mapping[str, str],
    today: date | None,
    tense: Tense,
) -> Period | None:
    """Returns the days that the phrase at an offset, or just beside it, means.

    `glosses` has English words for the sentence's words as they are written.
    """
    for iso in find_times(sentence):
        if iso["iso"] and iso.start() <= offset < iso.end():
            return resolve(iso, today, tense)
    words = list(_words(sentence, language, glosses))
    tagged = next((n for n, word in enumerate(words) if offset < word.end), None)
    if tagged is None or not (phrase := _phrase_at(words, tagged, language)):
        return None
    english = phrase.english or {"past": "yesterday", "future": "tomorrow"}.get(tense or "", "")
    if english == "tomorrow" and phrase.is_doubtful and tense == "past":  # It means "morning".
        return None
    # A part of the phrase must not pass for the whole, as "May" would for "45 May".
    whole = [match for match in find_times(english) if match[0] == english]
    return resolve(whole[0], today, tense) if whole else None
