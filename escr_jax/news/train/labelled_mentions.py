"""Links the mentions of labelled news and attaches their labels, to train the `news` model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from escr_jax.arrays import UNKNOWN, Ints, Pairs
from escr_jax.config import NewsConfig
from escr_jax.corpus import Document
from escr_jax.formats.inputs.labelled_news import LabelledNews, Stretch, Word
from escr_jax.formats.inputs.splits import gold_stories
from escr_jax.grouping import group, numbered
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.retrieval import retrieve
from escr_jax.news.link.stages import MentionNetworks, link_mentions
from escr_jax.news.link.table import Encoded, encode_pages, occurrences, tabulate
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.status import KINDS

_DOCUMENTS_PER_PART = 40  # One small corpus is sampled for every so many documents of a large one.


@dataclass(frozen=True)
class LabelledMentions:
    """These are the mentions of one corpus, with their scored pairs and their labels.

    A label is a number, or UNKNOWN. Axes: M mentions, N documents.
    """

    evidence: Evidence
    pairs: Pairs
    event: Ints  # [M]
    happening: Ints  # [M]: a wider label, which an attack shares with its deaths
    status: Ints  # [M]; UNKNOWN in a sample of a corpus, so that no word is learnt twice
    story: Ints  # [N]
    corpus: str
    weight: float


def from_documents(documents: Sequence[Document], weight: float) -> list[LabelledNews]:
    """Returns a corpus such as ECB+ as labelled news, once with its mentions and once raw."""
    words = {
        document.id: [
            Word(mention.start, mention.end, str(mention.cluster).replace("/", " "), None)
            for mention in document.mentions or ()
        ]
        for document in documents
    }
    prose = {
        name: [Stretch(word.start, word.end, False) for word in labelled]
        for name, labelled in words.items()
    }
    raw = tuple(replace(document, mentions=None) for document in documents)
    return [
        LabelledNews("given", tuple(documents), words, weight=weight),
        LabelledNews("raw", raw, words, prose, weight=weight),
    ]


def mention_sets(
    corpus: LabelledNews, pages: Sequence[Page], model: MentionNetworks, config: NewsConfig
) -> Iterator[LabelledMentions]:
    """Yields the mentions of the whole corpus, and then those of small samples of it.

    `pages` are the corpus's cleaned documents.
    """
    if not (pages := [page for page in pages if page.sentences]):
        return
    encoded = encode_pages(pages, model.encoder, model.config)
    yield _labelled_mentions(corpus, pages, encoded, model)
    for members in _parts(corpus, [page.document for page in pages], config):
        part = _labelled_mentions(corpus, [pages[i] for i in members], encoded, model)
        yield replace(part, status=np.full_like(part.status, UNKNOWN))


def _parts(
    corpus: LabelledNews, documents: Sequence[Document], config: NewsConfig
) -> Iterator[list[int]]:
    """Yields samples of the corpus, each with a few documents from each of a few stories."""
    generator, indices = np.random.default_rng(config.seed), range(len(documents))
    stories = group(indices, (corpus.stories.get(document.id) for document in documents))
    stories = stories if corpus.stories else gold_stories(documents)
    sizes = np.array([len(story) for story in stories])
    for _ in range(len(documents) // _DOCUMENTS_PER_PART):
        count = min(generator.choice([1, 2, 8]), len(stories))
        chosen = generator.choice(len(stories), count, replace=False, p=sizes / sizes.sum())
        per_story = generator.integers(2, 16 // count + 4)
        yield [i for story in chosen for i in generator.permutation(stories[story])[:per_story]]


def _labelled_mentions(
    corpus: LabelledNews, pages: Sequence[Page], encoded: Encoded, model: MentionNetworks
) -> LabelledMentions:
    table, copies = tabulate(pages, encoded, model.config)
    evidence = retrieve(table, model.config)
    pairs = link_mentions(evidence, model)
    labelled: dict[int, Word] = {}
    for mention, row in zip(*occurrences(pages, copies, table.sentence, table.spans), strict=True):
        overlapping = (
            word
            for word in corpus.words[mention.doc]
            if word.start < mention.end and mention.start < word.end
        )
        if word := next(overlapping, None):
            labelled[int(row)] = word
    event, happening, status = np.full((3, pairs.size), UNKNOWN)
    rows, words = list(labelled), labelled.values()
    event[rows] = numbered(word.event or row for row, word in labelled.items())
    happening[rows] = numbered(
        word.event.split("/")[0] if word.event else row for row, word in labelled.items()
    )
    status[rows] = [KINDS.index(word.status) if word.status else UNKNOWN for word in words]
    names = [corpus.stories.get(page.document.id) for page in pages]
    story = np.full(len(table.days), UNKNOWN)
    story[copies.document] = np.where(list(map(bool, names)), numbered(names), UNKNOWN)
    return LabelledMentions(
        evidence, pairs, event, happening, status, story, corpus.name, corpus.weight
    )
