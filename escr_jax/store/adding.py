"""One batch of new documents: encoded, linked with the stored ones that it recalls, and written."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.arrays import Flags, Ints
from escr_jax.config import NewsConfig
from escr_jax.corpus import Document, Mention
from escr_jax.events.evidence import Mentions
from escr_jax.events.mentions import Copies, occurrences, tabulate, with_wordings
from escr_jax.events.ranking import prominences
from escr_jax.events.reads import Read, encodings_of, read_pages
from escr_jax.events.search_keys import search_keys
from escr_jax.events.settled import OPEN, Earlier, Settled
from escr_jax.events.stages import MentionNetworks, cleaned_pages, link_table
from escr_jax.events.status import KINDS
from escr_jax.formats.cache import Cache
from escr_jax.nn.news import NewsNetwork
from escr_jax.store import articles, recall
from escr_jax.store.articles import Stored
from escr_jax.store.database import Database
from escr_jax.store.keys import EVENT, STORY
from escr_jax.store.revision import Numbers, open_events, revise

_SAME_SENTENCE = 0.5  # of the words of both versions


@dataclass(frozen=True)
class Adder:
    db: Database
    model: MentionNetworks
    news: NewsNetwork
    config: NewsConfig
    cache: Cache | None
    keep_furniture: bool

    def read(self, batch: Sequence[Document]) -> list[Read]:
        """Those that are more than furniture."""
        documents = [*batch, *recall.outlet_pages(self.db, batch, self.config)]
        pages = cleaned_pages(documents, self.model, self.news, self.config, self.keep_furniture)
        pages = [page for page in pages[: len(batch)] if page.sentences]
        return read_pages(pages, self.model.encoder, self.model.config, self.cache)

    def add(self, given: Sequence[Document], new: Sequence[Read]) -> None:
        """`given` are the same documents, with their whole texts."""
        db, config = self.db, self.config
        kept = [_take_place(db, read) for read in new]
        search = search_keys([read.page for read in new], config)
        numbers = recall.recall(db, search, sum(len(d.text) for d in given), config)
        old = [articles.load(db, number, new[0].vectors.shape[1]) for number in numbers]
        reads = [*new, *(stored.read for stored in old)]
        table, copies = self._tabulate(reads)
        rows = occurrences([read.page for read in reads], copies, table.sentence, table.spans)[1]
        rows_of = np.split(rows, np.cumsum([len(read.mentions) for read in reads])[:-1])
        reopened = open_events(db, given, old, config)
        for _, own in kept:  # a new version of an article is no news
            for event in set(own.tolist()) & reopened.keys():
                del reopened[event]
        earlier = _earlier(db, table, copies, rows_of, kept, old, list(reopened))
        links = link_table(table, self.model, self.news, config, earlier)

        events = Numbers(db, EVENT, links.events, earlier.events.numbers)
        stories = Numbers(db, STORY, links.stories, earlier.stories.numbers)
        labels = [links.events[rows] for rows in rows_of]
        fresh = dict.fromkeys(np.concatenate(labels[: len(new)]).tolist())
        revise(db, events, reopened, zip(old, labels[len(new) :], strict=True), fresh, config)
        families = copies.document.tolist()
        originals = {f: own.original for f, own in zip(families[len(new) :], old, strict=True)}
        prominence, numbers = prominences(links.evidence, config), [0] * len(new)
        for n in sorted(range(len(new)), key=lambda n: copies.originals[n] != n):
            family, rows = families[n], rows_of[n]
            numbers[n] = articles.insert(
                db, given[n], new[n], stories.of(links.stories[family]), originals.get(family)
            )
            originals.setdefault(family, numbers[n])
            own = kept[n][1].tolist()
            for k in np.flatnonzero(kept[n][1] == OPEN).tolist():
                own[k] = events.of(labels[n][k])
            articles.insert_mentions(
                db, numbers[n], new[n], own, links.status[rows], prominence[rows]
            )
        events.merge(fresh, events.mature(reopened, config.mature))
        stories.merge(links.stories.tolist())
        recall.index(db, numbers, search)

    def _tabulate(self, reads: Sequence[Read]) -> tuple[Mentions, Copies]:
        model = self.model
        encoded = with_wordings(encodings_of(reads), model.encoder, model.config, self.cache)
        return tabulate([read.page for read in reads], encoded, model.config)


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


def _earlier(
    db: Database,
    table: Mentions,
    copies: Copies,
    rows_of: Sequence[Ints],
    kept: Sequence[tuple[int, Ints]],
    old: Sequence[Stored],
    reopened: Sequence[int],
) -> Earlier:
    """`rows_of` and `copies` are for the new documents, and then the `old`."""
    events, stories = np.full(len(table.sentence), OPEN), np.full(len(table.days), OPEN)
    status = np.full((len(events), len(KINDS)), np.nan, np.float32)
    known = [*kept, *((stored.story, stored.events) for stored in old)]
    for family, rows, (story, own) in zip(copies.document, rows_of, known, strict=True):
        events[rows[own != OPEN]] = own[own != OPEN]
        if story != OPEN:
            stories[family] = story
    for rows, stored in zip(rows_of[len(kept) :], old, strict=True):
        status[rows] = stored.status

    again = np.isin(events, reopened)
    events[again] = OPEN

    def fresh(size: int, new: Ints) -> Flags:
        return np.isin(np.arange(size), new)

    apart = np.array(db.run("SELECT * FROM apart").fetchall(), int).reshape(-1, 2).T
    return Earlier(
        Settled(events, fresh(len(events), np.concatenate(rows_of[: len(kept)])) | again, apart),
        Settled(stories, fresh(len(stories), copies.document[: len(kept)]), apart[:, :0]),
        status,
    )
