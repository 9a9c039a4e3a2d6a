"""Trains EPASE, and chooses its threshold."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from escr_jax.arrays import Batch, Ints
from escr_jax.config import EpaseConfig, LemmaConfig
from escr_jax.corpus import Document
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.grouping import components, numbered
from escr_jax.nn.batching import trim_padding
from escr_jax.nn.labelled import as_json, conll, read_labelled
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.samplers import Sampler
from escr_jax.nn.workdir import claim_workdir, is_finished
from escr_jax.papers.epase.documents import given_mentions
from escr_jax.papers.epase.lemma import LemmaModel, split_groups
from escr_jax.papers.epase.method import all_pairs, pair_sampling
from escr_jax.papers.epase.pairs import MentionPairs
from escr_jax.papers.epase.prediction import EpaseModel, check_types
from escr_jax.progress import log

# Tuning tries these values of δ. Those under one half are for BERT_para, which is never sure.
DELTAS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.925, 0.95, 0.965, 0.98, 0.99, 0.995)


class _Split:
    """Holds a split's ordered pairs of mentions inside each document group (§3.1.2)."""

    def __init__(self, model: EpaseModel, documents: Sequence[Document], split: str) -> None:
        self.model, self.given = model, given_mentions(documents)
        self.groups = split_groups(documents, model.config, split)[self.given.document]
        self.gold = numbered(mention.cluster for mention in self.given.mentions)
        first, second = all_pairs(self.groups)
        self.first, self.second = np.concatenate([first, second]), np.concatenate([second, first])
        self.labels = (self.gold[self.first] == self.gold[self.second]).astype(np.int32)
        draws = np.random.default_rng(model.config.seed).random(len(self.labels))
        self.shows_types = draws >= model.config.hide_types  # for each pair, in training

    @cached_property
    def pairs(self) -> MentionPairs:
        return self.model.pairs(self.given)

    def collate(self, rows: Ints) -> Batch:
        batch = self.pairs.collate(self.first[rows], self.second[rows])
        if self.pairs.hides_types:
            shown = self.shows_types[rows]
            batch["phi"][shown] = self.pairs.phi(self.first[rows[shown]], self.second[rows[shown]])
        return trim_padding(batch | {"label": self.labels[rows]})

    def pair_f1(self) -> dict[str, float]:
        """Returns the F1 and average precision of the coreferent class, on a fixed sample."""
        rows = np.random.default_rng(0).permutation(len(self.labels))[: self.model.config.dev_pairs]
        first, second = self.first[rows], self.second[rows]
        scores = self.pairs.probabilities(self.model.network, first, second, "Scoring")
        gold, linked = self.labels[rows], scores > 0.5
        return {
            "pair_f1": float(2 * gold[linked].sum() / max(gold.sum() + linked.sum(), 1)),
            "average_precision": float(average_precision_score(gold, scores)) if gold.any() else 0,
        }

    def best_delta(self, typed: bool) -> float:
        """Returns the δ whose clusters have the best CoNLL F1, with or without event types."""
        links = self.model.links(self.pairs, self.groups, (min(DELTAS), max(DELTAS)), typed)
        scores = {delta: conll(self.gold, components(links, delta)) for delta in DELTAS}
        listed = ", ".join(f"{delta}: {score:.1f}" for delta, score in scores.items())
        log.info("CoNLL F1 on dev by δ%s: %s", "" if typed else ", without types", listed)
        return max(scores, key=scores.__getitem__)


def train_epase(config: EpaseConfig, workdir: Path) -> None:
    """Trains EPASE and saves the weights that score best on dev. With `tune`, dev chooses δ."""
    documents, dev_documents = read_labelled(config)
    check_types([*documents, *dev_documents], config)
    model = EpaseModel(config, find_encoder(config.encoder))
    train = _Split(model, documents, "train")
    if not train.labels.any():
        raise InputError(
            f"{config.data}: no two training mentions in a group share a cluster, so there is "
            "nothing to learn from. Add documents, or lower --config.train_groups."
        )
    lengths = train.pairs.lengths(train.first, train.second)
    claim_workdir(workdir, model, as_json([*documents, *dev_documents]))
    if is_finished(workdir, config):  # Choosing δ again would take minutes.
        return
    dev = _Split(model, dev_documents, "dev") if dev_documents else None
    sampler = Sampler(lengths, config.batch_size, config.seed, pair_sampling(train.labels, config))
    log.info(
        "There are %d ordered pairs to train on, %d of them coreferent. An epoch has %d steps.",
        *(len(train.labels), train.labels.sum(), sampler.steps_per_epoch),
    )
    rates = dict.fromkeys(("s_sem.layers.", "s_sem.w_u."), config.sem_rate)
    evaluate = dev.pair_f1 if dev else None
    fit(Task(model.network, sampler, train.collate, evaluate, rates=rates), config, workdir)
    if dev and config.tune:
        deltas = {"threshold": dev.best_delta(typed=True)}
        if config.optional_types:
            deltas["untyped_threshold"] = dev.best_delta(typed=False)
        model.config = config.replace(deltas)
    model.save(workdir)


def train_lemma(config: LemmaConfig, workdir: Path) -> None:
    """Saves the baseline's config as a model folder, so that it runs as any other model does."""
    model = LemmaModel(config)
    claim_workdir(workdir, model, as_json([d for part in read_labelled(config) for d in part]))
    model.save(workdir)
