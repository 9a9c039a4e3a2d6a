import logging
import random
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import escr_jax
from escr_jax.formats.outputs.predictions import clustering_json
from escr_jax.news.networks.detector import read, word_states
from escr_jax.news.read import encoding
from escr_jax.news.read.sentence_batches import run_sentences
from escr_jax.text.packing import pack

WORDS = "a storm hit the Orsa valley , and 12 ferries capsized in Kelmhaven".split()  # noqa: SIM905
TEXTS = ["A quake hit Aceh.", "Dozens were hurt as the earthquake struck Aceh. Roads closed."]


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


@pytest.fixture
def predict(fast, tmp_path, caplog):
    """Returns the result, and what the log says of the cached sentences."""

    def run(texts, model=fast):
        caplog.clear()
        with caplog.at_level(logging.INFO, "escr_jax"):
            result = "".join(clustering_json(model.predict(texts, cache=tmp_path)))
        return result, next(m for m in caplog.messages if "sentences" in m)

    return run


def test_a_cache_changes_nothing_and_only_new_sentences_are_encoded(fast, predict):
    expected = "".join(clustering_json(fast.predict(TEXTS)))
    predict(TEXTS[:1])
    assert predict(TEXTS) == (expected, "The cache has 1 of the sentences; 2 are new.")
    assert predict(TEXTS) == (expected, "The cache has 3 of the sentences; 0 are new.")


def test_an_interrupted_run_keeps_what_it_encoded(predict, monkeypatch):
    def interrupted(*arguments):
        yield next(run_sentences(*arguments))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(encoding, "run_sentences", interrupted)
        with pytest.raises(KeyboardInterrupt):
            predict(TEXTS)
    assert predict(TEXTS)[1] == "The cache has 1 of the sentences; 2 are new."


def test_the_cache_of_another_model_or_format_is_not_used(predict, monkeypatch):
    other = escr_jax.load()
    other.model.network.detector.members[0].output.bias[...] += 1
    predict(TEXTS)
    assert predict(TEXTS, other)[1].endswith("3 are new.")
    monkeypatch.setattr("escr_jax.formats.cache.FORMAT", 2)
    assert predict(TEXTS)[1].endswith("3 are new.")


def _damage_the_file(file):
    file.write_bytes(b"?" * 5000)


def _damage_the_entries(file):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE entries SET value = x'3f3f3f'")


def test_a_damaged_cache_is_named(predict, tmp_path):
    predict(TEXTS)
    files = list(tmp_path.iterdir())
    assert len(files) == 2  # one for the sentences with the reader's vectors, one without them
    for file in files:
        whole = file.read_bytes()
        for damage in (_damage_the_file, _damage_the_entries):
            damage(file)
            with pytest.raises(escr_jax.InputError, match=f"{file.name}: the cache is damaged"):
                predict(TEXTS)
            file.write_bytes(whole)
