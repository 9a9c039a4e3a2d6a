"""The skimmer's network guesses from embeddings alone where the reader would find an event.

Axes: B rows of packed sentences, T tokens.
"""

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch
from escr_jax.config import SkimmerConfig
from escr_jax.nn.layers import Dense, Mode, Norm, dropout, gelu, split_key

# A token's standing says whether the lead has it, and how often the article does, up to this.
MOST_REPEATS = 6
STANDINGS = 2 * MOST_REPEATS
_DILATIONS = (1, 2, 4)
_PRIOR_LOGIT = -4  # Few tokens name an event.


class SkimmerNetwork(nnx.Module):
    """These are convolutions over the encoder's embeddings, which do not reach across sentences."""

    def __init__(self, embedding_width: int, config: SkimmerConfig) -> None:
        rngs, width, self.rate = nnx.Rngs(config.seed), config.width, config.dropout
        self.norm = Norm(embedding_width, 1e-5, Mode())
        self.embeddings = Dense(embedding_width, width, Mode(), rngs)
        self.standings = Dense(STANDINGS, width, Mode(), rngs)
        self.convolutions = nnx.List([Dense(3 * width, width, Mode(), rngs) for _ in _DILATIONS])
        self.output = Dense(width, 1, Mode(), rngs)

    def __call__(self, embeddings: Array, batch: Batch, key: Array | None = None) -> Array:
        """Returns [B, T] logits that a token names an event, given its `standing` [B, T]."""
        keys, sentence = split_key(key, len(_DILATIONS) + 1), batch["sentence"]
        x = self.embeddings(dropout(self.norm(embeddings), self.rate, keys[-1]))
        x = gelu(x + self.standings(8 * jax.nn.one_hot(batch["standing"], STANDINGS)))
        for convolution, step, layer_key in zip(self.convolutions, _DILATIONS, keys, strict=False):
            seen = dropout(x, self.rate, layer_key)
            window = [
                jnp.roll(seen, shift, 1)
                * (jnp.roll(batch["position"], shift, 1) == batch["position"] - shift)[..., None]
                * (jnp.roll(sentence, shift, 1) == sentence)[..., None]
                for shift in (step, 0, -step)
            ]
            x += gelu(convolution(jnp.concatenate(window, -1)))
        return self.output(x)[..., 0] + _PRIOR_LOGIT


class Skimming(nnx.Module):
    """This is the network together with the embeddings that it reads."""

    def __init__(self, embeddings: nnx.Variable[Array], network: SkimmerNetwork) -> None:
        self.embeddings, self.network = embeddings, network

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        return self.network(self.embeddings[...][batch["ids"]], batch, key)
