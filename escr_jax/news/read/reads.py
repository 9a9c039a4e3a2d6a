"""Keeps each page with its own vectors, so that it can be linked with any other pages.

Axes: S sentences, K mentions, D width.
"""

import sys
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.corpus import Mention
from escr_jax.grouping import group
from escr_jax.news.read.encoding import (
    VIEWS,
    EncodedSentence,
    Encodings,
    Request,
    collect,
    with_heads,
)
from escr_jax.news.read.furniture import Page
from escr_jax.news.reports import PlaceName, Report
from escr_jax.news.vectors.large_array import LargeArray
from escr_jax.text.sentences import locate, with_sentence


@dataclass(frozen=True)
class Read:
    """This is all that reading found in one article."""

    page: Page  # its document has its mentions, whether they were given or found
    table: LargeArray | Ints  # the vectors of a whole batch, which may be on disk
    rows: Ints  # [S + K × VIEWS], in the table: each sentence's, and then each mention's
    gain: float = 1.0  # see store/sketches.py
    reports: tuple[Report, ...] = ()
    place_names: tuple[PlaceName, ...] = ()

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return self.page.document.mentions or ()

    @property
    def vectors(self) -> Ints:
        """Returns the vectors of the sentences and then of the mentions: [S + K × VIEWS, D]."""
        return self.table[self.rows]


def requests_of(page: Page) -> list[Request]:
    """Returns what to ask of the encoder for each sentence."""
    if page.document.mentions is None:
        return [(words.forms, None) for words in page.sentences]
    places = [locate(page.sentences, mention) for mention in page.document.mentions]
    spans = {
        in_sentence[0][0]: in_sentence
        for in_sentence in group(places, (place[0] for place in places))
    }
    return [
        (words.forms, tuple(sorted({place[1:] for place in spans.get(s, ())})))
        for s, words in enumerate(page.sentences)
    ]


def page_mentions(
    page: Page, bounds: Sequence[tuple[int, int]], spans: Ints
) -> Iterator[tuple[Mention, int]]:
    """Yields each mention with its row in `spans`. `bounds` are the rows of each sentence."""
    document = page.document
    for mention in document.mentions or ():
        s, *span = locate(page.sentences, mention)
        place = spans[slice(*bounds[s]), ::2].tolist().index(span)
        yield with_sentence(mention, page.sentences[s]), bounds[s][0] + place
    if document.mentions is None:
        for words, (low, high) in zip(page.sentences, bounds, strict=True):
            extent = words.starts[0], words.ends[-1]
            for row, (first, _, last) in enumerate(spans[low:high].tolist(), low):
                start, end = words.starts[first], words.ends[last - 1]
                text = sys.intern(document.text[start:end])
                yield Mention(document.id, start, end, text, sentence_span=extent), row


def reads_of(
    pages: Sequence[Page], encodings: Encodings, requests: Sequence[Sequence[Request]] = ()
) -> list[Read]:
    """Returns each page with its mentions. `requests` default to `requests_of` each page."""
    request_of_span = np.repeat(np.arange(len(encodings.number)), np.diff(encodings.starts))
    reads = []
    for page, asked in zip(pages, requests or map(requests_of, pages), strict=True):
        numbers = np.array([encodings.number[request] for request in asked])
        bounds = list(zip(encodings.starts[numbers], encodings.starts[numbers + 1], strict=True))
        mentions = dict(page_mentions(page, bounds, encodings.spans))
        span_rows = np.fromiter(mentions.values(), int)
        views = (request_of_span[span_rows] + 1 + len(VIEWS) * span_rows)[:, None] + np.arange(
            len(VIEWS)
        )
        document = replace(page.document, mentions=tuple(mentions))
        rows = np.append(encodings.sentence_rows(numbers), views)
        detected = page.document.mentions is None
        reads.append(Read(Page(document, page.sentences, detected), encodings.vectors, rows))
    return reads


def encodings_of(reads: Sequence[Read]) -> Encodings:
    """Returns their sentences in one table. Of equal sentences, the first is kept."""
    gains = array("f")

    def distinct_sentences() -> Iterator[tuple[Request, EncodedSentence]]:
        seen: set[Request] = set()
        for read in reads:
            sentences, vectors = read.page.sentences, read.vectors
            first_view = {
                locate(sentences, mention): len(sentences) + len(VIEWS) * k
                for k, mention in enumerate(read.mentions)
            }
            for s, request in enumerate(requests_of(read.page)):
                if request not in seen:
                    seen.add(request)
                    forms, spans = request[0], request[1] or ()
                    views = (
                        first_view[s, first, last] + v
                        for first, last in spans
                        for v in range(len(VIEWS))
                    )
                    rows = [s, *views]
                    gains.extend([read.gain] * len(rows))
                    yield request, EncodedSentence(with_heads(forms, spans), vectors[rows])

    encodings = collect(distinct_sentences(), reads[0].vectors.shape[1])
    return replace(encodings, gains=np.array(gains, np.float32))
