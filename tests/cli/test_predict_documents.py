import csv
import json
import random

import pandas as pd
import pytest

from escr_jax.cli import experiments, predict
from escr_jax.formats.inputs.ecbplus import read_ecbplus


def spans(result):
    return [(m.text, m.start, m.end) for cluster in result.clusters for m in cluster.mentions]


def test_the_examples(root, capsys):
    assert predict.main([f"--input={root / 'examples' / 'articles.csv'}"]) == 0
    result = json.loads(capsys.readouterr().out)
    reason = "not English (it looks like 'fr'; --model=multilingual reads it)"
    assert result["skipped"] == [{"doc": "fr-1", "reason": reason}]
    assert {document["language"] for document in result["documents"]} == {"en"}
    quake = next(c for c in result["clusters"] if c["label"] in ("earthquake", "quake"))
    assert {m["doc"] for m in quake["mentions"]} == {f"quake-{n}" for n in range(1, 6)}
    counts = [quake[key] for key in ("documents", "distinct_documents", "sources", "story")]
    assert counts == [5, 4, 4, 0]
    assert (quake["first_date"], quake["last_date"]) == ("2024-03-08", "2024-03-14")
    assert all(
        len({m["doc"].split("-")[0] for m in c["mentions"]}) == 1 for c in result["clusters"]
    )
    assert quake["id"] < 2
    copies = {d["id"]: d["copy_of"] for d in result["documents"] if d["copy_of"]}
    assert copies == {"quake-3": "quake-2"}
    subjects = {(d["story"], d["id"].split("-")[0]) for d in result["documents"]}
    assert len(subjects) == len(result["stories"])  # No story mixes two.
    assert [story["documents"] for story in result["stories"]][:2] in ([5, 3], [5, 2])
    story = result["stories"][1]
    assert (story["id"], story["first_date"]) == (1, "2024-03-18")
    assert story["title"] == next(e["title"] for e in result["events"] if e["story"] == 1)


@pytest.fixture(scope="module")
def demo(fast, root):
    return fast.predict(root / "examples" / "news.csv")


def test_the_demos_ferry_is_one_event_with_the_clauses_that_recall_it(demo):
    sinking = next(c for c in demo.clusters[:3] if c.label == "sank")
    expected = {f"ferry-{n}" for n in (1, 2, 3, 4, 5, 7)} | {"tourism-1"}
    assert expected <= {mention.doc for mention in sinking.mentions}


def test_the_demos_two_fires_stay_apart(demo):
    fires = [{m.doc for m in c.mentions} for c in demo.clusters if c.label in ("fire", "blaze")]
    assert not any({"warehouse-1", "school-1"} <= documents for documents in fires)


def test_the_demos_cookie_notice_is_skipped(demo):
    assert [entry.doc for entry in demo.skipped] == ["cookie-1", "fr-2"]


def test_the_events_file_has_pythons_records(demo, root, tmp_path, capsys):
    flags = [f"--input={root / 'examples' / 'news.csv'}", f"--events={tmp_path / 'events.csv'}"]
    assert predict.main(flags) == 0
    with (tmp_path / "events.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    records = demo.event_records()
    assert len(rows) == len({row["key"] for row in rows}) == len(records)
    assert rows[0] == {key: "" if cell is None else str(cell) for key, cell in records[0].items()}
    assert (rows[0]["date"], rows[0]["place"], rows[0]["dead"]) == (
        "2024-10-02",
        "Port Elvan",
        "23",
    )
    assert f"2024-10-02  accident     {rows[0]['title']}" in capsys.readouterr().err


def test_python_strings_and_records(fast):
    texts = ["A quake hit Aceh.", "Dozens were hurt as the earthquake struck Aceh."]
    frame = pd.DataFrame(fast.predict(texts).records())
    assert {"quake", "hurt", "earthquake"} <= set(frame.text)
    assert all(texts[row.doc][row.start : row.end] == row.text for row in frame.itertuples())
    assert list(frame.sentence) == [texts[doc] for doc in frame.doc]
    assert (
        frame.cluster[frame.text == "quake"].item()
        == frame.cluster[frame.text == "earthquake"].item()
    )
    assert len(fast.predict(texts, threshold=1).clusters) == len(frame)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Storm nears.\r\nA pier collapsed.", ("collapsed", 21, 30)),
        ("Wow \ud83d a ferry sank.", ("sank", 14, 18)),
        (
            "the old grey harbour wall and " * 1000 + "the tanker exploded.",
            ("exploded", 30011, 30019),
        ),
        ("x" * 5000 + " \u200b The tanker exploded.", ("exploded", 5014, 5022)),
    ],
    ids=["crlf", "surrogate", "endless", "long word"],
)
def test_offsets_index_the_text_as_given(fast, text, found):
    assert found in spans(fast.predict([text]))


def test_inputs_with_little_in_them(fast):
    assert fast.predict([]).clusters == fast.predict(["The cat."]).clusters == ()
    assert [s.doc for s in fast.predict(["", "Flood", "?!", "https://a.example/b"]).skipped] == [
        0,
        2,
        3,
    ]
    given = {"text": "A quake hit.", "mentions": [{"start": 0, "end": 1}, {"start": 3, "end": 5}]}
    assert sorted(spans(fast.predict(given))) == [("A", 0, 1), ("ua", 3, 5)]
    assert ("quake", 2, 7) in spans(fast.predict(given, detect=True))


def test_copies_all_appear_and_count_once(fast):
    fire = [
        "A fire destroyed a grain warehouse in Tessick.",
        "Tessick grain warehouse destroyed by fire",
    ]
    result = fast.predict(["A bus crashed."] * 20_000 + fire)
    crash = next(cluster for cluster in result.clusters if cluster.label == "crashed")
    assert (len(crash.mentions), crash.documents, crash.distinct_documents) == (20_000, 20_000, 1)
    assert result.clusters[0].distinct_documents == 2


def test_like_events_months_apart_stay_apart(fast):
    texts = [
        "A bus crashed near Kelm, killing four people.",
        "Four people died as a bus crashed near Kelm.",
    ]
    dates = ["2024-01-05", "2024-01-06", "2024-07-01", "2024-07-02"]
    result = fast.predict([{"text": t, "date": d} for t, d in zip(texts * 2, dates, strict=True)])
    crashes = [[m.doc for m in c.mentions] for c in result.clusters if c.label == "crashed"]
    assert crashes == [[0, 1], [2, 3]]


def test_order_names_types_and_url_lines_change_nothing(fast, data):
    documents = [d for d in read_ecbplus(data("ecbplus"), "dev") if d.topic == "34"]

    def events(records):
        result = fast.predict(records)
        size = {d.id: len(d.text) for d in result.documents}
        return [
            (c.label, sorted((size[m.doc] - m.start, m.text) for m in c.mentions))
            for c in result.clusters
        ]

    def record(d, bare):
        cut = d.text.index("\n") + 1 if bare and d.text.startswith("http") else 0
        more = [{} if bare else {"type": m.type, "cluster": m.cluster} for m in d.mentions]
        mention_records = [
            {"start": m.start - cut, "end": m.end - cut} | x
            for m, x in zip(d.mentions, more, strict=True)
        ]
        return {"text": d.text[cut:], "mentions": mention_records} | ({} if bare else {"id": d.id})

    shuffled = random.Random(0).sample(documents, len(documents))
    assert events([record(d, False) for d in documents]) == events(
        [record(d, True) for d in shuffled]
    )


def test_candidate_survival(documents_file, capsys):
    assert experiments.main(["candidates", f"--data={documents_file}"]) == 0
    mentions, _, links, share = capsys.readouterr().out.splitlines()[2].split("|")[1:-1]
    assert (int(mentions), int(links), share.strip()) == (72, 72, "100.0%")


def test_csv_has_the_documents_fields_and_no_formula(jsonl, tmp_path):
    path = jsonl(
        "in.json",
        {"id": "@a", "text": "=A1 \ud83d ferry sank.", "title": "+1", "date": "4 May 2024"},
    )
    outputs = [f"--output={tmp_path / 'out.csv'}", f"--report={tmp_path / 'out.html'}"]
    assert predict.main([f"--input={path}", *outputs]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(row for row in csv.DictReader(file) if row["text"] == "sank")
    cells = [row[key] for key in ("doc", "title", "date", "sentence")]
    assert cells == ["'@a", "'+1", "2024-05-04", "'=A1 \ufffd ferry sank."]


def test_a_model_for_the_other_form_is_refused(articles_file, documents_file, refused, tmp_path):
    assert "Articles form" in refused(predict, f"--input={articles_file}", "--model=fast")
    assert "Documents form" in refused(predict, f"--input={documents_file}", "--model=sentences")
    assert "for documents" in refused(
        predict, f"--input={articles_file}", f"--report={tmp_path / 'a.html'}"
    )
    same = [f"--output={tmp_path / 'a'}", f"--report={tmp_path / 'a'}"]
    assert "this is the output" in refused(predict, f"--input={documents_file}", *same)


def test_look_alike_notes_on_different_firms_stay_apart(fast):
    firms = ["Halden", "Brightwell", "Zorbex", "Tessick", "Orsano", "Kelmark"]
    wordings = [
        "The board of {} raised its quarterly dividend and declared a stock split on Monday.",
        "A stock split was declared by {}, which also raised its quarterly dividend.",
    ]
    result = fast.predict([wording.format(firm) for firm in firms for wording in wordings])
    raised = sorted([m.doc for m in c.mentions] for c in result.clusters if c.label == "raised")
    assert raised == [[n, n + 1] for n in range(0, 12, 2)]


def test_a_daily_notice_joins_only_the_report_with_its_figures(fast):
    wordings = [
        "The Bank of Orsa bought {} million crowns of bills at {} percent, dealers in Kelm said.",
        "Dealers said that the Bank of Orsa, in Kelm, bought {} million crowns of bills. "
        "It paid for them at {} percent.",
    ]
    figures = [(210 + 35 * day, f"4.{11 + day}") for day in range(16)]
    result = fast.predict([wording.format(*numbers) for numbers in figures for wording in wordings])
    bought = [{m.doc for m in c.mentions} for c in result.clusters if c.label == "bought"]
    assert sorted(bought, key=min) == [{n, n + 1} for n in range(0, 32, 2)]
    assert max(event.documents for event in result.events) == 2


def test_a_rising_toll_is_no_series_of_notices(fast):
    places = ["market", "school", "bridge", "port", "clinic", "jail", "inn", "tower", "mill", "dam"]
    texts = [
        f"A magnitude 6.1 earthquake shook the Orsa valley, killing {12 + n} people. "
        f"The {place} in Kelm lay in ruins, and the old {places[n // 4]} too."
        for n, place in enumerate(places * 3)
    ]
    assert [c.documents for c in fast.predict(texts).clusters if c.label == "earthquake"] == [30]
