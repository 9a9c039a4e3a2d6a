"""Puts read articles into one table of their linked mentions, with their reports.

The M linked mentions have the table's rows. The L others are only numbered after them, so that
copies of an article share those numbers too.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from escr_jax.arrays import Floats, Ints
from escr_jax.config import FastConfig
from escr_jax.news.link.events.profiles import ReportTable
from escr_jax.news.link.evidence import Mentions
from escr_jax.news.link.table import Copies, copy_families, tabulate_requests, with_wordings
from escr_jax.news.read.encoding import EncodedSentence, Request, collect
from escr_jax.news.read.pooling import VIEWS, with_heads
from escr_jax.news.read.reads import Read
from escr_jax.news.read.sentence_batches import Forms, SentenceEncoder
from escr_jax.news.read.status import KINDS
from escr_jax.news.reports import Claim, Report

_PHRASES = ("titles", "names", "actors", "victims")  # the fields of a report that quote its article


@dataclass(frozen=True)
class ReadTable:
    mentions: Mentions  # the linked ones
    copies: Copies
    rows_of: list[Ints]  # each read's mentions, among M + L
    status: Floats  # [M + L, KINDS]
    reports: ReportTable

    @property
    def linked(self) -> slice:
        """Returns the part of M + L that is in the table."""
        return slice(len(self.mentions.sentence))


class _Family:
    """Holds the vectors of an article's copies. A mention is linked in all if it is in any."""

    def __init__(self, reads: Sequence[Read], width: int) -> None:
        self._width = width
        # Each value is some rows of vectors, and their gain.
        self._sentences: dict[Forms, tuple[Ints, float]] = {}
        self._mentions: dict[Forms, dict[tuple[int, int], tuple[Ints, float]]] = defaultdict(dict)
        for read in reads:
            forms = read.glossed_sentences
            of_sentences, of_mentions = np.split(read.vectors, [read.has_vector.sum()])
            for s, vector in zip(np.flatnonzero(read.has_vector), of_sentences, strict=True):
                self._sentences.setdefault(forms[s], (vector[None], read.gain))
            views = of_mentions.reshape(-1, len(VIEWS), self._width)
            linked_spans = read.spans[read.linked].tolist()
            for (s, first, last), vectors in zip(linked_spans, views, strict=True):
                self._mentions[forms[s]].setdefault((first, last), (vectors, read.gain))

    def request(self, forms: Forms) -> Request:
        return forms, tuple(sorted(self._mentions.get(forms, ())))

    def vectors(self, request: Request) -> list[tuple[Ints, float]]:
        """Returns the sentence's vector, which is zero if it has none, and its mentions' views."""
        forms, spans = request
        sentence = self._sentences.get(forms) or (np.zeros((1, self._width), np.int8), 1.0)
        return [sentence, *(self._mentions[forms][span] for span in spans or ())]


def tabulate_reads(
    reads: Sequence[Read], encoder: SentenceEncoder, config: FastConfig
) -> ReadTable:
    pages, width = [read.page for read in reads], encoder.network.encoder.width
    families, gains = copy_families(pages, config), array("f")
    requests: list[list[Request]] = [[] for _ in reads]

    def distinct_sentences() -> Iterator[tuple[Request, EncodedSentence]]:
        seen: set[Request] = set()
        for members in families:
            family = _Family([reads[n] for n in sorted(members)], width)
            for n in members:
                requests[n] = list(map(family.request, reads[n].glossed_sentences))
                for request in requests[n]:
                    if request not in seen:
                        seen.add(request)
                        parts = family.vectors(request)
                        gains.extend(gain for rows, gain in parts for _ in range(len(rows)))
                        spans = with_heads(request[0], request[1] or ())
                        yield request, EncodedSentence(spans, np.concatenate([v for v, _ in parts]))

    sentences = collect(distinct_sentences(), width)
    encoded = with_wordings(replace(sentences, gains=np.array(gains, np.float32)), encoder, config)
    titles = [read.glossed_words(read.page.document.title or "") for read in reads]
    mentions, copies = tabulate_requests(pages, families, requests, titles, encoded, config)
    rows_of, count = _rows(reads, mentions, copies)
    status = np.zeros((count, len(KINDS)), np.float32)
    for read, rows in zip(reads, rows_of, strict=True):  # Stored articles come last, and prevail.
        status[rows] = read.status
    return ReadTable(mentions, copies, rows_of, status, _report_table(reads, rows_of, copies))


def _rows(reads: Sequence[Read], mentions: Mentions, copies: Copies) -> tuple[list[Ints], int]:
    """Returns the numbers of each read's mentions, and M + L."""
    places = np.column_stack([mentions.sentence, mentions.spans[:, ::2]]).tolist()
    row = {tuple(place): n for n, place in enumerate(places)}
    rows_of = []
    for read, sentences in zip(reads, copies.sentences, strict=True):
        places = np.column_stack([sentences[read.spans[:, 0]], read.spans[:, 1:]]).tolist()
        rows_of.append(np.array([row.setdefault(tuple(place), len(row)) for place in places], int))
    return rows_of, len(row)


def _glossed(report: Report, read: Read) -> Report:
    """Returns a report with its phrases in English, to be compared with any other's."""

    def in_english(claims: Sequence[Claim]) -> tuple[Claim, ...]:
        return tuple(c._replace(value=" ".join(read.glossed_words(c.value))) for c in claims)

    phrases: dict[str, Any] = {
        name: in_english(getattr(report, name)) for name in _PHRASES if read.glosses
    }
    return replace(report, **phrases) if phrases else report


def _report_table(reads: Sequence[Read], rows_of: Sequence[Ints], copies: Copies) -> ReportTable:
    owners, mentions = [], []
    for n, read in enumerate(reads):
        extents = ((mention.start, mention.end) for mention in read.mentions)
        row = dict(zip(extents, rows_of[n].tolist(), strict=True))
        mentions += [np.array([row[extent] for extent in r.mentions]) for r in read.reports]
        owners += [n] * len(read.reports)
    reports = [_glossed(report, read) for read in reads for report in read.reports]
    published = [reads[n].page.document.date for n in owners]
    return ReportTable(reports, published, np.array(owners, int), copies.document[owners], mentions)
