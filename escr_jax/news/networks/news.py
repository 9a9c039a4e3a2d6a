"""Defines the networks that clean, judge status, and link events and stories. Axes: B mentions."""

import jax.numpy as jnp
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch
from escr_jax.config import EventsConfig, NewsConfig
from escr_jax.news.networks.linker import FoldHeads
from escr_jax.nn.layers import Dense, Mode, Standardise, dropout, gelu, split_key

_STATUS_DROPOUT = 0.3  # on the status head's inputs and on its hidden layer


class StatusHead(nnx.Module):
    """Classifies a mention's status from the encoder's vectors of it."""

    def __init__(self, inputs: int, kinds: int, config: NewsConfig) -> None:
        rngs, self.rate = nnx.Rngs(config.seed), _STATUS_DROPOUT
        self.standardise = Standardise(inputs)
        self.hidden = Dense(inputs, config.status_width, Mode(), rngs)
        self.output = Dense(config.status_width, kinds, Mode(), rngs)

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        """Returns logits [B, kinds] for `features` [B, inputs]."""
        keys = split_key(key, 2)
        features = dropout(self.standardise(batch["features"]), self.rate, keys[0])
        return self.output(dropout(gelu(self.hidden(features)), self.rate, keys[1]))


class NewsNetwork(nnx.Module):
    """Holds two linear models on hashed words, and three heads. Only one head reads an encoder."""

    def __init__(
        self, config: NewsConfig, columns: int, kinds: int, inputs: tuple[int, int, int]
    ) -> None:
        heads = (config.head_width, config.folds, config.dropout, nnx.Rngs(config.seed))
        self.furniture = nnx.Param(jnp.zeros((columns, 1)))
        self.status = nnx.Param(jnp.zeros((columns, kinds)))
        status_inputs, event_inputs, story_inputs = inputs
        self.status_head = StatusHead(status_inputs, kinds, config)
        self.events = FoldHeads(event_inputs, *heads)
        self.stories = FoldHeads(story_inputs, *heads)


class EventsNetwork(nnx.Module):
    """Holds three small heads, whose numbers of features are given. None reads an encoder."""

    def __init__(self, config: EventsConfig, places: int, events: int, stories: int) -> None:
        heads = (config.head_width, config.folds, config.dropout, nnx.Rngs(config.seed))
        self.places = FoldHeads(places, *heads)
        self.events = FoldHeads(events, *heads)
        self.stories = FoldHeads(stories, *heads)
