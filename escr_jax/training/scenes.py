"""Labelled documents as the pair heads of `fast` see them: whole corpora, large and small."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from escr_jax.corpus import Document, Floats, Ints, Pairs, numbered
from escr_jax.formats.splits import gold_stories
from escr_jax.linking.candidates import candidate_pairs
from escr_jax.linking.pair_features import PairFeatures
from escr_jax.models.linker import FoldHeads
from escr_jax.pipeline.encoding import Forms, encode, encode_phrases
from escr_jax.pipeline.fast import FastModel, cluster, head_logits
from escr_jax.pipeline.gathering import Gathered, gather, split_texts
from escr_jax.text.sentences import locate, split_sentences
from escr_jax.training.labelled import conll

UNKNOWN = -1
_FEW_DOCUMENTS, _FEW_LINES = 4, 3


@dataclass
class Scene:
    """Some labelled documents, linked as one corpus. Axes: M mentions, P pairs."""

    gathered: Gathered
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

    def conll(self, heads: FoldHeads, threshold: float) -> float:
        labels = cluster(self.gathered.evidence, self.score(heads), threshold)
        mentions, nodes = self.gathered.mentions()
        return conll(numbered(mention.cluster for mention in mentions), labels[nodes])


class Scenes:
    """Makes scenes of these documents, which are encoded once."""

    def __init__(self, model: FastModel, documents: Sequence[Document], folds: Ints) -> None:
        self.model, self.documents, self.folds = model, documents, folds
        raw = [replace(document, mentions=None) for document in documents]
        self.forms = {False: documents, True: raw}
        self.splits = {k: split_texts(own, model.most_words) for k, own in self.forms.items()}
        requests = [r for own in self.splits.values() for split in own for r in split.requests]
        self.encoded = encode(model, model.reader, requests)
        self._phrases: dict[Forms, Ints] = {}

    def _encode_phrases(self, phrases: Sequence[Forms]) -> Ints:
        new = [phrase for phrase in phrases if phrase not in self._phrases]
        vectors = encode_phrases(self.model, self.model.reader, new)
        self._phrases.update(zip(new, vectors, strict=True))
        vectors = np.array([self._phrases[phrase] for phrase in phrases], np.int8)
        return vectors.reshape(-1, self.model.encoder.width)

    def make(self, members: Sequence[int], *, detect: bool = False) -> Scene | None:
        """None, if there is no pair."""
        config = self.model.config
        documents = [self.forms[detect][i] for i in members]
        splits = [self.splits[detect][i] for i in members]
        gathered = gather(documents, splits, self.encoded, self._encode_phrases, config)
        evidence = gathered.evidence
        first, second = candidate_pairs(evidence, config.candidates)
        if not len(first):
            return None
        index = {self.documents[i].id: i for i in members}
        gold, fold = np.full((2, len(evidence.sentence)), UNKNOWN)
        clusters: dict[object, int] = {}
        for m, node in zip(*gathered.mentions(), strict=True):
            labelled, fold[node] = self.documents[index[m.doc]], self.folds[index[m.doc]]
            if labelled.is_annotated(m.start):
                overlapping = (
                    g for g in labelled.mentions or () if g.start < m.end and m.start < g.end
                )
                match = next(overlapping, None) if detect else m
                gold[node] = clusters.setdefault(match.cluster if match else m, len(clusters))
        pairs = Pairs(len(gold), first, second, np.zeros(len(first)))
        features = PairFeatures(evidence)(first, second).astype(np.float16)
        return Scene(gathered, gold, fold, pairs, features)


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
