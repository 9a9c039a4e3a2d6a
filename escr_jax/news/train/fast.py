"""Training the `fast` model: its detector, then its two pair heads."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from escr_jax.config import FastConfig
from escr_jax.corpus import Corpus, Document
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.news.link.pairs.scoring import rescorer_features
from escr_jax.news.models.fast import FastModel
from escr_jax.news.networks.linker import FoldHeads
from escr_jax.news.train.detection import train_detector
from escr_jax.news.train.heads import fit_heads
from escr_jax.news.train.scenes import UNKNOWN, Scene, Scenes, training_scenes
from escr_jax.nn.labelled import as_json, read_labelled
from escr_jax.nn.workdir import claim_workdir
from escr_jax.progress import log


def train_heads(
    heads: FoldHeads, scenes: Sequence[Scene], dev: Scene | None, config: FastConfig, folder: Path
) -> None:
    parts = []
    for scene in scenes:
        ends = np.stack([scene.pairs.first, scene.pairs.second], 1)
        same, importance = scene.targets()
        known = importance > 0
        parts.append(
            {
                "features": scene.features[known],
                "label": same[known],
                "folds": scene.fold[ends[known]].astype(np.int32),
                "importance": importance[known],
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
    more: Sequence[Any] = (),
) -> tuple[list[Scene], Scene | None]:
    """Detector and scorer. Returns the scenes of train and of dev, with out-of-fold scores.

    `more` is the data of the run's later stages, as JSON values.
    """
    config = model.config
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
    claim_workdir(workdir, model, [*as_json([*train, *dev]), *more])

    log.info("Training the detector on %d documents.", len(train))
    train_detector(model, train, dev, workdir / "detector")
    if not (scenes := training_scenes(model, train)):
        raise nothing
    held_out = Scenes(model, dev, np.full(len(dev), UNKNOWN)).make(range(len(dev))) if dev else None
    log.info("Training the scorer.")
    train_heads(model.network.scorer, scenes, held_out, config, workdir / "scorer")
    for scene in filter(None, [*scenes, held_out]):
        scene.pairs = scene.score(model.network.scorer)
    return scenes, held_out


def train_rescorer(
    model: FastModel, scenes: Sequence[Scene], dev: Scene | None, workdir: Path
) -> None:
    for scene in filter(None, [*scenes, dev]):
        scene.features = rescorer_features(scene.evidence, scene.pairs, model.config)[:].T
    log.info("Training the re-scorer.")
    train_heads(model.network.rescorer, scenes, dev, model.config, workdir / "rescorer")


def train_fast(config: FastConfig, workdir: Path) -> None:
    model = FastModel(config, find_encoder(config.encoder))
    train_rescorer(model, *train_scorer(model, read_labelled(config), workdir), workdir)
    model.save(workdir)
