"""The cache of read articles. All texts are invented."""

import logging
import sqlite3
from contextlib import closing

import pytest

import escr_jax
from escr_jax.formats.outputs.predictions import clustering_json
from escr_jax.news.read import articles

TEXTS = ["A quake hit Aceh.", "Dozens were hurt as the earthquake struck Aceh. Roads closed."]


@pytest.fixture
def predict(fast, tmp_path, caplog):
    """Returns the result, and what the log says of the cached articles."""

    def run(texts, model=fast, **options):
        caplog.clear()
        with caplog.at_level(logging.INFO, "escr_jax"):
            result = "".join(clustering_json(model.predict(texts, cache=tmp_path, **options)))
        return result, next(m for m in caplog.messages if "cache" in m)

    return run


def test_a_cache_changes_nothing_and_only_new_articles_are_read(fast, predict, news):
    texts = [*TEXTS, *(row["text"] for row in news[:3])]
    expected = "".join(clustering_json(fast.predict(texts)))
    predict(texts[:1])
    assert predict(texts) == (expected, "The cache has 1 of the articles; 4 are new.")
    assert predict(texts) == (expected, "The cache has 5 of the articles; 0 are new.")


def test_an_article_with_another_date_or_title_is_read_again(predict):
    article = {"text": "A quake hit Aceh on Monday.", "date": "2024-03-05"}
    assert "2024-03-04" in predict([article])[0]
    assert "2024-03-11" in predict([article | {"date": "2024-03-12"}])[0]
    assert predict([article | {"title": "Quake"}])[1].endswith("1 are new.")
    assert predict([article | {"id": "renamed"}])[1].endswith("0 are new.")


def test_an_interrupted_run_keeps_what_it_read(predict, monkeypatch):
    def interrupted(work, groups, threads):
        yield work(next(groups)[:1])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(articles, "in_threads", interrupted)
        with pytest.raises(KeyboardInterrupt):
            predict(TEXTS)
    assert predict(TEXTS)[1] == "The cache has 1 of the articles; 1 are new."


def test_the_cache_of_another_model_format_or_way_of_reading_is_not_used(predict, monkeypatch):
    other = escr_jax.load()
    other.model.network.detector.members[0].output.bias[...] += 1
    predict(TEXTS)
    assert predict(TEXTS, other)[1].endswith("2 are new.")
    assert predict(TEXTS, read_all=True)[1].endswith("2 are new.")
    monkeypatch.setattr("escr_jax.formats.cache.FORMAT", 99)
    assert predict(TEXTS)[1].endswith("2 are new.")


def _damage_the_file(file):
    file.write_bytes(b"?" * 5000)


def _damage_the_entries(file):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE entries SET value = x'3f3f3f'")


def test_a_damaged_cache_is_named(predict, tmp_path):
    predict(TEXTS)
    (file,) = tmp_path.iterdir()
    whole = file.read_bytes()
    for damage in (_damage_the_file, _damage_the_entries):
        damage(file)
        with pytest.raises(escr_jax.InputError, match=f"{file.name}: the cache is damaged"):
            predict(TEXTS)
        file.write_bytes(whole)
