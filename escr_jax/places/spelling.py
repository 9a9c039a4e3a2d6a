"""Gives one spelling for all the ways in which a place's name is written."""

import re
import unicodedata
from functools import lru_cache

from escr_jax.text import en

# The scripts of South and South-East Asia write vowels as marks, which are therefore kept. Their
# full stops go, and so does Devanagari's dot below, which writers often leave out.
_UNSPELLED = re.compile(r"[^\w\s\u0900-\u0eff]|[_\u093c\u0964\u0965\u0970]")


@lru_cache(maxsize=2**15)
def spelling(name: str) -> str:
    """Returns the name without case, accents, full stops and hyphens."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("-", " "))
    words = _UNSPELLED.sub("", letters).split()
    return " ".join(en.SHORT_FORMS.get(word, word) for word in words)


def bare(name: str) -> str:
    """Returns the name without a word for its kind of area, as in "Edo State"."""
    return en.AREA_WORDS.sub("", name) or name
