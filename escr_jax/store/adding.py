"""One batch of new documents: encoded, linked with the stored ones that it recalls, and written."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.corpus import Corpus, Document, Mention
from escr_jax.events.reads import Read
from escr_jax.events.search_keys import search_keys
from escr_jax.events.settled import OPEN
from escr_jax.pipeline.tasks import Workers, prepare
from escr_jax.store import articles, recall
from escr_jax.store.database import Database
from escr_jax.store.keys import EVENT, STORY
from escr_jax.store.linking import Known, link_batch, read_batch
from escr_jax.store.revision import Numbers, open_events, revise

_SAME_SENTENCE = 0.5  # of the words of both versions


@dataclass(frozen=True)
class Adder:
    db: Database
    workers: Workers

    def read(self, batch: Sequence[Document]) -> tuple[Corpus, list[Read]]:
        workers = self.workers
        beside = recall.outlet_pages(self.db, batch, workers.model.describing)
        prepared = prepare(workers, Corpus(tuple(batch)), workers.count, beside)
        return workers.submit(read_batch, *prepared).result()

    def add(self, given: Sequence[Document], new: Sequence[Read]) -> None:
        """`given` are the same documents, with their whole texts."""
        db, config = self.db, self.workers.model.describing
        kept = [_take_place(db, read) for read in new]
        search = search_keys([read.page for read in new], config)
        numbers = recall.recall(db, search, sum(len(d.text) for d in given), config)
        old = [articles.load(db, number, new[0].vectors.shape[1]) for number in numbers]
        reopened = open_events(db, given, old, config)
        for _, own in kept:  # a new version of an article is no news
            for event in set(own.tolist()) & reopened.keys():
                del reopened[event]
        apart = np.array(db.run("SELECT * FROM apart").fetchall(), int).reshape(-1, 2).T
        links = self.workers.submit(
            link_batch, new, Known(kept, old, list(reopened), apart)
        ).result()
        copies, rows_of, earlier = links.copies, links.rows_of, links.earlier

        events = Numbers(db, EVENT, links.events, earlier.events.numbers)
        stories = Numbers(db, STORY, links.stories, earlier.stories.numbers)
        labels = [links.events[rows] for rows in rows_of]
        fresh = dict.fromkeys(np.concatenate(labels[: len(new)]).tolist())
        revise(db, events, reopened, zip(old, labels[len(new) :], strict=True), fresh, config)
        families = copies.document.tolist()
        originals = {f: own.original for f, own in zip(families[len(new) :], old, strict=True)}
        numbers = [0] * len(new)
        for n in sorted(range(len(new)), key=lambda n: copies.originals[n] != n):
            family, rows = families[n], rows_of[n]
            story, read = stories.of(links.stories[family]), new[n]
            numbers[n] = articles.insert(
                db, given[n], read.page, story, originals.get(family), read.vectors
            )
            originals.setdefault(family, numbers[n])
            own = kept[n][1].tolist()
            for k in np.flatnonzero(kept[n][1] == OPEN).tolist():
                own[k] = events.of(labels[n][k])
            articles.insert_mentions(
                db, numbers[n], read.mentions, own, links.status[rows], links.prominence[rows]
            )
        events.merge(fresh, events.mature(reopened, config.mature))
        stories.merge(links.stories.tolist())
        recall.index(db, numbers, search)


def _words(document: Document, mention: Mention) -> set[str]:
    return set(re.findall(r"\w+", document.text[slice(*mention.sentence_span or ())].lower()))


def _take_place(db: Database, read: Read) -> tuple[int, Ints]:
    """Delete an earlier version. Returns the story, and each mention's event, that stay or OPEN.

    A mention stays in its event where its wording is the same, in much the same sentence.
    """
    document, events = read.page.document, np.full(len(read.mentions), OPEN)
    if not (number := articles.number_of(db, document.id)):
        return OPEN, events
    before, story = articles.read_document(db, number), articles.document_row(db, number)["story"]
    earlier = defaultdict(list)
    for m, row in zip(before.mentions or (), articles.mention_rows(db, number), strict=True):
        earlier[m.text.lower()].append((_words(before, m), row["event"]))
    for k, mention in enumerate(read.mentions):
        words, options = _words(document, mention), earlier[mention.text.lower()]
        shares = [len(words & own) / max(len(words | own), 1) for own, _ in options]
        if max(shares, default=0) >= _SAME_SENTENCE:
            events[k] = options.pop(shares.index(max(shares)))[1]
    articles.delete(db, number)
    return story if (events != OPEN).any() else OPEN, events
