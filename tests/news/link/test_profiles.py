import pickle

import numpy as np
import pytest

from escr_jax.config import NewsConfig
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.news.link.agglomeration import Linker, agglomerate
from escr_jax.news.link.clusters.features import cluster_features
from escr_jax.news.link.clusters.profiles import cluster_profiles
from escr_jax.news.link.profiles import Profiles, sum_by_label
from escr_jax.news.link.stages import link_mentions
from escr_jax.news.train.status import judge_table
from tests.stages import evidence_of


@pytest.fixture(scope="module")
def evidence(fast, root):
    return evidence_of(
        fast.model, read_documents(root / "examples" / "articles.csv", Reading()).documents
    )


@pytest.fixture(scope="module")
def profiles_of(fast, evidence):
    status = judge_table(evidence, fast.model.readers().status)
    pairs = link_mentions(evidence, fast.model.networks)

    def of(count, most):
        rows, config = np.arange(pairs.size), NewsConfig(profile_size=most)
        return cluster_profiles(evidence, status, pairs, rows, rows % count, config)

    return of


def test_two_profiles_add_to_that_of_their_mentions_together(profiles_of):
    summed, whole = sum_by_label(profiles_of(6, 1000), np.arange(6) % 3, 1000), profiles_of(3, 1000)
    first, second = np.triu_indices(3, 1)
    expected = cluster_features(whole, first, second)
    assert cluster_features(summed, first, second) == pytest.approx(expected, abs=1e-3)


def test_a_profile_is_bounded(profiles_of):
    def longest(profiles):
        return max(field.nnz for field in profiles.fields.values())

    assert (
        longest(sum_by_label(profiles_of(6, 9), np.zeros(6, int), 9))
        == 9
        < longest(profiles_of(1, 99))
    )


def test_what_passes_between_stages_can_be_pickled(fast, evidence, profiles_of):
    copy, profiles = pickle.loads(pickle.dumps((evidence, profiles_of(4, 90))))
    scores = (
        link_mentions(version, fast.model.networks).probability for version in (copy, evidence)
    )
    np.testing.assert_array_equal(*scores)
    ends = np.triu_indices(4, 1)
    features = (cluster_features(version, *ends) for version in (profiles, profiles_of(4, 90)))
    np.testing.assert_array_equal(*features)


def test_clusters_are_judged_as_wholes_and_form_no_chain():
    """Each point is near the next, and only the means of whole clusters keep the ends apart."""
    points = np.array([0.0, 0.1, 0.2, 1.1, 2.0, 2.1, 2.2])
    profiles = Profiles({}, {"members": np.ones(7), "at": points}, {}, None)
    linker = Linker(
        candidates=lambda clusters, *_: np.triu_indices(len(clusters.sizes), 1),
        features=lambda clusters, a, b: np.abs(clusters.mean("at", a) - clusters.mean("at", b)),
        log_odds=lambda distance: 5 * (1.05 - distance),
        threshold=0.5,
    )
    labels = agglomerate(profiles, linker, NewsConfig(), None).labels
    assert labels[0] == labels[1] == labels[2] != labels[4] == labels[5] == labels[6]
    assert len(set(labels)) == 2
