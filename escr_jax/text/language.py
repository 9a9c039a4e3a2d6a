"""Telling English from other languages."""

import re

from escr_jax.text.keywords import FUNCTION_WORDS
from escr_jax.text.lemmas import word_classes

_SAMPLE = 3000  # characters
# Function words that are common in other languages too.
_ELSEWHERE = "a i in an am as at do her me no on so was will also per via"
_ENGLISH = FUNCTION_WORDS.difference(_ELSEWHERE.split())
_TERSE_ENGLISH = ("pcm", "zxx")  # what the identifier takes tables and telegrams for
_SURE_SHARE, _FEWEST_WORDS, _MARGIN = 0.15, 4, 12


def foreign_language(text: str) -> str | None:
    """The code of the text's language, where that is clearly not English."""
    words = re.findall(r"[^\W\d_]+", text[:_SAMPLE].lower())
    if sum(word in _ENGLISH for word in words) >= _SURE_SHARE * len(words):
        return None
    letters = "".join(words)
    latin = sum(letter < "\u0250" for letter in letters) > len(letters) / 2
    if latin and (len(words) < _FEWEST_WORDS or _mostly_in_dictionary(words)):
        return None
    import py3langid  # it takes a second to load, and most texts are settled above

    ranking = py3langid.rank(" ".join(words))
    language, score = ranking[0]
    clear = not latin or score - dict(ranking)["en"] > _MARGIN
    return str(language) if clear and language not in _TERSE_ENGLISH else None


def _mostly_in_dictionary(words: list[str]) -> bool:
    """Headlines and tables have few function words, and mislead the language identifier."""
    long = [word for word in set(words) if len(word) > 2]
    return sum(word in _ENGLISH or bool(word_classes(word)) for word in long) >= 0.4 * len(long)
