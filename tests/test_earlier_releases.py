"""What a release stored opens in every later one. The fixtures are never regenerated.

A new format gets a folder of its own beside them. Their texts are invented.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import escr_jax
from escr_jax.cli import eval as eval_command
from escr_jax.cli import train
from escr_jax.config import NewsConfig
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.formats.model_folder import BUNDLED, find_model, read_weights
from escr_jax.formats.pair_scores import read_scores
from escr_jax.news.link.stages import link_mentions
from tests.stages import evidence_of


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    source = Path(__file__).parent / "fixtures" / "format-1"
    monkeypatch.chdir(shutil.copytree(source, tmp_path / "stored"))


def test_a_model_predicts_what_it_did():
    result = escr_jax.load("./fast").predict(Path("documents.jsonl"), detect=True)
    clusters = json.loads(Path("prediction.json").read_text())["clusters"]
    then = [[(m["doc"], m["start"], m["end"]) for m in c["mentions"]] for c in clusters]
    # The bundled reader adds mentions of its own to those that the model finds.
    found = {mention for cluster in then for mention in cluster}
    now = [[(m.doc, m.start, m.end) for m in c.mentions] for c in result.clusters]
    assert sorted(filter(None, ([m for m in c if m in found] for c in now))) == sorted(then)


def test_both_stages_of_an_accurate_model_score_what_they_did():
    model = escr_jax.load("./accurate").model
    documents = read_documents(Path("documents.jsonl"), Reading()).documents
    now = sorted(link_mentions(evidence_of(model, documents), model.networks).probability)
    then = json.loads(Path("accurate-probabilities.json").read_text())
    assert now == pytest.approx(then, abs=2e-3)


def test_a_store_keeps_its_articles_keys_and_corrections_and_takes_more(caplog):
    def rows(query):
        with closing(sqlite3.connect("news.db")) as db:
            return sorted(db.execute(query))

    articles = "SELECT id, title, date, source, url, story, text FROM documents"
    before = rows(articles), rows("SELECT event, doc, start, end FROM mentions")
    store = escr_jax.Store("news.db")
    then = json.loads(Path("store-keys.json").read_text())
    assert {cluster.key for cluster in store.read().clusters} >= then.keys()
    assert "it has format 1" in caplog.text
    assert (rows(articles), rows("SELECT cluster, doc, start, end FROM mentions")) == before
    for key, doc, start, _ in before[1]:
        assert (doc, start) in {(str(m.doc), m.start) for m in store.event(key).mentions}
    assert "An analyst's title" in [store.event(key).title for key in then]

    report = "The ferry Marta Lind sank off Port Elvan on Wednesday, and 23 people drowned."
    result = store.add([{"id": "late", "text": report, "date": "2024-10-04"}])
    assert any(cluster.key in then and cluster.change == "grew" for cluster in result.clusters)
    assert [(event.change, event.dead) for event in result.events] == [("grew", 23)]


def test_corrections_of_format_1_stay_in_events_of_their_own():
    with closing(sqlite3.connect("news.db")) as db, db:  # what a split of the ferry left
        query = "SELECT DISTINCT event FROM stored_mentions WHERE text IN ('sank', 'died')"
        one, other = (number for (number,) in db.execute(query))
        db.execute("UPDATE stored_events SET corrected = 1 WHERE number IN (?, ?)", (one, other))
        db.execute("INSERT INTO apart VALUES (?1, ?2), (?2, ?1)", (one, other))
        keys = db.execute(
            "SELECT key FROM stored_events WHERE number IN (?, ?)", (one, other)
        ).fetchall()
    store = escr_jax.Store("news.db")
    assert len({store.event(key).key for (key,) in keys}) == 2
    marked = [m["text"] for row in store.export() for m in row["mentions"] if m["corrected"]]
    assert sorted(marked) == ["died", "sank", "sank"]


def test_a_migration_that_is_stopped_changes_nothing(monkeypatch):
    def dump():
        with closing(sqlite3.connect("news.db")) as db:
            return list(db.iterdump()), db.execute("PRAGMA user_version").fetchone()

    def stop(*_):
        raise KeyboardInterrupt

    before = dump()
    monkeypatch.setattr("escr_jax.store.upgrading.describe_touched", stop)
    with pytest.raises(KeyboardInterrupt):
        escr_jax.Store("news.db").read()
    assert dump() == before


def test_a_migrated_store_has_the_tables_of_a_new_one():
    def layout(path):
        with closing(sqlite3.connect(path)) as db:
            names = [n for (n,) in db.execute("SELECT name FROM sqlite_master ORDER BY name")]
            return {name: db.execute(f"PRAGMA table_info({name})").fetchall() for name in names}

    escr_jax.Store("news.db").read()
    escr_jax.Store("new.db").add([])
    assert layout("news.db") == layout("new.db")


def test_a_model_and_a_store_outlast_the_removal_of_a_config_key(caplog):
    manifest = json.loads(Path("fast/model.json").read_text())
    manifest["config"]["bygone"] = 3
    Path("fast/model.json").write_text(json.dumps(manifest))
    assert escr_jax.load("./fast").config.kind == "fast"
    assert "the config key bygone does not exist" in caplog.text
    caplog.clear()
    with closing(sqlite3.connect("news.db")) as db:
        (settings,) = db.execute("SELECT value FROM meta WHERE name = 'settings'").fetchone()
    assert "batch_characters" in settings
    assert NewsConfig.from_stored(json.loads(settings), "news.db").open_days == 7
    assert "config key" not in caplog.text


def test_a_folder_that_a_bundled_name_hides_is_pointed_out(caplog):
    assert find_model("fast") == BUNDLED / "fast"
    assert "write ./fast" in caplog.text


def test_a_prediction_scores_what_it_did(capsys):
    assert eval_command.main(["--gold=documents.jsonl", "--pred=prediction.json", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["conll"] == 100


def test_a_run_resumes_from_its_checkpoint(capsys):
    workdir = Path("sentences")
    then = {name: weight.tolist() for name, weight in read_weights(workdir).items()}
    (article,) = read_scores(workdir / "pair-scores-dev.jsonl")
    (workdir / "model.json").unlink()
    keys = json.loads((workdir / "run.json").read_text())["config"]
    flags = [f"--config.{key}={value}" for key, value in keys.items()]
    assert train.main(["--config=sentences", "--workdir=sentences", *flags]) == 0
    assert "Resuming after step 20 of 20" in capsys.readouterr().err
    assert {name: weight.tolist() for name, weight in read_weights(workdir).items()} == then
    (again,) = read_scores(workdir / "pair-scores-dev.jsonl")
    assert again.pairs.probability == pytest.approx(article.pairs.probability, abs=0.02)
