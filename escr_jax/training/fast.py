"""Training the `fast` model: its detector, then its two pair heads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import jax.numpy as jnp
import numpy as np
import optax
from jax import Array
from scipy.special import expit

from escr_jax.config import FastConfig
from escr_jax.corpus import Batch, Corpus, Document, Floats, Ints, Pairs, numbered
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.splits import gold_stories
from escr_jax.linking.agreement import agreement_features
from escr_jax.linking.candidates import candidate_pairs
from escr_jax.linking.pair_features import PairFeatures
from escr_jax.models.linker import FoldHeads
from escr_jax.pipeline.encoding import Forms, encode
from escr_jax.pipeline.fast import FastModel, cluster, head_logits
from escr_jax.pipeline.gathering import Gathered, gather, split_documents
from escr_jax.progress import log
from escr_jax.training.detection import train_detector
from escr_jax.training.labelled import as_json, conll, read_labelled
from escr_jax.training.loop import Task, fit
from escr_jax.training.samplers import Sampler
from escr_jax.training.workdir import claim_workdir

_UNKNOWN = -1
_FEW_DOCUMENTS = 4


@dataclass
class Scene:
    """Some labelled documents, linked as one corpus. Axes: M mentions, P pairs."""

    gathered: Gathered
    source: PairFeatures
    gold: Ints  # [M]
    fold: Ints  # [M], or _UNKNOWN outside the training data
    pairs: Pairs
    features: Floats  # [P, F]

    def score(self, heads: FoldHeads) -> Pairs:
        """A training pair is scored by the head that did not see its story."""
        logits, fold = head_logits(heads, self.features), self.fold[self.pairs.first]
        own = np.where(fold == _UNKNOWN, logits.mean(1), logits[np.arange(len(fold)), fold])
        return replace(self.pairs, probability=expit(own))

    def use_agreement(self, scorer: FoldHeads) -> None:
        """From now on the features are the re-scorer's."""
        self.features = agreement_features(self.source, self.score(scorer))

    def conll(self, heads: FoldHeads, threshold: float) -> float:
        labels = cluster(self.gathered.evidence, self.score(heads), threshold)
        gold = numbered(mention.cluster for mention in self.gathered.mentions)
        return conll(gold, labels[self.gathered.node])


class Scenes:
    """Makes scenes of these documents, which are encoded once."""

    def __init__(self, model: FastModel, documents: Sequence[Document], folds: Ints) -> None:
        self.model, self.documents, self.folds = model, documents, folds
        raw = [replace(document, mentions=None) for document in documents]
        self.forms = {False: documents, True: raw}
        self.splits = {k: split_documents(own, model.most_words) for k, own in self.forms.items()}
        requests = [r for own in self.splits.values() for split in own for r in split.requests]
        self.encoded = encode(model, model.reader, requests)
        self._phrases: dict[Forms, Ints] = {}

    def _encode_phrases(self, phrases: Sequence[Forms]) -> Ints:
        new = [phrase for phrase in phrases if phrase not in self._phrases]
        self._phrases.update(zip(new, self.model.encode_phrases(new), strict=True))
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
        gold, fold = np.full((2, len(evidence.sentence)), _UNKNOWN)
        clusters: dict[object, int] = {}
        for m, node in zip(gathered.mentions, gathered.node.tolist(), strict=True):
            labelled, fold[node] = self.documents[index[m.doc]], self.folds[index[m.doc]]
            if labelled.is_annotated(m.start):
                overlapping = (
                    g for g in labelled.mentions or () if g.start < m.end and m.start < g.end
                )
                match = next(overlapping, None) if detect else m
                gold[node] = clusters.setdefault(match.cluster if match else m, len(clusters))
        pairs, source = (
            Pairs(len(gold), first, second, np.zeros(len(first))),
            PairFeatures(evidence),
        )
        return Scene(gathered, source, gold, fold, pairs, source(first, second).astype(np.float16))


def training_scenes(model: FastModel, documents: Sequence[Document]) -> list[Scene]:
    """The whole corpus first. Then what else users bring: raw text, one story, a few articles."""
    generator, stories = np.random.default_rng(model.config.seed), gold_stories(documents)
    folds = np.zeros(len(documents), int)
    for n, story in enumerate(sorted(stories, key=len)):
        folds[story] = n % model.config.folds
    scenes, everything = Scenes(model, documents, folds), range(len(documents))
    made = [scenes.make(everything), scenes.make(everything, detect=True)]
    for story in (story for story in stories if len(story) > _FEW_DOCUMENTS):
        shuffled = generator.permutation(story).tolist()
        made.append(scenes.make(shuffled[_FEW_DOCUMENTS:]))
        made += [scenes.make(shuffled[:_FEW_DOCUMENTS], detect=detect) for detect in (False, True)]
    return [scene for scene in made if scene]


def _loss(heads: Any, batch: Batch, key: Array) -> Array:
    losses = optax.sigmoid_binary_cross_entropy(heads(batch, key), batch["label"][:, None])
    folds = jnp.arange(heads.folds)
    seen = (batch["folds"][:, :, None] != folds).all(1)
    return (losses * seen).mean(1) * batch["importance"]


def train_heads(
    heads: FoldHeads, scenes: Sequence[Scene], dev: Scene | None, config: FastConfig, folder: Path
) -> None:
    parts = []
    for scene in scenes:
        ends = np.stack([scene.pairs.first, scene.pairs.second], 1)
        known = (scene.gold[ends] != _UNKNOWN).all(1)
        gold = scene.gold[ends[known]]
        # A cluster's pairs grow with the square of its size, and its worth in the scores does not.
        sizes = np.bincount(scene.gold[scene.gold != _UNKNOWN])[gold]
        parts.append(
            {
                "features": scene.features[known],
                "label": (gold[:, 0] == gold[:, 1]).astype(np.float32),
                "folds": scene.fold[ends[known]].astype(np.int32),
                "importance": (sizes.prod(1) ** -0.125).astype(np.float32),
            }
        )
    data = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    heads.standardise.measure(data["features"])

    def collate(rows: Ints) -> Batch:
        return {key: values[rows] for key, values in data.items()}

    def evaluate() -> dict[str, float]:
        assert dev
        return {"conll": dev.conll(heads, config.threshold)}

    sampler = Sampler(np.ones(len(data["label"]), int), config.batch_size, config.seed)
    fit(Task(heads, sampler, collate, evaluate if dev else None, _loss), config, folder)


def train_fast(config: FastConfig, workdir: Path) -> None:
    labelled = read_labelled(config)
    model = FastModel(config, find_encoder(config.encoder))
    usable = [model.usable(Corpus(tuple(part))) for part in labelled]
    for entry in (entry for corpus in usable for entry in corpus.skipped):
        log.warning("Document %r is left out: %s.", entry.doc, entry.reason)
    train, dev = (corpus.documents for corpus in usable)
    clusters = [mention.cluster for document in train for mention in document.mentions or ()]
    nothing = InputError(
        f"{config.data}: no two like mentions of the training documents share a cluster, so "
        "there is nothing to learn from. Add labelled documents."
    )
    if len(set(clusters)) == len(clusters):
        raise nothing
    claim_workdir(workdir, model, as_json([*train, *dev]))

    log.info("Training the detector on %d documents.", len(train))
    train_detector(model, train, dev, workdir / "detector")
    if not (scenes := training_scenes(model, train)):
        raise nothing
    held_out = (
        Scenes(model, dev, np.full(len(dev), _UNKNOWN)).make(range(len(dev))) if dev else None
    )
    network = model.network
    log.info("Training the scorer.")
    train_heads(network.scorer, scenes, held_out, config, workdir / "scorer")
    for scene in filter(None, [*scenes, held_out]):
        scene.use_agreement(network.scorer)
    log.info("Training the re-scorer.")
    train_heads(network.rescorer, scenes, held_out, config, workdir / "rescorer")
    model.save(workdir)
