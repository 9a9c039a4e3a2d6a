"""Ordinary slips lose none of a user's data. All texts are invented."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from escr_jax import InputError, Store
from escr_jax.cli import eval as eval_command
from escr_jax.cli import outputs, predict
from escr_jax.cli import store as store_command
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.store.database import Database
from tests.store.events import RECALL, dump, places, sinking

FIRE = "A fire destroyed a furniture warehouse in Kelm on Monday, and two workers were injured."
STRIKE = "About 400 dockers went on strike in Port Elvan on Monday over unpaid overtime."
FLOOD = "A flood swept away a bridge in Orsa on Tuesday, cutting off three villages."
CRASH = "A bus crashed near Tessick on Tuesday, and nine children were taken to hospital."
URL = "https://news.example/2024/warehouse-fire"


@pytest.fixture
def new(fast, tmp_path):
    return Store(tmp_path / "new.db", fast)


@pytest.fixture
def days(tmp_path):
    """These are Monday's table and Tuesday's, whose ids only number their rows."""
    for name, texts in (("monday", (FIRE, STRIKE)), ("tuesday", (FLOOD, CRASH))):
        rows = "".join(f'{n},"{text}"\n' for n, text in enumerate(texts, 1))
        (tmp_path / f"{name}.csv").write_text(f"id,text\n{rows}")
    return tmp_path / "monday.csv", tmp_path / "tuesday.csv"


def texts(store):
    return sorted(document.text for document in store.read().documents)


def added(store, *flags):
    return predict.main([f"--store={store.path}", *map(str, flags)])


def test_an_id_of_another_article_is_refused_with_flags_that_work(new, days, refused):
    monday, tuesday = days
    key = new.add(monday).events[0].key
    new.retitle(key, "Mine")
    before = dump(new.path)
    message = refused(predict, f"--store={new.path}", f"--input={tuesday}")
    assert "is the id of another article" in message
    assert "--id_column=''" in message
    assert dump(new.path) == before
    other = Store(shutil.copy(new.path, new.path.with_name("other.db")))
    assert added(new, f"--input={tuesday}", "--id_column=") == 0
    assert texts(new) == sorted([FIRE, STRIKE, FLOOD, CRASH])
    assert new.event(key).title == "Mine"
    assert added(other, f"--input={tuesday}", "--replace") == 0
    assert texts(other) == sorted([FLOOD, CRASH])


def test_two_files_that_number_their_rows_alike(new, days, refused):
    assert "--id_column=''" in refused(predict, f"--store={new.path}", "--input", *days)
    assert not new.path.exists()
    assert added(new, "--id_column=", "--input", *days) == 0
    assert texts(new) == sorted([FIRE, STRIKE, FLOOD, CRASH])


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        ({"id": 1}, {"id": 1, "text": FIRE.replace("two", "five")}, "second"),
        ({"id": 1}, {"id": 1, "text": f"{FIRE} {STRIKE} {FLOOD}"}, "second"),
        ({"id": 1, "url": URL}, {"id": 1, "url": URL, "text": FLOOD}, "second"),
        ({"id": 1, "url": URL}, {"id": 1, "url": URL, "text": "403 Forbidden"}, "first"),
        ({"id": 1}, {"id": 1, "text": "403 Forbidden"}, "first"),
        ({"url": URL}, {"url": URL, "text": FIRE.replace("two", "five")}, "second"),
        ({"id": 1, "url": URL}, {"url": URL, "text": FIRE.replace("two", "five")}, "second"),
        ({"url": URL}, {"url": URL, "text": FLOOD}, "both"),
        ({"id": 1}, {"id": 1, "text": FLOOD}, "refused"),
        (
            {"id": 1, "url": "https://a.example/"},
            {"id": 1, "url": "https://a.example/", "text": FLOOD},
            "refused",
        ),
    ],
)
@pytest.mark.parametrize("together", [False, True])
def test_which_article_stays(first, second, kept, together, new, jsonl):
    files = [jsonl("first.jsonl", first | {"text": FIRE}), jsonl("second.jsonl", second)]
    if not together:
        new.add(files.pop(0))
    if kept == "refused":
        with pytest.raises(InputError, match="another article"):
            new.add(files)
    else:
        new.add(files)
        expected = {"first": [FIRE], "second": [second["text"]], "both": [FIRE, second["text"]]}
        assert texts(new) == sorted(expected[kept])


def test_two_briefs_with_one_long_footer_are_two_articles(new):
    footer = " ".join(
        f"Read more about topic{n} and subject{n} in our newsletter." for n in range(9)
    )
    new.add({"id": 1, "title": "Warehouse burns", "text": f"{FIRE}\n{footer}"}, keep_furniture=True)
    with pytest.raises(InputError, match="another article"):
        new.add({"id": 1, "title": "Bridge swept away", "text": f"{FLOOD}\n{footer}"})


def test_a_later_file_corrects_a_cell_and_erases_none(new, fast, jsonl):
    first = jsonl("first.jsonl", {"id": 1, "text": FIRE, "date": "2024-03-01", "title": "Fire"})
    second = jsonl("second.jsonl", {"id": 1, "text": FIRE, "date": "2024-03-05"})
    for result in (new.add([first, second]), fast.predict([first, second])):
        assert [(str(d.date), d.title) for d in result.documents] == [("2024-03-05", "Fire")]
    assert new.add({"id": 1, "text": FIRE}).skipped[0].reason == "already in the store"


def test_an_addition_that_brings_nothing_keeps_the_outputs(new, days, jsonl, tmp_path, refused):
    files = tmp_path / "today.csv", tmp_path / "today.html"
    flags = f"--events={files[0]}", f"--report={files[1]}"
    assert added(new, f"--input={days[0]}", *flags) == 0
    before = [file.read_text(encoding="utf-8") for file in files]
    assert all("warehouse" in content for content in before)
    assert added(new, f"--input={days[0]}", *flags) == 0
    errors = jsonl("errors.jsonl", {"id": 7, "text": "403 Forbidden"})
    assert "is left as it was" in refused(
        predict, f"--store={new.path}", f"--input={errors}", *flags
    )
    assert [file.read_text(encoding="utf-8") for file in files] == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--output=news.db", "this is a store"),
        ("--report=store.html", "this is a store"),
        ("--output=unmade.db", "give .json or .csv"),
        ("--output=news.db-wal", "SQLite keeps part of a store"),
        ("--store=news.db --events=news.db-shm", "SQLite keeps part of a store"),
        ("--output=articles/out.json", "inside the input"),
        ("--events=link/deep/events.csv", "inside the input"),
        ("--input=a.json --output=same.json", "this is the input"),
        ("--model=./model --output=model/model.json", "this is the model"),
        ("--store=nwes/nwes.db", "there is no folder nwes"),
    ],
)
def test_paths_that_would_destroy_or_mislead(flags, message, store, root, refused, monkeypatch):
    monkeypatch.chdir(folder := store.path.parent)
    (folder / "articles").mkdir()
    for name in ("articles/a.json", "a.json"):
        (folder / name).write_text(json.dumps({"text": FIRE}))
    os.link("a.json", "same.json")
    (folder / "link").symlink_to("articles")
    shutil.copy(store.path, "store.html")
    shutil.copytree(root / "tests/fixtures/format-1/fast", "model")

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}

    before = contents()
    assert message in refused(predict, "--input=articles", *flags.split())
    assert contents() == before


def test_an_export_replaces_no_store(store, tmp_path, refused):
    other = shutil.copy(store.path, tmp_path / "other.db")
    for output in (store.path, other, f"{store.path}-wal"):
        assert "store" in refused(
            store_command, "export", f"--store={store.path}", f"--output={output}"
        )


def test_making_a_store_is_said_once_even_when_quiet(new, days, capsys):
    for said in (True, False):
        assert added(new, f"--input={days[0]}", "--verbosity=-1") == 0
        assert ("it is a new store" in capsys.readouterr().err) == said


def test_a_copy_is_whole_beside_an_idle_connection(store, tmp_path):
    with closing(sqlite3.connect(store.path)) as idle:
        idle.execute("SELECT count(*) FROM events").fetchall()
        store.add([RECALL])
        assert dump(shutil.copy(store.path, tmp_path / "copy.db")) == dump(store.path)


def test_a_backup_is_whole_beside_a_reader_and_replaces_nothing(store, tmp_path, refused, caplog):
    flags = "backup", f"--store={store.path}", str(copy := tmp_path / "copy.db")
    with closing(sqlite3.connect(store.path)) as reader:
        reader.execute("BEGIN").execute("SELECT count(*) FROM events").fetchall()
        store.add([RECALL])
        assert "use escr-store backup" in caplog.text
        assert store_command.main(flags) == 0
    assert Store(copy).read() == store.read()
    assert "a backup replaces none" in refused(store_command, *flags)


def test_a_removed_article_leaves_no_title_on_a_story(store, news):
    result = store.read()
    story = next(story for story in result.stories if "Linnet" in story.title)
    deal = next(event for event in result.events if event.title == story.title)
    (source,) = {deal.mentions[k].doc for k in deal.evidence.title}
    words = deal.title.encode()
    others = [a["id"] for a in news if deal.title in f"{a['title']} {a['text']}"]
    store.merge(sinking(result).key, deal.key)
    store.remove(source, *others)
    assert story.key in {story.key for story in store.read().stories}
    assert not any(words in file.read_bytes() for file in store.path.parent.iterdir())


def test_a_removal_that_runs_out_of_room_is_finished_by_a_retry(store, news, monkeypatch, refused):
    names = [article["id"] for article in news if "Linnet" in article["text"]]
    flags, scrub = ("remove", f"--store={store.path}", *names), Database.scrub

    def on_a_full_disk(db):
        db.execute("PRAGMA temp.max_page_count = 1")
        db.execute("CREATE TEMP TABLE filler AS SELECT zeroblob(1000000)")

    monkeypatch.setattr(Database, "scrub", on_a_full_disk)
    message = refused(store_command, *flags)
    assert "The articles are removed, but" in message
    assert "as it was" not in message
    monkeypatch.setattr(Database, "scrub", scrub)
    assert store_command.main(flags) == 0
    assert not any(b"Linnet" in file.read_bytes() for file in store.path.parent.iterdir())
    assert "no document has the id" in refused(store_command, *flags)


@pytest.mark.parametrize("fault", [KeyboardInterrupt, lambda: InputError("the disk is full.")])
def test_a_fault_after_an_addition_says_so_and_a_retry_delivers(
    fault, store, jsonl, tmp_path, monkeypatch, capsys
):
    source, events = jsonl("today.jsonl", RECALL), tmp_path / "today.csv"
    undisturbed = Store(shutil.copy(store.path, tmp_path / "undisturbed.db"))
    assert added(undisturbed, f"--input={source}", f"--events={tmp_path}/expected.csv") == 0
    events.write_text("yesterday's")

    def fail(contents):
        raise fault()

    with monkeypatch.context() as patch:
        patch.setattr(outputs, "write_results", fail)
        assert added(store, f"--input={source}", f"--events={events}") in (2, 130)
    message = capsys.readouterr().err.splitlines()[-1]
    assert "The articles were added" in message
    assert "as they were" not in message
    assert added(store, f"--input={source}", f"--events={events}") == 0
    assert events.read_bytes() == (tmp_path / "expected.csv").read_bytes()


@pytest.mark.parametrize(
    ("old", "edited"),
    [("Wednesday", "Thursday"), ("sank", "capsized"), ("ferry", "boat"), ("sank", "went down")],
)
def test_a_split_and_a_title_outlast_an_edit(old, edited, store):
    brief = {
        "id": "brief",
        "date": "2024-10-03",
        "text": "The ferry sank off Port Elvan on Wednesday.",
    }
    event = sinking(store.add(brief))
    assert event.documents > 2
    rest, part = store.split(event.key, "brief")
    store.retitle(part.key, "Another ferry")
    store.add(brief | {"text": brief["text"].replace(old, edited)})
    after = store.event(part.key)
    assert (after.title, {m.doc for m in after.mentions}) == ("Another ferry", {"brief"})
    assert "brief" not in {m.doc for m in store.event(rest.key).mentions}


def test_a_mention_with_markup_inside_is_exported_and_scored(new, tmp_path, jsonl):
    text = "The plane <b>took</b> off from Orsa on Monday. It crashed near Kelm."
    result = new.add({"id": "a", "text": text})
    event = next(e for e in result.clusters if e.mentions[0].text == "took</b> off")
    assert event.label == "took off"
    new.retitle(event.key, "Take-off")
    gold = jsonl("labelled.jsonl", *new.export())
    (document,) = read_documents(gold, Reading(mentions="gold")).documents
    assert "took</b> off" in [mention.text for mention in document.mentions]
    assert added(new, f"--output={tmp_path}/all.json") == 0
    assert eval_command.main([f"--gold={gold}", f"--pred={tmp_path}/all.json"]) == 0


def test_only_what_a_user_changed_is_corrected(store):
    def corrected():
        rows = store.export()
        return {(row["id"], m["start"]) for row in rows for m in row["mentions"] if m["corrected"]}

    event = sinking(store.read())
    store.retitle(event.key, "Mine")
    assert corrected() == set()
    store.retitle(event.key, "")
    assert list(store.export()) == []
    _, part = store.split(event.key, "ferry-2")
    assert "year-on" in {m.doc for m in sinking(store.add([RECALL])).mentions}
    assert corrected() == places(part)


def test_a_store_is_opened_with_keywords_alone(store, monkeypatch):
    """From Python 3.15, `sqlite3.connect` takes nothing but the path by position."""
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, /, **options: connect(path, **options))
    assert store.add([RECALL], cache=store.path.parent / "cache").clusters
