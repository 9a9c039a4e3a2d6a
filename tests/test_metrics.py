import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn import metrics as reference

from escr_jax import metrics
from escr_jax.errors import InputError
from escr_jax.evaluation import compare
from escr_jax.formats.inputs.documents import Reading
from escr_jax.grouping import group

labelled = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=14)


@given(labelled)
def test_ari_and_f1_match_scikit_learn(rows):
    gold, predicted = zip(*rows, strict=True)
    ari, f1 = metrics.adjusted_rand(gold, predicted), metrics.v_measure(gold, predicted)
    assert ari == pytest.approx(reference.adjusted_rand_score(gold, predicted), abs=1e-9)
    assert f1 == pytest.approx(reference.v_measure_score(gold, predicted), abs=1e-9)


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1))
def test_pair_scores_match_scikit_learn(rows):
    gold, predicted = zip(*rows, strict=True)
    *expected, _ = reference.precision_recall_fscore_support(
        gold, predicted, average="weighted", zero_division=0
    )
    scores = list(metrics.pair_scores(gold, predicted).values())
    assert scores == pytest.approx([reference.accuracy_score(gold, predicted), *expected])


def test_macro_weights_articles_and_micro_weights_sentences():
    scores = metrics.article_scores([[0], [0, 1, 2]], [[0], [0, 0, 0]])
    assert scores["ari"] == {"macro": 0.5, "micro": 0.25}


def test_the_reference_scorers_cases(data):
    folder = data("scorer-cases")
    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) == 36
    for name, expected in cases.items():
        if name in ("TC-A-7.response", "TC-A-8.response", "TC-A-9.response"):
            with pytest.raises(InputError, match="line 8: the span of tokens 3 to 6 is repeated"):
                compare(folder / expected["key"], folder / name, Reading())
            continue
        scores = compare(folder / expected["key"], folder / name, Reading()).scores()
        for metric in ("muc", "bcubed", "ceafe"):
            assert scores[metric] == pytest.approx(expected[metric], abs=1e-3), (name, metric)


def naive_lea_recall(key, response):
    def links(cluster):
        return {(a, b) for a in cluster for b in cluster if a < b or len(cluster) == 1}

    found = set().union(*map(links, response))
    return (
        100 * sum(len(c) * len(links(c) & found) / len(links(c)) for c in key) / sum(map(len, key))
    )


partial = st.dictionaries(st.integers(0, 12), st.integers(0, 5), min_size=1)


@given(partial, partial)
def test_mentions_lea_and_ceafe_match_their_definitions(gold, predicted):
    key, response = group(gold, gold.values()), group(predicted, predicted.values())
    scores = metrics.coreference_scores(key, response)
    assert scores["mentions"]["recall"] == pytest.approx(
        100 * len({*gold} & {*predicted}) / len(gold)
    )
    assert scores["lea"]["recall"] == pytest.approx(naive_lea_recall(key, response))
    assert scores["lea"]["precision"] == pytest.approx(naive_lea_recall(response, key))
    phi = [[2 * len({*k} & {*r}) / (len(k) + len(r)) for r in response] for k in key]
    best = sum(phi[i][j] for i, j in zip(*linear_sum_assignment(phi, maximize=True), strict=True))
    assert scores["ceafe"]["recall"] == pytest.approx(100 * best / len(key))


def test_an_empty_side_scores_zero():
    assert metrics.coreference_scores([[1, 2]], [])["conll"] == 0
    assert metrics.coreference_scores([], [])["conll"] == 0
