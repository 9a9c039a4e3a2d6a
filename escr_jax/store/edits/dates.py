"""This reads the dates of an edited file, which a spreadsheet may have respelled.

A date is a day, a month or a year, and is named YYYY-MM-DD, YYYY-MM or YYYY.
"""

import datetime
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from dateutil import parser

from escr_jax.errors import InputError
from escr_jax.formats.inputs.dates import ORDERS
from escr_jax.store.edits.checksums import Revision

_USUAL_ORDERS = ("dmy", "mdy")
_TIME = re.compile(r"(?<![ T])[ T]+\d\d?:\d\d.*")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.] ?(\d\d?)(?:[-/.] ?(\d\d?)\.?)?)?")
_MONTH_FIRST = re.compile(r"(\d\d?)[-/.](\d{4})")
_NUMERIC = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)\.?")
_SHORT_MONTH = re.compile(r"([^\W\d]+)\.?[- ](\d\d)")  # Excel shows 2024-03 as Mar-24.
_SERIAL = re.compile(r"[1-7]\d{4}")  # a date cell that lost its format
_SERIAL_ZERO = datetime.date(1899, 12, 30)
_NAMES = parser.parserinfo()


def _named(year: int, *month_and_day: int) -> str | None:
    """Returns the name of a day, a month or a year, or None if there is no such one."""
    try:
        first = datetime.date(year, *(*month_and_day, 1, 1)[:2])
    except ValueError:
        return None
    return first.isoformat()[: 4 + 3 * len(month_and_day)] if year >= 1000 else None


def _numeric(text: str, order: str) -> str | None:
    if not (match := _NUMERIC.fullmatch(text)):
        return None
    parts = dict(zip(order, map(int, match.groups()), strict=True))
    return _named(_NAMES.convertyear(parts["y"]), parts["m"], parts["d"])


def _clear(text: str) -> str | None:
    """Returns the date that a text names in every order of day and month."""
    if match := _YEAR_FIRST.fullmatch(text):
        return _named(*map(int, filter(None, match.groups())))
    if match := _MONTH_FIRST.fullmatch(text):
        return _named(int(match[2]), int(match[1]))
    if _SERIAL.fullmatch(text):
        return str(_SERIAL_ZERO + datetime.timedelta(int(text)))
    if (match := _SHORT_MONTH.fullmatch(text)) and "-" in text:
        return _named(_NAMES.convertyear(int(match[2])), _NAMES.month(match[1]) or 0)
    if not any(map(_NAMES.month, re.findall(r"[a-zA-Z]+", text))):
        return None
    try:
        # The parser fills what is missing from a default, so two defaults show what is there.
        one, other = (
            parser.parse(text, default=datetime.datetime(*default)).timetuple()[:3]
            for default in ((2000, 1, 1), (2004, 3, 2))
        )
    except (ValueError, ArithmeticError):
        return None
    return _named(*one) if one == other else _named(*one[:2]) if one[:2] == other[:2] else None


def _days(text: str, orders: Iterable[str]) -> set[str]:
    return set(filter(None, (_numeric(text, order) for order in orders)))


def likely_orders(cells: Iterable[tuple[str, str, Revision | None]]) -> tuple[str, ...]:
    """Returns the orders of day and month that best fit a file's cells: (column, text, revision).

    A cell that gives what it had, in some order, is the best witness of that order.
    """
    votes: Counter[str] = Counter()
    for column, text, revision in cells:
        days = {order: _numeric(_TIME.sub("", text), order) for order in ORDERS}
        kept = [
            order for order, day in days.items() if day and revision and revision.had(column, day)
        ]
        weight = 1 + bool(kept) * (1 if column == "date" else 3)
        votes.update(dict.fromkeys(kept or filter(days.get, _USUAL_ORDERS), weight))
    return tuple(order for order in votes if votes[order] == max(votes.values())) or _USUAL_ORDERS


def earlier_dates(text: str, orders: Collection[str]) -> Iterator[str]:
    """Yields the dates that a spreadsheet could have turned into this text."""
    is_respelled = not re.fullmatch(r"\d{4}-\d\d-\d\d", text)
    text = _TIME.sub("", text)
    dates = _days(text, orders) | set(filter(None, [_clear(text)]))
    if short := _SHORT_MONTH.fullmatch(text) or _SHORT_MONTH.fullmatch(f"{text[3:]} {text[:2]}"):
        month, year = _NAMES.month(short[1]), _NAMES.convertyear(int(short[2]))
        months = [month] if month else range(1, 13)  # Its name is then in another language.
        dates |= {f"{year}-{month:02}" for month in months}
    for date in dates:
        yield date
        if not _YEAR_FIRST.fullmatch(text) and not re.search(r"\d{4}", text):
            yield from (century + date[2:] for century in ("18", "19", "20"))
        if is_respelled and len(date) == len("YYYY-MM-DD"):
            # A spreadsheet has no months or years, and makes their first days of them.
            yield from (date.removesuffix(start) for start in ("-01", "-01-01"))
            yield str((datetime.date.fromisoformat(date) - _SERIAL_ZERO).days)


def parse_date(text: str, orders: Collection[str]) -> str:
    """Returns the date that a user has typed."""
    plain = _TIME.sub("", text)
    if len(days := _days(plain, orders) or _days(plain, _USUAL_ORDERS)) > 1:
        raise InputError(
            f"the date {text!r} could be {' or '.join(sorted(days))}, and no other date settles "
            "it. Write it in that way, or add --date_order=dmy or --date_order=mdy."
        )
    if not (date := days.pop() if days else _clear(plain)):
        raise InputError(f"{text!r:.40} is not a date. Write 2024-03-31, 2024-03 or 2024.")
    return date
