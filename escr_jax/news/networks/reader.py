"""The reader's network finds the events in an article and ties their facts to them.

It works in two steps. `WordEncoder` gives each word a small vector from its sentence alone, inside
the encoder's pass. `ArticleNetwork` then picks an article's candidates, the words that may name an
event or one of its facts, and judges them and their pairs in the light of each other.

Axes: B articles, W slots for words, K candidates, D width.
"""

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch
from escr_jax.config import ReaderConfig
from escr_jax.kinds import KINDS, TOLLS
from escr_jax.nn.layers import (
    Dense,
    LayerShape,
    Mode,
    Norm,
    Standardise,
    TransformerLayer,
    dropout,
    gelu,
    padding_bias,
    split_key,
)
from escr_jax.text.shapes import CASES, SHAPES

# What a candidate can be to an event.
ROLES = ("day", "place", *TOLLS, "actors", "victims")
# What a word can be. One with any of the first few is a candidate.
CANDIDATE_TAGS = ("mention", "day", "name start", *TOLLS, "person end")
TAGS = (*CANDIDATE_TAGS, "name rest", "person rest")
# What a mention says of its event. It is fresh if it happened on the article's day or its eve.
TRAITS = ("mention", "planned", "main", "fresh", "title")
COUNTED = ("dead", "injured")  # Their small tolls are counted, as reports seldom give the sum.
COUNTS = 7  # nobody or no report, 1 to 5, and more
GAP = 2  # The empty slots between two sentences, which no convolution reaches across.
WORD_SCALE = 16  # A word's vector is kept as whole multiples of one over this.
TAG_OFFSET = -3  # It is added to the logits of tags, as most words have none.

# An article has so many candidates, and one more for every so many of its slots.
_BASE_CANDIDATES, _SLOTS_PER_CANDIDATE = 24, 8
_DILATIONS = (1, 2, 1, 2)
_HEADS, _POINTER_WIDTH = 4, 32
# These bound the ranges of a sentence's position (the title's is 0), and of the distance between
# two candidates in words and in sentences.
_POSITIONS = np.array([1, 2, 3, 4, 6, 9, 13])
_WORD_STEPS = np.array([-16, -8, -4, -2, -1, 0, 1, 2, 3, 5, 9, 17])
_SENTENCE_STEPS = np.array([-8, -4, -2, -1, 0, 2, 3, 5, 9])
_RELATIONS = len(_WORD_STEPS) + len(_SENTENCE_STEPS) + 3


class WordEncoder(nnx.Module):
    """Gives each word a small vector, by convolutions over the frozen encoder's states."""

    def __init__(self, inputs: int, config: ReaderConfig, mode: Mode, rngs: nnx.Rngs) -> None:
        width, self.rates = config.width, (config.input_dropout, config.dropout)
        self.width, self.reads_shapes = width, config.word_shapes
        self.standardise = Standardise(inputs)
        self.states = Dense(inputs, width, mode, rngs)
        self.spelling = Dense(SHAPES + CASES, width, Mode(), rngs)
        self.convolutions = nnx.List([Dense(3 * width, width, mode, rngs) for _ in _DILATIONS])
        self.norm = Norm(width, 1e-5, Mode())

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        """Returns vectors [B, W, D] from `states` [B, W, inputs], `shapes`, `case` and `words`."""
        keys, present = split_key(key, len(_DILATIONS) + 1), batch["words"][..., None]
        states = dropout(self.standardise(batch["states"]), self.rates[0], keys[-1])
        shapes = batch["shapes"] * self.reads_shapes
        spelling = jnp.concatenate([shapes, jax.nn.one_hot(batch["case"], CASES)], -1)
        # Scaled up, or the thousand other inputs would drown these few.
        hidden = gelu(self.states(states) + self.spelling(8 * spelling))
        for convolution, step, layer_key in zip(self.convolutions, _DILATIONS, keys, strict=False):
            seen = dropout(hidden, self.rates[1], layer_key) * present
            padded = jnp.pad(seen, [(0, 0), (step, step), (0, 0)])
            window = [padded[:, : -2 * step], seen, padded[:, 2 * step :]]
            hidden += gelu(convolution(jnp.concatenate(window, -1)))
        return self.norm(hidden) * present


def _taken(values: Array, slots: Array) -> Array:
    """Returns the values [B, W, ...] at the slots [B, K]: [B, K, ...]."""
    return jax.vmap(lambda row, chosen: row[chosen])(values, slots)


def _steps(values: Array, bounds: np.ndarray) -> Array:
    """Returns one-hot vectors for the ranges between the bounds."""
    return jax.nn.one_hot((values[..., None] >= bounds).sum(-1), len(bounds) + 1)


def _relations(slots: Array, sentence: Array, lemma: Array) -> Array:
    """Returns for each pair of candidates their distance, and whether they share a lemma.

    The arguments are [B, K] each, and the result is [B, K, K, _RELATIONS].
    """
    words, sentences = (
        positions[:, None, :] - positions[:, :, None] for positions in (slots, sentence)
    )
    together = (sentences == 0)[..., None]
    same_word = (lemma[:, None, :] == lemma[:, :, None])[..., None]
    near, far = _steps(words, _WORD_STEPS), _steps(sentences, _SENTENCE_STEPS)
    return jnp.concatenate([near * together, far * ~together, same_word], -1)


class ArticleNetwork(nnx.Module):
    """Picks an article's candidates, and judges them and their pairs by attention."""

    def __init__(self, config: ReaderConfig, rngs: nnx.Rngs) -> None:
        width, pair_width, mode = config.width, config.pair_width, Mode(dropout=config.dropout)

        def dense(inputs: int, outputs: int) -> Dense:
            return Dense(inputs, outputs, mode, rngs)

        self.rate = config.dropout
        self.tags = dense(width, len(TAGS))
        self.sentence = dense(width, width)
        self.standing = dense(len(_POSITIONS) + 1 + COUNTS, width)
        self.biases = dense(_RELATIONS, config.layers * _HEADS)
        shape = LayerShape(width, _HEADS, 2 * width)
        self.layers = nnx.List([TransformerLayer(shape, mode, rngs) for _ in range(config.layers)])
        self.traits, self.kinds = dense(width, len(TRAITS)), dense(width, len(KINDS))
        self.ends = dense(width, 4 * pair_width)
        self.relations = dense(_RELATIONS, pair_width)
        self.pairs, self.fillers = dense(pair_width, 1 + len(ROLES)), dense(width, 1 + len(ROLES))
        self.groups = dense(width, pair_width)
        self.counting = dense(2 * width + len(COUNTED) * pair_width, width)
        self.counts = dense(width, len(COUNTED) * COUNTS)
        self.title_queries = dense(width, 2 * _POINTER_WIDTH)
        self.title_keys = dense(width, 2 * _POINTER_WIDTH + 2)

    def __call__(self, vectors: Array, batch: Batch, key: Array | None = None) -> Batch:
        """Returns logits, from `vectors` [B, W, D] and `words`, `sentence`, `lemma`, `number`.

        Training also gives `labelled` [B, W], the words that must be among the candidates.
        """
        keys, tags = split_key(key, len(self.layers) + 2), self.tags(vectors) + TAG_OFFSET
        promise = tags[..., : len(CANDIDATE_TAGS)].max(-1) + 100 * batch.get("labelled", 0)
        count = _BASE_CANDIDATES + vectors.shape[1] // _SLOTS_PER_CANDIDATE
        slots = jax.lax.top_k(jnp.where(batch["words"], promise, -jnp.inf), count)[1]
        present, sentence, lemma, number = (
            _taken(batch[name], slots) for name in ("words", "sentence", "lemma", "number")
        )
        in_sentence = (sentence[..., None] == batch["sentence"][:, None]) & batch["words"][:, None]
        mean = (in_sentence / jnp.maximum(in_sentence.sum(-1, keepdims=True), 1)) @ vectors
        standing = [_steps(sentence, _POSITIONS), jax.nn.one_hot(number, COUNTS)]
        states = _taken(vectors, slots) + self.sentence(mean)
        states = dropout(
            states + self.standing(8 * jnp.concatenate(standing, -1)), self.rate, keys[-1]
        )

        relations = _relations(slots, sentence, lemma)
        biases = jnp.split(self.biases(8 * relations).transpose(0, 3, 1, 2), len(self.layers), 1)
        for layer, bias, layer_key in zip(self.layers, biases, keys, strict=False):
            states, _ = layer(states, bias + padding_bias(present), layer_key)
        states = dropout(states, self.rate, keys[-2])

        traits, (same_event, roles) = self.traits(states), self._pairs(states, relations)
        is_mention = jax.nn.sigmoid(traits[..., TRAITS.index("mention")]) * present
        return {
            "tags": tags,  # [B, W, TAGS]
            "slots": slots,  # [B, K]
            "present": present,  # [B, K]
            "traits": traits,  # [B, K, TRAITS]
            "kinds": self.kinds(states),  # [B, K, KINDS]
            "same event": same_event,  # [B, K, K]
            "roles": roles,  # [B, K, K, ROLES]: what the second is to the first one's event
            "counts": self._counts(states, is_mention, same_event, roles, present),
            "title ends": self._title_ends(states, vectors, slots, in_sentence),
        }

    def _pairs(self, states: Array, relations: Array) -> tuple[Array, Array]:
        """Returns each pair's logits of being one event [B, K, K], and those of its ROLES."""
        left, right, left_factor, right_factor = jnp.split(self.ends(states), 4, -1)
        hidden = left[:, :, None] + right[:, None] + left_factor[:, :, None] * right_factor[:, None]
        logits = self.pairs(jax.nn.relu(hidden + self.relations(8 * relations)))
        logits = 2 * logits + self.fillers(states)[:, None]
        likeness = left_factor @ left_factor.swapaxes(1, 2) / left.shape[-1] ** 0.5
        return logits[..., 0] + logits[..., 0].swapaxes(1, 2) + likeness, logits[..., 1:] - 4

    def _counts(
        self, states: Array, is_mention: Array, same_event: Array, roles: Array, present: Array
    ) -> Array:
        """Returns logits [B, K, COUNTED, COUNTS] of tolls, from the people tied to each event."""
        event = jax.lax.stop_gradient(jax.nn.sigmoid(same_event) * is_mention[:, None])
        parts = [states, event @ states / (event.sum(-1, keepdims=True) + 0.1)]
        for toll in COUNTED:
            tied = jax.lax.stop_gradient(jax.nn.sigmoid(roles[..., ROLES.index(toll)]))
            parts.append(((event @ tied).clip(max=1) * present[:, None]) @ self.groups(states))
        logits = self.counts(gelu(self.counting(jnp.concatenate(parts, -1))))
        return logits.reshape(*states.shape[:2], len(COUNTED), COUNTS)

    def _title_ends(self, states: Array, vectors: Array, slots: Array, in_sentence: Array) -> Array:
        """Returns logits [B, K, 2, W] of the first and last word of each candidate's title."""
        queries = jnp.split(self.title_queries(states), 2, -1)
        keys = jnp.split(self.title_keys(vectors), 2, -1)
        after = jnp.arange(vectors.shape[1]) - slots[..., None]
        ends = []
        for query, key, distance in zip(queries, keys, (-after, after), strict=True):
            logits = query @ key[..., 1:].swapaxes(1, 2) + key[:, None, :, 0] - 0.2 * distance
            ends.append(jnp.where(in_sentence & (distance >= 0), logits, -1e9))
        return jnp.stack(ends, 2)


class ReaderNetwork(nnx.Module):
    def __init__(self, inputs: int, config: ReaderConfig) -> None:
        rngs = nnx.Rngs(config.seed)
        self.words = WordEncoder(inputs, config, Mode(), rngs)
        self.article = ArticleNetwork(config, rngs)
