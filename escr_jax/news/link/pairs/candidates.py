"""This picks the few pairs that are worth scoring: each mention's nearest in related documents."""

from collections.abc import Iterator

import numpy as np

from escr_jax.arrays import Floats, Ints
from escr_jax.config import FastConfig
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.vectors.sparse import Sparse, mirrored
from escr_jax.threads import in_blocks

_DOCUMENTS_AT_ONCE, _ROWS_AT_ONCE = 20, 256
_MOST_COMPARED = 4000  # mentions of related documents, and of a long document itself


def _likeness(evidence: Evidence, rows: Ints, columns: Ints) -> Floats:
    """Returns a weighted sum of the cosines of mention, wording and sentence. [rows, columns]."""
    scores = evidence.views["top"].table(columns, rows, 0.5)
    for vectors, owner, weight in (
        (evidence.phrase_vectors, evidence.phrase, 0.5),
        (evidence.sentence_vectors, evidence.sentence, 0.25),
    ):
        shared, inverse = np.unique(owner[columns], return_inverse=True)
        scores += vectors.table(shared, owner[rows], weight).take(inverse, 0)
    return np.ascontiguousarray(scores.T)


def _partners(
    evidence: Evidence,
    graph: Sparse,
    starts: Ints,
    document: int,
    config: FastConfig,
) -> Iterator[Ints]:
    """Yields the pairs that a document's mentions pick. [2, pairs].

    `starts` says where each document begins among the mentions.
    """
    row = slice(graph.indptr[document], graph.indptr[document + 1])
    order = np.argsort(-graph.data[row], kind="stable")[: config.related]
    others, similarity = graph.indices[row][order], graph.data[row][order]
    sizes = starts[others + 1] - starts[others]
    shifts = np.repeat(starts[others + 1] - np.cumsum(sizes), sizes)[:_MOST_COMPARED]
    related_rows = np.arange(len(shifts)) + shifts
    bonus = np.repeat(np.minimum(similarity, config.own_similarity), sizes)[:_MOST_COMPARED]
    for start in range(starts[document], starts[document + 1], _ROWS_AT_ONCE):
        rows = np.arange(start, min(start + _ROWS_AT_ONCE, starts[document + 1]))
        reach = _MOST_COMPARED // 2
        same_document = np.arange(
            max(starts[document], start - reach), min(starts[document + 1], start + reach)
        )
        columns = np.concatenate([same_document, related_rows])
        scores = _likeness(evidence, rows, columns)
        scores += np.append(np.full(len(same_document), config.own_similarity, np.float32), bonus)
        scores[np.arange(len(rows)), rows - same_document[0]] = -np.inf
        kept = min(config.candidates, len(columns))
        best = np.argpartition(scores, -kept, axis=1)[:, -kept:]
        i, k = (np.take_along_axis(scores, best, 1) > config.candidate_likeness).nonzero()
        yield np.array([rows[i], columns[best[i, k]]])


def candidate_pairs(evidence: Evidence, config: FastConfig) -> tuple[Ints, Ints]:
    """Returns both ends of each pair, in order, with first < second."""
    documents, graph = len(evidence.days), mirrored(evidence.related)
    starts = np.searchsorted(evidence.document, np.arange(documents + 1))

    def pick(block: slice) -> Ints:
        picked = (
            pairs
            for document in range(documents)[block]
            for pairs in _partners(evidence, graph, starts, document, config)
        )
        ends = np.hstack([np.zeros((2, 0), np.int64), *picked])
        return ends.min(0) << 32 | ends.max(0)

    keys = np.concatenate(list(in_blocks(pick, documents, _DOCUMENTS_AT_ONCE, "Pairing")))
    keys.sort()
    new = np.ones(len(keys), bool)
    new[1:] = keys[1:] != keys[:-1]
    keys = keys[new]
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)
