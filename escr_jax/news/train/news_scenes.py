"""Labelled news as the later stages see it: whole corpora, and the small ones that users bring."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from escr_jax.arrays import Ints, Pairs
from escr_jax.config import NewsConfig
from escr_jax.corpus import Document
from escr_jax.formats.inputs.labelled_news import LabelledNews, Stretch, Word
from escr_jax.formats.inputs.splits import gold_stories
from escr_jax.grouping import group, numbered
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.retrieval import retrieve
from escr_jax.news.link.stages import MentionNetworks, link_mentions
from escr_jax.news.link.status import KINDS
from escr_jax.news.link.table import Encoded, encode_pages, occurrences, tabulate
from escr_jax.news.read.furniture import Page

UNKNOWN = -1
_DOCUMENTS_PER_PART = 40  # a corpus gives a small one for each so many


@dataclass(frozen=True)
class NewsScene:
    """Axes: M mentions, N documents. A label is a number, or UNKNOWN."""

    evidence: Evidence
    pairs: Pairs
    event: Ints  # [M]
    happening: Ints  # [M], which an attack shares with its deaths
    status: Ints  # [M]; all unknown in a part of a corpus, so that a word teaches once
    story: Ints  # [N]
    corpus: str
    weight: float


def from_documents(documents: Sequence[Document], weight: float) -> list[LabelledNews]:
    """A corpus such as ECB+: with its mentions given, and as raw text."""
    words = {
        d.id: [
            Word(m.start, m.end, str(m.cluster).replace("/", " "), None) for m in d.mentions or ()
        ]
        for d in documents
    }
    prose = {name: [Stretch(w.start, w.end, False) for w in own] for name, own in words.items()}
    raw = tuple(replace(document, mentions=None) for document in documents)
    return [
        LabelledNews("given", tuple(documents), words, weight=weight),
        LabelledNews("raw", raw, words, prose, weight=weight),
    ]


def news_scenes(
    corpus: LabelledNews, pages: Sequence[Page], model: MentionNetworks, config: NewsConfig
) -> Iterator[NewsScene]:
    """The whole corpus first. `pages` are its cleaned documents."""
    if not (pages := [page for page in pages if page.sentences]):
        return
    encoded = encode_pages(pages, model.encoder, model.config)
    yield _scene(corpus, pages, encoded, model)
    for members in _parts(corpus, [page.document for page in pages], config):
        part = _scene(corpus, [pages[i] for i in members], encoded, model)
        yield replace(part, status=np.full_like(part.status, UNKNOWN))


def _parts(
    corpus: LabelledNews, documents: Sequence[Document], config: NewsConfig
) -> Iterator[list[int]]:
    """A few documents from each of a few stories."""
    generator, places = np.random.default_rng(config.seed), range(len(documents))
    stories = group(places, (corpus.stories.get(document.id) for document in documents))
    stories = stories if corpus.stories else gold_stories(documents)
    sizes = np.array([len(story) for story in stories])
    for _ in range(len(documents) // _DOCUMENTS_PER_PART):
        count = min(generator.choice([1, 2, 8]), len(stories))
        chosen = generator.choice(len(stories), count, replace=False, p=sizes / sizes.sum())
        most = generator.integers(2, 16 // count + 4)
        yield [i for story in chosen for i in generator.permutation(stories[story])[:most]]


def _scene(
    corpus: LabelledNews, pages: Sequence[Page], encoded: Encoded, model: MentionNetworks
) -> NewsScene:
    table, copies = tabulate(pages, encoded, model.config)
    evidence = retrieve(table, model.config)
    pairs = link_mentions(evidence, model)
    labelled: dict[int, Word] = {}
    for m, row in zip(*occurrences(pages, copies, table.sentence, table.spans), strict=True):
        over = (word for word in corpus.words[m.doc] if word.start < m.end and m.start < word.end)
        if word := next(over, None):
            labelled[int(row)] = word
    event, happening, status = np.full((3, pairs.size), UNKNOWN)
    rows, words = list(labelled), labelled.values()
    event[rows] = numbered(word.event or row for row, word in labelled.items())
    happening[rows] = numbered(w.event.split("/")[0] if w.event else r for r, w in labelled.items())
    status[rows] = [KINDS.index(word.status) if word.status else UNKNOWN for word in words]
    names = [corpus.stories.get(page.document.id) for page in pages]
    story = np.full(len(table.days), UNKNOWN)
    story[copies.document] = np.where(list(map(bool, names)), numbered(names), UNKNOWN)
    return NewsScene(evidence, pairs, event, happening, status, story, corpus.name, corpus.weight)
