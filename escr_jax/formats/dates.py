"""Dates as people and programs write them. The day is the one written, in any time zone."""

import datetime
import re
from collections.abc import Sequence
from typing import Any

from escr_jax.errors import InputError
from escr_jax.progress import log

ORDERS = ("dmy", "mdy", "ymd")
_NUMERIC = re.compile(r"(?<![\d:])(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)(?![\d:])")
_UNIX_TIME = re.compile(r"(\d{9,10})(\d{3})?(\.\d*)?")
_SPREADSHEET_DAY = re.compile(r"([2-6]\d{4})([.,]\d*)?")  # a date cell that lost its format


def parse_dates(cells: Sequence[tuple[str, Any]], order: str | None) -> list[datetime.date | None]:
    """A column of (place, value). Whether 3/4 is in March is settled for the whole column."""
    texts = [(place, str(value).strip()) for place, value in cells if value is not None]
    order = order or _order(texts)
    dates = {text: _date(text, order) for text in {text for _, text in texts}}
    if unread := [(place, text) for place, text in texts if dates[text] is None]:
        log.warning(
            "%s: %.40r is not a whole date, such as 2024-03-31. Documents left undated: %d.",
            *(*unread[0], len(unread)),
        )
    return [None if value is None else dates[str(value).strip()] for _, value in cells]


def _order(texts: Sequence[tuple[str, str]]) -> str:
    numeric = [(place, found) for place, text in texts if (found := _NUMERIC.search(text))]
    day_first = any(int(found[1]) > 12 for _, found in numeric)
    month_first = any(int(found[2]) > 12 for _, found in numeric)
    if day_first != month_first:
        return "dmy" if day_first else "mdy"
    for place, found in numeric:
        if int(found[1]) != int(found[2]):
            raise InputError(
                f"{place}: in the date {found[0]!r} the day could be first or second, and the "
                "other dates do not settle it. Add --date_order=dmy or --date_order=mdy, "
                "or write dates as 2024-03-31."
            )
    return "mdy"


def _date(text: str, order: str) -> datetime.date | None:
    from dateutil import parser  # slow to import, and most inputs have no dates

    if unix := _UNIX_TIME.fullmatch(text):
        return datetime.datetime.fromtimestamp(int(unix[1]), datetime.UTC).date()
    if days := _SPREADSHEET_DAY.fullmatch(text):
        return datetime.date(1899, 12, 30) + datetime.timedelta(int(days[1]))
    numeric = bool(_NUMERIC.search(text))
    options = {"dayfirst": numeric and order == "dmy", "yearfirst": numeric and order == "ymd"}
    try:
        # The parser fills what is missing from a default, so two defaults show a partial date.
        first, second = (
            parser.parse(text, default=default, ignoretz=True, **options).date()
            for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 2))
        )
    except (ValueError, ArithmeticError):
        return None
    return first if first == second else None
