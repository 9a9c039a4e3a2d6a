"""Finds the words that tell one story from another like it: names, numbers and days."""

import re
from dataclasses import dataclass
from itertools import pairwise

from escr_jax.text.en import DAY, DIGITS, FUNCTION_WORDS
from escr_jax.text.words import Words, is_word, join_words

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_STEM = 5  # letters: enough to tell words apart, and few enough to match their inflections


@dataclass(frozen=True)
class Keywords:
    """These are the words of a sentence that are compared with another's."""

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
        if is_word(word) and word not in FUNCTION_WORDS and word not in DIGITS
    ]
    capitalised = [(i, word) for i, word in content if words.forms[i][0].isupper()]
    headline = len(capitalised) > 0.75 * len(content)
    in_digits = (number.replace(",", "") for number in _NUMBER.findall(join_words(words.forms)[0]))
    return Keywords(
        stems=frozenset(word[:_STEM] for _, word in content),
        names=frozenset(
            word[:_STEM] for i, word in capitalised if i and not headline and word not in days
        ),
        numbers=frozenset((*in_digits, *(DIGITS[word] for word in lower if word in DIGITS))),
        days=days,
        bigrams=frozenset(map(" ".join, pairwise(lower))),
        headline=headline,
    )
