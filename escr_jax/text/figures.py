"""Counts of the dead, injured, missing, displaced and arrested, and sums of money."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from escr_jax.text.keywords import TENS

_SMALL = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_VALUES = {w: n for n, w in enumerate(_SMALL, 1)} | {w: 10 * n for n, w in enumerate(TENS, 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "m": 10**6}
_SCALES |= {"mln": 10**6, "billion": 10**9, "bn": 10**9, "trillion": 10**12}
_KINDS = {
    "dead": "kill(?:ed|ing|s)|dead|died?|deaths|fatalities|drown(?:ed|ing)?|perished|lives|slain",
    "injured": "injur(?:ed|ing|es|ies)|wound(?:ed|ing|s)|hurt",
    "missing": "missing|unaccounted",
    "displaced": "displac(?:ed|ing)|evacuat(?:ed|ing)|homeless",
    "arrested": "arrest(?:ed|ing|s)|detain(?:ed|ing)",
}
_ABOUT = r"""(?:(?:at\s+least|more\s+than|as\s+many\s+as|up\s+to|about|around|some|nearly|almost
    |over|another|an\s+estimated)\s+)?"""
_DIGITS = r"\d{1,3}(?:,\d{3}){1,4}|\d{1,12}(?:\.\d{1,6})?"
_SCALE = rf"(?:\s*(?:{'|'.join(_SCALES)})\b)?"
_WORDS = rf"(?:{'|'.join(TENS)})(?:[\s-](?:{'|'.join(_SMALL[:9])}))?|{'|'.join(_SMALL)}"
_UNITS = r"""of|per|percent|%|years?|months?|weeks?|days?|hours?|minutes?|times|[ap]\.?m|miles?
    |km"""
_NUMBER = rf"""(?<![\w$£€.,:/-])(?P<number>(?:{_DIGITS}|{_WORDS}|a(?=\s+dozen)){_SCALE})
    (?![\w-]|[.,:/]\d|\s*(?:{_UNITS})(?!\w))"""
_NOT_PEOPLE = r"""(?!(?:and|or|in|on|at|to|for|with|when|after|as|that|the|an?|he|she|it|they|not
    |could|would|may|might|will|gunm[ae]n|attackers?|bombers?)\b)"""
_CUE = "|".join(_KINDS.values())
_PATTERNS = [
    re.compile(pattern, re.VERBOSE | re.IGNORECASE)
    for pattern in (
        # "killing at least 12", but not "died two streets away"
        rf"""\b(?P<cue>(?:kill|injur|wound|displac|evacuat|arrest|detain)(?:ed|ing|e?s)
        |deaths(?=\s+of))\s+(?:of\s+|all\s+)?{_ABOUT}{_NUMBER}""",
        # "12 people were killed", but not "two men killed the guard"
        rf"""{_ABOUT}{_NUMBER}(?:\s+{_NOT_PEOPLE}[^\W\d]+){{0,5}}?\s+(?P<cue>{_CUE})\b
        (?<!ing)(?<!kills)(?!\s+(?:the|an?|his|her|their|him|them|at\s+least|\d+)\b)""",
        rf"{_ABOUT}{_NUMBER}(?:\s+{_NOT_PEOPLE}[^\W\d]+){{0,5}}?\s+(?P<cue>missing)\b",
        rf"""\b(?P<cue>(?:death\s+)?toll|number\s+of\s+(?:people\s+)?(?:{_CUE}))\b[^.;\d]{{0,90}}?
        \s(?:to|at|reach(?:ed|es)|hits?|is|was|of|past|passe[sd]|top(?:s|ped))\s+(?:now\s+)?
        {_ABOUT}{_NUMBER}""",
    )
]
_MONEY = re.compile(rf"(?P<cue>[$£€])(?P<number>(?:{_DIGITS}){_SCALE})(?![\w.,]?\d)", re.IGNORECASE)
CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros"}
_HINT = re.compile(rf"{_CUE}|toll")
_A_TIME = re.compile(r"(?:\b(?:in|since|of|aged?)|[A-Z][a-z]+\.?) $")


class Stated(NamedTuple):
    kind: str
    value: int | float
    start: int
    end: int
    cue: int  # where the word for its kind starts
    toll: bool = False  # a running count, as in "the toll rose to 40"


def _value(number: str) -> int | float:
    value = 0.0
    for part in re.findall(r"[\d.]+|[a-z]+", number.casefold().replace(",", "")):
        if part in _SCALES:
            value = (value or 1.0) * _SCALES[part]
        else:
            value += float(part) if part[0].isdigit() else _VALUES.get(part, 0)
    return int(value) if (value := round(value, 6)).is_integer() else value


def _is_count(m: re.Match[str]) -> bool:
    """And no year, day of a month, or whole that "none of the 84" are a part of."""
    before = m.string[max(m.start("number") - 12, 0) : m.start("number")].lower()
    year = re.fullmatch(r"(19|20)\d\d", m["number"]) and re.search(r"\b(in|the|since) $", before)
    dated = m.start() == m.start("number") and _A_TIME.search(m.string[: m.start()][-12:])
    return not (year or dated or before.endswith("none of the "))


def is_cue(word: str) -> bool:
    """Whether it names a kind of figure, as "dead" does, and so not what caused it."""
    return bool(_HINT.fullmatch(word.lower()))


def find_figures(text: str) -> Iterator[Stated]:
    """Those of one sentence. "Dozens" is no figure."""
    taken = set()
    for pattern in _PATTERNS if _HINT.search(text.lower()) else ():
        for m in pattern.finditer(text):
            if m.start("number") not in taken and _is_count(m):
                taken.add(m.start("number"))
                kinds = (k for k, cue in _KINDS.items() if re.search(cue, m["cue"].lower()))
                said = next(kinds, "dead"), _value(m["number"]), *m.span(), m.start("cue")
                yield Stated(*said, toll=pattern is _PATTERNS[-1])
    for m in _MONEY.finditer(text):
        yield Stated(CURRENCIES[m["cue"]], _value(m["number"]), *m.span(), m.start())
