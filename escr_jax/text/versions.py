"""Tells whether two documents are versions of one article, so that the later may replace it."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from urllib.parse import urlsplit

from escr_jax.corpus import Document
from escr_jax.text.en import FUNCTION_WORDS
from escr_jax.text.words import plain_words

_MOSTLY_SHARED, _PARTLY_SHARED = 0.7, 0.25  # These are shares of the content words of both texts.
# A text is contained in a longer one that has this share of its pairs of adjacent content words, if
# it has at least this many pairs.
_CONTAINED, _LEAST_CONTAINED = 0.8, 5


def article_address(document: Document) -> str | None:
    """Returns its URL, unless that is only a site's front page, which names no article."""
    try:
        parts = urlsplit(document.url or "")
    except ValueError:
        return None
    return document.url if parts.path.strip("/") or parts.query else None


def _content_words(text: str | None) -> list[str]:
    words = plain_words((text or "").lower())
    return [word for word in words if word not in FUNCTION_WORDS]


def _shared(one: list[str], other: list[str]) -> float:
    common = (Counter(one) & Counter(other)).total()
    return 2 * common / max(len(one) + len(other), 1)


def _mostly_same_text(earlier: Document, later: Document) -> bool:
    """Tells whether one text is an edit, extension or cut of the other, under a related title."""
    old_words, new_words = _content_words(earlier.text), _content_words(later.text)
    if old_words == new_words:
        return True
    old_title, new_title = _content_words(earlier.title), _content_words(later.title)
    if old_title and new_title and not _shared(old_title, new_title):
        return False  # What such pages share is likely to be their outlet's menus and notices.
    old_pairs, new_pairs = set(pairwise(old_words)), set(pairwise(new_words))
    fewer = min(len(old_pairs), len(new_pairs))
    contained = fewer >= _LEAST_CONTAINED and len(old_pairs & new_pairs) >= _CONTAINED * fewer
    return contained or _shared(old_words, new_words) >= _MOSTLY_SHARED


def same_under_one_id(earlier: Document, later: Document) -> bool:
    """Tells a new version from another article that was given the same id."""
    address = article_address(later)
    same_address = address is not None and address == article_address(earlier)
    return same_address or _mostly_same_text(earlier, later)


def same_at_one_address(earlier: Document, later: Document) -> bool:
    """Tells a new version from another article at the same URL, as on a page of the latest news."""
    same_title = later.title is not None and later.title == earlier.title
    shared = _shared(_content_words(earlier.text), _content_words(later.text))
    return same_title or shared >= _PARTLY_SHARED or _mostly_same_text(earlier, later)


def completed(later: Document, earlier: Document) -> Document:
    """Returns the later version, with the earlier one's cells wherever it has none."""
    return replace(
        later,
        title=later.title or earlier.title,
        date=later.date or earlier.date,
        source=later.source or earlier.source,
        url=later.url or earlier.url,
    )
