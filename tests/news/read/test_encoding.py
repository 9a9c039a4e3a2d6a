import random
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import escr_jax
from escr_jax.news.networks.detector import read, word_states
from escr_jax.news.read.pooling import VIEWS, mention_vectors
from escr_jax.news.read.sentence_batches import run_sentences
from escr_jax.news.vectors.directions import quantise
from escr_jax.text.packing import pack

WORDS = "a storm hit the Orsa valley , and 12 ferries capsized in Kelmhaven".split()  # noqa: SIM905


def sentences(*sizes):
    generator = random.Random(0)
    return [tuple(generator.choices(WORDS, k=size)) for size in sizes]


@given(st.lists(st.integers(1, 300), max_size=200))
def test_each_input_is_packed_once_into_a_row_that_holds_it(lengths):
    rows = [(size, row) for size, packed_rows in pack(lengths).items() for row in packed_rows]
    assert sorted(i for _, row in rows for i in row) == list(range(len(lengths)))
    assert all(sum(lengths[i] for i in row) <= size >= 4 * len(row) for size, row in rows)


def test_packing_leaves_little_padding():
    lengths = np.random.default_rng(0).gamma(4, 8, 4000).astype(int) + 3
    packed = pack(lengths.tolist())
    assert sum(size * len(rows) for size, rows in packed.items()) < 1.02 * lengths.sum()


def test_packed_sentences_get_the_states_that_they_have_alone(trained):
    model, inputs = escr_jax.load(trained), sentences(1, 2, 5, 9)
    reading = SimpleNamespace(tokenizer=model.tokenizer, budget=model.budget(1))
    for i, (words, vector) in run_sentences(reading, word_states, model.encoder, inputs, "Test"):
        (tokens,) = model.tokenizer.encode([inputs[i]])
        batch = model.tokenizer.batch([[tokens.ids]])
        states = np.asarray(model.encoder(batch).states[-1])[0, : batch["mask"].sum()]
        expected = [states[1:-1][tokens.words == w].mean(0) for w in range(len(inputs[i]))]
        np.testing.assert_allclose(words[:, -32:], expected, atol=0.02)
        np.testing.assert_allclose(vector, states.mean(0), atol=0.02)


def test_a_sentences_neighbours_change_no_bit_of_its_result(fast):
    inputs, model = sentences(*range(1, 30), 70), fast.model.sentence_encoder
    together = dict(run_sentences(model, read, model.network, inputs, "Test"))
    for part in (range(0, 29, 3), range(1, 29, 4), [29]):
        for n, outputs in run_sentences(
            model, read, model.network, [inputs[i] for i in part], "Test"
        ):
            np.testing.assert_equal(outputs, together[part[n]])


def test_a_mentions_vectors_are_the_weighted_sums_of_its_own_sentences_words():
    generator = np.random.default_rng(0)
    states = [generator.normal(size=(size, 3 * 8)) for size in (4, 7)]
    spans = np.array([[0, 0, 1], [2, 3, 4], [5, 5, 6]])
    found = mention_vectors(states, np.array([0, 1, 1]), spans, halving=2)
    words = states[1].reshape(7, 3, 8)
    inside = words[2] + 2 * words[3]
    left = 0.5 * words[0, 1] + 0.5**0.5 * words[1, 1]
    right = sum(0.5 ** ((n - 3) / 2) * words[n, 1] for n in (4, 5, 6))
    np.testing.assert_allclose(found[1], quantise(np.vstack([inside, left, right])), atol=1)
    assert not found[0, VIEWS.index("left")].any()
