"""A new version of a stored article takes over the places that the earlier one's mentions had."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np

from escr_jax.arrays import Flags, Ints
from escr_jax.corpus import Document, Mention
from escr_jax.news.link.settled import OPEN
from escr_jax.news.models.fast import FastModel
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.reads import Read
from escr_jax.news.run import Run
from escr_jax.store import articles
from escr_jax.store.database import Database
from escr_jax.text.sentences import locate
from escr_jax.text.words import Words, split_words

_SAME_SENTENCE = 0.5  # Two versions of a sentence share at least this much of their words.


@dataclass(frozen=True)
class Incoming:
    """This is a document to add, with what it inherits from an earlier version.

    Axes: K mentions.
    """

    read: Read
    story: int  # or OPEN
    clusters: Ints  # [K], OPEN for a mention that is new
    events: Ints  # [K], OPEN for one in none
    held: Flags  # [K]: whether an analyst has corrected its event
    corrected: Flags  # [K]: whether an analyst put the mention there
    corrected_events: frozenset[int] = frozenset()  # in which an analyst put any earlier mention
    number: int | None = None  # in the store, for a document that is only read again


def _is_held(db: Database, row: sqlite3.Row) -> bool:
    return bool(db.value("SELECT corrected FROM stored_events WHERE number = ?", row["event"]))


def _inheriting(
    db: Database, read: Read, story: int, rows: Sequence[sqlite3.Row | None]
) -> Incoming:
    """Returns the document to add. `rows` has each mention's earlier one, if it has one."""
    return Incoming(
        read,
        story,
        np.array([row["cluster"] if row else OPEN for row in rows], int),
        np.array([(row and row["event"]) or OPEN for row in rows], int),
        np.array([bool(row and _is_held(db, row)) for row in rows], bool),
        np.array([bool(row and row["corrected"]) for row in rows], bool),
    )


def in_place(db: Database, number: int, read: Read) -> Incoming:
    """Returns a stored document that was read again with the mentions that it has."""
    story, rows = articles.document_row(db, number)["story"], articles.mention_rows(db, number)
    return replace(_inheriting(db, read, story, rows), number=number)


def replace_earlier_version(db: Database, read: Read, model: FastModel) -> Incoming:
    """Deletes the earlier version of a document, if there is one, and returns what it leaves.

    A mention of a corrected event stays, even where the detector does not find it again.
    """
    if not (number := articles.number_of(db, read.page.document.id)):
        return _inheriting(db, read, OPEN, [None] * len(read.mentions))
    rows = articles.mention_rows(db, number)
    spans = _moved_spans(articles.read_document(db, number), read.page.sentences)
    moved = [(span, row) for span, row in zip(spans, rows, strict=True) if span]
    read = _with_mentions_at(read, [span for span, row in moved if _is_held(db, row)], model)
    earlier: list[sqlite3.Row | None] = [None] * len(read.mentions)
    for span, row in moved:
        if free := [k for k in _overlapping(read.mentions, span) if earlier[k] is None]:
            earlier[free[0]] = row
    story = articles.document_row(db, number)["story"] if any(earlier) else OPEN
    chosen = frozenset(row["event"] for row in rows if row["corrected"])
    articles.delete(db, number)
    return replace(_inheriting(db, read, story, earlier), corrected_events=chosen)


def _overlapping(mentions: Sequence[Mention], span: tuple[int, int]) -> list[int]:
    """Returns the positions of the mentions over a span, with one that has just that span first."""
    positions = [
        k for k, mention in enumerate(mentions) if mention.start < span[1] and span[0] < mention.end
    ]
    return sorted(positions, key=lambda k: (mentions[k].start, mentions[k].end) != span)


def _moved_spans(before: Document, sentences: Sequence[Words]) -> Iterator[tuple[int, int] | None]:
    """Yields where each earlier mention stands now, or None where its sentence or word is gone."""
    unmatched = list(sentences)
    successors: dict[tuple[int, ...], Words | None] = {}
    for mention in before.mentions or ():
        extent = mention.sentence_span or (mention.start, mention.end)
        old = split_words(before.text, *extent)
        if extent not in successors:
            successors[extent] = _take_most_alike(old, unmatched)
        new = successors[extent]
        yield _aligned_span(old, new, *locate([old], mention)[1:]) if new else None


def _take_most_alike(old: Words, unmatched: list[Words]) -> Words | None:
    """Removes from the list the sentence that is much the same as this one, and returns it."""
    words = set(old.forms)

    def share(n: int) -> float:
        return len(words.intersection(unmatched[n].forms)) / len(words.union(unmatched[n].forms))

    best = next((n for n, new in enumerate(unmatched) if new.forms == old.forms), None)
    best = max(range(len(unmatched)), key=share, default=None) if best is None else best
    return unmatched.pop(best) if best is not None and share(best) >= _SAME_SENTENCE else None


def _aligned_span(old: Words, new: Words, first: int, last: int) -> tuple[int, int] | None:
    """Returns the span of the new sentence's words that are, or replace, these of the old one's."""
    aligned: list[int] = []
    for change, i1, i2, j1, j2 in SequenceMatcher(None, old.forms, new.forms, False).get_opcodes():
        inside = range(max(i1, first), min(i2, last))
        if change == "equal" or i2 - i1 == j2 - j1:
            aligned += [j1 + i - i1 for i in inside]
        elif inside and (i1, i2) == (inside.start, inside.stop):
            aligned += range(j1, j2)
    return (new.starts[aligned[0]], new.ends[aligned[-1]]) if aligned else None


def _with_mentions_at(read: Read, spans: Sequence[tuple[int, int]], model: FastModel) -> Read:
    """Returns the document with a mention over each span, encoded anew if it lacked any."""
    document = read.page.document
    lacking = {span for span in spans if not _overlapping(read.mentions, span)}
    if not lacking or not read.page.detected:
        return read
    more = (Mention(document.id, start, end, document.text[start:end]) for start, end in lacking)
    mentions = sorted([*read.mentions, *more], key=lambda mention: (mention.start, mention.end))
    page = Page(replace(document, mentions=tuple(mentions)), read.page.sentences)
    (anew,) = model.read([page], Run())  # As they are given, all its mentions are linked.
    page = replace(anew.page, detected=True)
    return replace(anew, page=page, reports=read.reports, place_names=read.place_names)
