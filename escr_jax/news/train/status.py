"""Training the two judges of status: the linear model on words, and the head on vectors."""

from collections.abc import Sequence
from pathlib import Path

import jax.numpy as jnp
import numpy as np
from scipy.sparse import vstack

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.errors import InputError
from escr_jax.grouping import numbered
from escr_jax.news.link.status import KINDS, judge_status, status_features, status_vectors
from escr_jax.news.models.news import NewsModel
from escr_jax.news.networks.news import StatusHead
from escr_jax.news.train.news_scenes import UNKNOWN, NewsScene
from escr_jax.news.train.word_models import fit_linear
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.samplers import Sampler
from escr_jax.progress import log

_HEAD_TRAINING = {"epochs": 10, "batch_size": 256, "learning_rate": 1e-3}
_STATUS_C = 0.2


def train_status(model: NewsModel, scenes: Sequence[NewsScene], folder: Path) -> list[Floats]:
    """Returns the statuses in each scene, by weights that have not seen its corpus."""
    config = model.config.replace(_HEAD_TRAINING)
    known = [(s, rows) for s in scenes if len(rows := np.flatnonzero(s.status != UNKNOWN))]
    if not known:
        raise InputError(f"{config.data}: no mention in it has a word with a status. Label some.")
    words = vstack([status_features(s.evidence, rows) for s, rows in known], format="csr")
    vectors = np.vstack([status_vectors(s.evidence, rows) for s, rows in known])
    labels = np.concatenate([s.status[rows] for s, rows in known])
    folds = numbered(scene.corpus for scene in scenes) % config.folds
    fold = np.repeat(folds, [(scene.status != UNKNOWN).sum() for scene in scenes])

    def fitted(kept: Ints, name: str) -> tuple[Floats, StatusHead]:
        def collate(rows: Ints) -> Batch:
            return {"features": vectors[kept[rows]], "label": labels[kept[rows]]}

        log.info("Training the status: %s.", name)
        weights = fit_linear([(words[kept], labels[kept])], KINDS, _STATUS_C, config)
        head = StatusHead(vectors.shape[1], len(KINDS), config)
        head.standardise.measure(vectors)
        sampler = Sampler(np.ones(len(kept), int), config.batch_size, config.seed)
        fit(Task(head, sampler, collate, None), config, folder / name)
        return weights, head

    weights, model.network.status_head = fitted(np.arange(len(labels)), "all")
    model.network.status[...] = jnp.asarray(weights)
    judges = {k: fitted(np.flatnonzero(fold != k), f"fold-{k}") for k in np.unique(folds)}
    return [
        judge_status(s.evidence, *judges[k], config) for s, k in zip(scenes, folds, strict=True)
    ]
