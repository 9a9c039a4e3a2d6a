"""This one encoder serves for BERT, ALBERT, RoBERTa and MPNet. Axes are as in `layers`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch, Ints
from escr_jax.nn.layers import (
    INIT,
    Dense,
    LayerShape,
    Mode,
    Norm,
    TransformerLayer,
    dropout,
    freeze_dense_layers,
    padding_bias,
    sentence_bias,
    split_key,
)


@dataclass(frozen=True)
class Architecture:
    """These are all the sizes and options in which the four families differ."""

    layer: LayerShape
    depth: int
    vocabulary: int
    positions: int
    token_types: int  # MPNet has none
    first_position: int = 0  # RoBERTa's and MPNet's start after the padding index
    relative_buckets: int = 0  # MPNet
    shared_embedding_width: int = 0  # ALBERT: narrow embeddings, and one layer applied throughout

    @property
    def max_length(self) -> int:
        return self.positions - self.first_position


class Encoded(NamedTuple):
    """This is the encoder's output. Under jit, the parts that a caller ignores cost nothing."""

    states: list[Array]  # [B, T, D] for the embeddings, then after each layer
    attention: list[Array]  # [B, H, T, T] for each layer


# This is traced once for all of an encoder's layers, which shortens a program's start.
_layer = jax.jit(TransformerLayer.__call__, static_argnames="packed")


class Encoder(nnx.Module):
    """The encoder embeds tokens and passes them through a stack of transformer layers."""

    def __init__(self, architecture: Architecture, mode: Mode, rngs: nnx.Rngs) -> None:
        self.architecture, self.mode = architecture, mode
        self.width = architecture.layer.width
        self.embedding_width = architecture.shared_embedding_width or self.width

        def table(rows: int, columns: int = self.embedding_width) -> nnx.Variable[Array]:
            return mode.weight(INIT(rngs.params(), (rows, columns)))

        self.words = table(architecture.vocabulary)
        self.positions = table(architecture.positions)
        self.embedding_norm = Norm(self.embedding_width, architecture.layer.epsilon, mode)
        if architecture.token_types:
            self.types = table(architecture.token_types)
        if architecture.relative_buckets:
            self.relative_bias = table(architecture.relative_buckets, architecture.layer.heads)
        if architecture.shared_embedding_width:
            self.projection = Dense(self.embedding_width, self.width, mode, rngs)
        distinct = 1 if architecture.shared_embedding_width else architecture.depth
        self.layers = nnx.List(
            [TransformerLayer(architecture.layer, mode, rngs) for _ in range(distinct)]
        )

    def trim(self, depth: int, tuned: int) -> None:
        """Keeps at most `depth` layers, and adapters only in the last `tuned` of them."""
        self.architecture = replace(self.architecture, depth=min(depth, self.architecture.depth))
        self.layers = nnx.List(list(self.layers)[:depth])
        for layer in list(self.layers)[:-tuned]:
            freeze_dense_layers(layer)

    def with_layers(self, layers: Sequence[TransformerLayer]) -> "Encoder":
        """Returns an encoder with the same embeddings and these layers."""
        other = nnx.clone(self)
        other.architecture = replace(self.architecture, depth=len(layers))
        other.layers = nnx.List(layers)
        return other

    def embed(self, ids: Array) -> Array:
        """Looks up token ids: [B, T] -> [B, T, embedding width]."""
        return self.words[...][ids]

    def __call__(
        self, batch: Batch, key: Array | None = None, words: Array | None = None
    ) -> Encoded:
        """Encodes `ids`, `types` and `mask`, each [B, T]. `words` replaces `embed(ids)`.

        A packed batch has several sentences in each row. It has `sentence` and `position` in place
        of `mask`.
        """
        architecture, length = self.architecture, batch["ids"].shape[1]
        packed = "sentence" in batch
        keys = split_key(key, architecture.depth + 1)
        # Padding may reach past the last position; it is masked, so any position will do.
        last = architecture.max_length - 1
        positions = batch["position"] if packed else np.minimum(np.arange(length), last)
        x = self.embed(batch["ids"]) if words is None else words
        x += self.positions[...][positions + architecture.first_position]
        if architecture.token_types:
            x += self.types[...][jnp.minimum(batch["types"], architecture.token_types - 1)]
        x = dropout(self.embedding_norm(x), self.mode.dropout, keys[0])
        if architecture.shared_embedding_width:
            x = self.projection(x)

        bias = sentence_bias(batch["sentence"]) if packed else padding_bias(batch["mask"])
        if architecture.relative_buckets:
            buckets = _relative_buckets(length, architecture.relative_buckets)
            bias += self.relative_bias[...][buckets].transpose(2, 0, 1)

        run: Callable[..., tuple[Array, Array]] = partial(_layer, packed=packed and key is None)
        if self.mode.remat and key is not None:
            run = jax.checkpoint(run)
        encoded = Encoded([x], [])
        for depth in range(architecture.depth):
            layer = self.layers[depth % len(self.layers)]
            x, attention = run(layer, x, bias, keys[depth + 1])
            encoded.states.append(x)
            encoded.attention.append(attention)
        return encoded


def _relative_buckets(length: int, buckets: int, farthest: int = 128) -> Ints:
    """Returns MPNet's bucket for the distance between each two positions, as [T, T].

    Each direction has half of the buckets. They are exact when near, and logarithmic when far.
    """
    offset = np.arange(length)[None, :] - np.arange(length)[:, None]
    half, exact = buckets // 2, buckets // 4
    distance = np.abs(offset)
    scaled = np.log2(np.maximum(distance, 1) / exact) / np.log2(farthest / exact)
    far = np.minimum(exact + (scaled * (half - exact)).astype(int), half - 1)
    return np.where(distance < exact, distance, far) + half * (offset > 0)
