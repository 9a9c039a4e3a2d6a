"""Event mentions from a frozen encoder. Axes: B sentences, W words, L depths, D width."""

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from escr_jax.corpus import Batch, Floats
from escr_jax.models.encoder import Encoder
from escr_jax.models.layers import Dense, Mode, Standardise, dropout, gelu, masked_mean, split_key

DEPTHS = 3
OUTSIDE, BEGIN, INSIDE = range(3)
_CONVOLUTIONS = 2


def word_states(encoder: Encoder, batch: Batch) -> tuple[Array, Array]:
    """Words at three depths [B, W, L × D], and sentences [B, D].

    `word` [B, T] is each token's word, or -1. W is T, as a word has at least one token.
    """
    states, depth = encoder(batch).states, encoder.architecture.depth
    tokens = jnp.concatenate([states[-(-depth * n // DEPTHS)] for n in range(1, DEPTHS + 1)], -1)
    owns = batch["word"][:, None, :] == jnp.arange(tokens.shape[1])[:, None]
    words = (owns / jnp.maximum(owns.sum(-1, keepdims=True), 1)) @ tokens
    return words, masked_mean(states[-1], batch["mask"])


class Detector(nnx.Module):
    """Convolutions over `states` [B, W, L × D] and `shapes` [B, W, S], masked by `words` [B, W]."""

    def __init__(self, inputs: int, shapes: int, width: int, rate: float, rngs: nnx.Rngs) -> None:
        self.rate = rate
        self.standardise = Standardise(inputs)
        self.states = Dense(inputs, width, Mode(), rngs)
        self.shapes = Dense(shapes, width, Mode(), rngs)
        self.convolutions = nnx.List(
            [Dense(3 * width, width, Mode(), rngs) for _ in range(_CONVOLUTIONS)]
        )
        self.output = Dense(width, 3, Mode(), rngs)

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        """[B, W, 3] logits: OUTSIDE, BEGIN, INSIDE."""
        keys = split_key(key, _CONVOLUTIONS + 1)
        states = dropout(self.standardise(batch["states"]), self.rate, keys[-1])
        # Scaled up, or the thousand other inputs would drown these few.
        x = gelu(self.states(states) + self.shapes(8 * batch["shapes"]))
        for convolution, own in zip(self.convolutions, keys, strict=False):
            padded = jnp.pad(
                dropout(x, self.rate, own) * batch["words"][..., None], [(0, 0), (1, 1), (0, 0)]
            )
            x += gelu(
                convolution(jnp.concatenate([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], -1))
            )
        return self.output(x)


class Reader(nnx.Module):
    """The one pass over a sentence, which detection and linking share."""

    def __init__(self, encoder: Encoder, detector: Detector) -> None:
        self.encoder, self.detector = encoder, detector


def read(reader: Reader, batch: Batch) -> tuple[Array, Array, Array]:
    """Standardised words [B, W, L × D], sentences [B, D], and tag probabilities [B, W, 3]."""
    words, sentences = word_states(reader.encoder, batch)
    tags = jax.nn.softmax(reader.detector(batch | {"states": words}))
    return reader.detector.standardise(words), sentences, tags


def tagged_spans(tags: Floats) -> list[tuple[int, int]]:
    """[W, 3] probabilities -> (first word, word after the last) of each mention."""
    spans: list[tuple[int, int]] = []
    for word in (tags[:, OUTSIDE] < 0.5).nonzero()[0].tolist():
        goes_on = spans and spans[-1][1] == word and tags[word, INSIDE] > tags[word, BEGIN]
        spans.append((spans.pop()[0] if goes_on else word, word + 1))
    return spans
