"""Gives one spelling for all the ways in which a place's name is written."""

import unicodedata
from functools import lru_cache

from escr_jax.text import en


@lru_cache(maxsize=2**15)
def spelling(name: str) -> str:
    """Returns the name without case, accents, full stops and hyphens."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("-", " "))
    words = "".join(letter for letter in letters if letter.isalnum() or letter.isspace()).split()
    return " ".join(en.SHORT_FORMS.get(word, word) for word in words)


def bare(name: str) -> str:
    """Returns the name without a word for its kind of area, as in "Edo State"."""
    return en.AREA_WORDS.sub("", name) or name
