"""Links a batch of new articles with each other, and with the stored ones that they recall.

Axes: M mentions and N documents of the table in which the two meet.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.news.describe.ranking import prominences
from escr_jax.news.link.evidence import Mentions
from escr_jax.news.link.settled import OPEN, Earlier, Settled
from escr_jax.news.link.stages import link_table
from escr_jax.news.link.status import KINDS
from escr_jax.news.link.table import Copies, table_rows, tabulate, with_wordings
from escr_jax.news.models.fast import FastModel
from escr_jax.news.read.reads import Read, encodings_of
from escr_jax.news.run import Run
from escr_jax.store import articles, recall
from escr_jax.store.articles import Stored
from escr_jax.store.database import Database
from escr_jax.store.revision import open_events
from escr_jax.store.search_keys import SearchKeys, search_keys
from escr_jax.store.versions import Incoming, take_place


@dataclass(frozen=True)
class Known:
    """What the store has that bears on a batch."""

    incoming: Sequence[Incoming]
    recalled: Sequence[Stored]
    reopened: dict[int, int]  # the size of each event that is linked anew
    search_keys: Sequence[SearchKeys] | None  # of each new document, where a search needed them


@dataclass(frozen=True)
class BatchLinks:
    """What linking made of a batch. The new documents come first, and then the recalled."""

    known: Known
    copies: Copies
    rows_of: list[Ints]  # each document's mentions, among M
    earlier: Earlier
    events: Ints  # [M]
    stories: Ints  # [N]
    status: Floats  # [M, KINDS]
    prominence: Floats  # [M]


def link_batch(db: Database, new: Sequence[Read], model: FastModel, run: Run) -> BatchLinks:
    """Links the new documents at once, with full vectors, and deletes their earlier versions."""
    networks, news = model.networks_at(run.threshold), model.news
    known = _known(db, new, model)
    reads = [each.read for each in known.incoming] + [each.read for each in known.recalled]
    pages = [read.page for read in reads]
    with model.running(run) as cache:
        encoded = with_wordings(encodings_of(reads), networks.encoder, networks.config, cache)
    table, copies = tabulate(pages, encoded, networks.config)
    del encoded  # The table has its own copy of the vectors.
    rows_of = table_rows(pages, copies, table)
    apart = np.array(db.run("SELECT * FROM apart").fetchall(), int).reshape(-1, 2).T
    earlier = _earlier(table, copies, rows_of, known, apart)
    is_alone = (earlier.stories.numbers == OPEN).all()
    links = link_table(table, networks, news.network, news.config, None if is_alone else earlier)
    prominence = prominences(links.evidence, news.config)
    return BatchLinks(
        known, copies, rows_of, earlier, links.events, links.stories, links.status, prominence
    )


def _known(db: Database, new: Sequence[Read], model: FastModel) -> Known:
    config, incoming = model.news.config, [take_place(db, read, model) for read in new]
    if not db.value("SELECT 1 FROM stored_documents"):
        return Known(incoming, [], {}, None)
    pages = [each.read.page for each in incoming]
    documents, keys = [page.document for page in pages], search_keys(pages, config)
    numbers = recall.recall(db, keys, sum(len(document.text) for document in documents), config)
    recalled = [articles.load(db, number, model.encoder.width) for number in numbers]
    # A new version of an article is no news, and so is no reason to link its events anew.
    updated = {event for version in incoming for event in version.events.tolist()}
    reopened = open_events(db, documents, recalled, config)
    return Known(incoming, recalled, {e: n for e, n in reopened.items() if e not in updated}, keys)


def _earlier(
    table: Mentions, copies: Copies, rows_of: Sequence[Ints], known: Known, apart: Ints
) -> Earlier:
    events, stories = np.full(len(table.sentence), OPEN), np.full(len(table.days), OPEN)
    status, new = np.full((len(events), len(KINDS)), np.nan, np.float32), len(known.incoming)
    places: list[Incoming | Stored] = [*known.incoming, *known.recalled]
    for family, rows, place in zip(copies.document, rows_of, places, strict=True):
        settled = place.events != OPEN
        events[rows[settled]] = place.events[settled]
        if place.story != OPEN:
            stories[family] = place.story
    for rows, stored in zip(rows_of[new:], known.recalled, strict=True):
        status[rows] = stored.status

    again = np.isin(events, list(known.reopened))
    events[again] = OPEN

    # What a new version inherits is no news, and so no reason for two events to join.
    news = [rows[each.events == OPEN] for rows, each in zip(rows_of, known.incoming, strict=False)]

    def fresh(size: int, items: Ints) -> Flags:
        return np.isin(np.arange(size), items)

    return Earlier(
        Settled(events, fresh(len(events), np.concatenate(news)) | again, apart),
        Settled(stories, fresh(len(stories), copies.document[:new]), apart[:, :0]),
        status,
    )
