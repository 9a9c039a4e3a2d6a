"""Scores pairs, partitions of an article, and coreference clusters."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from escr_jax.arrays import Floats, Ints

Clusters: TypeAlias = Sequence[Collection[Hashable]]  # no mention may occur twice
COREFERENCE = ("mentions", "muc", "bcubed", "ceafe", "lea")


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def _harmonic(a: float, b: float) -> float:
    return _ratio(2 * a * b, a + b)


def _links(sizes: Ints) -> Ints:
    return sizes * (sizes - 1) // 2


def pair_scores(gold: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """Returns accuracy, and precision, recall and F1 averaged over both classes.

    Each class is weighted by its support, as in Örs et al., Table 3.
    """
    gold, predicted = np.asarray(gold, bool), np.asarray(predicted, bool)
    scores = {"accuracy": _ratio(np.sum(gold == predicted), gold.size)}
    scores |= dict.fromkeys(("precision", "recall", "f1"), 0.0)
    for truth, said in ((gold, predicted), (~gold, ~predicted)):
        hits, support = np.sum(truth & said), _ratio(truth.sum(), truth.size)
        precision, recall = _ratio(hits, said.sum()), _ratio(hits, truth.sum())
        scores["precision"] += support * precision
        scores["recall"] += support * recall
        scores["f1"] += support * _harmonic(precision, recall)
    return scores


def _counts(gold: Iterable[int], predicted: Iterable[int]) -> list[Ints]:
    """Returns the sizes of the gold clusters, of the predicted ones, and of their overlaps."""
    gold, predicted = list(gold), list(predicted)
    labellings = (gold, predicted, zip(gold, predicted, strict=True))
    return [np.array(list(Counter(labels).values()), int) for labels in labellings]


def adjusted_rand(gold: Iterable[int], predicted: Iterable[int]) -> float:
    """Returns the adjusted Rand index (Hubert and Arabie 1985).

    Two equal partitions score 1, even if they have no links.
    """
    counts = _counts(gold, predicted)
    in_gold, in_predicted, in_both = (int(_links(sizes).sum()) for sizes in counts)
    if in_gold == in_predicted == in_both:
        return 1.0
    pairs, chance = int(_links(counts[0].sum())), in_gold * in_predicted
    return 2 * (in_both * pairs - chance) / ((in_gold + in_predicted) * pairs - 2 * chance)


def v_measure(gold: Iterable[int], predicted: Iterable[int]) -> float:
    """Returns V-measure (Rosenberg and Hirschberg 2007), which AESPEN's organisers call "F1"."""
    shares = [sizes / sizes.sum() for sizes in _counts(gold, predicted)]
    in_gold, in_predicted, joint = (float(-(p * np.log(p)).sum()) for p in shares)
    both = in_gold + in_predicted
    return max(0.0, 2 * (both - joint) / both) if both else 1.0


def article_scores(
    gold: Sequence[Collection[int]], predicted: Sequence[Collection[int]]
) -> dict[str, dict[str, float]]:
    """Returns ARI and F1 as fractions. Macro averages articles; micro weights them by sentences."""
    sizes = np.array([len(labels) for labels in gold])
    scores = {}
    for name, metric in (("ari", adjusted_rand), ("f1", v_measure)):
        per_article = np.array(
            [
                metric(gold_labels, predicted_labels)
                for gold_labels, predicted_labels in zip(gold, predicted, strict=True)
            ]
        )
        scores[name] = {
            "macro": _ratio(per_article.sum(), len(per_article)),
            "micro": _ratio(per_article @ sizes, sizes.sum()),
        }
    return scores


def coreference_scores(gold: Clusters, predicted: Clusters) -> dict[str, Any]:
    """Returns the coreference scores in percent.

    All but LEA are as version 8 of the CoNLL scorer defines them (Pradhan et al. 2014).
    """
    gold = [cluster for cluster in gold if cluster]
    predicted = [cluster for cluster in predicted if cluster]
    owner = {mention: j for j, cluster in enumerate(predicted) for mention in cluster}
    overlaps = Counter(
        (i, owner[mention])
        for i, cluster in enumerate(gold)
        for mention in cluster
        if mention in owner
    )
    rows, columns = np.array(list(overlaps), int).reshape(-1, 2).T
    shared = np.array(list(overlaps.values()), int)
    gold_sizes = np.array([len(cluster) for cluster in gold], int)
    predicted_sizes = np.array([len(cluster) for cluster in predicted], int)

    similarity = 2 * shared / (gold_sizes[rows] + predicted_sizes[columns])
    aligned = _best_alignment(rows, columns, similarity)
    recall = _recalls(gold_sizes, rows, predicted_sizes[columns], shared, aligned)
    precision = _recalls(predicted_sizes, columns, gold_sizes[rows], shared, aligned)
    scores: dict[str, Any] = {
        name: {"recall": 100 * r, "precision": 100 * p, "f1": 100 * _harmonic(r, p)}
        for name, r, p in zip(COREFERENCE, recall, precision, strict=True)
    }
    scores["conll"] = sum(scores[name]["f1"] for name in ("muc", "bcubed", "ceafe")) / 3
    return scores


def _recalls(sizes: Ints, owner: Ints, other: Ints, shared: Ints, aligned: float) -> list[float]:
    """Returns recall in the order of COREFERENCE. With the sides swapped, it is precision.

    Each overlap has `shared` mentions of cluster `owner`, in a cluster of size `other` opposite.
    """
    owner_sizes, mentions = sizes[owner], sizes.sum()
    # LEA (Moosavi and Strube 2016) gives a singleton one link, to itself.
    resolved = np.where(
        owner_sizes == 1, other == 1, _links(shared) / np.maximum(_links(owner_sizes), 1)
    )
    return [
        _ratio(shared.sum(), mentions),
        _ratio((shared - 1).sum(), (sizes - 1).sum()),
        _ratio((shared**2 / owner_sizes).sum(), mentions),
        _ratio(aligned, len(sizes)),
        _ratio((owner_sizes * resolved).sum(), mentions),
    ]


def _best_alignment(rows: Ints, columns: Ints, similarity: Floats) -> float:
    """Returns the total similarity of the best one-to-one matching, without a dense table."""
    from scipy.sparse import coo_array  # slow to import, and ARI does not need it
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    if not len(rows):
        return 0.0
    # The solver matches every row and takes 0 for no edge. So each row gets a column of its own
    # that means "unmatched", and every weight is raised by 1.
    spare = np.arange(rows.max() + 1)
    weights = np.concatenate([similarity + 1, np.ones(len(spare))])
    ends = np.concatenate([rows, spare]), np.concatenate([columns, columns.max() + 1 + spare])
    graph = coo_array((weights, ends)).tocsr()
    return float((graph[min_weight_full_bipartite_matching(graph, maximize=True)] - 1).sum())
