"""Fits the small heads that judge a pair from its features."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

from escr_jax.arrays import Batch, Ints
from escr_jax.config import Config
from escr_jax.news.networks.linker import FoldHeads
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.samplers import Sampler


def _loss(heads: Any, batch: Batch, key: Array) -> Array:
    """Returns each pair's loss, over the heads of the folds that the pair is not in."""
    losses = optax.sigmoid_binary_cross_entropy(heads(batch, key), batch["label"][:, None])
    folds = jnp.arange(heads.folds)
    may_learn = (batch["folds"][:, :, None] != folds).all(1)
    return (losses * may_learn).mean(1) * batch["importance"]


def fit_heads(
    heads: FoldHeads,
    data: Batch,
    evaluate: Callable[[], dict[str, float]] | None,
    config: Config,
    folder: Path,
) -> None:
    """Trains the heads. `data` has each pair's `features`, `label`, `importance` and `folds`."""
    heads.standardise.measure(data["features"])

    def collate(rows: Ints) -> Batch:
        return {key: values[rows] for key, values in data.items()}

    sampler = Sampler(np.ones(len(data["label"]), int), config.batch_size, config.seed)
    fit(Task(heads, sampler, collate, evaluate, _loss), config, folder)
