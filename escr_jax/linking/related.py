"""Which documents may report the same events. There is no K, and no table of all pairs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from escr_jax.corpus import Flags, Floats, Ints, Pairs
from escr_jax.linking.notices import ALIKE, Figures
from escr_jax.linking.vectors import (
    Sparse,
    cosines,
    distinct,
    largest,
    norms,
    ranks,
    shares,
    sparse,
)
from escr_jax.threads import in_blocks

_TERMS, _POSTINGS = 40, 200  # a document's heaviest terms, and a term's heaviest documents
_ROWS_AT_ONCE = 250
_LEAST_SIMILARITY = 0.06
_LEAST_NAMES, _NOTICE_NAMES = 0.15, 0.5


@dataclass(frozen=True)
class Subjects:
    """What tells look-alikes apart, such as two firms' earnings notes or two days' prices."""

    names: Sparse  # [N, V] weights of the names in the leads
    has: Sparse  # [N, V] 1 for each term of a document
    figures: Figures
    days: Floats  # [N], NaN where there is no date

    def judge(self, document: Ints, other: Ints, similarity: Floats) -> tuple[Flags, Flags]:
        """For each document and each of its nearest: may they be compared, and do they clash?"""
        names, nameless = shares(self.names, self.has, document, other), norms(self.names) == 0
        figures = self.figures.judge(document, other, similarity)
        same_day = self.days[document] == self.days[other]
        allowed = np.where(
            figures.routine,
            (same_day | figures.agree) & (names.min(0) >= _NOTICE_NAMES),
            (names.max(0) >= _LEAST_NAMES) | nameless[document] | nameless[other],
        )
        return allowed, ~allowed | (figures.clash & ~same_day)


class Related(NamedTuple):
    nearest: Pairs  # with their similarity
    clashes: Pairs  # of documents that are much alike: 1 where they seem to be of two occasions


def related_documents(vectors: Sparse, subjects: Subjects, count: int, window: int) -> Related:
    """Each document's `count` nearest by cosine, within `window` days."""
    size, days = vectors.shape[0], subjects.days
    queries, postings = largest(vectors, _TERMS), largest(vectors.T.tocsr(), _POSTINGS)

    def nearest(block: slice) -> Sparse:
        hits = (queries[block] @ postings).tocoo()
        own = hits.row + block.start
        kept = (own != hits.col) & ~(np.abs(days[own] - days[hits.col]) > window)
        near = sparse(hits.row[kept], hits.col[kept], hits.shape, hits.data[kept])
        return largest(near, 2 * count)

    rows, columns = vstack(list(in_blocks(nearest, size, _ROWS_AT_ONCE, "Relating"))).nonzero()
    similarity = cosines(vectors, rows, columns)
    allowed, clash = subjects.judge(rows, columns, similarity)
    low, high, alike = np.minimum(rows, columns), np.maximum(rows, columns), similarity > ALIKE
    similarity *= allowed
    kept = (ranks(rows, similarity) < count) & (similarity >= _LEAST_SIMILARITY)
    first, second, _ = distinct(low[kept], high[kept])
    return Related(
        Pairs(size, first, second, cosines(vectors, first, second)),
        Pairs(size, low[alike], high[alike], clash[alike].astype(np.float32)),
    )


def mirrored(pairs: Pairs) -> Sparse:
    """[size, size], symmetric."""
    half = sparse(pairs.first, pairs.second, (pairs.size, pairs.size), pairs.probability)
    return half + half.T
