import numpy as np
import pytest

import escr_jax
from escr_jax.arrays import Pairs
from escr_jax.config import AccurateConfig
from escr_jax.corpus import Document, Mention
from escr_jax.formats.hub import find_encoder
from escr_jax.news.link.pairs.cross_encoding import Passages, weighed
from escr_jax.news.link.pairs.features import DOCUMENT_FEATURES, PairFeatures
from escr_jax.news.link.pairs.scoring import rescorer_features
from escr_jax.news.link.pairs.votes import vote_features
from escr_jax.news.models.accurate import AccurateModel
from escr_jax.nn.params import trained_weights
from tests.stages import evidence_of

TEXTS = ("a *fire* hit orsa", "kelm was *hit* by a *flood*", "the *flood* began")


@pytest.fixture(scope="module")
def model(tiny):
    encoders = {"encoder": str(tiny), "cross_encoder": str(tiny)}
    config = AccurateConfig(**encoders, cross_tuned=1, precision="float32")
    return AccurateModel(config, find_encoder(str(tiny)))


def passages_of(model, *texts):
    """The mentions stand between stars, and every pair of them is in doubt."""
    documents = []
    for n, text in enumerate(texts):
        parts = text.split("*")
        ends = np.cumsum([len(part) for part in parts]).tolist()
        mentions = (Mention(n, ends[k - 1], ends[k], parts[k]) for k in range(1, len(parts), 2))
        documents.append(Document(n, "".join(parts), tuple(mentions)))
    evidence = evidence_of(model, documents)
    first, second = np.triu_indices(len(evidence.sentence), 1)
    pairs = Pairs(len(evidence.sentence), first, second, np.full(len(first), 0.5))
    return Passages(model.passage_encoder, evidence, pairs)


def test_a_passage_has_its_sentences_in_a_row_and_pools_each_mentions_tokens(model):
    passages = passages_of(model, *TEXTS)
    order = sorted(range(3), key=lambda s: passages.evidence.sentences[s])
    batch = passages.collate([order])
    tokens = np.array(model.tokenizer.spell(batch["ids"][0]))
    assert " ".join(tokens[batch["mask"][0]]) == (
        "[CLS] a fire hit orsa [SEP] kelm was hit by a flood [SEP] the flood began [SEP]"
    )
    assert batch["pool"][0].nonzero()[1].tolist() == [2, 8, 11, 14]
    assert batch["pool"][0].sum(1)[:5].tolist() == [1, 1, 1, 1, 0]


def test_each_pair_gets_its_own_score_from_the_passage(model):
    passages = passages_of(model, *TEXTS)
    (passage,) = passages.choose()
    logits = np.asarray(model.cross_encoder(passages.collate([passage])))[0]
    assert passages.read() == pytest.approx(logits[np.triu_indices(4, 1)], abs=1e-4)


def test_a_sentence_too_long_for_a_passage_keeps_the_first_stages_scores(model):
    passages = passages_of(model, "*hit* " + "xyzw " * 63, "a *flood* began", "the *fire* began")
    long = np.array([len(words) > 50 for words in passages.evidence.sentences])
    pairs = passages.pairs
    changed = weighed(pairs, passages.read(), 0.5).probability != 0.5
    assert changed.tolist() == (~long[pairs.first] & ~long[pairs.second]).tolist()


def test_trust_is_the_share_of_the_log_odds():
    pairs = Pairs(2, np.array([0]), np.array([1]), np.array([0.5]))
    assert weighed(pairs, np.log([16.0]), 0.25).probability == pytest.approx([2 / 3])


def test_a_folder_holds_both_stages_and_only_the_tuned_layers(model, tmp_path):
    model.save(tmp_path)
    saved, loaded = (trained_weights(m.network) for m in (model, escr_jax.load(tmp_path).model))
    assert {name.split(".")[3] for name in saved if "lora" in name} == {"1"}
    np.testing.assert_equal(loaded, saved)


def test_the_rescorer_also_sees_what_the_scorer_knows_of_the_two_documents(model):
    passages = passages_of(model, *TEXTS)
    evidence, pairs = passages.evidence, passages.pairs
    block = slice(1, 5)
    features = rescorer_features(evidence, pairs, model.config)[:, block].T
    votes = np.array(list(vote_features(evidence, pairs))).T[block]
    documents = PairFeatures(evidence)(pairs.first, pairs.second)[block, -DOCUMENT_FEATURES:]
    assert features == pytest.approx(np.hstack([votes, documents]), abs=2e-3)


def test_the_budget_keeps_the_first_passages_and_spares_training(model, monkeypatch):
    texts = [f"a *fire* hit orsa and kelm in {n}" for n in range(10, 70)]
    passages = passages_of(model, *texts)
    every, training = passages.choose(), passages.choose(np.random.default_rng(0))
    tokens = sum(len(t.ids) + 1 for t in model.tokenizer.encode(passages.evidence.sentences))
    assert 0 < tokens // 256 < min(len(every), len(training))  # small inputs are read in full

    monkeypatch.setattr("escr_jax.news.link.pairs.cross_encoding._FREE_PASSAGES", 0)
    assert passages.choose() == every[: tokens // 256]
    assert passages.choose(np.random.default_rng(0)) == training
