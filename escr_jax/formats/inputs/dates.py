"""Reads dates as people and programs write them. The day is the one written, in any time zone."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeAlias

from escr_jax.errors import InputError
from escr_jax.progress import log

ORDERS = ("dmy", "mdy", "ymd")
_MONTH = r"(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"(?<![\d:])\d\d?(?:st|nd|rd|th)?"
_WORDED = re.compile(rf"(?:{_DAY}[ -]?(?:of )?{_MONTH}|{_MONTH} ?{_DAY}),?[ -]+\d{{4}}\b", re.I)
_YEAR_FIRST = re.compile(r"(?<![\d:])(\d{4})([-/. ] ?)(\d\d?)\2(\d\d?)(?![\d:])")
_COMPACT = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(?:[T ]?[0-2]\d(?:[0-5]\d){0,2})?(?!\d)"
)
_NUMERIC = re.compile(r"(?<![\d:])(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)(?![\d:])")
_UNSPACED = re.compile(r"(\d\d)(\d\d)((?:19|20)?\d\d)")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(\.\d*)?")  # seconds, down to nanoseconds
_SPREADSHEET_DAY = re.compile(r"([2-6]\d{4})([.,]\d*)?")  # a date cell that lost its format
# The days that programs write for no date, and those that time zones make of them.
_ZERO_DAYS = {
    *("0001-01-01", "1601-01-01", "1753-01-01", "1899-12-30", "1899-12-31", "1900-01-01"),
    *("1904-01-01", "1969-12-31", "1970-01-01", "1980-01-01", "2099-12-31", "9999-12-31"),
}
_LONGEST_DATE = 200  # characters; dateutil is slow on longer texts
_Cells: TypeAlias = Iterable[tuple[str, Any]]


def parse_dates(cells: _Cells, order: str | None) -> list[datetime.date | None]:
    """Returns the dates in a column of (place, value), which is read several times.

    Whether 3/4 is in March, and whether 1970 is meant, is settled for the whole column.
    """
    orders = (order,) if order else _orders(cells)
    dates = [None if value is None else _date(str(value).strip(), orders) for _, value in cells]
    zeros = _zeros(set(filter(None, dates)))
    for wrong, fault in (
        ({None}, "is not a whole date, such as 2024-03-31"),
        (zeros, "is what programs write for no date"),
    ):
        pairs = zip(cells, dates, strict=True)
        faulty = (cell for cell, date in pairs if cell[1] is not None and date in wrong)
        if first := next(faulty, None):
            place, text, count = first[0], str(first[1]).strip(), 1 + sum(1 for _ in faulty)
            log.warning("%s: %.40r %s. Documents left undated: %d.", place, text, fault, count)
    return [None if date in zeros else date for date in dates]


def _zeros(days: set[datetime.date]) -> set[datetime.date]:
    """Returns the days that stand for "no date": usual zero days with no real date within a year.

    January 1970 is doubted too, since seconds that were taken for milliseconds land there.
    """
    exact = {day for day in days if day.isoformat() in _ZERO_DAYS}
    doubtful = exact | {day for day in days if (day.year, day.month) == (1970, 1)}
    if not (real := days - doubtful):
        return exact if exact == days else set()
    return {day for day in doubtful if all(abs((day - other).days) > 366 for other in real)}


def _numeric(text: str) -> re.Match[str] | None:
    """Matches a date in numbers of unknown order. Beside a clear date, such numbers are a time."""
    clear = _YEAR_FIRST.search(text) or _COMPACT.fullmatch(text) or re.search(_MONTH, text, re.I)
    return None if clear else _NUMERIC.search(text) or _UNSPACED.fullmatch(text)


@lru_cache(4096)
def _readings(text: str) -> dict[str, datetime.date]:
    """Returns the day that a date in numbers is in each order that it can have."""
    if not (numbers := _numeric(text)):
        return {}
    readings = {}
    for order in ORDERS:
        parts = dict(zip(order, numbers.groups(), strict=True))
        if len(parts["d"]) <= 2 <= len(parts["y"]):
            with suppress(ValueError):
                readings[order] = datetime.date(_year(parts["y"]), int(parts["m"]), int(parts["d"]))
    return readings


def _year(digits: str) -> int:
    """Returns the full year. Two digits mean the latest such year that news can have."""
    latest = datetime.date.today().year + 1
    return int(digits) if len(digits) > 2 else latest - (latest - int(digits)) % 100


def _days(text: str, orders: tuple[str, ...]) -> set[datetime.date]:
    """Returns what a date in numbers can mean in these orders or, if it fits none, in any."""
    readings = _readings(text)
    return {readings[order] for order in orders if order in readings} or set(readings.values())


def _orders(cells: _Cells) -> tuple[str, ...]:
    """Returns the orders that fit all the dates, and refuses a date that they leave open."""
    orders: tuple[str, ...] = ORDERS
    for _, value in cells:
        if readings := _readings(str(value).strip()):
            orders = tuple(order for order in orders if order in readings)
    for place, value in cells:
        if len(days := _days(text := str(value).strip(), orders)) > 1:
            flags = [
                f"--date_order={order_name} for {day}"
                for order_name, day in _readings(text).items()
                if day in days
            ]
            raise InputError(
                f"{place}: in the date {text!r:.40} the order of day, month and year is open, and "
                f"the other dates do not settle it. Add {' or '.join(flags)}, or write dates as "
                "2024-03-31."
            )
    return orders


@lru_cache(4096)
def _date(text: str, orders: tuple[str, ...]) -> datetime.date | None:
    """Returns the date in a text, which may have other words. Several dates give None."""
    compact = [match.groups() for match in _COMPACT.finditer(text)]
    if not compact and (unix := _UNIX_TIME.fullmatch(text)):
        return datetime.datetime.fromtimestamp(int(unix[1]), datetime.UTC).date()
    if days := _SPREADSHEET_DAY.fullmatch(text):
        return datetime.date(1899, 12, 30) + datetime.timedelta(int(days[1]))
    if _numeric(text):
        return possible.pop() if len(possible := _days(text, orders)) == 1 else None
    numbers = compact + [match.group(1, 3, 4) for match in _YEAR_FIRST.finditer(text)]
    if clear := set(map(_parsed, {*map("-".join, numbers), *_WORDED.findall(text)})):
        return clear.pop() if len(clear) == 1 else None
    # dateutil would guess the order of any numbers that are left, unless a month's name fixes it.
    has_month = re.search(_MONTH, text, re.IGNORECASE)
    return _parsed(text, yearfirst=orders == ("ymd",)) if has_month else None


def _parsed(text: str, **options: bool) -> datetime.date | None:
    from dateutil import parser  # slow to import, and most inputs have no dates

    if len(text) > _LONGEST_DATE:
        return None
    try:
        # The parser fills what is missing from a default, so two defaults show a partial date.
        first, second = (
            parser.parse(text, default=default, ignoretz=True, **options).date()
            for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 2))
        )
    except (ValueError, ArithmeticError):
        return None
    return first if first == second else None
