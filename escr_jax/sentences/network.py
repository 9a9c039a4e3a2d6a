"""Defines the classifier of sentence pairs. Axes: B pairs, E experts.

The same evidence means different things in different kinds of article. Two sentences with little
in common are often of one event in a running report, and seldom in a digest. So each part of the
training data has a classifier to itself, its expert. A gate judges from the whole article which
parts it resembles, and mixes the experts' probabilities accordingly.
"""

from collections.abc import Sequence

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch
from escr_jax.config import SentenceConfig
from escr_jax.nn.layers import Dense, Mode, Standardise
from escr_jax.sentences.features import FEATURES, LIKENESS_FEATURES, SUMMARY_FEATURES

_WIDTH = 64  # of an expert's hidden layer


class _LinearExpert(nnx.Module):
    """Applies logistic regression to the features of likeness, for a part with few stories.

    With a hidden layer or the other features, it would learn those stories by heart.
    """

    def __init__(self, rngs: nnx.Rngs) -> None:
        self.output = Dense(LIKENESS_FEATURES, 1, Mode(), rngs)

    def __call__(self, features: Array) -> Array:
        return self.output(features[:, :LIKENESS_FEATURES])


class _FullExpert(nnx.Module):
    """Reads all features through one hidden layer."""

    def __init__(self, rngs: nnx.Rngs) -> None:
        self.hidden = Dense(FEATURES, _WIDTH, Mode(), rngs)
        self.output = Dense(_WIDTH, 1, Mode(), rngs)

    def __call__(self, features: Array) -> Array:
        return self.output(jax.nn.relu(self.hidden(features)))


class Experts(nnx.Module):
    """Takes each pair's `features` and the `summary` of its article, as features.py makes them."""

    def __init__(self, are_linear: Sequence[bool], config: SentenceConfig) -> None:
        rngs, self.noise = nnx.Rngs(config.seed), config.feature_noise
        self.standardise = Standardise(FEATURES)
        self.standardise_summary = Standardise(SUMMARY_FEATURES)
        self.experts = nnx.List(
            [_LinearExpert(rngs) if is_linear else _FullExpert(rngs) for is_linear in are_linear]
        )
        self.gate = Dense(SUMMARY_FEATURES, len(are_linear), Mode(), rngs)

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        """Returns [B, 2] logits: two events, and the same event."""
        log_odds, gate = self.opinions(batch, key)
        opinions = jax.nn.log_sigmoid(jnp.stack([-log_odds, log_odds], 1))  # [B, 2, E]
        return jax.nn.logsumexp(opinions + gate[:, None], -1)

    def opinions(self, batch: Batch, key: Array | None = None) -> tuple[Array, Array]:
        """Returns each expert's log odds of the same event, and the gate's logits, as [B, E]."""
        features = self.standardise(batch["features"])
        if key is not None:  # Without noise, the experts learn the few training stories by heart.
            features += self.noise * jax.random.normal(key, features.shape)
        log_odds = jnp.concatenate([expert(features) for expert in self.experts], -1)
        return log_odds, self.gate(self.standardise_summary(batch["summary"]))
