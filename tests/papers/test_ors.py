"""Algorithms 1 and 2 against the paper's Table 2, and against its loops over fractions."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

from benchmarks.paper_loops import algorithm_1, algorithm_2
from escr_jax.arrays import Pairs
from escr_jax.config import SentenceConfig
from escr_jax.grouping import group
from escr_jax.papers.ors.baseline import correlation_clusters
from escr_jax.papers.ors.clusters import (
    average_clusters,
    cluster_articles,
    expected_aris,
    expected_clusters,
)
from escr_jax.papers.ors.method import count_votes, greedy_clusters, rescore

NUMBERS = [2, 4, 27, 36, 37, 40, 43]
BEFORE = [1, 1, 1, -1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1, -1, 1, -1, -1, -1, -1, 1]
AFTER = [0, 2, 2, 2, -3, -3, 2, 2, 0, -2, -2, 4, 2, -4, -4, 2, -4, -4, -3, -3, 2]


def pairs_of(n, probabilities):
    return Pairs(n, *np.triu_indices(n, 1), np.array(probabilities, np.float32))


def partition(labels):
    return group(range(len(labels)), labels)


def exact_scores(votes, reward, penalty):
    scores, denominator = rescore(votes, reward, penalty)
    pairs = combinations(range(len(scores)), 2)
    return {pair: Fraction(int(scores[pair]), denominator) for pair in pairs}


@st.composite
def articles(draw, values):
    n = draw(st.integers(0, 11))
    return n, draw(st.lists(values, min_size=n * (n - 1) // 2, max_size=n * (n - 1) // 2))


weights = st.sampled_from([0.0, 0.1, 0.25, 0.3, 0.6, 0.7, 0.8, 0.9, 1.0, 1 / 3, 1e-20])


def test_table_2():
    pairs = pairs_of(7, np.array(BEFORE) > 0)
    assert list(exact_scores(count_votes(pairs), 1, 1).values()) == AFTER
    (rescored,) = cluster_articles([pairs], SentenceConfig(reward=1, penalty=1))
    assert group(NUMBERS, rescored) == [[2, 4, 27, 36, 37], [40, 43]]
    (plain,) = cluster_articles([pairs], SentenceConfig(rescoring="none"))
    assert group(NUMBERS, plain) == [NUMBERS]


def test_rescoring_needs_no_jax_backend(python):
    """JAX_PLATFORMS=cuda hides the CPU's backend. A platform that does not exist hides all."""
    program = (
        "from tests.papers.test_ors import *; "
        "print(partition(cluster_articles([pairs_of(3, [1, 0, 0])], SentenceConfig())[0]))"
    )
    done = python("-c", program, JAX_PLATFORMS="absent")
    assert done.stdout == "[[0, 1], [2]]\n", done.stderr


def test_a_true_zero_is_not_lifted_by_rounding():
    assert 1 + 0.8 * 1 - 0.6 * 3 > 0
    links = {(0, 1), (0, 2), (1, 2), (0, 3), (0, 4), (0, 5)}
    pairs = pairs_of(6, [pair in links for pair in combinations(range(6), 2)])
    assert exact_scores(count_votes(pairs), 0.8, 0.6)[0, 1] == 0


@given(st.lists(articles(st.booleans()), max_size=4), weights, weights)
def test_a_batch_matches_the_papers_loops(batch, reward, penalty):
    inputs = [pairs_of(*article) for article in batch]
    clusters = cluster_articles(inputs, SentenceConfig(reward=reward, penalty=penalty))
    for pairs, labels in zip(inputs, clusters, strict=True):
        predictions = np.where(pairs.matrix() > 0.5, 1, -1).tolist()
        expected = algorithm_1(predictions, Fraction(str(reward)), Fraction(str(penalty)))
        assert exact_scores(count_votes(pairs), reward, penalty) == expected
        assert partition(labels) == partition(algorithm_2(pairs.size, expected))


@given(articles(st.integers(0, 10_000)), weights, weights)
def test_confidences_match_a_loop(article, reward, penalty):
    n, counts = article
    p = {}
    for (i, j), count in zip(combinations(range(n), 2), counts, strict=True):
        p[i, j] = p[j, i] = Fraction(count, 10_000)
    gain, loss = Fraction(str(reward)), Fraction(str(penalty))
    expected = {(i, j): 2 * p[i, j] - 1 for i, j in combinations(range(n), 2)}
    for i, j in expected:
        for k in set(range(n)) - {i, j}:
            a, b = p[i, k], p[j, k]
            expected[i, j] += gain * a * b - loss * (a * (1 - b) + b * (1 - a))
    pairs = pairs_of(n, np.array(counts) / 10_000)
    assert exact_scores(count_votes(pairs, confidence=True), reward, penalty) == expected
    config = SentenceConfig(rescoring="confidence", reward=reward, penalty=penalty)
    assert partition(cluster_articles([pairs], config)[0]) == partition(algorithm_2(n, expected))


@given(articles(st.integers(-2, 3)))
def test_greedy_clustering_breaks_ties_as_the_paper_does(article):
    n, scores = article
    expected = algorithm_2(n, dict(zip(combinations(range(n), 2), scores, strict=True)))
    assert partition(greedy_clusters(pairs_of(n, scores).matrix())) == partition(expected)


def test_greedy_clustering_never_merges_two_groups():
    scores = pairs_of(4, [3, 1, 1, 1, 1, 2]).matrix()
    assert partition(greedy_clusters(scores)) == [[0, 1], [2, 3]]


@given(articles(st.sampled_from([-1, 1])))
def test_no_single_move_improves_a_correlation_clustering(article):
    n, _ = article
    scores = pairs_of(*article).matrix().astype(int)

    def disagreements(labels):
        pairs = combinations(range(n), 2)
        return sum((labels[i] == labels[j]) != (scores[i, j] > 0) for i, j in pairs)

    labels = correlation_clusters(scores).tolist()
    for i in range(n):
        for label in {*labels, n}:
            assert disagreements([*labels[:i], label, *labels[i + 1 :]]) >= disagreements(labels)


@given(st.lists(st.integers(0, 3), max_size=10))
def test_correlation_clustering_recovers_consistent_links(labels):
    scores = np.where(np.equal.outer(labels, labels), 1, -1)
    assert partition(correlation_clusters(scores)) == partition(labels)


def test_average_linkage_needs_a_mean_above_zero():
    assert partition(average_clusters(pairs_of(3, [5, 2, -2]).matrix())) == [[0, 1], [2]]
    assert partition(average_clusters(pairs_of(3, [5, 3, -2]).matrix())) == [[0, 1, 2]]


def test_expected_aris_are_the_true_ones_when_every_pair_is_certain():
    labels = np.array([0, 1, 0, 2, 1, 0, 3, 2])
    certain = np.equal.outer(labels, labels)[np.triu_indices(len(labels), 1)].astype(float)
    merges = linkage(1 - certain, "average")
    numbered = np.column_stack([merges[:, :2], np.arange(1, len(labels)), merges[:, 3]])
    cuts = (fcluster(numbered, made, "distance") for made in range(len(labels)))
    true_aris = [adjusted_rand_score(labels, cut) for cut in cuts]
    assert expected_aris(certain, merges) == pytest.approx(true_aris)


@pytest.mark.parametrize(
    ("probabilities", "clusters"),
    [
        ([0.95, 0.51, 0.51], [[0, 1], [2]]),  # A threshold of one half would join all three.
        ([0.9, 0.7, 0.7], [[0, 1, 2]]),
        ([0.9, 0.9, 0.9], [[0, 1, 2]]),
    ],
)
def test_expected_ari_decides_the_merges_in_doubt(probabilities, clusters):
    assert partition(expected_clusters(pairs_of(3, probabilities).matrix())) == clusters


def test_expected_ari_links_no_unrelated_sentences():
    unlikely = np.full((30, 30), 0.05)
    unlikely[0, 1] = unlikely[1, 0] = 0.2
    assert len(set(expected_clusters(unlikely))) == 30
    assert [len(expected_clusters(np.ones((n, n)))) for n in (0, 1)] == [0, 1]


@pytest.mark.parametrize("clustering", ["greedy", "expected"])
@pytest.mark.parametrize("rescoring", ["none", "votes", "confidence"])
def test_the_threshold_decides_a_lone_pair(rescoring, clustering):
    for threshold, clusters in ((0.0, 1), (0.6, 1), (0.8, 2), (1.0, 2)):
        config = SentenceConfig(rescoring=rescoring, threshold=threshold, clustering=clustering)
        assert len(set(cluster_articles([pairs_of(2, [0.7])], config)[0])) == clusters
