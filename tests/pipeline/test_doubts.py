import numpy as np
import pytest

from escr_jax.config import AccurateConfig
from escr_jax.corpus import Document, Mention, Pairs
from escr_jax.formats.hub import find_encoder
from escr_jax.pipeline.accurate import AccurateModel
from escr_jax.pipeline.doubts import Doubts, doubtful


@pytest.fixture(scope="module")
def model(tiny):
    config = AccurateConfig(encoder=str(tiny), pair_encoder=str(tiny), precision="float32")
    return AccurateModel(config, find_encoder(str(tiny)))


def doubts_of(model, *texts, times=1):
    """About the pair of mentions that stand between stars."""
    documents = []
    for n, text in enumerate(texts):
        before, word, after = text.split("*")
        mention = Mention(n, len(before), len(before + word), word)
        documents.append(Document(n, before + word + after, (mention,)))
    pairs = Pairs(2, np.array([0]), np.array([1]), np.array([0.5]))
    return Doubts(model.readers, 2, [(model.gather(documents).evidence, pairs)] * times)


def test_each_mention_brings_its_least_certain_pairs():
    first, second = np.array([[0, 0, 1, 0, 3], [1, 2, 2, 3, 4]])
    pairs = Pairs(5, first, second, np.array([0.5, 0.7, 0.1, 0.01, 0.99]))
    assert doubtful(pairs, 1).tolist() == [0, 1]
    assert doubtful(pairs, 9).tolist() == [0, 1, 2]


def test_the_pairs_in_doubt_grow_with_the_mentions_and_not_their_square():
    first, second = np.triu_indices(200, 1)
    pairs = Pairs(200, first, second, np.random.default_rng(0).uniform(0.1, 0.9, len(first)))
    assert 300 <= len(doubtful(pairs, 3)) <= 600


def test_a_mention_is_read_with_its_documents_opening(model):
    doubts = doubts_of(model, "kelm was hit .\na *fire* began", "orsa was hit .\na *flood* began")
    ids = doubts.inputs[0].collate(doubts.first, doubts.second)["ids"]
    read = " ".join(token for token in model.readers[0].tokenizer.spell(ids[ids > 0]))
    assert "a fire began kelm was [SEP]" in read
    assert "a flood began orsa was [SEP]" in read


def test_a_pair_gets_the_mean_of_the_readers_that_take_it(model):
    doubts = doubts_of(model, "a *fire* hit orsa", "kelm was hit by *flood*", times=3)
    one, other, both = doubts.logits(np.array([[True, False, True], [False, True, True]]))
    assert one != other
    assert both == pytest.approx((one + other) / 2)


def test_a_mention_that_fits_in_no_input_gets_no_opinion(model):
    doubts = doubts_of(model, "*" + "xyzw " * 100 + "hit*", "a *flood* began")
    assert doubts.logits(np.ones((2, 1), bool)).tolist() == [0]
