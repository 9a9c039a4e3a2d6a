"""This is Örs et al. 2020, "Event Clustering within News Articles". Axes: N sentences.

§3.1 classifies each pair of sentences, Algorithm 1 re-scores them, and Algorithm 2 clusters.

Clustering keeps the scores above 0 and breaks ties by index, so rounding would change clusters:
in floats, 1 + 0.8 * 1 - 0.6 * 3 is 2.2e-16. Here every score is a whole number of some unit.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import lcm

import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array
from threadpoolctl import ThreadpoolController

from escr_jax.arrays import Batch, Floats, Ints, Pairs
from escr_jax.grouping import roots
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import Dense, Mode, dropout, split_key

CONFIDENCE_UNIT = 10_000  # confidences count to four decimal places
_thread_pools = cache(ThreadpoolController)  # Finding the libraries takes milliseconds.


class PairClassifier(nnx.Module):
    """Reads both sentences as one input, and classifies the pair from its first token (§3.1)."""

    def __init__(self, encoder: Encoder, rate: float, rngs: nnx.Rngs) -> None:
        self.encoder, self.rate = encoder, rate
        self.pooler = Dense(encoder.width, encoder.width, Mode(), rngs)
        self.output = Dense(encoder.width, 2, Mode(), rngs)

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        keys = split_key(key, 2)
        first_token = self.encoder(batch, keys[0]).states[-1][:, 0]
        return self.output(dropout(jnp.tanh(self.pooler(first_token)), self.rate, keys[1]))


@dataclass(frozen=True)
class Votes:
    """This is what Algorithm 1 counts in one article, as [N, N] whole numbers of 1 / `unit`."""

    initial: Ints  # the classifier's score of the pair itself, from -1 to 1
    agreements: Ints  # third sentences that both of the pair are linked to
    disagreements: Ints  # third sentences that only one of the pair is linked to
    unit: int


def _link_strengths(pairs: Pairs, threshold: float, confidence: bool) -> Floats:
    """Returns [N, N] whole numbers: 0 or 1 or, with `confidence`, from 0 to CONFIDENCE_UNIT."""
    p = pairs.matrix()
    if not confidence:
        return (p > threshold).astype(float)
    yes, no = p * (1 - threshold), (1 - p) * threshold  # This moves the threshold to one half.
    return np.rint(CONFIDENCE_UNIT * np.divide(yes, yes + no, where=yes > 0, out=np.zeros_like(p)))


def count_votes(pairs: Pairs, threshold: float = 0.5, *, confidence: bool = False) -> Votes:
    """Runs Algorithm 1's loop over third sentences, for all of an article's pairs at once.

    With `confidence`, the paper's future work, a pair of probability p starts from 2p - 1, and
    counts as p of a link and 1 - p of none.
    """
    certain = CONFIDENCE_UNIT if confidence else 1
    linked = _link_strengths(pairs, threshold, confidence)  # Its diagonal is 0.
    # NumPy's float64 holds these sums exactly, where an accelerator would round its products. On a
    # busy machine, BLAS's threads would wait for each other far longer than the product takes.
    with _thread_pools().limit(limits=1, user_api="blas"):
        agreements = (linked @ linked.T).astype(np.int64)
    links = linked.astype(np.int64)
    # Each link from i or j to a third sentence is half of an agreement, or else a disagreement.
    links_to_thirds = np.add.outer(links.sum(1), links.sum(1)) - 2 * links
    return Votes(
        initial=(2 * links - certain) * certain,
        agreements=agreements,
        disagreements=certain * links_to_thirds - 2 * agreements,
        unit=certain**2,
    )


def rescore(votes: Votes, reward: float, penalty: float) -> tuple[Ints, int]:
    """Returns Algorithm 1's scores as [N, N] numerators and a denominator. Ignore the diagonal.

    `reward` and `penalty` count as the decimals that they print as: 0.8 is 4/5.
    """
    gain, loss = Fraction(str(reward)), Fraction(str(penalty))
    scale = lcm(gain.denominator, loss.denominator)
    largest = scale * votes.unit * (1 + (gain + loss) * len(votes.initial))
    whole = np.int64 if largest < 2**63 else object  # Python's integers never overflow
    scores = scale * votes.initial.astype(whole)
    scores += int(gain * scale) * votes.agreements.astype(whole, copy=False)
    scores -= int(loss * scale) * votes.disagreements.astype(whole, copy=False)
    return scores, scale * votes.unit


def greedy_clusters(scores: Ints) -> Ints:
    """Runs Algorithm 2 on symmetric [N, N] scores, and returns a label for each sentence.

    The paper walks the sorted pairs and never merges two groups. So a sentence is placed by the
    first pair that it is in, its best one, and joins the other end's group. That needs no sort:
    follow each sentence to its best partner, until two are each other's best. The paper's order
    of ties, lower first index and then lower second, comes down to the lowest partner.
    """
    sentences = np.arange(len(scores))
    if len(scores) < 2:
        return sentences
    scores = scores.copy()
    np.fill_diagonal(scores, 0)
    partner = scores.argmax(axis=1)
    partner = np.where(scores[sentences, partner] > 0, partner, sentences)
    mutual = partner[partner] == sentences
    return roots(np.where(mutual, np.minimum(sentences, partner), partner))
