"""What a pair's neighbours say about it: Algorithm 1 of Örs et al., as features for a second head.

Axes: P pairs, M mentions.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.special import logit

from escr_jax.arrays import Floats, Ints, Pairs
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.pairs.features import both_ends
from escr_jax.news.vectors.cosines import cosines
from escr_jax.news.vectors.neighbours import largest
from escr_jax.news.vectors.sparse import (
    Sparse,
    mapped,
    mirrored,
    norms,
    sparse,
    stacked,
    unit,
    weighted,
)
from escr_jax.news.vectors.terms import context
from escr_jax.threads import in_blocks

FEATURES = 29
_FAINT = 0.03  # links below this are left out of neighbourhoods
_NEIGHBOURS = 40
_MENTIONS_AT_ONCE = 10_000


def log_odds(probability: Floats) -> Floats:
    """Finite at 0 and 1, so that a head can read them."""
    return logit(np.clip(probability, 1e-4, 1 - 1e-4))


def vote_features(e: Evidence, pairs: Pairs) -> Iterator[Floats]:
    """[P] for each feature, from the first head's probabilities."""
    i, j, p = pairs.first, pairs.second, pairs.probability
    yield log_odds(p)
    yield p
    yield from (own[i] == own[j] for own in (e.sentence, e.document))
    links = _strongest(mirrored(pairs.where(p > _FAINT)), _NEIGHBOURS)
    yield from _votes(links, pairs)
    yield from _rivals(pairs, [np.zeros_like(e.document), e.document, e.sentence])
    links = mapped(links, np.square) + eye_array(pairs.size, format="csr", dtype=np.float32)
    yield from _neighbourhoods(e, links, i, j)
    yield _in_common(e, pairs)


def _strongest(links: Sparse, count: int) -> Sparse:
    return stacked(lambda block: largest(links[block], count), links.shape[0])


def _votes(links: Sparse, pairs: Pairs) -> Iterator[Floats]:
    """Third mentions that link to both ends, and to one only."""
    i, j, p = pairs.first, pairs.second, pairs.probability
    degree, agreements = links.sum(1), cosines(links, i, j)
    yield np.log1p(agreements)
    yield from both_ends(*(np.log1p(np.maximum(degree[end] - p - agreements, 0)) for end in (i, j)))
    yield from both_ends(*(agreements / (np.maximum(degree[end] - p, 0) + 0.5) for end in (i, j)))
    yield from both_ends(np.log1p(degree[i]), np.log1p(degree[j]))
    length = norms(links)
    yield (agreements + 2 * p) / np.sqrt((length[i] ** 2 + 1) * (length[j] ** 2 + 1))


def _rivals(pairs: Pairs, partitions: list[Ints]) -> Iterator[Floats]:
    """For each end, its best other link into the part that holds the other end. Parts ascend."""
    count = len(pairs.first)
    numbers = np.arange(1, count + 1, dtype=np.int32)
    half = csr_array((numbers, (pairs.first, pairs.second)), (pairs.size,) * 2)
    links = half - half.T  # each pair's number, negative as seen from its second end
    del numbers, half

    def best_others(part: Ints, block: slice) -> tuple[Ints, Floats]:
        own = links[block].tocoo()
        p = pairs.probability[np.abs(own.data) - 1]
        new = (np.diff(own.row, prepend=-1) > 0) | (np.diff(part[own.col], prepend=-1) > 0)
        starts, run = np.flatnonzero(new), np.cumsum(new) - 1
        best = np.maximum.reduceat(p, starts)[run]
        second = np.maximum.reduceat(p * (p < best), starts)[run]
        return np.abs(own.data) - 1 + count * (own.data < 0), np.where(p == best, second, best)

    for part in partitions:
        ends = np.empty(2 * count, np.float32)
        for places, best in in_blocks(partial(best_others, part), pairs.size, _MENTIONS_AT_ONCE):
            ends[places] = best
        yield from both_ends(ends[:count], ends[count:])


def _neighbourhoods(e: Evidence, mix: Sparse, i: Ints, j: Ints) -> Iterator[Floats]:
    """How alike the two ends are when each is averaged with its neighbours."""
    size = mix.shape[0]
    rows = np.arange(size)
    for vectors, own in (
        (e.phrase_vectors, e.phrase),
        *((e.views[view], rows) for view in ("middle", "top", "left", "right")),
        (e.sentence_vectors, e.sentence),
    ):
        yield cosines(vectors.mixed(mix, own), i, j)
    near = unit(weighted(context(e.terms, e.head), e.terms.idf))
    yield cosines(stacked(lambda b: unit(largest(largest(mix[b], 12) @ near, 30)), size), i, j)
    # One event is seldom named twice in a sentence, so neighbourhoods that share some are two.
    for own in (e.sentence, e.document, e.lemma):
        places = unit(mix @ sparse(rows, own, (size, own.max() + 1)))
        places.sort_indices()
        yield cosines(places, i, j)


def _in_common(e: Evidence, pairs: Pairs) -> Floats:
    """How much the two documents have in common."""
    one, other = e.document[pairs.first], e.document[pairs.second]
    between = mirrored(Pairs(len(e.days), one, other, pairs.probability**2))
    counts = np.bincount(e.document).astype(np.float32)
    return np.sqrt(between[one, other] / np.minimum(counts[one], counts[other]))
