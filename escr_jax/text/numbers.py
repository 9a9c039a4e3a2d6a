"""Reads numbers of people and sums of money, in digits and in words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from escr_jax.text import en

_DIGITS = r"\d{1,3}(?:,\d\d){0,6}(?:,\d{3})+|\d{1,12}(?:\.\d{1,6})?"  # also as in 2,00,000
_WORD = "|".join(sorted([*en.NUMBERS, *en.SCALES], key=len, reverse=True))
_SCALE = "|".join(en.SCALES)
_VAGUE = "|".join(en.VAGUE_NUMBERS).replace(" ", r"\s+")
_NUMBER = re.compile(
    rf"""\b(?:(?P<vague>{_VAGUE})
    | (?:(?P<half>half[\s-]+(?:an?[\s-]+)?)|an?\s+(?=(?:{_SCALE})\b))?
      (?:(?:{_DIGITS})(?:\s*(?:{_SCALE}))*
      | (?:{_WORD})(?:(?:[\s-]+|(?<=hundred)\s+and\s+)(?:{_WORD}))*)
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_RANGE = re.compile(r"\s*(?:to|or|-|–)\s*|\s+and\s+", re.IGNORECASE)
_AGE = re.compile(
    r"[\s-]{1,3}(?:year|month|week|day)s?[\s-]{1,3}old(?P<plural>s)?\b", re.IGNORECASE
)
_MONEY = re.compile(
    rf"([$£€])((?:{_DIGITS})(?:\s*(?:{'|'.join(en.SCALES | en.MONEY_SCALES)})\b)?)(?![\w.,]?\d)",
    re.IGNORECASE,
)


class Amount(NamedTuple):
    """This is a number, with the offsets of the words that give it."""

    value: int | float
    start: int
    end: int


def small_number(word: str) -> int:
    """Returns the value of one word that is a number, or else 0."""
    return int(word[:9]) if word.isdecimal() else en.NUMBERS.get(word.lower(), 0)


def _value(number: str) -> float:
    total, group = 0.0, 0.0
    scales = en.SCALES | en.MONEY_SCALES
    for part in re.findall(r"[\d.]+|[a-z]+", number.casefold().replace(",", "")):
        if scales.get(part, 0) >= 1000:
            total, group = total + (group or 1) * scales[part], 0
        elif part in scales:
            group = (group or 1) * scales[part]
        else:
            group += float(part) if part[0].isdigit() else en.NUMBERS.get(part, 0)
    return total + group


def _amounts(text: str) -> Iterator[Amount]:
    for match in _NUMBER.finditer(text):
        if match["vague"]:
            yield Amount(en.VAGUE_NUMBERS[" ".join(match[0].casefold().split())], *match.span())
        else:
            yield Amount(round(_value(match[0]) / (2 if match["half"] else 1)), *match.span())


def count_at(sentence: str, offset: int) -> Amount | None:
    """Returns the number that covers this offset. A range gives its low end."""
    previous = None
    for amount in _amounts(sentence):
        if amount.start <= offset < amount.end:
            if age := _AGE.match(sentence, amount.end):  # "A 17-year-old" is one person.
                return None if age["plural"] else Amount(1, amount.start, age.end())
            if previous and previous.value < amount.value and _is_range(sentence, previous, amount):
                return Amount(previous.value, previous.start, amount.end)
            return amount
        previous = amount
    return None


def _is_range(sentence: str, low: Amount, high: Amount) -> bool:
    joint = _RANGE.fullmatch(sentence, low.end, high.start)
    before = sentence[: low.start].casefold().split()[-1:]
    is_rise = before == ["from"]  # as in "the toll rose from 4 to 9"
    return (
        bool(joint)
        and not is_rise
        and ("and" not in sentence[low.end : high.start].casefold() or before == ["between"])
    )


def sums_of_money(sentence: str) -> Iterator[tuple[str, Amount]]:
    """Yields each sum with the name of its currency."""
    for match in _MONEY.finditer(sentence):
        value = round(_value(match[2]), 6)
        yield (
            en.CURRENCIES[match[1]],
            Amount(int(value) if value % 1 == 0 else value, *match.span()),
        )
