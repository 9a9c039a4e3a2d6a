"""From an article's pair scores to a cluster label for each sentence."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from escr_jax.config import SentenceConfig
from escr_jax.corpus import Ints, Pairs, roots
from escr_jax.linking.rescoring import count_votes, rescore


def greedy_clusters(scores: Ints) -> Ints:
    """Algorithm 2 of Örs et al.: symmetric [N, N] scores -> [N] labels.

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


def correlation_clusters(scores: Ints) -> Ints:
    """Correlation clustering (Bansal et al. 2004): symmetric [N, N] scores of ±1 -> [N] labels.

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


def average_clusters(scores: Ints) -> Ints:
    """Symmetric [N, N] scores -> [N] labels: merge while two groups' mean score is above 0."""
    n = len(scores)
    if n < 2:
        return np.arange(n)
    condensed = scores[np.triu_indices(n, 1)].astype(float)
    top = max(condensed.max(), 1)
    # The mean of whole numbers is 0 or at least 1 / n² away from it.
    return fcluster(linkage(top - condensed, "average"), top - 1 / n**2, "distance")


def cluster_articles(articles: Sequence[Pairs], config: SentenceConfig) -> list[Ints]:
    """Re-score and cluster as the config says."""
    votes = count_votes(articles, config.threshold, confidence=config.rescoring == "confidence")
    weights = (0.0, 0.0) if config.rescoring == "none" else (config.reward, config.penalty)
    scores = (rescore(article, *weights)[0] for article in votes)
    if config.clustering == "correlation":
        return [correlation_clusters(np.where(article > 0, 1, -1)) for article in scores]
    cluster = greedy_clusters if config.clustering == "greedy" else average_clusters
    return [cluster(article) for article in scores]
