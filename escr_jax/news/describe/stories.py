"""This chooses the title of a story."""

import math
import textwrap
from collections import Counter
from collections.abc import Sequence

from escr_jax.corpus import Document
from escr_jax.news.describe.coverage import READABLE_WORDS
from escr_jax.text.en import FUNCTION_WORDS
from escr_jax.text.language import language_within
from escr_jax.text.sentences import split_sentences
from escr_jax.text.words import plain_words, visible

_COMPARED = 50  # At most so many titles compete to be the most typical.
# An event's title wins if it is this typical, relative to the best headline.
_PREFERRED_SHARE = 0.6
_OPENING = 2000  # A first sentence is sought in so many characters.
_TITLE = 120  # As a title, it is cut to so many characters.


def story_title(documents: Sequence[Document], event_title: str | None) -> str:
    """Returns the most typical headline, or the main event's title if that is about as typical.

    The event's title is preferred because it outlasts a day's headline. The title is English if a
    document is.
    """
    if english := [document for document in documents if document.language == "en"]:
        others = (document.language for document in documents if document.language != "en")
        # The event may have no English report.
        if event_title and (other := next(filter(None, others), None)):
            event_title = event_title if language_within(event_title, other) == "en" else None
        documents = english
    headlines = list(filter(None, map(headline, documents)))
    titles = headlines or map(_opening, documents[:_COMPARED])
    return _most_typical(
        list(dict.fromkeys(" ".join(visible(title).split()) for title in titles)), event_title
    )


def headline(document: Document) -> str | None:
    """Returns a document's title, unless that is foreign and the text that was read is English."""
    title = document.title
    is_foreign = title and document.language == "en" and language_within(title, "en") != "en"
    return None if is_foreign else title


def _opening(document: Document) -> str:
    """Returns the first sentence, which stands in for a missing title."""
    text = document.text.lstrip()[:_OPENING]
    sentences = split_sentences(text, any_language=document.language != "en")
    first = next((text[words.starts[0] : words.ends[-1]] for words in sentences), text)
    return textwrap.shorten(first, _TITLE, placeholder=" ...")


def _most_typical(titles: Sequence[str], preferred: str | None) -> str:
    """Returns the title that shares most words with the others, or `preferred` if it is close."""
    words = {
        text: set(plain_words(text.lower())) - FUNCTION_WORDS
        for text in (*titles, preferred)
        if text
    }
    frequency = Counter(word for title in titles for word in words.get(title, ()))

    def typical(title: str) -> float:
        title_words = words.get(title, set())
        return sum(max(frequency[word] - 1, 0) for word in title_words) / (len(title_words) + 10)

    choices = titles[:: math.ceil(len(titles) / _COMPARED)]
    best = max(choices, key=lambda title: (len(title.split()) in READABLE_WORDS, typical(title)))
    return (
        preferred if preferred and typical(preferred) >= _PREFERRED_SHARE * typical(best) else best
    )
