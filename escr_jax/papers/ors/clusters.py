"""Turns an article's pair scores into a cluster label for each sentence."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from escr_jax.arrays import Floats, Ints, Pairs
from escr_jax.config import SentenceConfig
from escr_jax.papers.ors.baseline import correlation_clusters
from escr_jax.papers.ors.method import count_votes, greedy_clusters, rescore

_SURE = 0.75  # A merge that is this likely to be right, or to be wrong, is not in doubt.


def average_clusters(scores: Ints) -> Ints:
    """Labels N sentences by merging groups while their mean score in [N, N] is above 0."""
    n = len(scores)
    if n < 2:
        return np.arange(n)
    condensed = scores[np.triu_indices(n, 1)].astype(float)
    top = max(condensed.max(), 1)
    # The mean of whole numbers is 0 or at least 1 / n² away from it.
    return fcluster(linkage(top - condensed, "average"), top - 1 / n**2, "distance")


def expected_aris(probabilities: Floats, merges: Floats) -> Floats:
    """Estimates the adjusted Rand index (ARI) before average linkage's merges and after each.

    `probabilities` are those of the pairs i < j, and `merges` is SciPy's linkage of them.
    """
    sizes = np.concatenate([np.ones(len(merges) + 1), merges[:, 3]])
    new_links = sizes[merges[:, :2].astype(int)].prod(1)
    chances = 1 - merges[:, 2]  # the mean probability of the pairs that each merge links
    # Between the two ends, this is ARI's formula with expected counts in place of the true ones.
    links, right_links = np.cumsum(new_links)[:-1], np.cumsum(new_links * chances)[:-1]
    true_links = probabilities.sum()
    by_chance = links * true_links / len(probabilities)
    between = (right_links - by_chance) / ((links + true_links) / 2 - by_chance)
    # All apart and all together score 1 if they are exactly right, and otherwise 0. The last merge
    # is the least likely, and cross-validation chose its square as the chance that all are right.
    all_apart, all_together = np.prod(1 - probabilities), chances[-1] ** min(len(merges), 2)
    return np.concatenate([[all_apart], between, [all_together]])


def expected_clusters(probabilities: Floats) -> Ints:
    """Labels N sentences by average linkage on [N, N], up to the merge with the best expected ARI.

    Only merges in doubt are chosen so. ARI alone would link the closest of unrelated sentences.
    """
    n = len(probabilities)
    if n < 2:
        return np.arange(n)
    condensed = probabilities[np.triu_indices(n, 1)]
    merges = linkage(1 - condensed, "average")
    chances = 1 - merges[:, 2]
    fewest, most = (chances > _SURE).sum(), (chances > 1 - _SURE).sum()
    made = fewest + expected_aris(condensed, merges)[fewest : most + 1].argmax()
    merges[:, 2] = np.arange(1, n)  # Numbering the merges lets the cut fall between two that tie.
    return fcluster(merges, made, "distance")


def cluster_articles(articles: Sequence[Pairs], config: SentenceConfig) -> list[Ints]:
    """Re-scores and clusters as the config says, and returns each article's sentence labels."""
    confidence = config.rescoring == "confidence"
    votes = (count_votes(pairs, config.threshold, confidence=confidence) for pairs in articles)
    weights = (0.0, 0.0) if config.rescoring == "none" else (config.reward, config.penalty)
    rescored = (rescore(article, *weights) for article in votes)
    if config.clustering == "expected":  # It reads a score from -1 to 1 as a probability.
        signed = ((scores / unit).astype(float).clip(-1, 1) for scores, unit in rescored)
        return [expected_clusters((article + 1) / 2) for article in signed]
    scores = (article for article, _ in rescored)
    if config.clustering == "correlation":
        return [correlation_clusters(np.where(article > 0, 1, -1)) for article in scores]
    cluster = greedy_clusters if config.clustering == "greedy" else average_clusters
    return [cluster(article) for article in scores]
