"""This links a batch of articles with each other, and with the stored ones that they recall.

Axes: M mentions, R reports and N documents of the table in which the two meet.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.news.describe.ranking import prominences
from escr_jax.news.link.events.geocoding import geocode
from escr_jax.news.link.languages import with_matched_names
from escr_jax.news.link.read_table import ReadTable, tabulate_reads
from escr_jax.news.link.settled import OPEN, Earlier, Settled
from escr_jax.news.link.stages import link_table
from escr_jax.news.link.table import Copies
from escr_jax.news.models.fast import FastModel
from escr_jax.news.networks.linker import mean_logits
from escr_jax.news.run import Run
from escr_jax.store import articles, recall
from escr_jax.store.articles import Stored
from escr_jax.store.database import Database
from escr_jax.store.revision import open_clusters
from escr_jax.store.search_keys import SearchKeys, search_keys
from escr_jax.store.versions import Incoming


@dataclass(frozen=True)
class Context:
    """This is a batch's documents, with what the store has that bears on them."""

    incoming: Sequence[Incoming]
    recalled: Sequence[Stored]
    reopened: dict[int, int]  # the size of each cluster that is linked anew
    search_keys: Sequence[SearchKeys] | None  # of each new document, where a search needed them


@dataclass(frozen=True)
class BatchLinks:
    """This is what linking made of a batch. New documents come first, then the recalled."""

    context: Context
    copies: Copies
    rows_of: list[Ints]  # each document's mentions, among M
    earlier: Earlier
    clusters: Ints  # [M]
    events: Ints  # [R]
    firm: Flags  # [M]
    stories: Ints  # [N]
    status: Floats  # [M, KINDS]
    prominence: Floats  # [M]


def link_batch(
    db: Database, incoming: Sequence[Incoming], model: FastModel, run: Run
) -> BatchLinks:
    """Places the batch's reports on the map, and links the batch at once, with its full vectors."""
    linkers, reads = model.linkers(run.threshold), [document.read for document in incoming]
    settings = recall.outlet_settings(db, [read.page.document for read in reads])
    reads = geocode(reads, settings, partial(mean_logits, linkers.events.places))
    context = _context(
        db,
        [replace(document, read=read) for document, read in zip(incoming, reads, strict=True)],
        model,
    )
    reads += [stored.read for stored in context.recalled]
    with model.running():
        table = tabulate_reads(with_matched_names(reads), model.reading_encoder, model.config)
    earlier, linked = _earlier(db, table, context), table.linked
    binding = None if (earlier.stories.numbers == OPEN).all() else earlier.of_mentions(linked)
    links = link_table(table.mentions, table.status[linked], table.reports, linkers, binding)
    clusters = links.clustered.clusters
    unlinked = len(table.status) - len(clusters)  # Each of these is a cluster of its own.
    return BatchLinks(
        replace(context, incoming=_with_mains(context.incoming, links.is_main)),
        table.copies,
        table.rows_of,
        earlier,
        np.append(clusters, clusters.max(initial=0) + 1 + np.arange(unlinked)),
        links.events,
        np.pad(links.firm, (0, unlinked)),
        links.stories,
        table.status,
        np.pad(prominences(links.clustered.evidence, model.news.config), (0, unlinked)),
    )


def _with_mains(incoming: Sequence[Incoming], is_main: Flags) -> list[Incoming]:
    """Returns the new documents with the main reports that linking chose."""
    flags, documents = iter(is_main.tolist()), []
    for document in incoming:
        reports = tuple(replace(report, is_main=next(flags)) for report in document.read.reports)
        documents.append(replace(document, read=replace(document.read, reports=reports)))
    return documents


def _context(db: Database, incoming: Sequence[Incoming], model: FastModel) -> Context:
    """Recalls the stored documents for a batch, and reopens their recent clusters."""
    if not db.value("SELECT 1 FROM stored_documents"):
        return Context(incoming, [], {}, None)
    config, reads = model.news.config, [arrival.read for arrival in incoming]
    documents, keys = [read.page.document for read in reads], search_keys(reads, config)
    # While a store is read again, only the documents before the batch are up to date.
    before = incoming[0].number
    numbers = recall.recall(db, keys, sum(len(document.text) for document in documents), before)
    recalled = [articles.load(db, number, model.encoder.width) for number in numbers]
    # A new version of an article is no news, and so is no reason to link its clusters anew.
    closed = {cluster for arrival in incoming for cluster in arrival.clusters.tolist()}
    # Nor can a cluster be linked anew if one of its mentions has no vectors.
    closed |= {n for stored in recalled for n in stored.clusters[~stored.read.linked].tolist()}
    reopened = {} if before else open_clusters(db, documents, recalled, config)
    reopened = {cluster: size for cluster, size in reopened.items() if cluster not in closed}
    return Context(incoming, recalled, reopened, keys)


def _earlier(db: Database, table: ReadTable, context: Context) -> Earlier:
    """Returns what the store has settled of the table's mentions, reports and documents."""
    copies, rows_of, new_count = table.copies, table.rows_of, len(context.incoming)
    clusters, stories = np.full(len(table.status), OPEN), np.full(len(table.mentions.days), OPEN)
    documents: list[Incoming | Stored] = [*context.incoming, *context.recalled]
    for family, rows, document in zip(copies.document, rows_of, documents, strict=True):
        settled = document.clusters != OPEN
        clusters[rows[settled]] = document.clusters[settled]
        if document.story != OPEN:
            stories[family] = document.story
    reopened = np.isin(clusters, list(context.reopened))
    clusters[reopened] = OPEN

    def fresh(size: int, items: Ints) -> Flags:
        return np.isin(np.arange(size), items)

    # What a new version inherits is no news, and so no reason for two stored ones to join.
    new_mentions = [
        rows[arrival.clusters == OPEN]
        for rows, arrival in zip(rows_of, context.incoming, strict=False)
    ]
    added = copies.document[:new_count][[arrival.number is None for arrival in context.incoming]]
    events = np.array(
        [event for document in documents for event in _events_of_reports(document)], int
    )
    no_pairs = np.zeros((2, 0), int)
    return Earlier(
        Settled(clusters, fresh(len(clusters), np.concatenate(new_mentions)) | reopened, no_pairs),
        Settled(events, events == OPEN, _apart(db, events)),
        Settled(stories, fresh(len(stories), added), no_pairs),
    )


def _events_of_reports(document: Incoming | Stored) -> list[int]:
    """Returns for each report the event that most of its mentions are in already, or OPEN."""
    extents = ((mention.start, mention.end) for mention in document.read.mentions)
    event = dict(zip(extents, document.events.tolist(), strict=True))
    if isinstance(document, Stored):
        return [event[report.mentions[0]] for report in document.read.reports]
    votes = (
        Counter(event[extent] for extent in report.mentions if event[extent] != OPEN)
        for report in document.read.reports
    )
    return [counts.most_common(1)[0][0] if counts else OPEN for counts in votes]


def _apart(db: Database, events: Ints) -> Ints:
    """Returns [2, pairs] of events that only an analyst may join, as both are corrected."""
    corrected = db.column(
        """SELECT number FROM stored_events
        WHERE corrected AND number IN (SELECT value FROM json_each(?))""",
        json.dumps(sorted(set(events.tolist()))),
    )
    pairs = [*db.run("SELECT * FROM apart"), *combinations(corrected, 2)]
    return np.array(pairs, int).reshape(-1, 2).T
