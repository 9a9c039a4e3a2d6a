"""Do two sentences describe the same event? Each model gives [B, 2] logits: no, yes."""

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import Dense, Mode, Standardise, masked_mean


class ContextClassifier(nnx.Module):
    """Logistic regression on `features` [B, F] that compare a pair with the rest of its article."""

    def __init__(self, features: int, rngs: nnx.Rngs) -> None:
        self.standardise = Standardise(features)
        self.output = Dense(features, 2, Mode(), rngs)

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        return self.output(self.standardise(batch["features"]))


def sentence_vector(encoder: Encoder, batch: Batch) -> Array:
    """[B, D]: the mean of the last layer's states, at unit length."""
    mean = masked_mean(encoder(batch).states[-1], batch["mask"])
    return mean / jnp.maximum(jnp.linalg.norm(mean, axis=-1, keepdims=True), 1e-9)


def same_event(model: nnx.Module, batch: Batch) -> Array:
    """[B]: the probability of yes."""
    return jax.nn.softmax(model(batch))[:, 1]
