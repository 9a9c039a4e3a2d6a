import csv
import datetime
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escr_jax.cli import predict
from escr_jax.corpus import Document
from escr_jax.formats.inputs.cutting import parts
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents


@pytest.fixture
def predicted(tmp_path):
    def run(source, *flags):
        output = tmp_path / "events.json"
        assert predict.main([f"--input={source}", f"--output={output}", *flags]) == 0
        return json.loads(output.read_text(encoding="utf-8"))

    return run


def places(event):
    return [(m["doc"], m["start"], m["end"]) for m in event["mentions"]]


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 6000)), max_size=30))
def test_parts_are_bounded_and_cut_no_day_that_fits(rows):
    documents = [
        Document(n, "x" * size, date=datetime.date(2024, 1, day))
        for n, (day, size) in enumerate(sorted(rows))
    ]

    def fits(own):
        return len(own) <= 5 and sum(len(d.text) for d in own) <= 5000

    found = list(parts(documents, 5000))
    assert [d for part in found for d in part] == documents
    assert all(len(part) == 1 or (part and fits(part)) for part in found)
    for day, count in Counter(day for part in found for day in {d.date for d in part}).items():
        assert count == 1 or not fits([d for d in documents if d.date == day])


def test_an_event_is_joined_across_parts_and_described_whole(root, predicted, tmp_path):
    news, table = root / "examples" / "news.csv", tmp_path / "events.csv"
    documents = read_documents(news, Reading()).documents
    cut = parts(sorted(documents, key=lambda d: (d.date is None, d.date)), 9000)
    part_of = {d.id: n for n, part in enumerate(cut) for d in part}
    whole = predicted(news)
    joined = predicted(news, "--part_size=9000", f"--events={table}", f"--report={tmp_path}/r.html")

    everywhere = [place for event in joined["clusters"] for place in places(event)]
    assert len(everywhere) == len(set(everywhere))
    at_once = {place for event in whole["clusters"] for place in places(event)}
    assert len(at_once - set(everywhere)) < 0.05 * len(at_once)  # a part judges its own furniture
    first = next(event for event in joined["clusters"] if "ferry sank" in event["title"])
    reports = {m["doc"] for m in first["mentions"]}
    assert len({part_of[name] for name in reports}) > 1
    assert first["documents"] == len(reports)
    assert first["last_date"] == max(str(d.date) for d in documents if d.id in reports and d.date)
    same = max(whole["clusters"], key=lambda e: len(set(places(e)) & set(places(first))))
    assert len(set(places(same)) & set(places(first))) > 0.7 * len(places(first))
    assert first["place"] == same["place"] == "Port Elvan"
    stories = {(d["story"], part_of[d["id"]]) for d in joined["documents"]}
    assert len(stories) > len(joined["stories"])

    assert [e["id"] for e in joined["clusters"]] == list(range(len(joined["clusters"])))
    assert {(e["change"], *e["former_keys"]) for e in joined["clusters"]} == {(None,)}
    assert sum(story["documents"] for story in joined["stories"]) == len(whole["documents"])
    with table.open(encoding="utf-8-sig") as rows:
        assert [row["key"] for row in csv.DictReader(rows)] == [
            e["key"] for e in joined["clusters"]
        ]


def test_a_large_input_is_cut_without_the_flag(root, predicted, monkeypatch):
    news = root / "examples" / "news.csv"
    asked = predicted(news, "--part_size=3000", "--limit=4")
    assert predicted(news, "--limit=4") != asked
    monkeypatch.setattr(predict, "PART_CHARACTERS", 3000)
    assert predicted(news, "--limit=4") == asked


def test_a_split_is_cut_only_when_asked(data, predicted, monkeypatch, capsys):
    flags = data("ecbplus"), "--split=dev", "--limit=2"
    monkeypatch.setattr(predict, "PART_CHARACTERS", 1000)
    predicted(*flags)
    assert "parts" not in capsys.readouterr().err
    predicted(*flags, "--part_size=1000")
    assert "in 2 parts" in capsys.readouterr().err


def test_a_part_left_over_is_joined_too(predicted, jsonl, capsys):
    texts = (
        "A fire destroyed the Norrby furniture warehouse in Kelm on Monday.",
        "Police said that Monday's fire at the Norrby warehouse in Kelm was arson.",
        "The Norrby warehouse in Kelm, destroyed by a fire on Monday, will be rebuilt.",
    )
    rows = ({"text": text, "date": f"2024-10-1{4 + n}"} for n, text in enumerate(texts))
    found = predicted(jsonl("three.jsonl", *rows), "--part_size=1000")
    assert "in 3 parts" in capsys.readouterr().err
    assert [e["documents"] for e in found["clusters"] if e["label"] == "fire"] == [3]


def test_parts_with_nothing_to_read_or_with_equal_texts(predicted, jsonl):
    fire = "A fire destroyed a bakery in Orsa on Monday, and two people were injured."
    texts = ["https://news.example/1", fire, "Blue and green.", fire, "[removed]"]
    source = jsonl("odd.jsonl", *({"id": n, "text": text} for n, text in enumerate(texts)))
    found = predicted(source, "--part_size=1000", "--keep_furniture")
    assert [entry["doc"] for entry in found["skipped"]] == [0, 4]
    assert [d["id"] for d in found["documents"]] == [1, 2, 3]
    keys = [event["key"] for event in found["clusters"]]
    assert len(set(keys) - {None}) == len(keys) > 0


def test_parts_that_give_nothing_leave_an_earlier_output(refused, jsonl, tmp_path):
    source = jsonl("empty.jsonl", *({"id": n, "text": "[removed]"} for n in range(2)))
    (output := tmp_path / "events.json").write_text("earlier")
    flags = f"--input={source}", f"--output={output}", "--part_size=1000"
    assert "is left as it was" in refused(predict, *flags)
    assert output.read_text() == "earlier"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--part_size=10"], "1000 characters or more"),
        (["--part_size=5000", "--store=news.db"], "no --store"),
        (["--model="], "has no model.json"),
        (["--part_size=5000", "--model=sentences"], "for models like fast"),
        (["--scheduler=tcp://127.0.0.1:1", "--model=sentences"], "for models like fast"),
        (["--scheduler=tcp://127.0.0.1:1", "--cache=cache"], "Give one"),
        (["--scheduler="], "the address is empty"),
    ],
)
def test_flags_that_do_not_go_together(root, refused, flags, message):
    assert message in refused(predict, f"--input={root}/examples/news.csv", *flags)
