"""Reads cleaned articles: one encoder pass gives their mentions, vectors and reports."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.config import FastConfig, ReaderConfig
from escr_jax.formats.cache import Cache
from escr_jax.news.networks.reader import ArticleNetwork
from escr_jax.news.read.claims import JudgedPassage, report_of
from escr_jax.news.read.encoding import (
    EncodedSentence,
    Encodings,
    Request,
    collect,
    encoded_sentences,
)
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.judging import grouped_mentions, judge_passages, passages_of, title_words
from escr_jax.news.read.reads import Read, reads_of, requests_of
from escr_jax.news.read.sentence_batches import Forms, SentenceEncoder
from escr_jax.news.reports import Extent, PlaceName, Report
from escr_jax.news.vectors.large_array import LargeArray, Rows
from escr_jax.text.sentences import locate

_WordSpans = list[tuple[int, int]]  # the first word, and the word after the last, of each mention


@dataclass(frozen=True)
class Readers:
    """These are the networks that read an article, and the caches of their sentences."""

    config: FastConfig
    encoder: SentenceEncoder
    cache: Cache | None
    # The host is the encoder that the reader was trained on. If it is not `encoder`, both run.
    host: SentenceEncoder
    host_cache: Cache | None
    network: ArticleNetwork
    reader_config: ReaderConfig


def read_pages(pages: Sequence[Page], readers: Readers) -> list[Read]:
    """Returns all that each page holds. The result for a page does not depend on the others."""
    requests = [requests_of(page) for page in pages]
    encodings, word_vectors = _encode(pages, requests, readers)
    passages = list(passages_of(pages))
    reports: dict[int, list[Report]] = defaultdict(list)
    names: dict[int, list[PlaceName]] = defaultdict(list)
    spans = [_Spans(page, asked, encodings) for page, asked in zip(pages, requests, strict=True)]
    for n, logits in judge_passages(readers.network, passages, word_vectors):
        judged, page = JudgedPassage(passages[n], logits, readers.reader_config), passages[n].page
        names[page] += judged.place_names()
        for members in grouped_mentions(logits, readers.reader_config):
            if extents := spans[page].claim(judged, members):
                reports[page].append(report_of(judged, members, extents))
    requests = [page_spans.requests() for page_spans in spans]
    if lacking := [
        request for asked in requests for request in asked if request not in encodings.number
    ]:
        additions = encoded_sentences(
            readers.encoder, lacking, readers.config, readers.cache, "additions"
        )
        encodings = collect(chain(encodings.items(), additions), encodings.vectors.width)
    return [
        replace(
            read, reports=_with_main(reports[n], readers.reader_config), place_names=tuple(names[n])
        )
        for n, read in enumerate(reads_of(pages, encodings, requests))
    ]


def _encode(
    pages: Sequence[Page], requests: Sequence[Sequence[Request]], readers: Readers
) -> tuple[Encodings, Callable[[Forms], Ints]]:
    """Returns the sentences, and a function that gives the reader's vectors of their words."""
    asked = [request for page in requests for request in page]
    titles: list[Request] = [
        (title_forms, ()) for page in pages if (title_forms := title_words(page.document).forms)
    ]
    rows: dict[Forms, slice] = {}
    table = Rows(np.int8)

    def keeping_words(
        sentences: Iterator[tuple[Request, EncodedSentence]],
    ) -> Iterator[tuple[Request, EncodedSentence]]:
        for request, sentence in sentences:
            if request[0] not in rows and sentence.words is not None:
                rows[request[0]] = table.append(sentence.words)
            yield request, sentence

    config, width = readers.config, readers.encoder.widths[0]
    if readers.host is readers.encoder:
        sentences = encoded_sentences(
            readers.encoder, asked + titles, config, readers.cache, "sentences"
        )
        encodings = collect(keeping_words(sentences), width)
    else:
        encodings = collect(
            encoded_sentences(readers.encoder, asked, config, readers.cache, "sentences"), width
        )
        unmarked: list[Request] = [(forms, ()) for forms, _ in asked + titles]
        for _ in keeping_words(
            encoded_sentences(
                readers.host, unmarked, config, readers.host_cache, "reader's sentences"
            )
        ):
            pass
    vectors = LargeArray(table, readers.host.widths[1], np.int8)
    return encodings, lambda forms: vectors[rows[forms]]


class _Spans:
    """Holds a page's mentions, and adds those that the reader finds and the detector missed."""

    def __init__(self, page: Page, requests: Sequence[Request], encodings: Encodings) -> None:
        self._page, self._requests, self._encodings = page, requests, encodings
        self._added: dict[int, _WordSpans] = defaultdict(list)
        self._claimed: set[Extent] = set()
        self._given: dict[tuple[int, int, int], Extent] = {
            locate(page.sentences, mention): (mention.start, mention.end)
            for mention in page.document.mentions or ()
        }

    def claim(self, judged: JudgedPassage, members: Ints) -> dict[int, Extent]:
        """Returns the mention over each of an event's candidates. No two events share one."""
        extents = {}
        for k in members.tolist():
            sentence, word = judged.words[k]
            extent = sentence and self._mention_over(judged.passage.first + sentence - 1, word)
            if extent and extent not in self._claimed:
                extents[k] = extent
        self._claimed.update(extents.values())
        return extents

    def _mention_over(self, sentence: int, word: int) -> Extent | None:
        """Returns the shortest mention over a word, adding one if mentions were not given."""
        words = self._page.sentences[sentence]
        spans = self._encodings.spans_of(self._requests[sentence]) + self._added[sentence]
        covering = [(last - first, first, last) for first, last in spans if first <= word < last]
        if self._page.document.mentions is not None:
            return self._given[sentence, *min(covering)[1:]] if covering else None
        if not covering and not words.forms[word].isalpha():
            return None
        if not covering:
            self._added[sentence].append((word, word + 1))
        _, first, last = min(covering, default=(1, word, word + 1))
        return words.starts[first], words.ends[last - 1]

    def requests(self) -> list[Request]:
        """Returns what to ask of the encoder for each sentence, with the added mentions."""
        return [
            (request[0], tuple(sorted(self._encodings.spans_of(request) + added)))
            if (added := self._added.get(s))
            else request
            for s, request in enumerate(self._requests)
        ]


def _with_main(reports: Sequence[Report], config: ReaderConfig) -> tuple[Report, ...]:
    """Returns the reports in the order of the text, with the likeliest main one marked."""
    reports = sorted(reports, key=lambda report: min(report.mentions))

    def standing(report: Report) -> float:
        """Discounts statements, so an article on remarks about an incident is filed under it."""
        is_saying = report.kinds.get("statement", 0)
        return report.main * report.certainty * (1 - config.statement_discount * is_saying)

    main = max(reports, key=standing, default=None)
    return tuple(
        replace(report, is_main=report is main and report.main > config.main_threshold)
        for report in reports
    )
