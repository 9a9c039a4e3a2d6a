"""These features give a second head the votes of a pair's neighbours: Algorithm 1 of Örs et al.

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
    """Returns log odds that are finite at 0 and 1, so that a head can read them."""
    return logit(np.clip(probability, 1e-4, 1 - 1e-4))


def vote_features(evidence: Evidence, pairs: Pairs) -> Iterator[Floats]:
    """Yields each feature, computed from the first head's probabilities. [P] each."""
    i, j, probability = pairs.first, pairs.second, pairs.probability
    yield log_odds(probability)
    yield probability
    yield from (owner[i] == owner[j] for owner in (evidence.sentence, evidence.document))
    links = _strongest(mirrored(pairs.where(probability > _FAINT)), _NEIGHBOURS)
    yield from _votes(links, pairs)
    yield from _rivals(
        pairs, [np.zeros_like(evidence.document), evidence.document, evidence.sentence]
    )
    links = mapped(links, np.square) + eye_array(pairs.size, format="csr", dtype=np.float32)
    yield from _neighbourhoods(evidence, links, i, j)
    yield _in_common(evidence, pairs)


def _strongest(links: Sparse, count: int) -> Sparse:
    return stacked(lambda block: largest(links[block], count), links.shape[0])


def _votes(links: Sparse, pairs: Pairs) -> Iterator[Floats]:
    """Yields the votes of third mentions that link to both ends of a pair, or to only one."""
    i, j, probability = pairs.first, pairs.second, pairs.probability
    degree, agreements = links.sum(1), cosines(links, i, j)
    yield np.log1p(agreements)
    yield from both_ends(
        *(np.log1p(np.maximum(degree[end] - probability - agreements, 0)) for end in (i, j))
    )
    yield from both_ends(
        *(agreements / (np.maximum(degree[end] - probability, 0) + 0.5) for end in (i, j))
    )
    yield from both_ends(np.log1p(degree[i]), np.log1p(degree[j]))
    length = norms(links)
    yield (agreements + 2 * probability) / np.sqrt((length[i] ** 2 + 1) * (length[j] ** 2 + 1))


def _rivals(pairs: Pairs, partitions: list[Ints]) -> Iterator[Floats]:
    """Yields each end's best other link into the part that holds the other end.

    A partition gives each mention's part, such as its document, in ascending order.
    """
    count = len(pairs.first)
    numbers = np.arange(1, count + 1, dtype=np.int32)
    half = csr_array((numbers, (pairs.first, pairs.second)), (pairs.size,) * 2)
    links = half - half.T  # each pair's number, negative as seen from its second end
    del numbers, half

    def best_others(part: Ints, block: slice) -> tuple[Ints, Floats]:
        block_links = links[block].tocoo()
        probability = pairs.probability[np.abs(block_links.data) - 1]
        new = (np.diff(block_links.row, prepend=-1) > 0) | (
            np.diff(part[block_links.col], prepend=-1) > 0
        )
        starts, run = np.flatnonzero(new), np.cumsum(new) - 1
        best = np.maximum.reduceat(probability, starts)[run]
        second = np.maximum.reduceat(probability * (probability < best), starts)[run]
        return np.abs(block_links.data) - 1 + count * (block_links.data < 0), np.where(
            probability == best, second, best
        )

    for part in partitions:
        ends = np.empty(2 * count, np.float32)
        for places, best in in_blocks(partial(best_others, part), pairs.size, _MENTIONS_AT_ONCE):
            ends[places] = best
        yield from both_ends(ends[:count], ends[count:])


def _neighbourhoods(evidence: Evidence, mix: Sparse, i: Ints, j: Ints) -> Iterator[Floats]:
    """Yields how alike the two ends are when each is averaged with its neighbours."""
    size = mix.shape[0]
    rows = np.arange(size)
    for vectors, owner in (
        (evidence.phrase_vectors, evidence.phrase),
        *((evidence.views[view], rows) for view in ("middle", "top", "left", "right")),
        (evidence.sentence_vectors, evidence.sentence),
    ):
        yield cosines(vectors.mixed(mix, owner), i, j)
    near = unit(weighted(context(evidence.terms, evidence.head), evidence.terms.idf))
    yield cosines(
        stacked(lambda block: unit(largest(largest(mix[block], 12) @ near, 30)), size), i, j
    )
    # One event is seldom named twice in a sentence, so neighbourhoods that share some are two.
    for owner in (evidence.sentence, evidence.document, evidence.lemma):
        places = unit(mix @ sparse(rows, owner, (size, owner.max() + 1)))
        places.sort_indices()
        yield cosines(places, i, j)


def _in_common(evidence: Evidence, pairs: Pairs) -> Floats:
    """Returns how strongly the mentions of each pair's two documents are linked."""
    one, other = evidence.document[pairs.first], evidence.document[pairs.second]
    between = mirrored(Pairs(len(evidence.days), one, other, pairs.probability**2))
    counts = np.bincount(evidence.document).astype(np.float32)
    return np.sqrt(between[one, other] / np.minimum(counts[one], counts[other]))
