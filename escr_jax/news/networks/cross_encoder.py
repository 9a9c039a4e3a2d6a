"""One pass scores all pairs of mentions in a passage. Axes: B passages, T tokens, K mentions."""

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import Standardise, dropout


class CrossEncoder(nnx.Module):
    """Scores each pair of a passage's mentions by the cosine of their states.

    Beside the encoder's inputs, a batch has `pool` [B, K, T], which marks each mention's tokens.
    There is no network on top, because one would memorise the training stories.
    """

    def __init__(self, encoder: Encoder, rate: float) -> None:
        self.encoder, self.rate = encoder, rate
        self.standardise = Standardise(encoder.width)
        self.scale, self.bias = nnx.Param(jnp.array([8.0])), nnx.Param(jnp.array([-4.0]))

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        """Returns the logit of each pair of mentions: [B, K, K]."""
        vectors = dropout(self.standardise(mention_states(self, batch)), self.rate, key)
        vectors *= jax.lax.rsqrt(jnp.square(vectors).sum(-1, keepdims=True) + 1e-6)
        return self.scale[...] * (vectors @ vectors.swapaxes(1, 2)) + self.bias[...]


def mention_states(network: CrossEncoder, batch: Batch) -> Array:
    """Returns each mention's pooled state in the encoder's last layer: [B, K, D]."""
    return batch["pool"] @ network.encoder(batch).states[-1]


def pair_logits(network: CrossEncoder, batch: Batch) -> Array:
    return network(batch)
