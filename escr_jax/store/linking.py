"""What an addition asks of the model. These are tasks, and so know nothing of the store's file."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.corpus import Corpus
from escr_jax.events.encoding import Encodings
from escr_jax.events.evidence import Mentions
from escr_jax.events.mentions import Copies, occurrences, tabulate, with_wordings
from escr_jax.events.ranking import prominences
from escr_jax.events.reads import Read, encodings_of, reads_of
from escr_jax.events.settled import OPEN, Earlier, Settled
from escr_jax.events.stages import link_table
from escr_jax.events.status import KINDS
from escr_jax.pipeline.documents import Run
from escr_jax.pipeline.fast import FastModel
from escr_jax.pipeline.tasks import Cleaned, gathered
from escr_jax.store.articles import Stored


@dataclass(frozen=True)
class Known:
    """What the store has for a batch."""

    kept: Sequence[tuple[int, Ints]]  # for each new document, its story and events, or OPEN
    old: Sequence[Stored]
    reopened: Sequence[int]  # events
    apart: Ints  # [2, pairs] of events


@dataclass(frozen=True)
class Verdict:
    """Axes: M mentions and N documents of the batch's table."""

    copies: Copies  # for the new documents, and then the old
    rows_of: list[Ints]  # the same: their mentions among M
    earlier: Earlier
    events: Ints  # [M]
    stories: Ints  # [N]
    status: Floats  # [M, KINDS]
    prominence: Floats  # [M]


def read_batch(
    model: FastModel, run: Run, cleaned: Cleaned, *shares: Encodings
) -> tuple[Corpus, list[Read]]:
    """The documents that are more than furniture, and what was read in each."""
    corpus = Corpus(tuple(cleaned.documents), cleaned.skipped)
    return corpus, reads_of(cleaned.pages, gathered(shares))


def link_batch(model: FastModel, run: Run, new: Sequence[Read], known: Known) -> Verdict:
    own, news = model.networks_at(run.threshold), model.news
    reads = [*new, *(stored.read for stored in known.old)]
    pages = [read.page for read in reads]
    with model.running(run) as cache:
        table, copies = tabulate(
            pages, with_wordings(encodings_of(reads), own.encoder, own.config, cache), own.config
        )
        rows = occurrences(pages, copies, table.sentence, table.spans)[1]
        rows_of = np.split(rows, np.cumsum([len(read.mentions) for read in reads])[:-1])
        earlier = _earlier(table, copies, rows_of, known)
        links = link_table(table, own, news.network, news.config, earlier)
    prominence = prominences(links.evidence, news.config)
    return Verdict(copies, rows_of, earlier, links.events, links.stories, links.status, prominence)


def _earlier(table: Mentions, copies: Copies, rows_of: Sequence[Ints], known: Known) -> Earlier:
    events, stories = np.full(len(table.sentence), OPEN), np.full(len(table.days), OPEN)
    status, new = np.full((len(events), len(KINDS)), np.nan, np.float32), len(known.kept)
    places = [*known.kept, *((stored.story, stored.events) for stored in known.old)]
    for family, rows, (story, own) in zip(copies.document, rows_of, places, strict=True):
        events[rows[own != OPEN]] = own[own != OPEN]
        if story != OPEN:
            stories[family] = story
    for rows, stored in zip(rows_of[new:], known.old, strict=True):
        status[rows] = stored.status

    again = np.isin(events, known.reopened)
    events[again] = OPEN

    def fresh(size: int, items: Ints) -> Flags:
        return np.isin(np.arange(size), items)

    return Earlier(
        Settled(events, fresh(len(events), np.concatenate(rows_of[:new])) | again, known.apart),
        Settled(stories, fresh(len(stories), copies.document[:new]), known.apart[:, :0]),
        status,
    )
