"""The baseline of Örs et al. (§4.2) runs an MLP on each pair, then correlation clustering."""

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch, Ints
from escr_jax.nn.layers import Dense, Mode, dropout


class PairMLP(nnx.Module):
    """This is the organisers' baseline (§4.2). They never published its inputs, so we chose them.

    It sees `u` and `v`, the sentences' unit vectors from a frozen encoder, as their product,
    difference and cosine, and `overlap`, the Jaccard index of the sentences' tokens.
    """

    def __init__(self, width: int, rate: float, rngs: nnx.Rngs) -> None:
        self.rate = rate
        self.hidden = Dense(2 * width + 2, 128, Mode(), rngs)
        self.output = Dense(128, 2, Mode(), rngs)

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        u, v = batch["u"], batch["v"]
        similarities = jnp.stack([(u * v).sum(-1), batch["overlap"]], -1)
        # These two are centred and scaled up, or the hundreds of other inputs would drown them.
        features = jnp.concatenate([u * v, jnp.abs(u - v), 10 * (similarities - 0.5)], -1)
        return self.output(dropout(jax.nn.relu(self.hidden(features)), self.rate, key))


def correlation_clusters(scores: Ints) -> Ints:
    """Labels N sentences from symmetric [N, N] scores of ±1, as in Bansal et al. 2004.

    The fewest disagreements are NP-hard to find. This starts from pivots taken in sentence order,
    then moves one sentence at a time for as long as that removes a disagreement.
    """
    n = len(scores)
    scores = scores * (1 - np.eye(n, dtype=int))
    labels = np.full(n, -1)
    for pivot in range(n):
        if labels[pivot] < 0:
            labels[(labels < 0) & (scores[pivot] > 0)] = labels[pivot] = pivot
    moved = True
    while moved:
        moved = False
        for i in range(n):
            gains = np.bincount(labels, scores[i], minlength=n)  # an unused label gains 0
            if gains.max() > gains[labels[i]]:
                labels[i], moved = gains.argmax(), True
    return labels
