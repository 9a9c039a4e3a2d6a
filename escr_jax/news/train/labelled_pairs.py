"""Turns labelled documents into the pairs of mentions on which the heads of `fast` train."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from escr_jax.arrays import UNKNOWN, Floats, Ints, Pairs
from escr_jax.config import FastConfig
from escr_jax.corpus import Document
from escr_jax.formats.inputs.splits import gold_stories
from escr_jax.grouping import numbered
from escr_jax.news.link.clusters.average_linkage import average_linkage
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.pairs.candidates import candidate_pairs
from escr_jax.news.link.pairs.features import PairFeatures
from escr_jax.news.link.retrieval import retrieve
from escr_jax.news.link.table import encode_pages, occurrences, tabulate
from escr_jax.news.models.fast import FastModel
from escr_jax.news.networks.linker import FoldHeads, head_logits
from escr_jax.news.read.cleaning import split_pages
from escr_jax.nn.labelled import conll
from escr_jax.text.sentences import locate, split_sentences

_FEW_DOCUMENTS, _FEW_LINES = 4, 3  # the sizes of the small corpora that training imitates
_SIZE_POWER = -0.125  # A pair weighs the product of its clusters' sizes, raised to this power.


@dataclass
class LabelledPairs:
    """These are the candidate pairs of documents that are linked as one corpus.

    Axes: M mentions, P pairs, F features.
    """

    evidence: Evidence
    rows: Ints  # for each mention of each document, its row among M
    clusters: Ints  # the gold cluster of each of those mentions, where mentions are given
    gold: Ints  # [M]: each row's gold cluster, or UNKNOWN
    fold: Ints  # [M], or UNKNOWN outside the training data
    pairs: Pairs
    features: Floats  # [P, F]

    def score(self, heads: FoldHeads) -> Pairs:
        """Returns the scored pairs. A training pair is scored by the head not trained on it."""
        logits, fold = head_logits(heads, self.features), self.fold[self.pairs.first]
        log_odds = np.where(fold == UNKNOWN, logits.mean(1), logits[np.arange(len(fold)), fold])
        return replace(self.pairs, probability=expit(log_odds))

    def targets(self) -> tuple[Floats, Floats]:
        """Returns whether each pair corefers, and its weight in the loss (0 if unlabelled)."""
        gold = self.gold[np.stack([self.pairs.first, self.pairs.second])]
        # A cluster's pairs grow with the square of its size, and its worth in the scores does not.
        sizes = np.bincount(self.gold - UNKNOWN)[gold - UNKNOWN]
        importance = (gold != UNKNOWN).all(0) * sizes.prod(0) ** _SIZE_POWER
        return (gold[0] == gold[1]).astype(np.float32), importance.astype(np.float32)

    def conll(self, heads: FoldHeads, config: FastConfig) -> float:
        """Returns the CoNLL F1 of the clusters that these heads' scores give."""
        labels = average_linkage(self.score(heads), config.threshold, config.support)
        return conll(self.clusters, labels[self.rows])


class EncodedDocuments:
    """Encodes labelled documents once, and makes the pairs of any subset of them."""

    def __init__(self, model: FastModel, documents: Sequence[Document], folds: Ints) -> None:
        self.model, self.documents, self.folds = model, documents, folds
        raw = [replace(document, mentions=None) for document in documents]
        encoder = model.sentence_encoder
        versions = {False: documents, True: raw}
        self.pages = {
            detect: split_pages(version, encoder.most_words) for detect, version in versions.items()
        }
        self.encoded = encode_pages([*self.pages[False], *self.pages[True]], encoder, model.config)

    def pairs_among(self, members: Sequence[int], *, detect: bool = False) -> LabelledPairs | None:
        """Returns the pairs among these documents, or None if there is no pair.

        With `detect`, the mentions are the detector's, and take the labels that they overlap.
        """
        config = self.model.config
        if not (pages := [page for i in members if (page := self.pages[detect][i]).sentences]):
            return None
        table, copies = tabulate(pages, self.encoded, config)
        evidence = retrieve(table, config)
        first, second = candidate_pairs(evidence, config)
        if not len(first):
            return None
        index = {self.documents[i].id: i for i in members}
        gold, fold = np.full((2, len(evidence.sentence)), UNKNOWN)
        clusters: dict[object, int] = {}
        mentions, rows = occurrences(pages, copies, evidence.sentence, evidence.spans)
        for mention, row in zip(mentions, rows, strict=True):
            labelled, fold[row] = self.documents[index[mention.doc]], self.folds[index[mention.doc]]
            if labelled.is_annotated(mention.start):
                overlapping = (
                    candidate
                    for candidate in labelled.mentions or ()
                    if candidate.start < mention.end and mention.start < candidate.end
                )
                match = next(overlapping, None) if detect else mention
                gold[row] = clusters.setdefault(match.cluster if match else mention, len(clusters))
        pairs = Pairs(len(gold), first, second, np.zeros(len(first)))
        features = PairFeatures(evidence)(first, second).astype(np.float16)
        return LabelledPairs(
            evidence,
            rows,
            numbered(mention.cluster for mention in mentions),
            gold,
            fold,
            pairs,
            features,
        )


def _snippet(document: Document, generator: np.random.Generator) -> Document:
    """Returns a random labelled sentence of the document, as a document of its own."""
    mentions = document.mentions or ()
    sentences = split_sentences(document.text, mentions)
    words = sentences[locate(sentences, mentions[generator.integers(len(mentions))])[0]]
    name, start, end = f"{document.id}\0", words.starts[0], words.ends[-1]
    inside = (mention for mention in mentions if start <= mention.start and mention.end <= end)
    shifted = tuple(
        replace(mention, doc=name, start=mention.start - start, end=mention.end - start)
        for mention in inside
    )
    return Document(name, document.text[start:end], shifted, date=document.date)


def training_pairs(model: FastModel, documents: Sequence[Document]) -> list[LabelledPairs]:
    """Returns the pairs of the whole corpus, and then those of smaller corpora cut from it.

    The smaller ones imitate what users bring: raw text, one story, a few articles or lines.
    """
    generator, stories = np.random.default_rng(model.config.seed), gold_stories(documents)
    folds = np.zeros(len(documents), int)
    for n, story in enumerate(sorted(stories, key=len)):
        folds[story] = n % model.config.folds
    with_mentions = [i for i, document in enumerate(documents) if document.mentions]
    snippet = {i: len(documents) + n for n, i in enumerate(with_mentions)}
    snippets = [_snippet(documents[i], generator) for i in with_mentions]
    encoded = EncodedDocuments(
        model, [*documents, *snippets], np.append(folds, folds[with_mentions])
    )

    pair_sets = [
        encoded.pairs_among(range(len(documents)), detect=detect) for detect in (False, True)
    ]
    for story in stories:
        shuffled = generator.permutation(story).tolist()
        if len(story) > _FEW_DOCUMENTS:
            pair_sets.append(encoded.pairs_among(shuffled[_FEW_DOCUMENTS:]))
            pair_sets += [
                encoded.pairs_among(shuffled[:_FEW_DOCUMENTS], detect=detect)
                for detect in (False, True)
            ]
        lines = [snippet[i] for i in shuffled if i in snippet]
        pair_sets += [
            encoded.pairs_among(lines[n : n + _FEW_LINES]) for n in range(0, len(lines), _FEW_LINES)
        ]
    return [pair_set for pair_set in pair_sets if pair_set]
