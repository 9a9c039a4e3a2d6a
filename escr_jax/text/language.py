"""Tells the language of a text, and of each of its paragraphs. Languages are ISO 639 codes."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from escr_jax.errors import writing_temporary_files
from escr_jax.text.en import FUNCTION_WORDS
from escr_jax.text.lemmas import word_classes
from escr_jax.text.words import Words, is_word, plain_words

# These are written without spaces between words, so `split_words` cannot split them.
UNSPACED = frozenset({"zh", "yue", "wuu", "ja", "th", "lo", "km", "my", "bo", "dz"})

_SAMPLE = 3000  # characters
# Function words that are common in other languages too.
_ELSEWHERE = "a i in an am as at do her me no on so was will also per via"
_ENGLISH = FUNCTION_WORDS.difference(_ELSEWHERE.split())
_TERSE_ENGLISH = ("pcm", "zxx")  # what the identifier takes tables and telegrams for
_SURE_SHARE = 0.15  # A text with this share of English function words is English.
# With these shares of its words in the dictionary, a text may be English, or surely is.
_SOME_DICTIONARY, _SURE_DICTIONARY = 0.4, 0.9
_MOSTLY_DICTIONARY = 0.6  # This share is enough for a paragraph of an English document.
_FEWEST_WORDS = 4  # A shorter text in Latin letters is not judged.
# Another language must beat English by these margins in the identifier's scores: usually, for a
# text that may be English, and for each word of such a text.
_MARGIN, _WIDE_MARGIN, _WORD_MARGIN = 12, 40, 3
# A paragraph can differ from its document only if it has so many words that are no names, or so
# many letters of another script than Latin.
_FEWEST_COMMON_WORDS, _FEWEST_LETTERS = 5, 12
# The identifier takes a short text for a neighbour, such as Spanish for Galician. These languages
# have far more news than their neighbours, so they start ahead by `_MARGIN`.
_WIDESPREAD = ("es", "pt", "fr", "de", "it", "ru", "ar", "hi", "zh", "id")


def foreign_language(text: str) -> str | None:
    """Returns the code of the text's language if that is clearly not English, or else None."""
    if _has_english_function_words(text[:_SAMPLE].lower().split()):
        return None  # This settles most texts at little cost.
    written = _words(text)
    words = [word.lower() for word in written]
    if _has_english_function_words(words):
        return None
    latin = _is_latin(words)
    if latin and (len(words) < _FEWEST_WORDS or _in_dictionary(words) >= _SURE_DICTIONARY):
        return None
    scores = _scores(words)
    language = _likeliest(scores)
    # Names, headlines and tables mislead the identifier, but not by as much as a language does.
    doubtful = _in_dictionary([word for word in written if word.islower()]) >= _SOME_DICTIONARY
    margin = _wide_margin(words) if doubtful else _MARGIN
    clear = not latin or max(scores.values()) - scores["en"] > margin
    return language if clear and language not in ("en", *_TERSE_ENGLISH) else None


def text_language(text: str) -> str | None:
    """Returns the language of a text as a whole, or None if it has no letters."""
    return (foreign_language(text) or "en") if any(map(str.isalpha, text)) else None


def paragraph_languages(paragraphs: Sequence[str]) -> list[str]:
    """Returns the language of each paragraph: the document's, unless it clearly differs."""
    usual = foreign_language("\n".join(paragraphs)) or "en"
    languages = [language_within(paragraph, usual) for paragraph in paragraphs]
    foreign = [text for text, code in zip(paragraphs, languages, strict=True) if code != "en"]
    if not foreign or set(languages) == {usual}:
        return languages
    # The foreign paragraphs of a mixed document are told more surely together than one by one.
    usual = foreign_language("\n".join(foreign)) or usual
    is_mostly_foreign = 2 * sum(map(len, foreign)) > sum(map(len, paragraphs))
    return [
        language_within(paragraph, usual) if is_mostly_foreign or language != "en" else "en"
        for paragraph, language in zip(paragraphs, languages, strict=True)
    ]


def language_within(paragraph: str, usual: str) -> str:
    """Returns the language of a paragraph or title of a document that is mostly in `usual`."""
    if usual == "en" and _has_english_function_words(paragraph.lower().split()):
        return usual
    return _judged_within(paragraph[:_SAMPLE], usual)


def main_language(sentences: Iterable[Words]) -> str | None:
    """Returns the language of most of the sentences' characters, if there are any."""
    characters: Counter[str] = Counter()
    for words in sentences:
        characters[words.language] += words.ends[-1] - words.starts[0]
    return max(characters, key=characters.__getitem__, default=None)


@lru_cache(2**10)  # Titles, menus and footers come again and again.
def _judged_within(paragraph: str, usual: str) -> str:
    written = _words(paragraph)
    words = [word.lower() for word in written]
    latin = _is_latin(words)
    # Names say nothing of the language. A sentence in capitals does not show which they are.
    is_shouted = paragraph.isupper() and paragraph.rstrip().endswith((".", "!", "?"))
    common = words if is_shouted else [word for word in written if word.islower()]
    if len(common) < _FEWEST_COMMON_WORDS if latin else len("".join(words)) < _FEWEST_LETTERS:
        return usual
    english_share = _in_dictionary(common) if latin else 0
    if usual == "en":
        is_english = english_share >= _MOSTLY_DICTIONARY
        return usual if is_english else foreign_language(paragraph) or usual
    may_be_english = english_share >= _SOME_DICTIONARY
    scores = _scores(words)
    if may_be_english and _has_english_function_words(words) and scores["en"] > scores[usual]:
        return "en"
    language = _likeliest(scores)
    differs = scores[language] - scores[usual] > _wide_margin(words)
    return language if differs and language not in _TERSE_ENGLISH else usual


def _words(text: str) -> list[str]:
    """Returns the first words of a text, with ornamental letters spelled as plain ones."""
    return list(filter(is_word, plain_words(unicodedata.normalize("NFKC", text[:_SAMPLE]))))


def _has_english_function_words(words: Sequence[str]) -> bool:
    return sum(map(_ENGLISH.__contains__, words)) >= _SURE_SHARE * len(words)


def _is_latin(words: Sequence[str]) -> bool:
    letters = "".join(words)
    return letters.isascii() or sum(letter < "\u0250" for letter in letters) > len(letters) / 2


def _wide_margin(words: Sequence[str]) -> float:
    return max(_WIDE_MARGIN, _WORD_MARGIN * len(words))


def _scores(words: Sequence[str]) -> dict[str, float]:
    """Returns the identifier's score, a logarithm of likelihood, for each language."""
    import py3langid  # It takes a second to load, and English is mostly settled without it.

    with writing_temporary_files():  # the library unpacks its model there at its first use
        return dict(py3langid.rank(" ".join(words)))


def _likeliest(scores: dict[str, float]) -> str:
    return max(scores, key=lambda code: scores[code] + _MARGIN * (code in _WIDESPREAD))


def _in_dictionary(words: list[str]) -> float:
    """Returns the share of the distinct words of three or more letters that are English."""
    is_english = [
        word in _ENGLISH or bool(word_classes(word)) for word in set(words) if len(word) > 2
    ]
    return sum(is_english) / len(is_english) if is_english else 1
