"""Tells English from other languages."""

import re

from escr_jax.errors import writing_temporary_files
from escr_jax.text.en import FUNCTION_WORDS
from escr_jax.text.lemmas import word_classes
from escr_jax.text.words import visible

_SAMPLE = 3000  # characters
# Function words that are common in other languages too.
_ELSEWHERE = "a i in an am as at do her me no on so was will also per via"
_ENGLISH = FUNCTION_WORDS.difference(_ELSEWHERE.split())
_TERSE_ENGLISH = ("pcm", "zxx")  # what the identifier takes tables and telegrams for
_SURE_SHARE = 0.15  # A text with this share of English function words is English.
# With these shares of its words in the dictionary, a text may be English, or surely is.
_SOME_DICTIONARY, _SURE_DICTIONARY = 0.4, 0.9
_FEWEST_WORDS = 4  # A shorter text in Latin letters is not judged.
# Another language must beat English by these margins in the identifier's scores: usually, for a
# text that may be English, and for each word of such a text.
_MARGIN, _WIDE_MARGIN, _WORD_MARGIN = 12, 40, 3


def foreign_language(text: str) -> str | None:
    """Returns the code of the text's language if that is clearly not English, or else None."""
    written = re.findall(r"[^\W\d_]+", visible(text[:_SAMPLE]))
    words = [word.lower() for word in written]
    if sum(word in _ENGLISH for word in words) >= _SURE_SHARE * len(words):
        return None
    letters = "".join(words)
    latin = sum(letter < "\u0250" for letter in letters) > len(letters) / 2
    if latin and (len(words) < _FEWEST_WORDS or _in_dictionary(words) >= _SURE_DICTIONARY):
        return None
    import py3langid  # it takes a second to load, and most texts are settled above

    with writing_temporary_files():  # the library unpacks its model there at its first use
        ranking = py3langid.rank(" ".join(words))
    language, score = ranking[0]
    # Names, headlines and tables mislead the identifier, but not by as much as a language does.
    doubtful = _in_dictionary([word for word in written if word.islower()]) >= _SOME_DICTIONARY
    margin = max(_WIDE_MARGIN, _WORD_MARGIN * len(words)) if doubtful else _MARGIN
    clear = not latin or score - dict(ranking)["en"] > margin
    return str(language) if clear and language not in _TERSE_ENGLISH else None


def _in_dictionary(words: list[str]) -> float:
    """Returns the share of the distinct words of three or more letters that are English."""
    is_english = [
        word in _ENGLISH or bool(word_classes(word)) for word in set(words) if len(word) > 2
    ]
    return sum(is_english) / len(is_english) if is_english else 1
