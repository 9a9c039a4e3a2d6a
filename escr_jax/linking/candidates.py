"""The few pairs that are worth scoring: each mention's nearest in related documents."""

import numpy as np

from escr_jax.corpus import Floats, Ints
from escr_jax.linking.evidence import Evidence
from escr_jax.linking.vectors import distinct
from escr_jax.progress import progress

_ROWS_AT_ONCE = 256
_MOST_COMPARED = 4000  # mentions of related documents, and of a long document itself
_OWN_DOCUMENT = 0.5  # its similarity to itself, so that it does not crowd out the others
_LEAST_SCORE = 0.55


def _keys(evidence: Evidence, rows: Ints) -> Floats:
    """Their dot product weighs the cosines of the wording, the mention and the sentence."""
    return np.hstack(
        [
            0.5**0.5 * evidence.phrase_vectors[evidence.phrase[rows]],
            0.5**0.5 * evidence.views["top"][rows],
            0.25**0.5 * evidence.sentence_vectors[evidence.sentence[rows]],
        ]
    )


def candidate_pairs(evidence: Evidence, count: int) -> tuple[Ints, Ints]:
    """Both ends of each pair, first < second. A mention picks at most `count` partners."""
    starts = np.searchsorted(evidence.document, np.arange(len(evidence.days) + 1))
    graph, found = evidence.neighbours, [np.zeros((2, 0), int)]
    with progress("Pairing", len(evidence.document)) as advance:
        for d in range(len(evidence.days)):
            row = slice(graph.indptr[d], graph.indptr[d + 1])
            order = np.argsort(-graph.data[row], kind="stable")[: evidence.related_count]
            others, similarity = graph.indices[row][order], graph.data[row][order]
            spans = [np.arange(starts[o], starts[o + 1]) for o in others]
            theirs = np.concatenate([others[:0], *spans])[:_MOST_COMPARED]
            bonus = np.repeat(similarity, list(map(len, spans)))[:_MOST_COMPARED]
            for start in range(starts[d], starts[d + 1], _ROWS_AT_ONCE):
                rows = np.arange(start, min(start + _ROWS_AT_ONCE, starts[d + 1]))
                reach = _MOST_COMPARED // 2
                own = np.arange(max(starts[d], start - reach), min(starts[d + 1], start + reach))
                columns = np.concatenate([own, theirs])
                scores = _keys(evidence, rows) @ _keys(evidence, columns).T
                scores += np.minimum(np.append(np.ones(len(own)), bonus), _OWN_DOCUMENT)
                scores[np.arange(len(rows)), rows - own[0]] = -np.inf
                kept = min(count, len(columns))
                best = np.argpartition(-scores, kept - 1, axis=1)[:, :kept]
                i, k = (np.take_along_axis(scores, best, 1) > _LEAST_SCORE).nonzero()
                found.append(np.sort([rows[i], columns[best[i, k]]], axis=0))
                advance(len(rows))
    return distinct(*np.hstack(found))[:2]
