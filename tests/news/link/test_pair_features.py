"""Each test changes one thing in an invented report, and looks at the features for it."""

import numpy as np
import pytest

from escr_jax.corpus import Document, Mention
from escr_jax.news.link.pairs.features import FEATURES, PairFeatures
from tests.stages import evidence_of

REPORT = "A fire destroyed 12 homes in Kelm on Monday."
# These are the features' positions, on which trained weights depend.
COLUMNS = {
    "same lemma": 0,
    "same word": 2,
    "near names": 14,
    "near numbers": 16,
    "near days": 18,
    "same wording": 40,
    "like wording": 41,
    "same sentence": 43,
    "same document": 57,
}


@pytest.fixture(scope="module")
def features(fast):
    def of(other, word="fire"):
        documents = []
        for n, (text, trigger) in enumerate([(REPORT, "fire"), (other, word)]):
            start = text.index(trigger)
            documents.append(Document(n, text, (Mention(n, start, start + len(trigger), trigger),)))
        table = PairFeatures(evidence_of(fast.model, documents))(np.array([0, 1]), np.array([1, 0]))
        assert table.shape == (2, FEATURES)
        assert table[0] == pytest.approx(table[1], abs=1e-5)
        return {name: table[0, column] for name, column in COLUMNS.items()}

    return of


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("The fire gutted 12 houses in Orsa on Monday.", "near names"),
        ("The fire gutted 30 houses in Kelm on Monday.", "near numbers"),
        ("The fire gutted 12 houses in Kelm on Friday.", "near days"),
    ],
)
def test_another_argument_lowers_its_own_overlap_alone(features, text, changed):
    found = features(text)
    for name in ("near names", "near numbers", "near days"):
        assert found[name] == pytest.approx(float(name != changed), abs=1e-4)
    assert (found["same sentence"], found["same document"]) == (0, 0)


def test_wordings_from_the_same_to_the_unrelated(features):
    found = [
        features(f"The {word} hit the town.", word) for word in ("fire", "fires", "blaze", "vote")
    ]
    assert [pair["same word"] for pair in found] == [1, 0, 0, 0]
    assert [pair["same wording"] for pair in found] == [1, 1, 0, 0]
    assert [pair["same lemma"] for pair in found] == [1, 1, 0, 0]
    likeness = [pair["like wording"] for pair in found]
    assert likeness == sorted(likeness, reverse=True)
