"""Reads cleaned articles. It skims them, reads their passages, and keeps what linking needs."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from escr_jax.formats.cache import Cache
from escr_jax.grouping import Item, group
from escr_jax.news.read.caching import cache_key, from_bytes, to_bytes
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.judging import passages_of, title_words
from escr_jax.news.read.main_report import with_main
from escr_jax.news.read.passages import PageNotes, Readers, ReadPassage, read_passages
from escr_jax.news.read.reads import Read, with_mentions
from escr_jax.news.read.sentence_batches import sentence_inputs
from escr_jax.news.read.skimming import is_skimmed, skimmed
from escr_jax.news.read.status import particular
from escr_jax.news.vectors.large_array import LargeArray, Rows
from escr_jax.nn.batching import network_threads
from escr_jax.progress import log, progress
from escr_jax.text.sentences import locate
from escr_jax.threads import in_threads

_WORDS_AT_ONCE = 48_000  # whose states a thread holds


def read_pages(pages: Sequence[Page], readers: Readers, cache: Cache | None = None) -> list[Read]:
    """Returns all that each page holds. The result for a page does not depend on the others."""
    twins = group(range(len(pages)), (ascii(cache_key(page)) for page in pages))
    distinct = _read_distinct([pages[numbers[0]] for numbers in twins], readers, cache)
    reads = {
        n: replace(read, page=with_mentions(pages[n], read.spans)) if n != numbers[0] else read
        for numbers, read in zip(twins, distinct, strict=True)
        for n in numbers
    }
    return [reads[n] for n in range(len(pages))]


def _read_distinct(pages: Sequence[Page], readers: Readers, cache: Cache | None) -> list[Read]:
    reads: dict[int, Read] = {}
    rows = Rows(np.int8)

    def keep(n: int, read: Read) -> None:
        """Moves the vectors into the batch's table, which goes to disk once it is large."""
        place = rows.append(read.vectors)
        reads[n] = replace(
            read, table=np.zeros(0, np.int8), rows=np.arange(place.start, place.stop)
        )

    if cache:
        for n, page in enumerate(pages):
            if stored := cache.get(cache_key(page)):
                keep(n, from_bytes(stored, page))
        log.info(
            "The cache has %d of the articles; %d are new.", len(reads), len(pages) - len(reads)
        )
    unread = sorted(set(range(len(pages))) - set(reads), key=lambda n: _fingerprint(pages[n]))

    def read_group(numbers: Sequence[int]) -> Iterable[tuple[int, Read]]:
        return zip(numbers, _read_group([pages[n] for n in numbers], readers), strict=True)

    groups = _groups(unread, lambda n: sum(len(words.forms) for words in pages[n].sentences))
    with progress("Reading", len(unread)) as advance:
        for numbered_reads in in_threads(read_group, groups, network_threads()):
            for n, read in numbered_reads:
                if cache:
                    cache.put(cache_key(pages[n]), to_bytes(read))
                keep(n, read)
                advance(1)
    table = LargeArray(rows, readers.encoder.network.encoder.width, np.int8)
    return [replace(reads[n], table=table) for n in range(len(pages))]


def _fingerprint(page: Page) -> int:
    """Returns a number that copies mostly share. Read together, they are encoded only once."""
    longest = max((words.forms for words in page.sentences), key=len)
    return zlib.crc32(ascii(longest).encode())


def _groups(items: Iterable[Item], words_in: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Yields runs of items, each of which has about _WORDS_AT_ONCE words."""
    run, words = [], 0
    for item in items:
        run.append(item)
        if (words := words + words_in(item)) >= _WORDS_AT_ONCE:
            yield run
            run, words = [], 0
    if run:
        yield run


def _read_group(pages: Sequence[Page], readers: Readers) -> list[Read]:
    sentences = {words.forms for page in pages for words in page.sentences}
    sentences |= {title_words(page.document).forms for page in pages} - {()}
    tokenised = sentence_inputs(readers.host.tokenizer, readers.host.budget, list(sentences))
    inputs = {sentence.forms: sentence for sentence in tokenised}
    to_read = skimmed(pages, inputs, readers.skimmer, readers.config) if readers.skimmer else pages
    passages = (p for p in passages_of(to_read) if any(words.forms for words in p.sentences[1:]))
    notes = [_notes(page, readers) for page in pages]
    # Passages count half here, so that a group is one run unless it has a very long page.
    found = [
        read_passage
        for run in _groups(passages, lambda passage: passage.starts[-1] // 2)
        for read_passage in read_passages(run, notes, inputs, readers)
    ]
    by_page = group(found, (passage.page for passage in found))
    return [_joined(page, parts, readers) for page, parts in zip(pages, by_page, strict=True)]


def _notes(page: Page, readers: Readers) -> PageNotes:
    if page.document.mentions is not None:
        given = {locate(page.sentences, m): (m.start, m.end) for m in page.document.mentions}
        return PageNotes(given, set())
    config = readers.config
    if not (readers.student and is_skimmed(page, config)):
        return PageNotes(None, set())
    # An event's facts mostly come from titles, leads and short reports, where the student errs.
    lead = [title_words(page.document), *page.sentences[: config.lead_sentences]]
    return PageNotes(None, {words.forms for words in page.sentences} - {w.forms for w in lead})


def _joined(page: Page, parts: Sequence[ReadPassage], readers: Readers) -> Read:
    """Returns a page with all that its passages hold, and vectors only for what will be linked."""
    spans = np.concatenate([part.spans for part in parts])
    chosen = np.arange(len(spans))
    if page.document.mentions is not None:  # They keep their order, and two may share their words.
        row = {tuple(span): k for k, span in enumerate(spans.tolist())}
        chosen = np.array([row[locate(page.sentences, m)] for m in page.document.mentions], int)
    has_vector = np.zeros(len(page.sentences), bool)
    has_vector[np.concatenate([part.sentences for part in parts])] = True
    views = np.concatenate([part.mention_vectors for part in parts])[chosen]
    vectors = np.vstack(
        [*(part.sentence_vectors for part in parts), views.reshape(-1, views.shape[2])]
    )
    reports = [report for part in parts for report in part.reports]
    read = Read(
        with_mentions(page, spans[chosen]),
        spans[chosen],
        np.concatenate([part.status for part in parts])[chosen],
        np.ones(len(chosen), bool),
        has_vector,
        vectors,
        np.arange(len(vectors)),
        reports=with_main(
            sorted(reports, key=lambda report: min(report.mentions)), readers.reader_config
        ),
        place_names=tuple(name for part in parts for name in part.place_names),
        glosses={form: gloss for part in parts[::-1] for form, gloss in part.glosses.items()},
    )
    if not read.page.detected:
        return read
    config = readers.status.config
    linked = (particular(read.status) > config.link_status) | (read.spans[:, 0] < config.link_lead)
    return read.linking_only(linked | read.in_reports, config.link_lead)
