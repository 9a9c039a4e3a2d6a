"""Runs the reader's network over whole articles. Axes: W slots for words, K candidates."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import jax
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import expit

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.config import ReaderConfig
from escr_jax.corpus import Document
from escr_jax.grouping import group
from escr_jax.news.networks.reader import GAP, TRAITS, WORD_SCALE, ArticleNetwork
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.layout import lay_out, sentence_starts
from escr_jax.news.read.sentence_batches import Forms
from escr_jax.nn.batching import run_batches
from escr_jax.text.language import language_within
from escr_jax.text.words import Words, split_words

PASSAGE_SLOTS = 2048  # the most that are read at once
_LENGTHS = (128, 512, 1024, PASSAGE_SLOTS)  # in slots; there are few, as each one is compiled
_TITLE_WORDS = 60


@dataclass(frozen=True)
class Passage:
    """This is an article, or a stretch of a very long one, which the reader judges at once."""

    page: int  # its article's position in the batch
    document: Document
    sentences: list[Words]  # The first is the title. It may be empty, as a skipped sentence is.
    first: int  # the position among the page's sentences of the one after the title

    @cached_property
    def starts(self) -> list[int]:
        return sentence_starts([words.forms for words in self.sentences]).tolist()

    def word_at(self, slot: int) -> tuple[int, int]:
        """Returns the sentence of a slot, and its word there."""
        sentence = bisect_right(self.starts, slot) - 1
        return sentence, slot - self.starts[sentence]

    def text_of(self, sentence: int) -> str:
        """Returns the text in which a sentence's offsets count."""
        return self.document.text if sentence else self.document.title or ""


def title_words(document: Document, most: int = _TITLE_WORDS) -> Words:
    """Returns the title's first words. Their language is the text's, unless it clearly differs."""
    title = document.title or ""
    return split_words(title, language=language_within(title, document.language or "en"))[:most]


def passages_of(pages: Sequence[Page]) -> Iterator[Passage]:
    for n, page in enumerate(pages):
        sentences, first = [title_words(page.document)], 0
        size = len(sentences[0].forms) + GAP
        for s, words in enumerate(page.sentences):
            if size + len(words.forms) + GAP > PASSAGE_SLOTS:
                yield Passage(n, page.document, sentences, first)
                sentences, first, size = [split_words("")], s, GAP
            sentences.append(words)
            size += len(words.forms) + GAP
        yield Passage(n, page.document, sentences, first)


def _judge(network: ArticleNetwork, batch: Batch) -> Batch:
    """Returns the network's logits, with only the best ends of each candidate's title."""
    logits = network(batch["vectors"] / WORD_SCALE, batch)
    ends = jax.nn.softmax(logits.pop("title ends"))
    return logits | {"title ends": ends.argmax(-1), "title sure": ends.max(-1).prod(-1)}


def judge_passages(
    network: ArticleNetwork, passages: Sequence[Passage], vectors: Callable[[int, Forms], Ints]
) -> Iterator[tuple[int, Batch]]:
    """Yields each passage's index with its logits.

    `vectors` gives those of a sentence's words, for the index of its passage.
    """
    sizes = [passage.starts[-1] for passage in passages]
    lengths = np.array(_LENGTHS)[np.searchsorted(_LENGTHS, sizes)]

    def row(n: int) -> Batch:
        sentences = [words.forms for words in passages[n].sentences]
        word_vectors = np.concatenate([vectors(n, forms) for forms in sentences if forms])
        arrays = lay_out(passages[n].sentences, lengths[n])
        arrays["vectors"] = np.zeros((lengths[n], word_vectors.shape[1]), np.int8)
        arrays["vectors"][arrays["words"]] = word_vectors
        if passages[n].first:  # The start of a later stretch is no lead.
            arrays["sentence"] += passages[n].first
        return arrays

    def collate(indices: Ints) -> Batch:
        rows = list(map(row, indices))
        return {name: np.stack([arrays[name] for arrays in rows]) for name in rows[0]}

    for indices, logits in run_batches(_judge, network, lengths, collate, None):
        for b, n in enumerate(indices.tolist()):
            yield n, {name: values[b] for name, values in logits.items()}


def mention_probabilities(logits: Batch) -> Floats:
    """Returns the probability that each candidate names an event: [K]."""
    return expit(logits["traits"][:, TRAITS.index("mention")]) * logits["present"]


def grouped_mentions(logits: Batch, config: ReaderConfig) -> list[Ints]:
    """Returns for each event of a passage its candidates, with the surest first."""
    probability = mention_probabilities(logits)
    order = np.argsort(-probability, kind="stable")
    chosen = order[probability[order] > config.mention_threshold]
    if len(chosen) < 2:
        return [chosen] * len(chosen)
    apart = squareform(expit(-logits["same event"][np.ix_(chosen, chosen)]), checks=False)
    labels = fcluster(linkage(apart, "average"), 1 - config.same_event_threshold, "distance")
    return [np.array(members) for members in group(chosen.tolist(), labels.tolist())]
