"""Finds the head word of a mention, and a word's lemma (its dictionary form)."""

import gzip
import sys
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from escr_jax.text.en import FUNCTION_WORDS


@cache
def _dictionary() -> dict[str, dict[str, str]]:
    """Returns LemmInflect's tables, which map a word to its lemma in each word class.

    We read the files ourselves, because the library imports spaCy if that is installed.
    """
    folder = Path(str(distribution("lemminflect").locate_file("lemminflect/resources")))
    table = gzip.decompress((folder / "lemma_lu.csv.gz").read_bytes()).decode()
    words: dict[str, dict[str, str]] = {}
    for line in f"{table}\n{(folder / 'lemma_overrides.csv').read_text('utf-8')}".splitlines():
        if line.strip() and not line.startswith("#"):
            word, kind, lemmas = line.strip().split(",")
            words.setdefault(word, {})[sys.intern(kind.upper())] = lemmas.partition("/")[0]
    return words


def _readings(word: str) -> dict[str, str]:
    return _dictionary().get(word.lower(), {})


def word_classes(word: str) -> frozenset[str]:
    """Returns which of NOUN, VERB, ADJ, ADV and AUX a word can be. An unknown word has none."""
    return frozenset(_readings(word))


@lru_cache(maxsize=2**16)
def lemma(word: str) -> str:
    """Returns the lemma in lower case. A verb wins over a noun, so `shooting` matches `shot`."""
    readings = _readings(word)
    return (readings.get("VERB") or readings.get("NOUN") or word).lower()


@cache
def word_families() -> list[list[str]]:
    """Returns the forms of each word of the dictionary, such as shoot, shot and shootings."""
    families: dict[str, set[str]] = {}
    for word, readings in _dictionary().items():
        if word.isascii() and word.isalpha():
            stem = readings.get("VERB") or lemma(readings.get("NOUN", word))
            families.setdefault(stem.lower(), {stem.lower()}).add(word.lower())
    return [sorted(filter(str.isalpha, family)) for family in families.values()]


def head(forms: Sequence[str]) -> int:
    """Returns the head word's index: `checked` in `checked in`, `attack` in `heart attack`."""
    content = [i for i, w in enumerate(forms) if w.isalpha() and w.lower() not in FUNCTION_WORDS]
    if not content:
        return next((i for i, word in enumerate(forms) if word.isalnum()), 0)
    first = forms[content[0]]
    if "NOUN" not in _readings(first) and lemma(first) != first.lower():  # an inflected verb
        return content[0]
    after = (i for i in range(content[0], len(forms)) if forms[i].lower() in FUNCTION_WORDS)
    end = next(after, len(forms))
    return max(i for i in content if i < end)
