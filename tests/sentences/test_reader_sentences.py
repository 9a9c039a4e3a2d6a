"""The sentence model that uses the reader. All sentences here are invented."""

import json
from itertools import combinations

import numpy as np
import pytest

import escr_jax
from escr_jax.cli import experiments, train
from escr_jax.config import SentenceConfig
from escr_jax.corpus import Article
from escr_jax.formats.inputs.standin import read_standin
from escr_jax.formats.model_folder import read_weights
from escr_jax.kinds import KINDS
from escr_jax.metrics import article_scores
from escr_jax.news.networks.reader import GAP, ROLES
from escr_jax.news.read.judging import PASSAGE_SLOTS
from escr_jax.papers.ors.features import FEATURES as CONTEXT_FEATURES
from escr_jax.papers.ors.pairs import ContextPairs
from escr_jax.sentences.features import FEATURES, SUMMARY_FEATURES, pair_features, summary_features
from escr_jax.sentences.pairs import pair_rows
from escr_jax.sentences.reading import Judgement, excerpts_of
from escr_jax.sentences.training import with_additions
from escr_jax.text.keywords import keywords
from escr_jax.text.sentences import MAX_WORDS
from escr_jax.text.words import split_words

STRIKE = "Dockers went on strike at Port Elvan on Monday."
SAME_STRIKE = "The strike by the dockers left eleven ships waiting outside Port Elvan."
BOMBING = "A bomb killed four people at a market in Kelm in 2019."


@pytest.fixture(scope="module")
def model():
    return escr_jax.load("sentences")


def article(*sentences, labels=None):
    return Article(0, sentences, tuple(range(1, len(sentences) + 1)), labels)


@pytest.mark.parametrize(
    ("size", "longest"), [(2, 9), (64, 9), (65, 9), (40, MAX_WORDS), (300, 60)]
)
def test_every_pair_is_read_together_in_an_excerpt_that_fits(size, longest):
    counts = np.random.default_rng(size).integers(1, longest + 1, size)
    excerpts, every_pair = excerpts_of(counts.tolist()), list(combinations(range(size), 2))
    assert {pair for e in excerpts for pair in combinations(e.tolist(), 2)} == set(every_pair)
    for excerpt in excerpts:
        assert GAP + (counts[excerpt] + GAP).sum() <= PASSAGE_SLOTS
        found = [every_pair[row] for row in pair_rows(excerpt, size)]
        assert found == list(combinations(excerpt.tolist(), 2))


def test_features_follow_the_readers_mentions_and_need_no_candidate_in_a_sentence():
    # Sentences 0 and 1 name one event, 2 names another, and 3 has no candidate.
    event = np.array([0, 0, 1])
    judgement = Judgement(
        size=4,
        sentence=np.arange(3),
        same_word=np.eye(3),
        vectors=np.eye(3),
        mention=np.ones(3),
        possible_mention=np.ones(3),
        kinds=np.full((3, len(KINDS)), 1 / len(KINDS)),
        same_event=(event[:, None] == event).astype(float),
        roles=np.zeros((3, 3, len(ROLES))),
    )
    words = [keywords(split_words(text)) for text in (STRIKE, SAME_STRIKE, BOMBING, "")]
    features = pair_features(judgement, np.eye(4), words)
    assert summary_features(features, words).shape == (SUMMARY_FEATURES,)
    assert features.shape == (6, FEATURES)
    assert np.isfinite(features).all()
    assert features[:, CONTEXT_FEATURES].tolist() == [1, 0, 0, 0, 0, 0]


def test_added_articles_have_true_labels_and_the_part_of_their_original():
    long = article(*"abcdefghij", labels=tuple(range(10)))
    articles = [long, *(article(f"a{n}", f"b{n}", labels=(0, 0)) for n in range(20))]
    found, parts = with_additions(articles, range(21), SentenceConfig(mismatch_share=1))
    assert found[:21] == articles
    assert parts[21:23] == [0, 0]
    for stretch in found[21:23]:
        assert "".join(stretch.sentences) in "abcdefghij"
        assert stretch.sentences == tuple(long.sentences[label] for label in stretch.labels)
    assert len(found) > 38
    for mismatch, part in zip(found[23:], parts[23:], strict=True):
        assert len(set(mismatch.sentences) & set(articles[part].sentences)) == 1
        assert mismatch.labels == (0, 1)


def test_one_encoder_pass_gives_the_features_of_the_context_classifier_too(model):
    articles = [article(STRIKE, BOMBING, SAME_STRIKE)]
    expected = ContextPairs(model, articles, clean=True).features
    found = model.pairs(articles).features[:, : expected.shape[1]]
    assert found == pytest.approx(expected, abs=0.02)


def test_the_bundled_model_tells_events_apart_in_the_shortest_articles(model):
    articles = [article(STRIKE, SAME_STRIKE), article(STRIKE, BOMBING)]
    assert [len(set(labels)) for labels in model.cluster(articles)] == [1, 2]


def test_an_article_is_scored_alike_in_any_company(model):
    short, other = article(STRIKE, BOMBING, SAME_STRIKE), article(BOMBING, "It rained.")
    alone, in_company = model.score([short])[0], model.score([other, short])[1]
    assert in_company.probability == pytest.approx(alone.probability, abs=0.02)


def test_blank_and_long_sentences_and_long_articles_are_scored_in_full(model, caplog):
    long = article(*[STRIKE, BOMBING] * 35)
    odd = [article(), article(""), article("", " ", "\u200b"), article("fire " * 900, "", "\ud83d")]
    scores = model.score([*odd, long])
    assert [len(pairs.probability) for pairs in scores] == [0, 0, 3, 3, 70 * 69 // 2]
    assert all(np.isfinite(pairs.probability).all() for pairs in scores)
    assert f"more than {MAX_WORDS} words" in caplog.text
    far = scores[-1].matrix()[0, -2:]
    assert far[0] > 0.5 > far[1]
    assert model.score([]) == []


def test_training_gives_each_part_an_expert_that_learns(articles_file, tmp_path, capsys):
    lines = articles_file.read_text().splitlines(keepends=True)
    for name, start in (("train-a", 0), ("train-b", 10), ("dev-a", 20), ("test-a", 30)):
        (tmp_path / f"{name}.jsonl").write_text("".join(lines[start : start + 10]))
    workdir, keys = tmp_path / "run", [f"--config.data={tmp_path}", "--config.steps=60"]
    keys.append("--config.linear_parts=b")
    assert train.main(["--config=sentences", f"--workdir={workdir}", *keys]) == 0
    weights = read_weights(workdir)
    assert len(weights["gate.bias"]) == 2
    assert [f"experts.{n}.hidden.kernel" in weights for n in range(2)] == [True, False]
    last = json.loads((workdir / "metrics.jsonl").read_text().splitlines()[-1])
    assert last["dev_ari_macro"] > 0.9
    capsys.readouterr()
    assert experiments.main(["ors-table3", str(workdir), "--split=test"]) == 0
    assert float(capsys.readouterr().out.splitlines()[2].split("|")[3]) > 0.9


def test_the_floors_of_the_bundled_model(model, data):
    """Each is three or four points under today's score on dev, as hardware moves it a little."""
    for part, floor in (("composite", 0.38), ("real", 0.61)):
        articles = read_standin(data("ecbplus"), "dev")[part]
        scores = article_scores([a.labels for a in articles], model.cluster(articles))
        assert scores["ari"]["macro"] > floor
