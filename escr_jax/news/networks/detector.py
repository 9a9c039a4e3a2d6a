"""Finds event mentions in a frozen encoder's states.

Axes: B rows, T tokens, N sentences, W words, L depths, D width.
"""

from collections.abc import Sequence

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch, Floats
from escr_jax.config import FastConfig
from escr_jax.news.networks.reader import WORD_SCALE, WordEncoder
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import Dense, Mode, Standardise, dropout, gelu, split_key
from escr_jax.text.packing import TOKENS_PER_SENTENCE
from escr_jax.text.words import is_word_or_number

DEPTHS = 3
OUTSIDE, BEGIN, INSIDE = range(3)
STATE_SCALE = 1024  # `read` gives standardised states as whole multiples of one over this.
_CONVOLUTIONS = 2
_LONGEST_MENTION = 6  # words


def _pooled(states: Array, owner: Array, size: int) -> Array:
    """Returns the mean state [B, size, D] of the tokens that `owner` [B, T] gives each number."""
    owns = owner[:, None, :] == jnp.arange(size)[:, None]
    return (owns / jnp.maximum(owns.sum(-1, keepdims=True), 1)) @ states


def read_depths(encoder: Encoder) -> list[int]:
    """Returns the evenly spaced layers whose states are read, ending with the last."""
    return [-(-encoder.architecture.depth * n // DEPTHS) for n in range(1, DEPTHS + 1)]


def sentence_means(states: Array, batch: Batch) -> Array:
    """Returns each sentence's mean [B, N, D] of the states [B, T, D] of a packed batch."""
    return _pooled(states, batch["sentence"], states.shape[1] // TOKENS_PER_SENTENCE)


def pooled_words(states: Sequence[Array], batch: Batch) -> Array:
    """Returns the words [B, W, L × D] of a packed batch, from its tokens' states at L depths.

    `word` [B, T] is each token's word, or -1. W is T, as a word has at least one token.
    """
    tokens = jnp.concatenate(states, -1)
    return _pooled(tokens, batch["word"], tokens.shape[1])


def word_states(encoder: Encoder, batch: Batch) -> tuple[Array, Array]:
    """Returns a packed batch's words at three depths [B, W, L × D], and its sentences [B, N, D]."""
    states = encoder(batch).states
    words = pooled_words([states[depth] for depth in read_depths(encoder)], batch)
    return words, sentence_means(states[-1], batch)


class _Tagger(nnx.Module):
    def __init__(self, inputs: int, shapes: int, width: int, mode: Mode, rngs: nnx.Rngs) -> None:
        self.rate = mode.dropout
        self.states = Dense(inputs, width, mode, rngs)
        self.shapes = Dense(shapes, width, Mode(), rngs)
        self.convolutions = nnx.List(
            [Dense(3 * width, width, mode, rngs) for _ in range(_CONVOLUTIONS)]
        )
        self.output = Dense(width, 3, Mode(), rngs)

    def __call__(self, states: Array, batch: Batch, key: Array | None) -> Array:
        keys = split_key(key, _CONVOLUTIONS + 1)
        states = dropout(states, self.rate, keys[-1])
        # Scaled up, or the thousand other inputs would drown these few.
        hidden = gelu(self.states(states) + self.shapes(8 * batch["shapes"]))
        for convolution, layer_key in zip(self.convolutions, keys, strict=False):
            padded = jnp.pad(
                dropout(hidden, self.rate, layer_key) * batch["words"][..., None],
                [(0, 0), (1, 1), (0, 0)],
            )
            hidden += gelu(
                convolution(jnp.concatenate([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], -1))
            )
        return self.output(hidden)


class Detector(nnx.Module):
    """Tags words by convolutions over their `states` [B, W, L × D] and `shapes` [B, W, S].

    `words` [B, W] is the mask. It is an ensemble, since one tagger on a thousand sentences depends
    much on its seed.
    """

    def __init__(self, encoder: Encoder, shapes: int, config: FastConfig, rngs: nnx.Rngs) -> None:
        inputs = DEPTHS * encoder.width
        mode = Mode(dropout=config.detector_dropout, bfloat16=encoder.mode.bfloat16)
        size = (inputs, shapes, config.detector_width, mode)
        self.standardise, self.reads_shapes = Standardise(inputs), config.word_shapes
        self.members = nnx.List([_Tagger(*size, rngs) for _ in range(config.detectors)])

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        """Returns each member's logits of OUTSIDE, BEGIN and INSIDE: [members, B, W, 3]."""
        states, keys = self.standardise(batch["states"]), split_key(key, len(self.members))
        batch = batch | {"shapes": batch["shapes"] * self.reads_shapes}
        return jnp.stack(
            [
                tagger(states, batch, tagger_key)
                for tagger, tagger_key in zip(self.members, keys, strict=True)
            ]
        )


def tag_probabilities(detector: Detector, batch: Batch) -> Array:
    """Returns the members' mean probability of each tag: [B, W, 3]."""
    return jax.nn.softmax(detector(batch)).mean(0)


class SentencePass(nnx.Module):
    """This is the one pass over a sentence, which detection, linking and the reader share."""

    def __init__(self, encoder: Encoder, detector: Detector, words: WordEncoder | None) -> None:
        self.encoder, self.detector, self.words = encoder, detector, words


def read(network: SentencePass, batch: Batch) -> tuple[Array, Array, Array, Array]:
    """Returns standardised words [B, W, L × D], sentences [B, N, D] and tags [B, W, 3].

    The words are scaled to whole numbers of 16 bits, as only their directions count. Last come the
    reader's vectors of the words, in eight bits. They are empty with no reader.
    """
    words, sentences = word_states(network.encoder, batch)
    batch = batch | {"states": words}
    tags = tag_probabilities(network.detector, batch)
    reader_vectors = WORD_SCALE * network.words(batch) if network.words else words[..., :0]
    reader_vectors = jnp.round(reader_vectors).clip(-127, 127).astype(jnp.int8)
    words = jnp.round(STATE_SCALE * network.detector.standardise(words))
    return words.clip(-32767, 32767).astype(jnp.int16), sentences, tags, reader_vectors


def tagged_spans(forms: Sequence[str], tags: Floats, least: float) -> list[tuple[int, int]]:
    """Returns the first word, and the word after the last, of each mention in `tags` [W, 3].

    These are the likeliest spans that do not overlap, of a probability above `least`. Each begins
    and ends with a word, and has a letter.
    """
    rows = [[1.0, 0.0, 0.0], *tags.tolist(), [1.0, 0.0, 0.0]]  # word n is row n + 1
    candidates = []
    for first in (tags[:, OUTSIDE] < 1 - least).nonzero()[0].tolist():
        probability = rows[first + 1][BEGIN] + rows[first + 1][INSIDE] * rows[first][OUTSIDE]
        for last in range(first + 1, min(first + _LONGEST_MENTION, len(forms)) + 1):
            if probability <= least:
                break
            whole = is_word_or_number(forms[first]) and is_word_or_number(forms[last - 1])
            if whole and any(map(str.isalpha, "".join(forms[first:last]))):
                candidates.append((probability * (1 - rows[last + 1][INSIDE]), first, last))
            probability *= rows[last + 1][INSIDE]
    spans: list[tuple[int, int]] = []
    for probability, first, last in sorted(candidates, reverse=True):
        if probability > least and all(
            last <= taken_first or taken_last <= first for taken_first, taken_last in spans
        ):
            spans.append((first, last))
    return sorted(spans)
