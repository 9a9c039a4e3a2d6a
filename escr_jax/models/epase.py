"""EPASE (Zeng et al. 2020, Eq. 1–8). Axes are as in `layers`.

Beside the encoder's inputs, a batch has `marker` and `role` [B, T], and `phi` [B, 2].
"""

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from escr_jax.config import EpaseConfig
from escr_jax.corpus import Batch
from escr_jax.errors import InputError
from escr_jax.models.encoder import Encoded, Encoder
from escr_jax.models.layers import (
    INIT,
    Dense,
    LayerShape,
    Mode,
    TransformerLayer,
    dropout,
    masked_mean,
    sentence_bias,
    split_key,
)
from escr_jax.models.tagger import ROLES

LABELS = ("O", "M", *ROLES)  # §3.3.1: no role, the mention itself, and PropBank's roles


class Paraphrase(nnx.Module):
    """S_para (Eq. 1)."""

    def __init__(self, width: int, rate: float, rngs: nnx.Rngs) -> None:
        self.rate = rate
        self.w_p0, self.w_p1 = Dense(width, width, Mode(), rngs), Dense(width, 2, Mode(), rngs)

    def __call__(self, states: Array, key: Array | None) -> Array:
        """[B, T, D] -> [B, 2]."""
        return self.w_p1(dropout(jnp.tanh(self.w_p0(states[:, 0])), self.rate, key))


class Semantic(nnx.Module):
    """S_sem (Eq. 2–6)."""

    def __init__(self, encoder: Encoder, config: EpaseConfig, rngs: nnx.Rngs) -> None:
        self.rate, self.has_phi = config.dropout, config.phi
        width = encoder.width + config.role_width
        if width % config.sem_heads:
            raise InputError(
                f"config key sem_heads: {config.sem_heads} does not divide {width}, the encoder's "
                "width plus role_width. Change one of the two keys."
            )
        shape = LayerShape(width, config.sem_heads, config.sem_feed_forward)
        mode = Mode(dropout=config.dropout, bfloat16=encoder.mode.bfloat16)
        self.roles = nnx.Param(
            jax.random.normal(rngs.params(), (len(LABELS), config.role_width)) / 2
        )
        self.layers = nnx.List(
            [TransformerLayer(shape, mode, rngs) for _ in range(config.sem_layers)]
        )
        self.w_u = Dense(2 * width, width, Mode(), rngs)
        if config.phi:
            self.phi = nnx.Param(jax.random.normal(rngs.params(), (2, 2, config.phi_width)))
        self.w_sem = Dense(3 * width + 2 * config.phi_width * config.phi, 2, Mode(), rngs)
        # Start as a similarity of e_i and e_j, which a short run has no time to discover.
        self.w_sem.kernel[...] = self.w_sem.kernel[...].at[2 * width : 3 * width, 1].add(8 / width)
        self.w_sem.bias[...] = jnp.array([2.0, 0.0])

    def __call__(self, states: Array, batch: Batch, key: Array | None) -> Array:
        """[B, T, D] -> [B, 2].

        Each sentence has the [CLS] vector in front and attends only to itself. The slot before
        the second one takes a copy of [CLS], so that both go through in one pass with no slicing.
        """
        keys, sides = split_key(key, len(self.layers) + 1), batch["sides"]
        slots = jnp.arange(sides.shape[1])
        before_second = slots == (sides == 2).argmax(1, keepdims=True) - 1
        fronts = (jnp.broadcast_to(slots == 0, sides.shape), before_second)
        states = jnp.where(before_second[..., None], states[:, :1], states)
        sentence = jnp.where(fronts[0], 1, jnp.where(fronts[1], 2, sides))
        bias = sentence_bias(sentence)

        z = jnp.concatenate([states, self.roles[...][batch["role"]]], -1)
        for layer, own in zip(self.layers, keys, strict=False):
            z, _ = layer(z, bias, own)  # Eq. 2–3

        def event(side: int) -> Array:
            g = masked_mean(z, fronts[side - 1])
            x = masked_mean(z, (batch["role"] == LABELS.index("M")) & (sides == side))  # Eq. 4
            return jnp.tanh(self.w_u(jnp.concatenate([g, x], -1)))  # Eq. 5

        e_i, e_j = event(1), event(2)
        parts = [e_i, e_j, e_i * e_j]
        if self.has_phi:
            parts.append(self.phi[...][jnp.arange(2), batch["phi"]].reshape(len(z), -1))
        return self.w_sem(dropout(jnp.concatenate(parts, -1), self.rate, keys[-1]))  # Eq. 6


class Epase(nnx.Module):
    """One encoder pass serves both heads."""

    def __init__(self, encoder: Encoder, config: EpaseConfig, rngs: nnx.Rngs) -> None:
        self.encoder = encoder
        self.coref = nnx.Param(2 * INIT(rngs.params(), (encoder.embedding_width,)))
        self.s_para = Paraphrase(encoder.width, config.dropout, rngs) if config.s_para else None
        self.s_sem = Semantic(encoder, config, rngs) if config.s_sem else None
        heads = config.s_para + config.s_sem
        self.w_s = Dense(2 * heads, 2, Mode(), rngs)
        self.w_s.kernel[...] = jnp.tile(jnp.eye(2), (heads, 1))  # starts as the heads' sum

    def encode(self, batch: Batch, key: Array | None = None) -> Encoded:
        words = self.encoder.embed(batch["ids"])
        return self.encoder(
            batch, key, jnp.where(batch["marker"][..., None], self.coref[...], words)
        )

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        """S of Eq. 7, [B, 2]: logits of no and yes."""
        keys = split_key(key, 3)
        states, heads = self.encode(batch, keys[0]).states[-1], []
        if self.s_para is not None:
            heads.append(self.s_para(states, keys[1]))
        if self.s_sem is not None:
            heads.append(self.s_sem(states, batch, keys[2]))
        return self.w_s(jnp.concatenate(heads, -1))
