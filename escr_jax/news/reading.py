"""Reads a batch of articles on the workers: it is cleaned whole, and then read in shares."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.corpus import Corpus, Document, Skipped
from escr_jax.news.models.fast import FastModel
from escr_jax.news.read.cleaning import characters_in, clean, in_readable_languages, split_pages
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.judging import title_words
from escr_jax.news.read.reads import Read
from escr_jax.news.read.unread import Unread, characters_by_language, skip_reason
from escr_jax.news.run import Run
from escr_jax.news.workers import Job, Workers

_ALL_FURNITURE = "nothing but page furniture or markup (--keep_furniture reads it)"


@dataclass(frozen=True)
class ReadBatch:
    """This is a batch of articles after the model has read them."""

    documents: list[Document]  # those that had something to read, with their whole texts
    reads: list[Read]  # what the model found in each of those
    skipped: tuple[Skipped, ...]
    unread: Unread


@dataclass(frozen=True)
class _Cleaned:
    documents: list[Document]
    pages: list[Page]
    skipped: tuple[Skipped, ...]
    unread: Unread


def start_reading(
    workers: Workers, documents: Sequence[Document], beside: Sequence[Document]
) -> Job[ReadBatch]:
    """Hands a batch to the workers. The documents `beside` it only help to tell furniture."""
    cleaning = workers.submit(_clean, documents, beside)
    count = workers.shares(sum(len(document.text) for document in documents))
    shares = [workers.submit(_read, cleaning, share, count) for share in range(count)]

    def gather() -> ReadBatch:
        cleaned = cleaning.result()
        reads = [read for share in shares for read in share.result()]
        return ReadBatch(cleaned.documents, reads, cleaned.skipped, cleaned.unread)

    return Job(gather)


def _clean(
    model: FastModel, run: Run, batch: Sequence[Document], beside: Sequence[Document]
) -> _Cleaned:
    usable, news = model.usable(Corpus(tuple(batch))), model.news
    most_words = model.sentence_encoder.most_words
    pages = split_pages([*usable.documents, *beside], most_words, markup=not run.keep_furniture)
    all_characters = sum(
        characters_in([title_words(page.document), *page.sentences])
        for page in pages[: len(usable.documents)]
    )
    # Languages come first, as the furniture model would take a foreign paragraph for furniture.
    readable = in_readable_languages(pages, model.can_read)
    pages = [page for page, _ in readable]
    if not run.keep_furniture:
        pages = clean(pages, np.asarray(news.network.furniture[...])[:, 0], news.config)

    documents, kept, skipped = [], [], list(usable.skipped)
    unread = Unread(all_characters=all_characters)
    for document, page, (_, foreign) in zip(usable.documents, pages, readable, strict=False):
        if page.sentences:
            documents.append(document)
            kept.append(page)
        else:
            skipped.append(
                Skipped(document.id, skip_reason(foreign) if foreign else _ALL_FURNITURE)
            )
        if foreign:
            articles, paragraphs = (0, len(foreign)) if page.sentences else (1, 0)
            unread += Unread(articles, paragraphs, characters_by_language(foreign))
    return _Cleaned(documents, kept, tuple(skipped), unread)


def _read(model: FastModel, run: Run, cleaned: _Cleaned, share: int, shares: int) -> list[Read]:
    """Reads one share of adjacent pages. Copies tend to be neighbours, and so are encoded once."""
    first, last = (len(cleaned.pages) * n // shares for n in (share, share + 1))
    return model.read(cleaned.pages[first:last], run) if first < last else []
