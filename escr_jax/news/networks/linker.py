"""Defines the heads that score a pair from its features. Axes: B pairs, F features, E folds."""

from typing import Any

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch, Floats
from escr_jax.nn.batching import run_rows
from escr_jax.nn.layers import Standardise, dropout, gelu


class FoldHeads(nnx.Module):
    """Holds a small network for each fold of the training stories, which trains on the others.

    So each training pair has a score from a head that never saw it, and new pairs get the mean.
    """

    def __init__(self, features: int, width: int, folds: int, rate: float, rngs: nnx.Rngs) -> None:
        def kernel(*shape: int) -> nnx.Param[Array]:
            return nnx.Param(jax.random.normal(rngs.params(), shape) * (2 * shape[-2]) ** -0.5)

        self.rate, self.folds = rate, folds
        self.standardise = Standardise(features)
        self.hidden = kernel(features, folds * width)
        self.hidden_bias = nnx.Param(jnp.zeros(folds * width))
        self.output, self.output_bias = kernel(width, folds), nnx.Param(jnp.zeros(folds))
        self.direct = nnx.Param(jnp.zeros((features, folds)))

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        """Returns each fold's logits [B, E] for `features` [B, F]."""
        # A corpus unlike the training data must not push a feature far beyond what was seen.
        features = jnp.clip(self.standardise(batch["features"]), -6, 6)
        hidden = dropout(gelu(features @ self.hidden[...] + self.hidden_bias[...]), self.rate, key)
        mixed = (hidden.reshape(len(features), -1, self.folds) * self.output[...]).sum(1)
        return mixed + features @ self.direct[...] + self.output_bias[...]


def _logits(heads: Any, batch: Batch) -> Array:
    return heads(batch)


def head_logits(heads: nnx.Module, features: Floats) -> Floats:
    """Returns the logits of any head that reads `features` [B, F]. B must be at least 1."""
    return run_rows(_logits, heads, "features", features)


def mean_logits(heads: FoldHeads, features: Floats) -> Floats:
    return head_logits(heads, features).mean(1)
