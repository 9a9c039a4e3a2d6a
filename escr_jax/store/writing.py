"""This writes linked documents into a store, and touches what they change."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from escr_jax.arrays import Flags
from escr_jax.config import NewsConfig
from escr_jax.corpus import Document, Linked, Name
from escr_jax.news.link.settled import OPEN
from escr_jax.news.read.reads import Read
from escr_jax.news.read.status import HAPPENED, PLANNED
from escr_jax.store import articles, keys, recall
from escr_jax.store.articles import Placing
from escr_jax.store.database import Database
from escr_jax.store.keys import CLUSTER, EVENT, STORY
from escr_jax.store.linking import BatchLinks
from escr_jax.store.membership import FOLLOWS, HOLDS, VOTES
from escr_jax.store.revision import Numbers, revise
from escr_jax.store.search_keys import search_keys
from escr_jax.text.duplicates import canonical_order, find_originals

_MATURE_MENTIONS = 30  # Clusters of this size merge with each other only while all are reopened.


def write_batch(
    db: Database, given: Sequence[Document], links: BatchLinks, config: NewsConfig, recallable: bool
) -> None:
    """Writes the documents, and revises the stored clusters, events and stories that they bear on.

    `given` are the new documents, with their whole texts. Only if they must be `recallable` by a
    later batch are their vectors and search keys kept.
    """
    context, earlier, count = links.context, links.earlier, len(given)
    placer, stories = _Placer(db, links), Numbers(db, STORY, links.stories, earlier.stories.numbers)
    labels = [links.clusters[rows] for rows in links.rows_of]
    labels_of_new = (
        labels[n][incoming.clusters == OPEN] for n, incoming in enumerate(context.incoming)
    )
    fresh = dict.fromkeys(np.concatenate(list(labels_of_new)).tolist())
    recalled = zip(context.recalled, labels[count:], strict=True)
    revise(db, placer.clusters, context.reopened, recalled, fresh)

    families = links.copies.document.tolist()
    pages = [incoming.read.page for incoming in context.incoming]
    originals = {
        family: stored.original
        for family, stored in zip(families[count:], context.recalled, strict=True)
    }
    has_company = np.bincount(links.clusters)[links.clusters] > 1
    numbers = [incoming.number or 0 for incoming in context.incoming]
    for n in canonical_order([page.document for page in pages]):  # An original comes first.
        family, read = families[n], context.incoming[n].read
        if not numbers[n]:
            story = stories.number_for(links.stories[family])
            numbers[n] = articles.insert(
                db, given[n], pages[n].document, story, originals.get(family)
            )
            if context.incoming[n].story == OPEN:  # It takes the place of no earlier version.
                db.update("stored_documents", numbers[n], {"added": db.meta("addition")})
            originals.setdefault(family, numbers[n])
        if recallable:
            worth_recalling = _worth_recalling(read, has_company[links.rows_of[n]], config)
            articles.replace_vectors(db, numbers[n], worth_recalling)
        placings = list(placer.placings(n))
        articles.write_contents(db, numbers[n], given[n], read.mentions, placings, read.reports)
    placer.events.merge(links.events[earlier.events.fresh].tolist())
    placer.clusters.merge(fresh, placer.clusters.mature(context.reopened, _MATURE_MENTIONS))
    stories.merge(links.stories[earlier.stories.fresh].tolist())
    if recallable and context.incoming[0].number is None:
        recall.index(
            db,
            numbers,
            context.search_keys
            or search_keys([arrival.read for arrival in context.incoming], config),
        )


def _worth_recalling(read: Read, has_company: Flags, config: NewsConfig) -> Read:
    """Returns an article with only the vectors that a later batch is likely to need.

    Those are of the mentions that are in a report, share a cluster, or surely name a happening.
    """
    if not read.page.detected:
        return read
    is_sure = read.status[:, HAPPENED] + read.status[:, PLANNED] > config.recall_status
    kept = read.in_reports | has_company | is_sure | (read.spans[:, 0] < config.recall_lead)
    return read.linking_only(read.linked & kept, config.link_lead)


class _Placer:
    """This gives the mentions of a batch the store's numbers for their clusters and events."""

    def __init__(self, db: Database, links: BatchLinks) -> None:
        self._db, self._links, earlier = db, links, links.earlier
        self.clusters = Numbers(db, CLUSTER, links.clusters, earlier.clusters.numbers)
        self.events = Numbers(db, EVENT, links.events, earlier.events.numbers)
        sizes = [len(incoming.read.reports) for incoming in links.context.incoming]
        self._first_report = np.cumsum([0, *sizes]).tolist()

    def placings(self, n: int) -> Iterator[Placing]:
        """Yields where each mention of the batch's nth document goes."""
        links, incoming, rows = self._links, self._links.context.incoming[n], self._links.rows_of[n]
        reported = {
            extent: event
            for report, event in zip(incoming.read.reports, self._events_of_reports(n), strict=True)
            for extent in report.mentions
        }
        firm = links.firm[rows] & incoming.read.page.detected  # Given clusters are never cut.
        judgements = articles.packed_judgements(links.status[rows], links.prominence[rows])
        clusters, is_new = incoming.clusters.copy(), incoming.clusters == OPEN
        clusters[is_new] = self.clusters.numbers_for(links.clusters[rows[is_new]].tolist())
        columns = clusters, incoming.events, incoming.held, firm, incoming.corrected
        for mention, judged, cluster, event, held, is_firm, corrected in zip(
            incoming.read.mentions,
            judgements,
            *(column.tolist() for column in columns),
            strict=True,
        ):
            tie = HOLDS if held else FOLLOWS
            if not held and (mention.start, mention.end) in reported:
                event, tie = reported[mention.start, mention.end], HOLDS if is_firm else VOTES
            yield Placing(cluster, judged, None if event == OPEN else event, tie, corrected)

    def _events_of_reports(self, n: int) -> Iterator[int]:
        """Yields the event of each report of the batch's nth document.

        If an analyst split the earlier version off an event, no new report leads it back.
        """
        links, incoming = self._links, self._links.context.incoming[n]
        split_off = {
            other: event
            for event in sorted(incoming.corrected_events)
            for other in keys.held_apart(self._db, event)
            if other not in incoming.events
        }
        for report in range(self._first_report[n], self._first_report[n + 1]):
            label, inherited = int(links.events[report]), int(links.earlier.events.numbers[report])
            left = [
                split_off[event] for event in self.events.held.get(label, ()) if event in split_off
            ]
            if inherited != OPEN:
                yield inherited
            else:
                yield left[0] if left else self.events.number_for(label)


def write_linked(db: Database, documents: Sequence[Document], linked: Linked) -> None:
    """Writes into an empty store the clusters of one of the papers' models, each as one event."""
    nothing = np.zeros(0, int)
    clusters, events, stories = (
        Numbers(db, kind, nothing, nothing) for kind in (CLUSTER, EVENT, STORY)
    )
    positions: dict[Name, list[int]] = defaultdict(list)
    for k, mention in enumerate(linked.mentions):
        positions[mention.doc].append(k)
    order = canonical_order(documents)
    originals, numbers = find_originals(documents, order=order).tolist(), dict[int, int]()
    for n in order:
        document, story = documents[n], stories.number_for(linked.stories[n])
        numbers[n] = articles.insert(db, document, document, story, numbers.get(originals[n]))
        mentions = [linked.mentions[k] for k in positions[document.id]]
        labels = linked.labels[positions[document.id]].tolist()
        placings = [
            Placing(clusters.number_for(label), b"", events.number_for(label), HOLDS, False)
            for label in labels
        ]
        articles.write_contents(db, numbers[n], document, mentions, placings)
