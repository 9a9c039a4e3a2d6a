"""Reading a batch of articles on the workers: it is cleaned, and then encoded in shares."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.corpus import Corpus, Document, Skipped
from escr_jax.news.models.fast import FastModel
from escr_jax.news.read.cleaning import clean, split_pages
from escr_jax.news.read.encoding import Encodings, collect, encode
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.reads import Read, reads_of, requests_of
from escr_jax.news.run import Run
from escr_jax.news.workers import Job, Workers

_ALL_FURNITURE = "nothing but page furniture or markup (--keep_furniture reads it)"


@dataclass(frozen=True)
class ReadBatch:
    documents: list[Document]  # those that had something to read, with their whole texts
    reads: list[Read]  # for each of those
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True)
class _Cleaned:
    documents: list[Document]
    pages: list[Page]
    skipped: tuple[Skipped, ...]


def start_reading(
    workers: Workers, documents: Sequence[Document], beside: Sequence[Document]
) -> Job[ReadBatch]:
    """Hands a batch to the workers. The documents `beside` it only help to tell furniture."""
    cleaning = workers.submit(_clean, documents, beside)
    count = workers.shares(sum(len(document.text) for document in documents))
    shares = [workers.submit(_encode, cleaning, share, count) for share in range(count)]

    def gather() -> ReadBatch:
        cleaned = cleaning.result()
        if count == 1:
            encodings = shares[0].result()
        else:
            sentences = (sentence for share in shares for sentence in share.result().items())
            encodings = collect(sentences, workers.model.encoder.width)
        return ReadBatch(cleaned.documents, reads_of(cleaned.pages, encodings), cleaned.skipped)

    return Job(gather)


def _clean(
    model: FastModel, run: Run, batch: Sequence[Document], beside: Sequence[Document]
) -> _Cleaned:
    usable, news = model.usable(Corpus(tuple(batch))), model.news
    most_words = model.sentence_encoder.most_words
    pages = split_pages([*usable.documents, *beside], most_words, markup=not run.keep_furniture)
    if not run.keep_furniture:
        pages = clean(pages, np.asarray(news.network.furniture[...])[:, 0], news.config)
    both = list(zip(usable.documents, pages, strict=False))
    bare = (Skipped(document.id, _ALL_FURNITURE) for document, page in both if not page.sentences)
    return _Cleaned(
        [document for document, page in both if page.sentences],
        [page for _, page in both if page.sentences],
        (*usable.skipped, *bare),
    )


def _encode(model: FastModel, run: Run, cleaned: _Cleaned, share: int, shares: int) -> Encodings:
    """A sentence's vectors do not depend on the others in its share."""
    requests = list(dict.fromkeys(r for page in cleaned.pages for r in requests_of(page)))
    with model.running(run) as cache:
        return encode(model.sentence_encoder, requests[share::shares], model.config, cache)
