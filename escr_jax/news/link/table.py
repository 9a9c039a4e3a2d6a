"""This turns cleaned pages into one table of mentions, which holds what copies share only once."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.config import FastConfig
from escr_jax.corpus import Mention
from escr_jax.grouping import group, numbered
from escr_jax.news.link.evidence import Mentions
from escr_jax.news.read.encoding import Encodings, Request, encode, requests_of
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.pooling import VIEWS
from escr_jax.news.read.reads import with_mentions
from escr_jax.news.read.sentence_batches import Forms, SentenceEncoder
from escr_jax.news.vectors.directions import Directions, directions
from escr_jax.news.vectors.terms import index_terms
from escr_jax.text.duplicates import canonical_order, find_originals
from escr_jax.text.lemmas import lemma
from escr_jax.text.sentences import locate
from escr_jax.text.words import split_words

_PHRASE_WORDS = 6
_ROWS_AT_ONCE = 5000


@dataclass(frozen=True)
class Encoded:
    """These are the encoder's vectors for some pages."""

    sentences: Encodings
    wordings: Encodings  # of their mentions, each alone


@dataclass(frozen=True)
class Copies:
    """This says where each page is in the table of mentions."""

    document: Ints  # for each page, the table's document that stands for it
    sentences: list[Ints]  # for each page, the table's sentence for each of its own


def encode_pages(pages: Sequence[Page], encoder: SentenceEncoder, config: FastConfig) -> Encoded:
    requests = [request for page in pages for request in requests_of(page)]
    return with_wordings(encode(encoder, requests, config), encoder, config)


def with_wordings(sentences: Encodings, encoder: SentenceEncoder, config: FastConfig) -> Encoded:
    """Returns the encoded sentences together with their mentions' wordings, each encoded alone."""
    wordings = dict.fromkeys(_wordings(sentences, list(sentences.number)))
    return Encoded(sentences, encode(encoder, [(w, ()) for w in wordings], config, "wordings"))


def _wordings(encodings: Encodings, requests: Sequence[Request]) -> Iterator[Forms]:
    """Yields the wording of each mention: its first words in lower case, the head as a lemma."""
    for request in requests:
        forms, n = request[0], encodings.number[request]
        for first, head, last in encodings.spans[slice(*encodings.starts[n : n + 2])].tolist():
            words = range(first, min(last, first + _PHRASE_WORDS))
            yield tuple(lemma(forms[w]) if w == head else forms[w].lower() for w in words)


def _vectors(encodings: Encodings, rows: Ints) -> Directions:
    blocks = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
    vectors = directions((encodings.vectors[block] for block in blocks), encodings.vectors.width)
    return vectors if encodings.gains is None else vectors.scaled(encodings.gains[rows])


def copy_families(pages: Sequence[Page], config: FastConfig) -> list[list[int]]:
    """Returns each original's index with those of its copies. The input's order does not count."""
    documents = [page.document for page in pages]
    order = canonical_order(documents)
    return group(order, find_originals(documents, config.days, order)[order].tolist())


def tabulate(
    pages: Sequence[Page], encoded: Encoded, config: FastConfig
) -> tuple[Mentions, Copies]:
    """Returns the table of all the pages' mentions, and where each page is in it.

    Every page must have a sentence, and must have been encoded.
    """
    requests = list(map(requests_of, pages))
    titles = [split_words(page.document.title or "").forms for page in pages]
    return tabulate_requests(pages, copy_families(pages, config), requests, titles, encoded, config)


def tabulate_requests(
    pages: Sequence[Page],
    families: Sequence[Sequence[int]],
    requests_by_page: Sequence[Sequence[Request]],
    titles: Sequence[Forms],
    encoded: Encoded,
    config: FastConfig,
) -> tuple[Mentions, Copies]:
    """Returns the table of the mentions in each page's requests, and where each page is in it."""
    documents = [page.document for page in pages]
    copies = Copies(np.zeros(len(pages), int), [np.zeros(0, int)] * len(pages))
    requests: list[Request] = []
    owners: list[int] = []
    detected_sentences: set[int] = set()
    for family_number, members in enumerate(families):
        row: dict[Request, int] = {}
        for d in members:
            sentence_rows = [
                row.setdefault(r, len(requests) + len(row)) for r in requests_by_page[d]
            ]
            copies.document[d], copies.sentences[d] = family_number, np.array(sentence_rows)
            if pages[d].detected or documents[d].mentions is None:
                detected_sentences.update(sentence_rows)
        requests += row
        owners += [family_number] * len(row)

    encodings, owner = encoded.sentences, np.array(owners, np.int32)
    numbers = np.array([encodings.number[request] for request in requests])
    counts = np.diff(encodings.starts)[numbers]
    sentence = np.repeat(np.arange(len(requests), dtype=np.int32), counts)
    place = np.arange(len(sentence)) - np.searchsorted(sentence, sentence)
    spans = encodings.spans[encodings.starts[numbers][sentence] + place]
    rows = encodings.sentence_rows(numbers)
    first_view = rows[sentence] + 1 + len(VIEWS) * place
    phrases: dict[Forms, int] = {}
    phrase = array(
        "i", (phrases.setdefault(w, len(phrases)) for w in _wordings(encodings, requests))
    )
    phrase_rows = np.array([encoded.wordings.number[wording, ()] for wording in phrases], int)
    sentences = [forms for forms, _ in requests]
    terms = index_terms(sentences, owner, config.unseen_documents)
    head = terms.starts[sentence] + spans[:, 1]
    dates = (documents[members[0]].date for members in families)
    mentions = Mentions(
        days=np.array([date.toordinal() if date else np.nan for date in dates]),
        outlets=numbered(
            (documents[family[0]].source or "").casefold() or family[0] for family in families
        ),
        languages=numbered(documents[family[0]].language for family in families),
        titles=[min(filter(None, (titles[d] for d in family)), default=()) for family in families],
        sentences=sentences,
        sentence_document=owner,
        position=np.arange(len(owner)) - np.searchsorted(owner, owner),
        terms=terms,
        sentence=sentence,
        document=owner[sentence],
        spans=spans,
        head=head,
        lemma=terms.term[head],
        detected=np.isin(sentence, list(detected_sentences)),
        phrases=[" ".join(wording) for wording in phrases],
        phrase=np.array(phrase, np.int32),
        sentence_vectors=_vectors(encodings, rows),
        views={name: _vectors(encodings, first_view + v) for v, name in enumerate(VIEWS)},
        phrase_vectors=_vectors(encoded.wordings, phrase_rows),
    )
    return mentions, copies


def occurrences(
    pages: Sequence[Page], copies: Copies, sentence: Ints, spans: Ints
) -> tuple[list[Mention], Ints]:
    """Returns every page's mentions, and the row of each in the table's `sentence` and `spans`."""
    mentions, rows = [], array("q")
    starts = np.searchsorted(sentence, np.arange(max(map(max, copies.sentences)) + 2))
    for page, sentence_rows in zip(pages, copies.sentences, strict=True):
        bounds = list(
            zip(starts[sentence_rows].tolist(), starts[sentence_rows + 1].tolist(), strict=True)
        )
        for mention, row in _page_mentions(page, bounds, spans):
            mentions.append(mention)
            rows.append(row)
    return mentions, np.array(rows, int)


def _page_mentions(
    page: Page, bounds: Sequence[tuple[int, int]], spans: Ints
) -> Iterator[tuple[Mention, int]]:
    """Yields each mention with its row in `spans`. `bounds` are the rows of each sentence."""
    if page.document.mentions is None:
        rows = [(s, row) for s, (low, high) in enumerate(bounds) for row in range(low, high)]
        places = [(s, *spans[row, ::2].tolist()) for s, row in rows]
    else:
        places = [locate(page.sentences, mention) for mention in page.document.mentions]
        rows = [
            (s, bounds[s][0] + spans[slice(*bounds[s]), ::2].tolist().index(span))
            for s, *span in places
        ]
    mentions = with_mentions(page, np.array(places, int)).document.mentions or ()
    return zip(mentions, (row for _, row in rows), strict=True)
