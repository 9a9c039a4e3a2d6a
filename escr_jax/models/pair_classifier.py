"""Do two sentences describe the same event? Each model gives [B, 2] logits: no, yes."""

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from escr_jax.corpus import Batch
from escr_jax.models.encoder import Encoder
from escr_jax.models.layers import Dense, Mode, Standardise, dropout, masked_mean, split_key


class PairClassifier(nnx.Module):
    """Örs et al., §3.1: both sentences in one input, classified from its first token."""

    def __init__(self, encoder: Encoder, rate: float, rngs: nnx.Rngs) -> None:
        self.encoder, self.rate = encoder, rate
        self.pooler = Dense(encoder.width, encoder.width, Mode(), rngs)
        self.output = Dense(encoder.width, 2, Mode(), rngs)

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        keys = split_key(key, 2)
        first_token = self.encoder(batch, keys[0]).states[-1][:, 0]
        return self.output(dropout(jnp.tanh(self.pooler(first_token)), self.rate, keys[1]))


class ContextClassifier(nnx.Module):
    """Logistic regression on `features` [B, F] that compare a pair with the rest of its article."""

    def __init__(self, features: int, rngs: nnx.Rngs) -> None:
        self.standardise = Standardise(features)
        self.output = Dense(features, 2, Mode(), rngs)

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        return self.output(self.standardise(batch["features"]))


class PairMLP(nnx.Module):
    """The organisers' baseline (§4.2). They never published its inputs, so these are our choice.

    It sees `u` and `v`, the sentences' unit vectors from a frozen encoder, as their product,
    difference and cosine, and `overlap`, the Jaccard index of the sentences' tokens.
    """

    def __init__(self, width: int, rate: float, rngs: nnx.Rngs) -> None:
        self.rate = rate
        self.hidden = Dense(2 * width + 2, 128, Mode(), rngs)
        self.output = Dense(128, 2, Mode(), rngs)

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        u, v = batch["u"], batch["v"]
        similarities = jnp.stack([(u * v).sum(-1), batch["overlap"]], -1)
        # Centred and scaled up, or the hundreds of other inputs would drown these two.
        features = jnp.concatenate([u * v, jnp.abs(u - v), 10 * (similarities - 0.5)], -1)
        return self.output(dropout(jax.nn.relu(self.hidden(features)), self.rate, key))


def sentence_vector(encoder: Encoder, batch: Batch) -> Array:
    """[B, D]: the mean of the last layer's states, at unit length."""
    mean = masked_mean(encoder(batch).states[-1], batch["mask"])
    return mean / jnp.maximum(jnp.linalg.norm(mean, axis=-1, keepdims=True), 1e-9)


def same_event(model: nnx.Module, batch: Batch) -> Array:
    """[B]: the probability of yes."""
    return jax.nn.softmax(model(batch))[:, 1]
