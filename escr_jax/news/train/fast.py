"""Trains the `fast` model: its detector, then its two pair heads."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from escr_jax.arrays import UNKNOWN
from escr_jax.config import FastConfig
from escr_jax.corpus import Corpus, Document
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.news.link.pairs.scoring import rescorer_features
from escr_jax.news.models.fast import FastModel
from escr_jax.news.networks.linker import FoldHeads
from escr_jax.news.train.detection import train_detector
from escr_jax.news.train.heads import fit_heads
from escr_jax.news.train.labelled_pairs import (
    EncodedDocuments,
    LabelledPairs,
    training_pairs,
)
from escr_jax.nn.labelled import as_json, read_labelled
from escr_jax.nn.workdir import claim_workdir
from escr_jax.progress import log


def train_heads(
    heads: FoldHeads,
    pair_sets: Sequence[LabelledPairs],
    dev: LabelledPairs | None,
    config: FastConfig,
    folder: Path,
) -> None:
    """Trains the heads on the labelled pairs, and keeps the weights that do best on `dev`."""
    parts = []
    for pair_set in pair_sets:
        ends = np.stack([pair_set.pairs.first, pair_set.pairs.second], 1)
        same, importance = pair_set.targets()
        has_label = importance > 0
        parts.append(
            {
                "features": pair_set.features[has_label],
                "label": same[has_label],
                "folds": pair_set.fold[ends[has_label]].astype(np.int32),
                "importance": importance[has_label],
            }
        )
    data = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}

    def evaluate() -> dict[str, float]:
        assert dev
        return {"conll": dev.conll(heads, config)}

    fit_heads(heads, data, evaluate if dev else None, config, folder)


def train_scorer(
    model: FastModel,
    labelled: Iterable[Sequence[Document]],
    workdir: Path,
    later_data: Sequence[Any] = (),
) -> tuple[list[LabelledPairs], LabelledPairs | None]:
    """Trains the detector and the scorer, and returns the pairs of train and of dev.

    The pairs have out-of-fold scores. `later_data` is what the run's later stages train on, as JSON
    values.
    """
    config = model.config
    usable = [model.usable(Corpus(tuple(part))) for part in labelled]
    for entry in (entry for corpus in usable for entry in corpus.skipped):
        log.warning("Document %r is left out: %s.", entry.doc, entry.reason)
    train, dev = (corpus.documents for corpus in usable)
    clusters = [mention.cluster for document in train for mention in document.mentions or ()]
    nothing_to_learn = InputError(
        f"{config.data}: no two like mentions of the training documents share a cluster, so "
        "there is nothing to learn from. Add labelled documents."
    )
    if len(set(clusters)) == len(clusters):
        raise nothing_to_learn
    claim_workdir(workdir, model, [*as_json([*train, *dev]), *later_data])

    log.info("Training the detector on %d documents.", len(train))
    train_detector(model, train, dev, workdir / "detector")
    if not (pair_sets := training_pairs(model, train)):
        raise nothing_to_learn
    held_out = (
        EncodedDocuments(model, dev, np.full(len(dev), UNKNOWN)).pairs_among(range(len(dev)))
        if dev
        else None
    )
    log.info("Training the scorer.")
    train_heads(model.network.scorer, pair_sets, held_out, config, workdir / "scorer")
    for pair_set in filter(None, [*pair_sets, held_out]):
        pair_set.pairs = pair_set.score(model.network.scorer)
    return pair_sets, held_out


def train_rescorer(
    model: FastModel, pair_sets: Sequence[LabelledPairs], dev: LabelledPairs | None, workdir: Path
) -> None:
    """Trains the re-scorer, whose features replace the scorer's in each set of pairs."""
    for pair_set in filter(None, [*pair_sets, dev]):
        pair_set.features = rescorer_features(pair_set.evidence, pair_set.pairs, model.config)[:].T
    log.info("Training the re-scorer.")
    train_heads(model.network.rescorer, pair_sets, dev, model.config, workdir / "rescorer")


def train_fast(config: FastConfig, workdir: Path) -> None:
    model = FastModel(config, find_encoder(config.encoder))
    train_rescorer(model, *train_scorer(model, read_labelled(config), workdir), workdir)
    model.save(workdir)
