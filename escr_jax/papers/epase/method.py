"""This is EPASE (Zeng et al. 2020): document groups, sampling, Eq. 1–7, and links above δ.

Axes are as in `nn/layers.py`. Beside the encoder's inputs, a batch has `marker` and `role` [B, T],
and `phi` [B, 2]: whether the head lemmas are the same, and the types, or HIDDEN.
"""

import warnings
from collections.abc import Callable, Sequence

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer

from escr_jax.arrays import Batch, Floats, Ints, Pairs
from escr_jax.config import EpaseConfig
from escr_jax.corpus import Document
from escr_jax.errors import InputError
from escr_jax.grouping import components, group, pairs_within
from escr_jax.nn.encoder import Encoded, Encoder
from escr_jax.nn.layers import (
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
from escr_jax.papers.epase.tagger import ROLES
from escr_jax.progress import log, progress
from escr_jax.text.duplicates import canonical_order
from escr_jax.text.sentences import without_urls

LABELS = ("O", "M", *ROLES)  # §3.3.1: no role, the mention itself, and PropBank's roles
HIDDEN = 2  # a feature of Φ that is neither 0 nor 1 adds nothing

_DOCUMENTS_PER_GROUP = 10  # as in ECB+


def document_groups(documents: Sequence[Document], k: int) -> Ints:
    """Groups documents by tf-idf and K-Means (§3.1.1). Their order does not affect the groups."""
    most = max(1, len(documents) // _DOCUMENTS_PER_GROUP)
    if k > most:
        log.warning("K is %d, not %d, as there are only %d documents.", most, k, len(documents))
    groups = np.zeros(len(documents), int)
    if min(k, most) == 1:
        return groups
    order = canonical_order(documents)
    texts = [without_urls(documents[i].text) for i in order]
    # The paper gives no `min_df` or `max_df`. With these, Cluster+Lemma scores about as it reports.
    vectorizer = TfidfVectorizer(ngram_range=(1, 3), stop_words="english", min_df=3, max_df=0.5)
    try:
        vectors = vectorizer.fit_transform(texts)
    except ValueError:
        log.warning("No words tell the documents apart, so they are one group.")
        return groups
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # copies
        groups[order] = KMeans(min(k, most), n_init=20, random_state=0).fit_predict(vectors)
    return groups


def all_pairs(groups: Ints) -> tuple[Ints, Ints]:
    """Takes each mention's group, and returns both ends of every pair i < j inside a group."""
    return pairs_within(map(np.array, group(range(len(groups)), groups.tolist())))


def pair_sampling(labels: Ints, config: EpaseConfig) -> Callable[[np.random.Generator], Ints]:
    """Returns a draw of one epoch (§3.1.2): each positive λo times, and λd of the negatives."""
    positive, negative = np.flatnonzero(labels), np.flatnonzero(labels == 0)
    kept = round(config.downsample * len(negative))
    return lambda generator: np.concatenate(
        [np.tile(positive, config.oversample), generator.permutation(negative)[:kept]]
    )


class Paraphrase(nnx.Module):
    """Computes S_para (Eq. 1) from the [CLS] vector. W_p0 is new, and not BERT's pooler."""

    def __init__(self, width: int, rate: float, rngs: nnx.Rngs) -> None:
        self.rate = rate
        self.w_p0, self.w_p1 = Dense(width, width, Mode(), rngs), Dense(width, 2, Mode(), rngs)

    def __call__(self, states: Array, key: Array | None) -> Array:
        """Maps the encoder's states [B, T, D] to [B, 2]."""
        return self.w_p1(dropout(jnp.tanh(self.w_p0(states[:, 0])), self.rate, key))


class Semantic(nnx.Module):
    """Computes S_sem (Eq. 2–6) from the states and roles. Both events share one W_u."""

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
        # W_sem starts as a similarity of e_i and e_j, which a short run has no time to discover.
        self.w_sem.kernel[...] = self.w_sem.kernel[...].at[2 * width : 3 * width, 1].add(8 / width)
        self.w_sem.bias[...] = jnp.array([2.0, 0.0])

    def __call__(self, states: Array, batch: Batch, key: Array | None) -> Array:
        """Maps the encoder's states [B, T, D] to [B, 2].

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
        for layer, layer_key in zip(self.layers, keys, strict=False):
            z, _ = layer(z, bias, layer_key)  # Eq. 2–3

        def event(side: int) -> Array:
            g = masked_mean(z, fronts[side - 1])
            x = masked_mean(z, (batch["role"] == LABELS.index("M")) & (sides == side))  # Eq. 4
            return jnp.tanh(self.w_u(jnp.concatenate([g, x], -1)))  # Eq. 5

        e_i, e_j = event(1), event(2)
        parts = [e_i, e_j, e_i * e_j]
        if self.has_phi:
            phi = (jax.nn.one_hot(batch["phi"], 2)[..., None] * self.phi[...]).sum(2)
            parts.append(phi.reshape(len(z), -1))
        return self.w_sem(dropout(jnp.concatenate(parts, -1), self.rate, keys[-1]))  # Eq. 6


class Epase(nnx.Module):
    """This is the whole network. One pass of the encoder serves both S_para and S_sem."""

    def __init__(self, encoder: Encoder, config: EpaseConfig, rngs: nnx.Rngs) -> None:
        self.encoder = encoder
        self.coref = nnx.Param(2 * INIT(rngs.params(), (encoder.embedding_width,)))
        self.s_para = Paraphrase(encoder.width, config.dropout, rngs) if config.s_para else None
        self.s_sem = Semantic(encoder, config, rngs) if config.s_sem else None
        heads = config.s_para + config.s_sem
        self.w_s = Dense(2 * heads, 2, Mode(), rngs)
        self.w_s.kernel[...] = jnp.tile(jnp.eye(2), (heads, 1))  # starts as the heads' sum

    def encode(self, batch: Batch, key: Array | None = None) -> Encoded:
        """Runs the encoder, with the trained embedding of [COREF] at each marker."""
        words = self.encoder.embed(batch["ids"])
        return self.encoder(
            batch, key, jnp.where(batch["marker"][..., None], self.coref[...], words)
        )

    def __call__(self, batch: Batch, key: Array | None = None) -> Array:
        """Returns S of Eq. 7 as [B, 2]: the logits of two events, and of the same event."""
        keys = split_key(key, 3)
        states, heads = self.encode(batch, keys[0]).states[-1], []
        if self.s_para is not None:
            heads.append(self.s_para(states, keys[1]))
        if self.s_sem is not None:
            heads.append(self.s_sem(states, batch, keys[2]))
        return self.w_s(jnp.concatenate(heads, -1))

    def type_odds(self) -> Floats:
        """Returns what different event types, and what equal ones, add to a pair's log odds.

        Eq. 6 and 7 are linear, so these two numbers are the same for every pair.
        """
        assert self.s_sem is not None
        types = np.asarray(self.s_sem.phi[...])[1]
        s_sem = types @ np.asarray(self.s_sem.w_sem.kernel[...])[-types.shape[1] :]
        return np.diff(s_sem @ np.asarray(self.w_s.kernel[...])[-2:])[:, 0]


def mutual_links(
    size: int,
    first: Ints,
    second: Ints,
    score: Callable[[Ints, Ints], Floats],
    thresholds: tuple[float, float],
    round_size: int = 2000,
) -> Pairs:
    """Returns enough links among `size` mentions to cluster them at any δ within `thresholds`.

    In §3.4 a link needs both y_ij and y_ji above δ, so each link here has the lower of the two.
    Clusters are the connected components. That allows two savings which change no cluster: a pair
    needs no y_ji once y_ij fails, and no score at all once its ends are connected. The second
    saves most where the likeliest pairs come first.
    """
    lowest, highest = thresholds
    links = Pairs(size, first[:0], second[:0], np.zeros(0, np.float32))
    with progress("Linking", len(first)) as advance:
        for start in range(0, len(first), round_size):
            i, j = first[start : start + round_size], second[start : start + round_size]
            count, labels = len(i), components(links, highest)
            i, j = i[labels[i] != labels[j]], j[labels[i] != labels[j]]
            forward = score(i, j)
            passed = forward > lowest
            i, j = i[passed], j[passed]
            links = Pairs(
                size,
                np.append(links.first, i),
                np.append(links.second, j),
                np.append(links.probability, np.minimum(forward[passed], score(j, i))),
            )
            advance(count)
    return links
