"""Trains the two classifiers of status: a linear model on words, and a head on vectors."""

from collections.abc import Sequence
from pathlib import Path

import jax.numpy as jnp
import numpy as np
from scipy.sparse import vstack

from escr_jax.arrays import UNKNOWN, Batch, Floats, Ints
from escr_jax.errors import InputError
from escr_jax.grouping import numbered
from escr_jax.news.link.evidence import Mentions
from escr_jax.news.models.news import NewsModel
from escr_jax.news.networks.news import StatusHead
from escr_jax.news.read.status import (
    KINDS,
    STATUS_VIEWS,
    StatusJudge,
    status_features,
    status_vectors,
)
from escr_jax.news.train.labelled_mentions import LabelledMentions
from escr_jax.news.train.word_models import fit_linear
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.samplers import Sampler
from escr_jax.progress import log

# These settings replace the config's while the head trains.
_HEAD_TRAINING = {"epochs": 10, "batch_size": 256, "learning_rate": 1e-3}
_INVERSE_PENALTY = 0.2  # the inverse of the linear model's L2 penalty


def train_status(
    model: NewsModel, mention_sets: Sequence[LabelledMentions], folder: Path
) -> list[Floats]:
    """Trains both classifiers, and returns the out-of-fold statuses of each set's mentions."""
    config = model.config.replace(_HEAD_TRAINING)
    labelled = [
        (mentions, rows)
        for mentions in mention_sets
        if len(rows := np.flatnonzero(mentions.status != UNKNOWN))
    ]
    if not labelled:
        raise InputError(f"{config.data}: no mention in it has a word with a status. Label some.")
    words = vstack(
        [status_features(mentions.evidence, rows) for mentions, rows in labelled], format="csr"
    )
    vectors = np.vstack([_vectors(mentions.evidence, rows) for mentions, rows in labelled])
    labels = np.concatenate([mentions.status[rows] for mentions, rows in labelled])
    folds = numbered(mentions.corpus for mentions in mention_sets) % config.folds
    fold = np.repeat(folds, [(mentions.status != UNKNOWN).sum() for mentions in mention_sets])

    def fitted(kept: Ints, name: str) -> StatusJudge:
        def collate(rows: Ints) -> Batch:
            return {"features": vectors[kept[rows]], "label": labels[kept[rows]]}

        log.info("Training the status: %s.", name)
        weights = fit_linear([(words[kept], labels[kept])], KINDS, _INVERSE_PENALTY, config)
        head = StatusHead(vectors.shape[1], len(KINDS), config)
        head.standardise.measure(vectors)
        sampler = Sampler(np.ones(len(kept), int), config.batch_size, config.seed)
        fit(Task(head, sampler, collate, None), config, folder / name)
        return StatusJudge(weights, head, config)

    judge = fitted(np.arange(len(labels)), "all")
    assert judge.head
    model.network.status[...], model.network.status_head = jnp.asarray(judge.weights), judge.head
    judges = {k: fitted(np.flatnonzero(fold != k), f"fold-{k}") for k in np.unique(folds)}
    return [
        judge_table(mentions.evidence, judges[k])
        for mentions, k in zip(mention_sets, folds, strict=True)
    ]


def _vectors(mentions: Mentions, rows: Ints) -> Floats:
    views = {name: mentions.views[name].values[rows] for name in STATUS_VIEWS}
    return status_vectors(views, mentions.sentence_vectors.values[mentions.sentence[rows]])


def judge_table(mentions: Mentions, judge: StatusJudge) -> Floats:
    """Returns the probability of each status for each mention of a table."""
    rows = np.arange(len(mentions.sentence))
    return judge(status_features(mentions, rows), _vectors(mentions, rows))
