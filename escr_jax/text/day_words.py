"""Gathers a language's words for days from CLDR and from dateparser's tables."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from itertools import product
from typing import Any, NamedTuple

from escr_jax.text.foreign_terms import Phrase, locale_of, phrase_of
from escr_jax.text.times import MONTHS, WEEKDAYS

UNITS = ("day", "week", "month", "year")
_SHIFTS = {-1: "last", 0: "this", 1: "next"}
_NEAR_DAYS = {-2: "2 days ago", -1: "yesterday", 0: "today", 1: "tomorrow"}
_SHORTEST_CLIPPED_WEEKDAY = 5  # "Segunda" may be a day, but "mar" and "so" are ordinary words.


class Meaning(NamedTuple):
    """This is what a word means in a day's phrase. `foreign_times` lists the symbols."""

    symbol: str
    english: str = ""


@dataclass(frozen=True)
class DayWords:
    meanings: dict[Phrase, Meaning] = field(default_factory=dict)
    joiners: set[str] = field(default_factory=set)  # They follow the day, as in "3 de mayo".
    is_month_first: bool = False


def _dateparser_table(language: str) -> dict[str, Any]:
    try:
        return import_module(f"dateparser.data.date_translation_data.{language}").info
    except ModuleNotFoundError as error:
        if error.name == "dateparser":
            raise
        return {}


def _names(locale: Any, table: Mapping[str, Any]) -> Iterator[tuple[str, Meaning]]:
    """Yields the names of months and weekdays, with those of the language's regions."""
    tables = [table, *table.get("locale_specific", {}).values()]
    kinds = ("M", locale.months, enumerate(MONTHS, 1)), ("W", locale.days, enumerate(WEEKDAYS))
    for symbol, names, numbered in kinds:
        for n, english in numbered:
            whole = [names[use]["wide"][n].casefold() for use in ("format", "stand-alone")]
            yield from ((name, Meaning(symbol, english)) for name in whole)
            for name in (name for table in tables for name in table.get(english.lower(), ())):
                is_clipped = any(other.startswith(name.casefold()) for other in whole)
                if not is_clipped and (len(name) > 4 or re.match(r"[\u0600-\u06ff]", name)):
                    yield name, Meaning(symbol, english)
                elif symbol == "M" or len(name) >= _SHORTEST_CLIPPED_WEEKDAY:
                    yield name, Meaning(symbol.lower(), english)


def _relative(fields: Mapping[str, Any], name: str) -> dict[int, str]:
    """Returns CLDR's phrases such as "last week", by their steps from now."""
    return {int(steps): text for steps, text in fields.get(name, {}).get("relative", {}).items()}


def _near_days(
    fields: Mapping[str, Any], table: Mapping[str, Any]
) -> Iterator[tuple[str, Meaning]]:
    """Yields the phrases that are whole in themselves, such as "yesterday"."""
    days = _relative(fields, "day")
    if -1 in days and days[-1] == days.get(1):
        yield days[-1], Meaning("B")
    either_way = days.get(-2) == days.get(2)
    for steps, text in days.items():
        if steps in _NEAR_DAYS and not (steps == -2 and either_way):
            yield text, Meaning("N", _NEAR_DAYS[steps])
    for english, texts in table.get("relative-type", {}).items():
        if re.fullmatch("2 (week|month|year) ago", english) or english == "2 day ago":
            yield from ((text, Meaning("N", english)) for text in texts if " " in text)


def _shifts(fields: Mapping[str, Any]) -> Iterator[tuple[str, Meaning]]:
    """Yields the words for "last", "this" and "next": those that only one of them has."""
    steps_of = defaultdict(set)
    for name in ("week", "month", "quarter", "year", *(day[:3] for day in WEEKDAYS)):
        for steps, text in _relative(fields, name).items():
            for word in phrase_of(text) if steps in _SHIFTS else ():
                steps_of[word].add(steps)
    for word, uses in steps_of.items():
        if len(uses) == 1 and len(word) > 1:
            yield word, Meaning("S", _SHIFTS[min(uses)])


def _units(fields: Mapping[str, Any], table: Mapping[str, Any]) -> Iterator[tuple[str, Meaning]]:
    """Yields the words for units of time and for "ago"."""
    yield from ((text, Meaning("A")) for text in table.get("ago", ()))
    for unit in UNITS:
        yield from ((text, Meaning("U", unit)) for text in table.get(unit, ()) if len(text) > 1)
        # A word that "last week" and "next week" share is a form of "week", unless it is short.
        phrases = [set(phrase_of(text)) for text in _relative(fields, unit).values()]
        for word in sorted(set.intersection(*phrases)) if phrases else ():
            if len(word) > 3:
                yield word, Meaning("U", unit)
    before, _, _ = fields.get("day", {}).get("past", {}).get("other", "").partition("{0}")
    yield before, Meaning("A")


def _parts_of_day(locale: Any) -> Iterator[tuple[str, Meaning]]:
    for use, width in product(("stand-alone", "format"), ("wide", "abbreviated")):
        for name, text in locale.day_periods.get(use, {}).get(width, {}).items():
            if name[-1].isdigit():  # "morning1" is one, and "am" and "noon" are not.
                yield text.split()[-1], Meaning("P", name[:-1])


@cache
def day_words(language: str) -> DayWords:
    """Returns the words of a language. There are none if CLDR does not know it."""
    if not (locale := locale_of(language)):
        return DayWords()
    # Babel has no public name for these fields.
    fields, table = locale._data["date_fields"], _dateparser_table(language)
    pattern = locale.date_formats["long"].pattern
    joiners = {".", *phrase_of(" ".join(re.findall(r"d\s*'(.*?)'", pattern)))}
    bare = re.sub("'.*?'", "", pattern)
    words = DayWords({}, joiners, bare.find("M") < bare.find("d"))
    for text, meaning in (
        *_names(locale, table),
        *_near_days(fields, table),
        *_units(fields, table),
        *_shifts(fields),
    ):
        words.meanings.setdefault(phrase_of(text), meaning)
    for text, meaning in _parts_of_day(locale):
        if words.meanings.setdefault(phrase_of(text), meaning).english == "tomorrow":
            words.meanings[phrase_of(text)] = Meaning("T", "tomorrow")
    return words
