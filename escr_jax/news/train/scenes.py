"""Labelled documents as the pair heads of `fast` see them: whole corpora, large and small."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from escr_jax.arrays import Floats, Ints, Pairs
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

UNKNOWN = -1
_FEW_DOCUMENTS, _FEW_LINES = 4, 3


@dataclass
class Scene:
    """Some labelled documents, linked as one corpus. Axes: M mentions, P pairs."""

    evidence: Evidence
    rows: Ints  # for each mention of each document, its row among M
    clusters: Ints  # and its gold cluster, where mentions are given
    gold: Ints  # [M]
    fold: Ints  # [M], or UNKNOWN outside the training data
    pairs: Pairs
    features: Floats  # [P, F]

    def score(self, heads: FoldHeads) -> Pairs:
        """A training pair is scored by the head that did not see its story."""
        logits, fold = head_logits(heads, self.features), self.fold[self.pairs.first]
        own = np.where(fold == UNKNOWN, logits.mean(1), logits[np.arange(len(fold)), fold])
        return replace(self.pairs, probability=expit(own))

    def targets(self) -> tuple[Floats, Floats]:
        """[P] each: 1 for one event, and the pair's weight in a loss, which is 0 without labels."""
        gold = self.gold[np.stack([self.pairs.first, self.pairs.second])]
        # A cluster's pairs grow with the square of its size, and its worth in the scores does not.
        sizes = np.bincount(self.gold - UNKNOWN)[gold - UNKNOWN]
        importance = (gold != UNKNOWN).all(0) * sizes.prod(0) ** -0.125
        return (gold[0] == gold[1]).astype(np.float32), importance.astype(np.float32)

    def conll(self, heads: FoldHeads, config: FastConfig) -> float:
        labels = average_linkage(self.score(heads), config.threshold, config.support)
        return conll(self.clusters, labels[self.rows])


class Scenes:
    """Makes scenes of these documents, which are encoded once."""

    def __init__(self, model: FastModel, documents: Sequence[Document], folds: Ints) -> None:
        self.model, self.documents, self.folds = model, documents, folds
        raw = [replace(document, mentions=None) for document in documents]
        encoder = model.sentence_encoder
        forms = {False: documents, True: raw}
        self.pages = {k: split_pages(own, encoder.most_words) for k, own in forms.items()}
        self.encoded = encode_pages([*self.pages[False], *self.pages[True]], encoder, model.config)

    def make(self, members: Sequence[int], *, detect: bool = False) -> Scene | None:
        """None, if there is no pair."""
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
        for m, node in zip(mentions, rows, strict=True):
            labelled, fold[node] = self.documents[index[m.doc]], self.folds[index[m.doc]]
            if labelled.is_annotated(m.start):
                overlapping = (
                    g for g in labelled.mentions or () if g.start < m.end and m.start < g.end
                )
                match = next(overlapping, None) if detect else m
                gold[node] = clusters.setdefault(match.cluster if match else m, len(clusters))
        pairs = Pairs(len(gold), first, second, np.zeros(len(first)))
        features = PairFeatures(evidence)(first, second).astype(np.float16)
        return Scene(
            evidence, rows, numbered(m.cluster for m in mentions), gold, fold, pairs, features
        )


def _snippet(document: Document, generator: np.random.Generator) -> Document:
    """One of its labelled sentences, as a document of its own."""
    mentions = document.mentions or ()
    sentences = split_sentences(document.text, mentions)
    words = sentences[locate(sentences, mentions[generator.integers(len(mentions))])[0]]
    name, start, end = f"{document.id}\0", words.starts[0], words.ends[-1]
    inside = (m for m in mentions if start <= m.start and m.end <= end)
    own = tuple(replace(m, doc=name, start=m.start - start, end=m.end - start) for m in inside)
    return Document(name, document.text[start:end], own, date=document.date)


def training_scenes(model: FastModel, documents: Sequence[Document]) -> list[Scene]:
    """The whole corpus, and what else users bring: raw text, one story, a few articles or lines."""
    generator, stories = np.random.default_rng(model.config.seed), gold_stories(documents)
    folds = np.zeros(len(documents), int)
    for n, story in enumerate(sorted(stories, key=len)):
        folds[story] = n % model.config.folds
    cut = [i for i, document in enumerate(documents) if document.mentions]
    snippet = {i: len(documents) + n for n, i in enumerate(cut)}
    snippets = [_snippet(documents[i], generator) for i in cut]
    scenes = Scenes(model, [*documents, *snippets], np.append(folds, folds[cut]))

    made = [scenes.make(range(len(documents)), detect=detect) for detect in (False, True)]
    for story in stories:
        shuffled = generator.permutation(story).tolist()
        if len(story) > _FEW_DOCUMENTS:
            made.append(scenes.make(shuffled[_FEW_DOCUMENTS:]))
            made += [scenes.make(shuffled[:_FEW_DOCUMENTS], detect=d) for d in (False, True)]
        lines = [snippet[i] for i in shuffled if i in snippet]
        made += [scenes.make(lines[n : n + _FEW_LINES]) for n in range(0, len(lines), _FEW_LINES)]
    return [scene for scene in made if scene]
