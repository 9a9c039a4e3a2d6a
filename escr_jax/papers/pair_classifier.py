"""Holds what the pair classifiers share. Each gives [B, 2] logits: two events, and the same."""

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import Dense, Mode, Standardise, masked_mean


class ContextClassifier(nnx.Module):
    """Applies logistic regression to `features` [B, F], which compare a pair with its article."""

    def __init__(self, features: int, rngs: nnx.Rngs) -> None:
        self.standardise = Standardise(features)
        self.output = Dense(features, 2, Mode(), rngs)

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        return self.output(self.standardise(batch["features"]))


def sentence_vector(encoder: Encoder, batch: Batch) -> Array:
    """Returns the mean of the last layer's states at unit length, as [B, D]."""
    mean = masked_mean(encoder(batch).states[-1], batch["mask"])
    return mean / jnp.maximum(jnp.linalg.norm(mean, axis=-1, keepdims=True), 1e-9)


def same_event(model: nnx.Module, batch: Batch) -> Array:
    """Returns the probability that each pair is of one event, as [B]."""
    return jax.nn.softmax(model(batch))[:, 1]
