"""This gives a cluster or an event its label, an example sentence, and who reported it."""

import hashlib
import sys
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from escr_jax.corpus import Document, Mention
from escr_jax.text.en import FUNCTION_WORDS
from escr_jax.text.words import tidy, visible

READABLE_WORDS = range(6, 46)  # the lengths at which a sentence is easy to read


class Source(NamedTuple):
    """This is the document of a mention. In a large event most are only counted, and lack text."""

    document: Document
    rank: int  # its position by date, which does not depend on the input's order
    original: int  # the number of its first copy, which all its copies share


@lru_cache(2**12)
def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def first_key(document: Document, start: int, end: int, salt: str = "") -> str:
    """Returns a key that depends on a first mention, and not on the input's order or ids."""
    place = f"{_digest(document.text)} {document.date} {start} {end}{salt}"
    return f"e-{hashlib.sha256(place.encode()).hexdigest()[:12]}"


@lru_cache(2**14)
def wording(text: str) -> str:
    """Returns a mention's words on one line, as a label has them."""
    return " ".join(visible(text).split())


def _label(wordings: Sequence[str], sentences: Sequence[str]) -> str:
    """Returns the commonest wording, in lower case if it occurs so."""
    distinct = set(zip(wordings, sentences, strict=True))
    counts = Counter(words.lower() for words, sentence in distinct if sentence)
    commonest = min(counts, key=lambda form: (form in FUNCTION_WORDS, -counts[form], form))
    return sys.intern(max(words for words in wordings if words.lower() == commonest))


def coverage(
    mentions: Sequence[Mention], sources: Sequence[Source], preferred: Sequence[int] = ()
) -> tuple[dict[str, Any], int, int]:
    """Returns the cells, the position of the first mention, and that of the mention to show.

    The mention to show is the first one with a readable sentence, among the `preferred` positions
    and then among the mentions that are worded like the label. The label and that mention are
    English if any mention is.
    """
    order = sorted(range(len(mentions)), key=lambda n: sources[n].rank)
    documents = list({sources[n].rank: sources[n].document for n in order}.values())
    dates = [document.date.isoformat() for document in documents if document.date]
    outlets: dict[str, str] = {}
    for outlet in filter(None, (document.source for document in documents)):
        outlets.setdefault(outlet.casefold(), outlet)
    sentences = [
        source.document.text[slice(*mention.sentence_span or ())]
        for mention, source in zip(mentions, sources, strict=True)
    ]
    in_english = [
        sentence if source.document.language == "en" else ""
        for sentence, source in zip(sentences, sources, strict=True)
    ]
    sentences = in_english if any(in_english) else sentences
    wordings = [wording(mention.text) for mention in mentions]
    label = _label(wordings, sentences)
    labelled = (n for n in order if wordings[n].lower() == label.lower())
    choices = [n for n in (*preferred, *labelled) if sentences[n]]
    shown = next((n for n in choices if len(sentences[n].split()) in READABLE_WORDS), choices[0])
    cells = {
        "label": label,
        "sentence": tidy(sentences[shown]),
        "documents": len(documents),
        "distinct_documents": len({source.original for source in sources}),
        "sources": len(outlets),
        "source_names": tuple(outlets.values()),
        "first_date": min(dates, default=None),
        "last_date": max(dates, default=None),
    }
    return cells, order[0], shown
