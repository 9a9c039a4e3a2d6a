"""Defines what a model is given: documents, articles and their mentions."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from escr_jax.arrays import Ints

Name: TypeAlias = str | int
Span: TypeAlias = tuple[str, int, int]  # document, start, end


@dataclass(frozen=True, slots=True)
class Mention:
    """This is a phrase that refers to an event. Offsets count code points, end excluded."""

    doc: Name
    start: int
    end: int
    text: str
    type: str | None = None
    cluster: Name | None = None  # the gold answer, where the input has one
    sentence_no: int | None = None  # where the mention is a sentence of an article
    sentence_span: tuple[int, int] | None = None  # of its sentence, in a prediction on documents


@dataclass(frozen=True)
class Document:
    """This is a text, with its mentions if the input gives them."""

    id: Name
    text: str
    mentions: tuple[Mention, ...] | None = None
    title: str | None = None
    date: datetime.date | None = None
    source: str | None = None
    url: str | None = None
    # These serve to build training data and to score. A model never sees them.
    topic: str | None = None
    annotated: tuple[tuple[int, int], ...] | None = None  # the spans with complete labels
    # A prediction fills these in.
    story: int | None = None
    event: int | None = None  # the event that the document is mainly about
    copy_of: Name | None = None  # the id of the first of its copies
    passed_over: tuple[tuple[int, int], ...] = ()  # unread: markup, menus, other languages
    language: str | None = None  # the ISO 639 code of most of the text that was read

    def is_annotated(self, offset: int) -> bool:
        return self.annotated is None or any(start <= offset < end for start, end in self.annotated)


def without_gold(document: Document) -> Document:
    """Returns the document without the labels that only training and scoring may see."""
    given = document.mentions
    mentions = None if given is None else tuple(replace(mention, cluster=None) for mention in given)
    return replace(document, mentions=mentions, topic=None, annotated=None)


def renamed(document: Document, name: Name) -> Document:
    """Returns the document, and its mentions, under another id."""
    mentions = document.mentions and tuple(
        replace(mention, doc=name) for mention in document.mentions
    )
    return replace(document, id=name, mentions=mentions)


@dataclass(frozen=True)
class Skipped:
    """This names a part of the input that could not be used, and says why."""

    doc: Name
    reason: str


@dataclass(frozen=True)
class Corpus:
    """These are the documents of an input, and the parts of it that were skipped."""

    documents: tuple[Document, ...]
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True)
class Article:
    """These are the event sentences of one news article. Each whole sentence is a mention."""

    name: Name
    sentences: tuple[str, ...]
    numbers: tuple[int, ...]  # each sentence's number in the article, ascending
    labels: tuple[int, ...] | None = None  # the gold cluster of each sentence
    name_key: str = "id"

    def mentions(self) -> list[Mention]:
        """Returns the sentences as mentions, with offsets in a text of one sentence a line."""
        mentions, start = [], 0
        for number, text in zip(self.numbers, self.sentences, strict=True):
            mentions.append(Mention(self.name, start, start + len(text), text, sentence_no=number))
            start += len(text) + 1
        return mentions


@dataclass(frozen=True)
class Predicate:
    """This is a word that takes semantic roles. Its arguments are (role, start, end)."""

    start: int
    end: int
    kind: str  # "verb", "noun" or "adjective"
    arguments: tuple[tuple[str, int, int], ...]


@dataclass(frozen=True)
class Linked:
    """These are the clusters and stories that one of the papers' models finds in documents."""

    mentions: Sequence[Mention]  # each with its `sentence_span`
    labels: Ints  # the cluster of each mention
    stories: Ints  # the story of each document
