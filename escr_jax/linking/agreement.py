"""What a pair's neighbours say about it: Algorithm 1 of Örs et al., as features for a second head.

Axes: P pairs, M mentions.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import eye_array
from scipy.special import logit

from escr_jax.corpus import Floats, Ints, Pairs
from escr_jax.linking.pair_features import PairFeatures, both_ends
from escr_jax.linking.related import mirrored
from escr_jax.linking.vectors import (
    Directions,
    Sparse,
    cosines,
    largest,
    mapped,
    norms,
    quantise,
    sparse,
    unit,
)
from escr_jax.progress import progress

FEATURES = 29
_FAINT = 0.03  # links below this are left out of neighbourhoods
_NEIGHBOURS = 40
_ROWS_AT_ONCE = 10_000


def _smoothed(mix: Sparse, vectors: Directions, owner: Ints) -> Directions:
    """Each mention's vector, averaged over its neighbourhood."""
    parts = []
    for start in range(0, mix.shape[0], _ROWS_AT_ONCE):
        rows = mix[start : start + _ROWS_AT_ONCE]
        used = np.unique(rows.indices)
        parts.append(quantise(rows[:, used] @ vectors[owner[used]]))
    return Directions.of(np.concatenate(parts))


def _best_in(owner: Ints, part: Ints, p: Floats) -> Floats:
    """For each link, the best other one from the same mention into the same part."""
    _, key = np.unique(owner.astype(np.int64) * (part.max() + 1) + part, return_inverse=True)
    best, second = np.zeros((2, key.max() + 1), np.float32)
    np.maximum.at(best, key, p)
    is_best = p == best[key]
    np.maximum.at(second, key[~is_best], p[~is_best])
    return np.where(is_best, second[key], best[key])


def agreement_features(features: PairFeatures, pairs: Pairs) -> Floats:
    """[P, FEATURES], from the first head's probabilities."""
    table = np.empty((FEATURES, len(pairs.first)), np.float32)
    with progress("Re-scoring", FEATURES) as advance:
        for row, column in zip(table, _columns(features, pairs), strict=True):
            row[:] = column
            advance(1)
    return table.T


def _columns(features: PairFeatures, pairs: Pairs) -> Iterator[Floats]:
    e, i, j, p = features.evidence, pairs.first, pairs.second, pairs.probability
    yield logit(np.clip(p, 1e-4, 1 - 1e-4))
    yield p
    yield from (own[i] == own[j] for own in (e.sentence, e.document))

    strong = p > _FAINT
    links = largest(mirrored(Pairs(pairs.size, i[strong], j[strong], p[strong])), _NEIGHBOURS)
    degree, agreements = links.sum(1), cosines(links, i, j)
    yield np.log1p(agreements)
    yield from both_ends(*(np.log1p(np.maximum(degree[end] - p - agreements, 0)) for end in (i, j)))
    yield from both_ends(*(agreements / (np.maximum(degree[end] - p, 0) + 0.5) for end in (i, j)))
    yield from both_ends(np.log1p(degree[i]), np.log1p(degree[j]))
    length = norms(links)
    yield (agreements + 2 * p) / np.sqrt((length[i] ** 2 + 1) * (length[j] ** 2 + 1))

    owner, other, twice = np.concatenate([i, j]), np.concatenate([j, i]), np.tile(p, 2)
    for part in (np.zeros_like(other), e.document[other], e.sentence[other]):
        yield from both_ends(*np.split(_best_in(owner, part, twice), 2))

    mix = mapped(links, np.square) + eye_array(pairs.size, format="csr", dtype=np.float32)
    rows = np.arange(pairs.size)
    for vectors, own in (
        (e.phrase_vectors, e.phrase),
        (e.views["middle"], rows),
        (e.views["top"], rows),
        (e.views["left"], rows),
        (e.views["right"], rows),
        (e.sentence_vectors, e.sentence),
    ):
        yield cosines(_smoothed(mix, vectors, own), i, j)
    context = unit(largest(largest(mix, 12) @ features.near[0].rows, 30))
    yield cosines(context, i, j)
    # One event is seldom named twice in a sentence, so neighbourhoods that share some are two.
    for own in (e.sentence, e.document, features.lemma):
        places = unit(mix @ sparse(rows, own, (pairs.size, own.max() + 1)))
        places.sort_indices()
        yield cosines(places, i, j)
    # How much else the two documents have in common.
    between = sparse(e.document[owner], e.document[other], (len(e.days),) * 2, twice**2)
    counts = np.bincount(e.document)
    fewer = np.minimum(counts[e.document[i]], counts[e.document[j]])
    yield np.sqrt(between[e.document[i], e.document[j]] / fewer)
