"""These tests cover the event store. All texts are invented."""

import csv
import json
import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from escr_jax import InputError, Store
from escr_jax.cli import predict, train
from escr_jax.cli import store as store_command
from escr_jax.formats.model_folder import BUNDLED
from escr_jax.news import pipeline
from tests.store.events import RECALL, dump, fires, places, sinking


def test_an_event_grows_under_its_key(filled, store):
    first, second, _ = filled[1]
    assert {each.change for each in (*first.events, *first.clusters)} == {"new"}
    grown = next(e for e in second.events if sinking(first).key in (e.key, *e.former_keys))
    assert grown.change in ("grew", "merged")
    assert places(grown) - places(sinking(first))
    for event in (
        event
        for result in filled[1]
        for event in (*result.events, *result.clusters)
        if event.documents > 1
    ):
        assert 2 * len(places(event) & places(store.event(event.key))) > len(event.mentions)
    assert first.stories[0].key in {
        k for s in store.read().stories for k in (s.key, *s.former_keys)
    }


def test_additions_find_what_one_run_finds(store, news, fast):
    whole, stored = fast.predict(news), store.read()
    mentions = [sorted(p for e in result.clusters for p in places(e)) for result in (whole, stored)]
    assert len(set(mentions[1])) == len(mentions[1])
    assert len(set(mentions[0]) ^ set(mentions[1])) < 0.03 * len(mentions[0])
    one, other = sinking(whole), sinking(stored)
    assert len(places(one) & places(other)) > 0.7 * len(places(one) | places(other))
    assert (other.date, other.place) == (one.date, one.place)


def test_a_year_later_a_clause_finds_its_event(store):
    before = sinking(store.read())
    result = store.add([RECALL])
    assert sinking(result).key == before.key
    assert places(before) < places(sinking(result))
    assert all("year-on" in {m.doc for m in event.mentions} for event in result.events)


def test_a_late_article_becomes_the_first_report(news, fast, tmp_path):
    store, ferry = Store(tmp_path / "s.db", fast), [a for a in news if a["id"].startswith("ferry")]
    key = sinking(store.add(ferry[2:])).key
    store.add(ferry[:1])
    assert store.event(key).first_report == ferry[0]["id"]


def test_articles_sent_again_change_nothing(store, news):
    before = dump(store.path)
    result = store.add(news)
    assert result.clusters == ()
    assert [s.reason for s in result.skipped].count("already in the store") == 24
    assert dump(store.path) == before


def test_new_text_under_an_id_replaces_the_old(store, news, caplog):
    article, before = next(a for a in news if a["id"] == "ferry-4"), sinking(store.read())
    store.add([article | {"text": "An update follows.\n" + article["text"]}])
    moved = {(d, start + 19 * (d == "ferry-4")) for d, start in places(before)}
    assert moved <= places(store.event(before.key))
    assert "Replaced 1 stored" in caplog.text
    store.add(
        [article | {"text": "A baker in Orsa won a prize for rye bread on Friday."}], replace=True
    )
    mentions = [m for e in store.read().clusters for m in e.mentions if m.doc == "ferry-4"]
    assert "won" in [m.text for m in mentions]
    assert all(m.end < 53 for m in mentions)


def test_rows_without_ids_are_known_by_their_content(fast, tmp_path):
    store = Store(tmp_path / "s.db", fast)
    fire, strike = "A fire destroyed a mill in Kelm.", "Dockers went on strike in Elvan. \ud83d"
    store.add([fire])
    assert [d.text for d in store.add([strike, fire]).documents] == [strike[:-1] + "\ufffd"]
    assert len(store.read().documents) == 2


def test_a_removed_article_leaves_no_text(store, news):
    names = [a["id"] for a in news if "Linnet" in a["text"]]
    deal = next(e for e in store.read().events if "Linnet" in e.title)
    with pytest.raises(InputError, match="no document has the id 'nobody', so none was removed"):
        store.remove(names[0], "nobody")
    assert b"Linnet" in store.path.read_bytes()
    store.remove(*names)
    assert not any(b"Linnet" in file.read_bytes() for file in store.path.parent.iterdir())
    assert not set(names) & {document.id for document in store.read().documents}
    with pytest.raises(InputError, match="is gone"):
        store.event(deal.key)


def test_a_period_has_whole_events(store):
    result = store.read(since="2024-10-14", until="2024-10-15")
    days = {d.id: str(d.date) for d in result.documents}
    within = [
        {days[m.doc] for m in e.mentions} & {"2024-10-14", "2024-10-15"} for e in result.events
    ]
    assert within
    assert all(within)
    assert places(result.events[0]) == places(store.event(result.events[0].key))
    assert store.read(since="2030-01-01").clusters == ()


def test_a_merge_and_a_title_last(store, news):
    older, newer = fires(store)
    merged = store.merge(newer.key, older.key)
    (former,) = {older.key, newer.key} - {merged.key}
    assert former in merged.former_keys
    store.retitle(former, "Two fires")
    school = next(a for a in news if a["id"] == "school-1")
    store.add([school | {"id": "school-9", "text": school["text"] + "\nThe fire is out."}])
    assert store.event(former).title == "Two fires"
    assert places(older) | places(newer) < places(store.event(former))
    store.retitle(former, "")
    assert store.event(former).title != "Two fires"


def test_a_wrong_link_of_clusters_is_undone_unless_an_analyst_made_it(news, fast, tmp_path):
    def cluster(result, label):
        return next(found for found in result.clusters if found.label.startswith(label))

    store = Store(tmp_path / "s.db", fast)
    later = [{"date": "2024-10-09", "text": "The ferry Marta Lind sank off Port Elvan last week."}]
    result = store.add(a for a in news if "ferry-1" <= a["id"] < "ferry-6")
    stray = cluster(result, "arrest")
    store.merge(cluster(result, "sank").key, stray.key)
    corrected = Store(shutil.copy(store.path, tmp_path / "corrected.db"), fast)
    with closing(sqlite3.connect(store.path)) as db, db:
        db.execute("UPDATE stored_mentions SET corrected = 0")  # as if the model had merged them
    assert places(cluster(store.add(later), "sank")).isdisjoint(places(stray))
    assert places(stray) <= places(cluster(corrected.add(later), "sank"))


def test_a_clusters_key_names_its_event_and_a_lone_cluster_can_become_one(store):
    result = store.read()
    ferry, lone = sinking(result), next(c for c in result.clusters if c.event is None)
    assert {store.event(result.clusters[n].key).key for n in ferry.clusters} == {ferry.key}
    assert (store.event(lone.key).key, store.event(lone.key).mentions) == (lone.key, lone.mentions)
    store.retitle(lone.key, "Mine")
    assert [places(e) for e in store.read().events if e.title == "Mine"] == [places(lone)]
    with closing(sqlite3.connect(store.path)) as db:
        current = dict(db.execute("SELECT key, current FROM keys"))
    assert current[result.clusters[ferry.id].key] == ferry.key
    assert current[lone.key] == store.event(lone.key).key != lone.key


def test_a_store_is_read_again_when_a_release_changes_its_model(store, caplog):
    event = sinking(store.read())
    _, part = store.split(event.key, "ferry-2")
    store.retitle(part.key, "Mine")
    before = store.read()
    with closing(sqlite3.connect(store.path)) as db, db:
        db.execute("""UPDATE meta SET value = '{"reader": "earlier"}' WHERE name = 'bundled'""")
        db.execute("DELETE FROM stored_reports")
    after = Store(store.path).read()
    assert "this release has changed its model" in caplog.text
    assert after.documents[0].text == before.documents[0].text
    assert {place for c in after.clusters for place in places(c)} == {
        place for c in before.clusters for place in places(c)
    }
    assert (store.event(part.key).title, places(store.event(part.key))) == ("Mine", places(part))
    assert store.event(event.key).dead == event.dead
    assert all(store.event(earlier.key) for earlier in before.events if earlier.documents > 1)


def test_the_oldest_key_survives_a_merge(store):
    old, new = sinking(store.read()), fires(store)[1]
    assert store.merge(new.key, old.key).key == old.key


def test_a_split_lasts_and_the_larger_part_has_the_key(store, news):
    event = sinking(store.read())
    rest, part = store.split(event.key, [m for m in event.mentions if m.doc != "ferry-2"])
    assert (part.key, {m.doc for m in rest.mentions}) == (event.key, {"ferry-2"})
    again = next(a for a in news if a["id"] == "ferry-2")
    store.add([again | {"id": "ferry-9", "text": again["text"] + "\nThe ferry sank."}, RECALL])
    assert store.event(rest.key).key == rest.key != store.event(part.key).key
    assert places(rest) <= places(store.event(rest.key))


def test_the_command_corrects_and_its_export_trains(store, tiny, tmp_path, capsys, refused):
    def command(name, *flags):
        assert store_command.main([name, f"--store={store.path}", *flags]) == 0
        return capsys.readouterr().out

    assert "no event is corrected" in refused(store_command, "export", f"--store={store.path}")
    event, (one, other) = sinking(store.read()), fires(store)
    main_clusters = {
        place for fire in (one, other) for place in places(store.read().clusters[fire.id])
    }
    mention = f"{event.mentions[0].doc}:{event.mentions[0].start}"
    assert mention in command("show", event.key)
    assert len(command("split", event.key, f"--mention={mention}").splitlines()) == 2
    command("merge", one.key, other.key)
    command("retitle", one.key, "Two fires")
    assert "Title: Two fires" in command("show", other.key)
    command("export", f"--output={tmp_path / 'labelled.jsonl'}")
    rows = list(map(json.loads, (tmp_path / "labelled.jsonl").read_text().splitlines()))
    labels = {(row["id"], m["start"]): m for row in rows for m in row["mentions"]}
    assert len({labels[place]["event"] for place in places(one) | places(other)}) == 1
    assert len({labels[place]["event"] for place in places(event)}) == 2
    assert len({labels[place]["cluster"] for place in main_clusters}) == 1
    flags = ["--config=cluster_lemma", f"--config.data={tmp_path / 'labelled.jsonl'}"]
    assert train.main([*flags, f"--workdir={tmp_path / 'run'}"]) == 0
    command("remove", "ferry-1")
    assert "ferry-1" not in command("show", event.key)


def test_sql_reads_what_python_does(store):
    result = store.read()
    with closing(sqlite3.connect(store.path)) as db:
        events, clusters = (
            db.execute(
                f"SELECT key, title, sentence, change, date, place FROM {view} "
                "ORDER BY importance DESC, number"
            ).fetchall()
            for view in ("events", "clusters")
        )
        mentions = pd.read_sql("SELECT * FROM mentions", db)
        tolls = db.execute("SELECT kind, dead FROM events WHERE dead").fetchall()
        counts = [len(pd.read_sql(f"SELECT * FROM {v}", db)) for v in ("documents", "stories")]
    for rows, found in ((events, result.events), (clusters, result.clusters)):
        assert rows == [(e.key, e.title, e.sentence, e.change, e.date, e.place) for e in found]
    assert ("accident", 23) in tolls
    assert mentions.event.count() == sum(len(event.mentions) for event in result.events)
    assert mentions.cluster.nunique() == len(result.clusters)
    assert len(mentions) == len(result.records())
    assert counts == [len(result.documents), len(result.stories)]


def test_another_model_is_refused_until_the_store_is_encoded_anew(store, root, tmp_path):
    other = root / "tests" / "fixtures" / "format-1" / "fast"
    before = store.read()
    with pytest.raises(InputError, match=f"escr-store reencode --store=.* --model={other}"):
        Store(store.path, other).add([RECALL])
    assert store_command.main(["reencode", f"--store={store.path}", f"--model={other}"]) == 0
    assert store.read() == before
    with pytest.raises(InputError, match="other weights"):
        store.add([RECALL])
    copy = shutil.copytree(BUNDLED / "fast", tmp_path / "copy")
    store.reencode(copy)
    assert sinking(Store(store.path).add([RECALL])).key == sinking(before).key


def test_during_an_addition_readers_go_on_and_a_writer_is_refused(store, monkeypatch):
    before, add = store.read(), pipeline.write_batch
    monkeypatch.setattr("escr_jax.store.database._SECONDS_TO_WAIT", 0.1)

    def meanwhile(*arguments):
        add(*arguments)
        assert Store(store.path).read() == before
        with pytest.raises(InputError, match="another program is writing"):
            Store(store.path).retitle(before.clusters[0].key, "Mine")
        raise KeyboardInterrupt

    monkeypatch.setattr(pipeline, "write_batch", meanwhile)
    with pytest.raises(KeyboardInterrupt):
        store.add([RECALL])
    assert store.read() == before


def test_a_kill_or_a_full_disk_leaves_the_store_as_it_was(store, news, jsonl, start, python):
    before = dump(store.path)
    rows = [a | {"id": f"new-{a['id']}", "date": "2024-11-01"} for a in news[:4]]
    flags = [f"--input={jsonl('more.jsonl', *rows)}", f"--store={store.path}"]
    program = """import os, sys
from escr_jax.cli import predict
from escr_jax.news import pipeline
def die(db, config):
    db.execute("PRAGMA cache_size = 1")
    db.execute("UPDATE stored_texts SET text = text || ' '")
    os.kill(os.getpid(), 9)
pipeline.describe_touched = die
predict.main(sys.argv[1:])"""
    assert python("-c", program, *flags).returncode == -9
    assert store.path.with_name("news.db-wal").stat().st_size
    assert dump(store.path) == before
    full = python("predict.py", *flags, limits={"fsize": 200_000})
    assert (full.returncode, "The store is as it was" in full.stderr) == (2, True)
    assert dump(store.path) == before


def test_the_daily_commands(store, jsonl, tmp_path, capsys):
    files = {name: tmp_path / f"out.{end}" for name, end in (("events", "csv"), ("report", "html"))}
    outputs = [f"--store={store.path}", *(f"--{name}={file}" for name, file in files.items())]
    assert predict.main([f"--input={jsonl('today.jsonl', RECALL)}", *outputs]) == 0
    out, err = capsys.readouterr()
    events = json.loads(out)["events"]
    assert "grew" in {event["change"] for event in events}
    assert "In the latest addition: " in err
    with files["events"].open(encoding="utf-8-sig", newline="") as file:
        assert [row["key"] for row in csv.DictReader(file)] == [event["key"] for event in events]
    before = dump(store.path)
    assert predict.main([*outputs, "--since=2025-10-20"]) == 0
    assert json.loads(capsys.readouterr().out)["events"] == events
    assert dump(store.path) == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--store={}/none.db", "there is no such store"),
        ("--store={}/notes.txt", "not an event store"),
        ("--store={}/notes.txt --input={}/a.txt", "not an event store"),
        ("--store={}/newer.db", "it has format 3"),
        ("--store={}/news.db --since=March", "not a day"),
        ("--store={}/news.db --since=2024-03-02 --until=2024-03-01", "is after"),
        ("--store={}/news.db --output={}/news.db", "this is the store"),
        ("--store={}/news.db --threshold=0.5", "is for adding"),
        ("--store={}/new.db --input={}/a.txt --model=sentences", "cannot fill a store"),
        ("--input={}/a.txt --since=2024-03-02", "read a store"),
    ],
)
def test_refusals(flags, message, store, tmp_path, refused):
    for name in ("notes.txt", "a.txt"):
        (tmp_path / name).write_text("A fire destroyed a mill in Kelm.\n" * 9)
    with closing(sqlite3.connect(shutil.copy(store.path, tmp_path / "newer.db"))) as db:
        db.execute("PRAGMA user_version = 3")
    files = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert message in refused(predict, *flags.replace("{}", str(tmp_path)).split())
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == files
