"""Örs et al. 2020, "Event Clustering within News Articles". Axes: B articles, N sentences.

§3.1 classifies each pair of sentences, Algorithm 1 re-scores them, and Algorithm 2 clusters.

Clustering keeps the scores above 0 and breaks ties by index, so rounding would change clusters:
in floats, 1 + 0.8 * 1 - 0.6 * 3 is 2.2e-16. Here every score is a whole number of some unit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch, Floats, Ints, Pairs
from escr_jax.grouping import group, roots
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import Dense, Mode, dropout, split_key

CONFIDENCE_UNIT = 10_000  # confidences count to four decimal places
_BATCH_CELLS = 2**12


class PairClassifier(nnx.Module):
    """§3.1: both sentences in one input, classified from its first token."""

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
    """One article's evidence, as [N, N] whole numbers of 1 / unit."""

    own: Ints  # the pair's own score, from -1 to 1
    agreements: Ints  # sentences that both ends are linked to
    disagreements: Ints  # sentences that only one end is linked to
    unit: int


@jax.jit
def _count(yes: Array, mask: Array, certain: Array) -> tuple[Array, Array]:
    """yes [B, N, N] from 0 to `certain`, mask [B, N] -> agreements, disagreements [B, N, N]."""
    others = mask[:, :, None] & mask[:, None, :] & ~jnp.eye(mask.shape[1], dtype=bool)
    a, d = jnp.where(others, yes, 0), jnp.where(others, certain - yes, 0)
    split = jnp.einsum("bik,bjk->bij", a, d)
    return jnp.einsum("bik,bjk->bij", a, a), split + split.mT


def _beliefs(pairs: Pairs, threshold: float, confidence: bool) -> Floats:
    """[N, N]: 0 or 1 for each pair or, with `confidence`, 0 to CONFIDENCE_UNIT."""
    p = pairs.matrix()
    if not confidence:
        return (p > threshold).astype(float)
    yes, no = p * (1 - threshold), (1 - p) * threshold  # moves the threshold to one half
    return np.rint(CONFIDENCE_UNIT * np.divide(yes, yes + no, where=yes > 0, out=np.zeros_like(p)))


def count_votes(
    articles: Sequence[Pairs], threshold: float = 0.5, *, confidence: bool = False
) -> list[Votes]:
    """Algorithm 1's loop over third sentences, for all pairs at once, and for any reward.

    With `confidence`, the paper's future work, a pair of probability p starts from 2p - 1, and
    counts as p of a link and 1 - p of none.
    """
    certain = CONFIDENCE_UNIT if confidence else 1
    sizes = [max(8, 1 << (pairs.size - 1).bit_length()) for pairs in articles]
    votes: dict[int, Votes] = {}
    for members in group(range(len(articles)), sizes):
        size = sizes[members[0]]
        rows = max(1, _BATCH_CELLS // size**2)
        for start in range(0, len(members), rows):
            chunk = [(i, articles[i].size) for i in members[start : start + rows]]
            yes, mask = np.zeros((rows, size, size)), np.zeros((rows, size), bool)
            for b, (i, n) in enumerate(chunk):
                yes[b, :n, :n], mask[b, :n] = _beliefs(articles[i], threshold, confidence), True
            # A CPU's float64 holds these sums exactly. Accelerators round their products.
            with jax.enable_x64(True), jax.default_device(jax.local_devices(backend="cpu")[0]):
                agree, disagree = jax.device_get(_count(yes, mask, np.float64(certain)))
            for b, (i, n) in enumerate(chunk):
                counts = ((2 * yes[b] - certain) * certain, agree[b], disagree[b])
                own, *others = (x[:n, :n].astype(np.int64) for x in counts)
                votes[i] = Votes(own, others[0], others[1], certain**2)
    return [votes[i] for i in range(len(articles))]


def rescore(votes: Votes, reward: float, penalty: float) -> tuple[Ints, int]:
    """Algorithm 1's scores as [N, N] numerators and their denominator. The diagonal is void.

    `reward` and `penalty` count as the decimals that they print as: 0.8 is 4/5.
    """
    gain, loss = Fraction(str(reward)), Fraction(str(penalty))
    scale = lcm(gain.denominator, loss.denominator)
    largest = scale * votes.unit * (1 + (gain + loss) * len(votes.own))
    whole = np.int64 if largest < 2**63 else object  # Python's integers never overflow
    scores = scale * votes.own.astype(whole)
    scores += int(gain * scale) * votes.agreements.astype(whole, copy=False)
    scores -= int(loss * scale) * votes.disagreements.astype(whole, copy=False)
    return scores, scale * votes.unit


def greedy_clusters(scores: Ints) -> Ints:
    """Algorithm 2: symmetric [N, N] scores -> [N] labels.

    The paper walks the sorted pairs and never merges two groups. So a sentence is placed by the
    first pair that it is in, its best one, and joins the other end's group. That needs no sort:
    follow each sentence to its best partner, until two are each other's best. The paper's order
    of ties, lower first index and then lower second, comes down to the lowest partner.
    """
    own = np.arange(len(scores))
    if len(scores) < 2:
        return own
    scores = scores.copy()
    np.fill_diagonal(scores, 0)
    partner = scores.argmax(axis=1)
    partner = np.where(scores[own, partner] > 0, partner, own)
    return roots(np.where(partner[partner] == own, np.minimum(own, partner), partner))
