"""Writes linked documents into a store, and leaves what they changed touched."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.config import NewsConfig
from escr_jax.corpus import Document, Linked, Name
from escr_jax.news.link.settled import OPEN
from escr_jax.store import articles, keys, recall
from escr_jax.store.database import Database
from escr_jax.store.keys import EVENT, STORY
from escr_jax.store.linking import BatchLinks
from escr_jax.store.revision import Numbers, revise
from escr_jax.store.search_keys import search_keys
from escr_jax.store.versions import Incoming
from escr_jax.text.duplicates import canonical_order, find_originals


def write_batch(
    db: Database,
    given: Sequence[Document],
    links: BatchLinks,
    config: NewsConfig,
    recallable: bool,
) -> None:
    """Writes the documents, and revises the stored events that they bear on.

    `given` are the new documents, with their whole texts. Only if they must be
    `recallable` by a later batch are their vectors and search keys kept.
    """
    known, copies = links.known, links.copies
    new = [incoming.read for incoming in known.incoming]
    events = Numbers(db, EVENT, links.events, links.earlier.events.numbers)
    stories = Numbers(db, STORY, links.stories, links.earlier.stories.numbers)
    labels = [links.events[rows] for rows in links.rows_of]
    news = (labels[n][incoming.events == OPEN] for n, incoming in enumerate(known.incoming))
    fresh = dict.fromkeys(np.concatenate(list(news)).tolist())
    recalled = zip(known.recalled, labels[len(new) :], strict=True)
    revise(db, events, known.reopened, recalled, fresh, config)

    families = copies.document.tolist()
    originals = {f: s.original for f, s in zip(families[len(new) :], known.recalled, strict=True)}
    numbers = [0] * len(new)
    for n in canonical_order([read.page.document for read in new]):  # An original comes first.
        family, rows, read = families[n], links.rows_of[n], new[n]
        story = stories.of(links.stories[family])
        numbers[n] = articles.insert(db, given[n], read.page.document, story, originals.get(family))
        originals.setdefault(family, numbers[n])
        if recallable:
            articles.replace_vectors(db, numbers[n], read)
        placed = _events_of(db, labels[n], known.incoming[n], events)
        corrected = known.incoming[n].corrected.tolist()
        judged = articles.packed_judgements(links.status[rows], links.prominence[rows])
        articles.insert_mentions(db, numbers[n], given[n], read.mentions, placed, judged, corrected)
    events.merge(fresh, events.mature(known.reopened, config.mature))
    stories.merge(links.stories.tolist())
    if recallable:
        pages = [read.page for read in new]
        recall.index(db, numbers, known.search_keys or search_keys(pages, config))


def _events_of(db: Database, labels: Ints, incoming: Incoming, events: Numbers) -> list[int]:
    """Returns the event of each of a document's mentions.

    Where an analyst split the earlier version off an event, no new mention leads it back there.
    """
    placed = incoming.events.tolist()
    split_off = {
        other: event
        for event in sorted(incoming.corrected_events)
        for other in keys.held_apart(db, event)
        if other not in placed
    }
    for k, label in enumerate(labels.tolist()):
        if placed[k] == OPEN:
            left = [split_off[event] for event in events.held.get(label, ()) if event in split_off]
            placed[k] = left[0] if left else events.of(label)
    return placed


def write_linked(db: Database, documents: Sequence[Document], linked: Linked) -> None:
    """Writes into an empty store the clusters of a model that judges no status."""
    nothing = np.zeros(0, int)
    events, stories = (Numbers(db, kind, nothing, nothing) for kind in (EVENT, STORY))
    positions: dict[Name, list[int]] = defaultdict(list)
    for k, mention in enumerate(linked.mentions):
        positions[mention.doc].append(k)
    order = canonical_order(documents)
    originals, numbers = find_originals(documents, order=order).tolist(), dict[int, int]()
    for n in order:
        document, story = documents[n], stories.of(linked.stories[n])
        numbers[n] = articles.insert(db, document, document, story, numbers.get(originals[n]))
        rows = positions[document.id]
        mentions = [linked.mentions[k] for k in rows]
        placed = [events.of(linked.labels[k]) for k in rows]
        unjudged, uncorrected = [b""] * len(rows), [False] * len(rows)
        articles.insert_mentions(db, numbers[n], document, mentions, placed, unjudged, uncorrected)
