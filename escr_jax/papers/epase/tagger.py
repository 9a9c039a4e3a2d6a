"""Gives semantic roles as BIO tags, in one encoder pass a predicate. Axes are as in `layers`."""

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch, Floats
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import INIT, Dense, Mode, dropout, gelu, masked_mean, split_key

_MODIFIERS = "ADJ ADV CAU COM CXN DIR DIS EXT GOL LOC LVB MNR MOD NEG PRD PRP PRR REC TMP"
ROLES = (*(f"ARG{n}" for n in range(6)), *(f"ARGM-{kind}" for kind in _MODIFIERS.split()))
# With the continued (C-) and referring (R-) arguments that occur often enough to be learned.
SPANS = (*ROLES, "C-ARG1", "C-ARG2", "C-ARGM-CXN", "R-ARG0", "R-ARG1", "R-ARG2", "R-ARGM-LOC")
TAGS = ("O", *(f"{part}-{span}" for span in SPANS for part in "BI"))
KINDS = (None, "verb", "noun", "adjective")
FARTHEST = 12  # words from the predicate, beyond which all distances look alike
UNMARKED = 2 * FARTHEST + 1


class RoleTagger(nnx.Module):
    """Tags each token with its role for one marked predicate.

    A batch's `place` [B, T] is a token's distance from that predicate plus FARTHEST. In an input
    with no marked predicate it is UNMARKED, and the tagger says which words are predicates.
    """

    def __init__(self, encoder: Encoder, rate: float, rngs: nnx.Rngs) -> None:
        self.encoder, self.rate = encoder, rate
        marker = INIT(rngs.params(), (encoder.embedding_width,))
        places = jnp.zeros((UNMARKED + 1, encoder.embedding_width))
        self.places = nnx.Param(places.at[FARTHEST].set(2 * marker))
        self.word = Dense(encoder.width, encoder.width, Mode(), rngs)
        self.predicate = Dense(encoder.width, encoder.width, Mode(), rngs)
        self.distance = nnx.Param(INIT(rngs.params(), (UNMARKED + 1, encoder.width)))
        self.output = Dense(encoder.width, len(TAGS) + len(KINDS), Mode(), rngs)

    def __call__(self, batch: Batch, key: Array | None = None) -> tuple[Array, Array]:
        """Returns logits of tags [B, T, TAGS] and, if unmarked, of kinds [B, T, KINDS]."""
        keys, place = split_key(key, 2), batch["place"]
        words = self.encoder.embed(batch["ids"]) + self.places[...][place]
        states = self.encoder(batch, keys[0], words).states[-1]
        predicate = self.predicate(masked_mean(states, place == FARTHEST))[:, None]
        hidden = gelu(self.word(states) + predicate + self.distance[...][place])
        logits = self.output(dropout(hidden, self.rate, keys[1]))
        return logits[..., : len(TAGS)], logits[..., len(TAGS) :]


def tag_scores(model: RoleTagger, batch: Batch) -> tuple[Array, Array]:
    """Returns the log probabilities of the tags [B, T, TAGS], and the likeliest kinds [B, T]."""
    tags, kinds = model(batch)
    return jax.nn.log_softmax(tags), kinds.argmax(-1)


def best_spans(scores: Floats) -> list[tuple[str, int, int]]:
    """Returns the best (role, start, end) spans for [words, TAGS] scores, by Viterbi decoding.

    An I tag may only follow the B or I tag of the same role.
    """
    inside = np.arange(2, len(TAGS), 2)
    total, steps = np.full(len(TAGS), -np.inf), []
    total[0] = 0
    for row in scores:
        previous = np.full(len(TAGS), total.argmax())
        previous[inside] = inside - (total[inside - 1] >= total[inside])
        total = total[previous] + row
        steps.append(previous)
    spans, tag, end = [], int(total.argmax()), len(scores)
    for position in reversed(range(len(scores))):
        if tag % 2:
            spans.append((SPANS[tag // 2], position, end))
        if tag % 2 or not tag:
            end = position
        tag = int(steps[position][tag])
    return spans[::-1]
