import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from escr_jax.arrays import Pairs
from escr_jax.grouping import components, group
from escr_jax.news.link.clusters.average_linkage import average_linkage
from escr_jax.news.link.pairs import votes as vote_features
from escr_jax.news.link.retrieval import nearest_documents
from escr_jax.news.vectors.cosines import cosines
from escr_jax.news.vectors.directions import directions, quantise
from escr_jax.news.vectors.neighbours import largest
from escr_jax.news.vectors.sparse import sparse, unit
from escr_jax.papers.epase.method import all_pairs, mutual_links

SEEDS = st.integers(0, 10**6)


def partition(labels):
    return group(range(len(labels)), labels.tolist())


@given(SEEDS, st.integers(1, 7))
def test_the_savings_change_no_cluster(seed, round_size):
    generator = np.random.default_rng(seed)
    groups, y = generator.integers(2, size=12), generator.random((12, 12))
    links = mutual_links(12, *all_pairs(groups), lambda i, j: y[i, j], (0.5, 0.7), round_size)
    for delta in (0.5, 0.6, 0.7):
        labels = np.arange(12)
        for i, j in itertools.combinations(range(12), 2):
            if groups[i] == groups[j] and min(y[i, j], y[j, i]) > delta:
                labels[labels == labels[j]] = labels[i]
        assert partition(components(links, delta)) == partition(labels)


@pytest.mark.parametrize(("y", "scores"), [(0.0, 45), (1.0, 18)])
def test_the_savings_save(y, scores):
    asked = []

    def score(i, j):
        asked.extend(i)
        return np.full(len(i), y)

    mutual_links(10, *all_pairs(np.zeros(10, int)), score, (0.5, 0.5), round_size=1)
    assert len(asked) == scores


@given(SEEDS, st.floats(0.2, 0.8))
def test_average_linkage_is_scipys_with_absent_pairs_at_zero(seed, threshold):
    generator, (first, second) = np.random.default_rng(seed), np.triu_indices(14, 1)
    p = generator.random(len(first)) * (generator.random(len(first)) < 0.7)
    pairs = Pairs(14, first[p > 0], second[p > 0], p[p > 0])
    labels = average_linkage(pairs, threshold, np.inf)
    assert partition(labels) == partition(
        fcluster(linkage(1 - p, "average"), 1 - threshold, "distance")
    )


def test_a_large_event_joins_through_few_pairs():
    first, second = np.triu_indices(200, 1)
    near = (second - first <= 10) | ((first * 7 + second) % 9 == 0)
    pairs = Pairs(200, first[near], second[near], np.full(near.sum(), 0.9))
    assert len(set(average_linkage(pairs, 0.5, 8))) == 1


def test_related_documents_are_the_nearest_within_the_window():
    dense = np.array([[1, 1, 0, 0], [1, 2, 0, 0], [0, 0, 1, 1], [0, 0, 1, 2], [0, 0, 1, 1]])
    vectors = unit(sparse(*dense.nonzero(), dense.shape, dense[dense > 0]))
    found = nearest_documents(vectors, np.array([0, np.nan, 0, 9, 99]), 1, 45)
    assert list(zip(*found, strict=True)) == [(0, 1), (1, 0), (2, 3), (3, 2)]


def test_quantised_cosines_are_close():
    vectors, (first, second) = np.random.default_rng(0).normal(size=(40, 384)), np.triu_indices(40)
    found = cosines(directions([quantise(vectors)], vectors.shape[1]), first, second)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert found == pytest.approx((vectors @ vectors.T)[first, second], abs=0.003)


def random_pairs(seed, size):
    generator, (first, second) = np.random.default_rng(seed), np.triu_indices(size, 1)
    pairs = Pairs(size, first, second, generator.random(len(first), np.float32))
    return pairs.where((generator.random(len(first)) < 0.15) | (second == 1))


@given(SEEDS)
def test_clustering_a_few_parts_at_a_time_changes_nothing(seed):
    pairs = random_pairs(seed, 30)
    whole = average_linkage(pairs, 0.8, 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("escr_jax.news.link.clusters.average_linkage._PAIRS_AT_ONCE", 2)
        assert partition(average_linkage(pairs, 0.8, 1)) == partition(whole)


@given(SEEDS)
def test_a_pairs_rivals_are_those_of_a_loop(seed):
    pairs, part = random_pairs(seed, 20), np.arange(20) // 6
    p = pairs.matrix()

    def rival(owner, other):
        return max(p[owner, k] for k in range(20) if part[k] == part[other] and k != other)

    ends = zip(pairs.first, pairs.second, strict=True)
    expected = np.sort([(rival(i, j), rival(j, i)) for i, j in ends]).T
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vote_features, "_MENTIONS_AT_ONCE", 3)
        np.testing.assert_array_equal(list(vote_features._rivals(pairs, [part])), expected)


@given(SEEDS, st.integers(1, 5))
def test_a_row_keeps_its_largest_values_and_the_first_of_equal_ones(seed, count):
    dense = np.random.default_rng(seed).integers(5, size=(6, 9)) / 8
    kept = largest(sparse(*dense.nonzero(), dense.shape, dense[dense > 0]), count)
    np.put_along_axis(dense, np.argsort(-dense, 1, kind="stable")[:, count:], 0, 1)
    np.testing.assert_array_equal(kept.toarray(), dense)
