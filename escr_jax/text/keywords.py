"""The words that tell one story from another like it: names, numbers and days."""

import re
from dataclasses import dataclass
from itertools import pairwise

from escr_jax.text.words import Words, join_words

FUNCTION_WORDS = frozenset(
    """a about above across after again against all along also am among an and another any are
    around as at be because been before being below between both but by can could did do does down
    during each either even ever every few for from had has have having he her here hers herself
    him himself his how i if in into is it its itself just least less many may me might more most
    much must my neither no nor not now of off on once one only onto or other others our out over
    own per same shall she should since so some still such than that the their them themselves then
    there these they this those though through to too toward towards under until up upon us very
    via was we were what when where whether which while who whom whose why will with within without
    would yet you your""".split()  # noqa: SIM905  (a list would take a line for each word)
)
REPORTING_WORDS = frozenset(
    """according add added adds said say saying says stated tell telling tells told report
    reported reports noted""".split()  # noqa: SIM905
) | {"according to"}
_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve"
DIGITS = {word: str(n) for n, word in enumerate(_NUMBER_WORDS.split(), 2)}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
DAY = re.compile(r"(mon|tues|wednes|thurs|fri|satur|sun)day")
MONTH = re.compile(
    r"jan|feb|apr|aug|sept?|oct|nov|dec|(janu|febru)ary|march|april|june|july|august"
    r"|(septem|octo|novem|decem)ber"
)
_STEM = 5  # letters: enough to tell words apart, and few enough to match their inflections


@dataclass(frozen=True)
class Keywords:
    stems: frozenset[str]  # of all content words
    names: frozenset[str]  # the stems that are capitalised; unknown in a headline
    numbers: frozenset[str]
    days: frozenset[str]
    bigrams: frozenset[str]
    headline: bool


def keywords(words: Words) -> Keywords:
    lower = [form.lower() for form in words.forms]
    days = frozenset(filter(DAY.fullmatch, lower))
    content = [
        (i, word)
        for i, word in enumerate(lower)
        if word.isalpha() and word not in FUNCTION_WORDS and word not in DIGITS
    ]
    capitalised = [(i, word) for i, word in content if words.forms[i][0].isupper()]
    headline = len(capitalised) > 0.75 * len(content)
    written = (n.replace(",", "") for n in _NUMBER.findall(join_words(words.forms)[0]))
    return Keywords(
        stems=frozenset(word[:_STEM] for _, word in content),
        names=frozenset(w[:_STEM] for i, w in capitalised if i and not headline and w not in days),
        numbers=frozenset((*written, *(DIGITS[word] for word in lower if word in DIGITS))),
        days=days,
        bigrams=frozenset(map(" ".join, pairwise(lower))),
        headline=headline,
    )


TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
