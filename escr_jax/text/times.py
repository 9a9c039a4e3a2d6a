"""Finds phrases for days, months and years, and the days that they mean in a dated article."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, TypeAlias

from escr_jax.text.en import DIGITS

Tense: TypeAlias = Literal["past", "future"] | None

MONTHS = """January February March April May June July August September October November
December""".split()  # noqa: SIM905
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTS = {"a": "1", "one": "1"} | DIGITS
_NEAR_DAYS = {"yesterday": -1, "last night": -1, "tomorrow": 1}
_SHIFTS = {"last": -1, "this past": -1, "this": 0, "next": 1}
_MONTH = (
    "|".join(
        f"{name}|{name.upper()}|(?:{name[:3]}|{name[:3].upper()})\\b\\s?\\.?" for name in MONTHS
    )
    + r"|Sept\s?\.?"
)
_MONTH, _YEAR = f"(?-i:{_MONTH})", r"(?:1[89]|20)\d\d(?![.,]?\d|s\b)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b(?![.,:]\d{1,3}\b)"
_PART = r"(?:morning|afternoon|evening|night)"
_TIME = re.compile(
    rf"""\b(?:(?:early|earlier|late|later)\s+)?(?:(?P<before>on|in|since|of|from|during|over)\s+)?
    (?:(?:early|late|mid)[\s-]+)?(?:
      (?P<iso>{_YEAR}-\d\d-\d\d)
    | (?:(?:{"|".join(WEEKDAYS)})(?:\s*,)?\s+)?
      (?:(?P<day>{_DAY})\s+(?:of\s+)?(?P<month>{_MONTH})|(?P<month2>{_MONTH})\s*(?P<day2>{_DAY}))
      (?:(?:\s*,)?\s+(?:of\s+)?(?P<year>{_YEAR}|last\s+year))?
    | (?P<month3>{_MONTH})(?:\s*,)?\s+(?:of\s+)?(?P<year2>{_YEAR}|last\s+year)
    | (?:(?P<shift>last|this\s+past|this|next)\s+)?
      (?:(?P<weekday>{"|".join(WEEKDAYS)})(?:\s+{_PART})?|(?P<month4>{_MONTH}))
    | (?P<near>yesterday|today|tonight|overnight|tomorrow|last\s+night|this\s+{_PART})
      (?:\s+{_PART})?
    | (?P<shift2>last|this\s+past|this|next|the(?=\s+weekend))\s+(?P<unit>weekend|week|month|year)
    | (?P<count>\d\d?|{"|".join(_COUNTS)})\s+(?P<units>day|week|month|year)s?\s+ago
    | (?<![$£€\d.,/-])(?P<year3>{_YEAR})
    )(?!\w)""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Period:
    """This is a range of days, with both ends included."""

    first: date
    last: date
    any_year: bool = False  # the words name the day or month, and leave the year to the reader

    def in_year(self, year: int) -> "Period":
        """Returns this day or month in another year. 29 February becomes the 28th where it must."""
        month = _span(year, self.first.month)
        day = month.first.replace(day=min(self.first.day, month.last.day))
        return Period(day, day) if self.first == self.last else month


def find_times(text: str) -> list[re.Match[str]]:
    """Returns each phrase that may give a day, with its preposition, for the reader to choose."""
    return list(_TIME.finditer(text))


def resolve(phrase: re.Match[str], today: date | None, tense: Tense) -> Period | None:
    """Returns the days that a phrase means, or None if it needs a date and has none."""
    try:
        return _named(phrase, today, tense) or (_relative(phrase, today, tense) if today else None)
    except (ValueError, OverflowError):  # 30 February, or a day beyond the calendar
        return None


def _words(text: str | None) -> str:
    return " ".join((text or "").lower().split())


def _span(year: int, month: int = 0, day: int = 0, any_year: bool = False) -> Period:
    """Returns a day, a whole month if `day` is 0, or a whole year if `month` is 0 too."""
    last = date(year, month or 12, day or calendar.monthrange(year, month or 12)[1])
    return Period(date(year, month or 1, day or 1), last, any_year)


def _named(phrase: re.Match[str], today: date | None, tense: Tense) -> Period | None:
    """Returns the days of a phrase that names a month or a year, such as "3 May"."""
    if phrase["iso"]:
        return Period(iso := date.fromisoformat(phrase["iso"]), iso)
    name = phrase["month"] or phrase["month2"] or phrase["month3"] or phrase["month4"] or ""
    month = [month_name[:3] for month_name in MONTHS].index(name[:3].title()) + 1 if name else 0
    day = int(re.sub(r"\D", "", phrase["day"] or phrase["day2"] or "0"))
    year = phrase["year"] or phrase["year2"] or phrase["year3"] or ""
    if year.isdigit():
        return _span(int(year), month, day)
    if not (month and today):
        return None
    if year:
        return _span(today.year - 1, month, day)
    shift, ahead = _words(phrase["shift"]), (month, day or today.day) > (today.month, today.day)
    same = month == today.month and abs((day or today.day) - today.day) <= 1  # a time zone away
    soon = tense is None and ahead and month - today.month <= 1  # else it would give the year
    if shift == "this" or ((same or soon) and not shift):
        years = 0
    elif _SHIFTS.get(shift, 1 if tense == "future" else -1) > 0:
        years = 0 if ahead else 1
    else:
        years = -1 if ahead or same else 0
    return _span(today.year + years, month, day, not shift)


def _relative(phrase: re.Match[str], today: date, tense: Tense) -> Period | None:
    """Returns the days of a phrase that counts from today, such as "last week"."""

    def days(first: int, last: int) -> Period:
        return Period(today + timedelta(first), today + timedelta(last))

    if phrase["near"]:
        return days(*[_NEAR_DAYS.get(_words(phrase["near"]), 0)] * 2)
    shift = _words(phrase["shift"] or phrase["shift2"])
    direction = _SHIFTS.get(shift) or (1 if tense == "future" else -1)
    if phrase["weekday"]:
        gap = direction * (WEEKDAYS.index(phrase["weekday"].casefold()) - today.weekday()) % 7
        return days(*[direction * (gap or 7 * abs(_SHIFTS.get(shift, 0)))] * 2)
    unit = _words(phrase["unit"] or phrase["units"])
    count = _words(phrase["count"])
    steps = -int(_COUNTS.get(count, count)) if count else _SHIFTS.get(shift, 0)
    if unit == "day":
        return days(steps, steps)
    if unit == "weekend":
        saturday = 5 - today.weekday() - 7 * (direction < 0 and (today.weekday() < 5 or steps < 0))
        return days(saturday, saturday + 1)
    if unit == "week":
        start = 7 * steps - (3 if count else today.weekday() + 1)
        return days(start, start + 7)
    if unit == "month":
        year, month = divmod(12 * today.year + today.month - 1 + steps, 12)
        return _span(year, month + 1)
    return _span(today.year + steps) if unit else None
