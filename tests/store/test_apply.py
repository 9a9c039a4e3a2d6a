"""These tests apply edited events files. All texts are invented.

No test depends on what the model has read.
"""

import csv
import datetime
import json
import sqlite3
from contextlib import closing

import openpyxl
import pandas as pd
import pytest

from escr_jax import InputError, Store
from escr_jax.cli import predict
from escr_jax.cli import store as store_command
from escr_jax.results import FACTS
from tests.store.events import dump, places


def events_file(store, ending=".csv"):
    path = store.path.with_name(f"events{ending}")
    assert predict.main([f"--store={store.path}", f"--events={path}"]) == 0
    return path


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def cells(changes):
    return {(change.key, change.column): change.after for change in changes}


def facts(store):
    return {e.key: {name: getattr(e, name) for name in FACTS} for e in store.read().events}


@pytest.fixture
def keys(store):
    """Returns the keys of the first four events, which are given known facts."""
    first = [event.key for event in store.read().events[:4]]
    store.correct(first[0], date="2024-03-04", dead=1, title="=1+1 in Łódź", place="Lyon, France")
    store.correct(first[1], date="2024-03", injured=1200, actors=["-", "Zoë"], title="1-2")
    store.correct(first[2], date="2019", title="A quiet year")
    return first


def test_every_fact_can_be_corrected_and_nothing_else_changes(store, keys, capsys):
    typed = {"title": "A bridge fell", "kind": " Riot", "status": "planned", "date": "1999-12-31"}
    typed |= {"place": "Upper Kelm", "region": "Kelm", "country": "Orsa"}
    typed |= {"latitude": "-1.5", "longitude": "2,25", "actors": "Ann Vey; the crew", "victims": ""}
    typed |= {"dead": "0", "injured": "1,200", "missing": "", "displaced": "7.0"}
    typed |= {"arrested": "8", "participants": "90 000"}
    before, rows = facts(store), read_rows(path := events_file(store))
    save(path, [row | typed if row["key"] == keys[0] else row for row in rows])
    assert store_command.main(["apply", f"--store={store.path}", str(path)]) == 0
    assert "  dead: 1 -> 0" in capsys.readouterr().out.splitlines()
    expected = typed | {"kind": "riot", "latitude": -1.5, "longitude": 2.25, "precision": "town"}
    expected |= {"actors": ("Ann Vey", "the crew"), "victims": (), "dead": 0, "injured": 1200}
    expected |= {"missing": None, "displaced": 7, "arrested": 8, "participants": 90_000}
    assert facts(store) == before | {keys[0]: expected}
    assert store.apply(path) == []


@pytest.mark.parametrize(
    ("day", "month", "options"),
    [
        ("{d.month}/{d.day}/{d.year}", "Mar-24", {"encoding": "cp1252"}),
        ("{d:%d/%m/%Y}", "01/03/2024", {}),
        ("{d:%d.%m.%y}", "Mrz 24", {"delimiter": ";"}),
        ("{d:%Y-%m-%d} 00:00:00", "2024-03-01 00:00:00", {"delimiter": "\t"}),
        ("{d.day}-{d:%b-%y}", "45352", {}),
    ],
)
def test_what_a_spreadsheet_respells_is_no_edit(store, keys, day, month, options):
    def respelled(name, text):
        if name.endswith("date") and len(text) == 10:
            return day.format(d=datetime.date.fromisoformat(text))
        if name in ("latitude", "longitude") and "delimiter" in options:
            return text and (text.replace(".", ",") if month == "Mrz 24" else f"{float(text):.8E}")
        return {"2024-03": month, "1200": "1,200", "1-2": "2-Jan"}.get(text, text.lstrip("'"))

    rows = read_rows(path := events_file(store))
    rows = [row | {"date": "2024-05-06"} if row["key"] == keys[2] else row for row in rows]
    rows = [{name: respelled(name, text) for name, text in row.items()} for row in rows]
    changes = store.apply(save(path, rows[::-1], **options), encoding=options.get("encoding"))
    assert cells(changes) == {(keys[2], "date"): "2024-05-06"}


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252"])
def test_letters_that_were_opened_in_another_encoding_are_no_edit(store, keys, encoding):
    store.correct(keys[0], title="Zoë\u2019s café")
    row = next(row for row in store.read().event_records() if row["key"] == keys[0])
    edited = row | {"title": row["title"].encode().decode(encoding), "actors": "São João"}
    assert cells(store.apply([edited])) == {(keys[0], "actors"): ("São João",)}


def test_a_workbook_and_a_pandas_table_are_applied(store, keys):
    book = openpyxl.load_workbook(path := events_file(store, ".xlsx"))
    header, *rows = book.active.rows
    column = {cell.value: n for n, cell in enumerate(header)}
    row = next(row for row in rows if row[column["key"]].value == keys[0])
    row[column["date"]].value = datetime.datetime(2024, 4, 3)
    book.create_sheet("notes").append(["Checked on Monday"])
    book.save(path)
    assert cells(store.apply(path)) == {(keys[0], "date"): "2024-04-03"}
    for dead, table in enumerate(
        [pd.read_csv(events_file(store)), pd.DataFrame(store.read().event_records())], 70
    ):
        table.loc[table.key == keys[1], "dead"] = dead
        assert cells(store.apply(table.set_index("key"))) == {(keys[1], "dead"): dead}


def test_an_old_file_changes_only_its_edits_and_they_last(news, fast, tmp_path):
    store = Store(tmp_path / "s.db", fast)
    rows = store.add(news[:3]).event_records()
    store.add(news[3:6])
    key = store.correct(rows[0]["key"], date="2001-02-03").key
    before = facts(store)
    changes = store.apply([rows[0] | {"dead": 77}, *rows[1:]])
    assert cells(changes) == {(key, "dead"): 77}
    assert facts(store) == before | {key: before[key] | {"dead": 77}}
    # The later articles arrive, and each stored one in a new version.
    store.add([*news[6:8], *(a | {"text": a["text"] + " More follows."} for a in news[:3])])
    event = store.event(key)
    assert (event.date, event.dead, event.corrected) == ("2001-02-03", 77, ("date", "dead"))


def test_a_rejected_row_is_counted_nowhere_until_it_is_reverted(store, news, keys):
    rejected = store.correct(keys[0], verdict="Rejected")
    first = next(article for article in news if article["id"] == rejected.mentions[0].doc)
    store.add([first | {"id": "again", "source": "Orsa Wire", "url": None}])
    result = store.read()
    assert [event.key for event in result.rejected] == [keys[0]]
    assert places(rejected) <= places(result.rejected[0])
    ids = {event.id for event in result.events} | {None}
    assert {each.event for each in (*result.documents, *result.clusters)} <= ids
    assert keys[0] not in {row["key"] for row in read_rows(events_file(store))}
    with closing(sqlite3.connect(store.path)) as db:
        assert db.execute("SELECT key FROM rejected").fetchall() == [(keys[0],)]
        assert not db.execute("SELECT 1 FROM mentions WHERE event = ?", keys[:1]).fetchall()
    assert store.revert(keys[0], "verdict").dead == 1
    assert keys[0] in facts(store)


def test_reverting_gives_the_reports_facts_back(store):
    before = store.read().events[0]
    store.correct(before.key, dead=901, place="Lyon, France", title="Mine", verdict="confirm")
    assert store.revert(before.key, "country").place == before.place
    after = store.revert(before.key)
    assert (after.revision, after.corrected) == (before.revision, ())
    assert after.confidence == before.confidence


def test_a_duplicate_goes_into_the_row_that_it_names(store, keys):
    rows = {row["key"]: row for row in store.read().event_records()}
    mentions = places(store.event(keys[0])) | places(store.event(keys[1]))
    edited = [
        rows[keys[1]] | {"dead": 30},
        rows[keys[0]] | {"dead": 20, "missing": 4, "duplicate_of": keys[1], "verdict": "reject"},
    ]
    assert cells(store.apply(edited))[keys[0], "duplicate_of"] == keys[1]
    assert store.apply(edited) == store.apply(store.read().event_records()) == []
    kept = store.event(keys[0])
    assert (kept.key, kept.verdict, places(kept)) == (keys[1], None, mentions)
    assert (kept.date, kept.dead, kept.missing) == ("2024-03", 30, 4)
    with pytest.raises(InputError, match=f"has become part of {keys[1]}"):
        store.apply([rows[keys[0]] | {"verdict": "reject"}])
    with pytest.raises(InputError, match="gives it another dead"):
        store.apply([rows[keys[0]] | {"dead": 5}, rows[keys[1]] | {"dead": 6}])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"dead": "several"}, "Give a whole number"),
        ({"dead": "-1"}, "Give a whole number"),
        ({"dead": "1.000"}, "could be 1 or 1000"),
        ({"date": "2024-02-30"}, "is not a date"),
        ({"date": "5/6/2024"}, "could be 2024-05-06 or 2024-06-05"),
        ({"kind": "shoting"}, "shooting"),
        ({"verdict": "yes"}, "is no verdict"),
        ({"title": "#NAME?"}, "a spreadsheet's error"),
        ({"actors": "ZoÃ«"}, "not opened as UTF-8"),
        ({"latitude": "91"}, "from -90 to 90"),
        ({"latitude": ""}, "needs both"),
        ({"duplicate_of": "e-000"}, "no event has the key 'e-000'"),
        ({"key": "e-000"}, "the revision is not that of"),
        ({"key": ""}, "has no key"),
        ({"revision": "", "dead": "4"}, "has no revision"),
    ],
)
def test_one_bad_cell_stops_the_whole_file(store, keys, refused, edit, message):
    rows = {row["key"]: row for row in store.read().event_records()}
    path = save(
        store.path.with_name("edited.csv"), [rows[keys[1]] | {"dead": 55}, rows[keys[0]] | edit]
    )
    before = dump(store.path)
    error = refused(store_command, "apply", f"--store={store.path}", path)
    assert "edited.csv, row 3" in error
    assert message in error
    assert dump(store.path) == before


def test_a_short_file_of_verdicts_needs_no_revision(store, keys, caplog):
    path = store.path.with_name("verdicts.csv")
    path.write_text(
        f"My verdicts\n\nKey,Verdict,Deaths,Duplicate of\n{keys[0]},confirm,3\n{keys[1]},reject,\n"
    )
    assert cells(store.apply(path)) == {
        (keys[0], "verdict"): "confirm",
        (keys[1], "verdict"): "reject",
    }
    assert "they are not read: 'deaths'" in caplog.text


def test_corrections_are_marked_in_every_output(store, keys, tmp_path, capsys):
    store.correct(keys[0], verdict="confirm")
    marks = ["title", "date", "place", "dead"]
    assert predict.main([f"--store={store.path}", f"--output={tmp_path / 'all.json'}"]) == 0
    assert f"[confirmed; corrected: {', '.join(marks)}]" in capsys.readouterr().err
    events = json.loads((tmp_path / "all.json").read_bytes())["events"]
    event = next(event for event in events if event["key"] == keys[0])
    assert (event["corrected"], event["verdict"], event["confidence"]) == (marks, "confirm", 1)
    features = json.loads(events_file(store, ".geojson").read_bytes())["features"]
    for table in (
        pd.read_csv(events_file(store)),
        pd.read_excel(events_file(store, ".xlsx")),
        pd.read_parquet(events_file(store, ".parquet")),
        pd.DataFrame(feature["properties"] for feature in features),
    ):
        row = table.set_index("key").loc[keys[0]]
        assert (row.corrected, row.verdict) == ("; ".join(marks), "confirm")
    with closing(sqlite3.connect(store.path)) as db:
        query = "SELECT corrections, verdict FROM events WHERE key = ?"
        corrections, verdict = db.execute(query, keys[:1]).fetchone()
    assert (json.loads(corrections), verdict) == (marks, "confirm")
    assert "; ".join(marks) in store.read()._repr_html_()


def test_an_addition_tells_which_articles_each_event_gained(filled, news):
    added = {article["id"] for article in news[3:12]}
    events = filled[1][1].events
    assert all(set(e.gained) == added & {m.doc for m in e.mentions} for e in events)
    assert any(0 < len(event.gained) < event.documents for event in events)


def test_likely_duplicates_agree_in_their_facts(store, keys):
    def suggested():
        found = [{e.key for e in store.event(key).likely_duplicates} for key in keys[:2]]
        assert (keys[1] in found[0]) == (keys[0] in found[1])
        return keys[1] in found[0]

    same = {"title": "Looms stop at the mill", "kind": "walkout", "place": "Lyon, France"}
    same |= {"date": "2020-06-01", "actors": "weavers", "victims": "", "dead": "", "injured": ""}
    for key in keys[:2]:
        store.correct(key, **same)
    assert suggested()
    for name, value in {"date": "2020-06-08", "place": "Lille", "kind": "fire"}.items():
        store.correct(keys[1], **same | {name: value})
        assert not suggested()
    store.correct(keys[1], **same | {"date": "2020-06-02"}, verdict="confirm")
    assert suggested()
    store.correct(keys[0], verdict="confirm")
    assert not suggested()
