"""These tests follow the pipeline from articles to events. All texts are invented."""

import csv
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escr_jax import InputError, Store
from escr_jax.cli import predict
from escr_jax.corpus import Document
from escr_jax.formats.inputs.cutting import batches
from escr_jax.formats.outputs.predictions import clustering_json
from escr_jax.news import pipeline

FIRE = "A fire destroyed a bakery in Orsa on Monday, and two people were injured."


@pytest.fixture
def predicted(tmp_path):
    def run(source, *flags):
        output = tmp_path / "events.json"
        assert predict.main([f"--input={source}", f"--output={output}", *flags]) == 0
        return json.loads(output.read_text(encoding="utf-8"))

    return run


@pytest.fixture
def batch_sizes(monkeypatch):
    """Records the number of articles in each batch that the driver links."""
    sizes, link = [], pipeline.link_batch

    def counting(db, reads, *arguments):
        sizes.append(len(reads))
        return link(db, reads, *arguments)

    monkeypatch.setattr(pipeline, "link_batch", counting)
    return sizes


def places(event):
    return {(m["doc"], m["start"], m["end"]) for m in event["mentions"]}


def rows_of(result, *without):
    """Returns the events in order, without the fields that hold positions among their mentions."""
    left_out = ("mentions", "evidence", "figures", *without)
    return [
        {key: value for key, value in event.items() if key not in left_out}
        | {"places": places(event), "figures": [f["text"] for f in event["figures"]]}
        for event in (*result["events"], *result["clusters"])
    ]


@given(st.lists(st.integers(1, 6000), max_size=30))
def test_batches_are_bounded_and_lose_nothing(sizes):
    documents = [Document(n, "x" * size) for n, size in enumerate(sizes)]
    found = list(batches(documents, 5000))
    assert [document for batch in found for document in batch] == documents
    assert all(len(b) == 1 or 0 < sum(len(d.text) for d in b) <= 5000 for b in found)


def test_python_the_command_and_a_store_give_the_same(fast, news, predicted, jsonl, tmp_path):
    source = jsonl("news.jsonl", *news[:8])
    plain, stored = predicted(source), predicted(source, f"--store={tmp_path}/news.db")
    assert json.loads("".join(clustering_json(fast.predict(source)))) == plain
    of_a_store = ("change", "gained", "revision")
    assert rows_of(plain, *of_a_store) == rows_of(stored, *of_a_store)
    assert {event["change"] for event in stored["clusters"]} == {"new"}
    assert {(event["change"], *event["former_keys"]) for event in plain["clusters"]} == {(None,)}
    assert {story["key"] for story in plain["stories"]} == {None}
    assert Store(tmp_path / "news.db").event(plain["clusters"][0]["key"]).documents > 1


@pytest.mark.parametrize("flags", [[], ["--part_size=6000"]])
def test_the_order_of_undated_rows_changes_nothing(flags, news, predicted, jsonl, batch_sizes):
    rows = [article | {"date": None} for article in news[:10]]
    shuffled = random.Random(0).sample(rows, len(rows))
    one = predicted(jsonl("one.jsonl", *rows), *flags)
    assert (len(batch_sizes) > 1) == bool(flags)
    other = predicted(jsonl("other.jsonl", *shuffled), *flags)
    assert rows_of(one) == rows_of(other)
    assert one["stories"] == other["stories"]
    kept = {document["id"] for document in other["documents"]}
    in_order = [row["id"] for row in shuffled if row["id"] in kept]
    assert [document["id"] for document in other["documents"]] == in_order
    reports = list(dict.fromkeys(m["doc"] for m in other["clusters"][0]["mentions"]))
    assert reports == [name for name in in_order if name in reports]


def test_of_two_rows_with_one_id_and_text_the_earlier_date_stays(fast):
    rows = [{"id": 1, "text": FIRE, "date": day} for day in ("2024-03-09", None, "2024-03-05")]
    for ordered in (rows, rows[::-1]):
        assert [str(d.date) for d in fast.predict(ordered).documents] == ["2024-03-05"]


def test_clashing_ids_are_refused_with_no_store(fast):
    with pytest.raises(InputError, match="id 1 is also the id of document 0"):
        fast.predict([{"id": 1, "text": FIRE}, {"id": 1, "text": f"{FIRE} It is out."}])


def test_an_event_is_whole_across_batches(root, predicted, tmp_path, batch_sizes, monkeypatch):
    news, table = root / "examples" / "news.csv", tmp_path / "events.csv"
    whole = predicted(news)
    monkeypatch.setattr(predict, "BATCH_CHARACTERS", 0)  # so that the outputs are streamed
    cut = predicted(news, "--part_size=9000", f"--events={table}", f"--report={tmp_path}/r.html")
    assert batch_sizes[0] == sum(batch_sizes[1:]) == 24

    everywhere = [place for event in cut["clusters"] for place in places(event)]
    assert len(everywhere) == len(set(everywhere))
    at_once = {place for event in whole["clusters"] for place in places(event)}
    assert len(at_once - set(everywhere)) < 0.05 * len(at_once)  # a batch judges its own furniture
    ferry = next(event for event in cut["events"] if event["dead"] == 23)
    assert ferry["documents"] == len({m["doc"] for m in ferry["mentions"]}) > batch_sizes[1]
    same = max(whole["events"], key=lambda event: len(places(event) & places(ferry)))
    assert len(places(same) & places(ferry)) > 0.7 * len(places(same) | places(ferry))
    assert ferry["place"] == same["place"] == "Port Elvan"

    assert [e["id"] for e in cut["clusters"]] == list(range(len(cut["clusters"])))
    assert {(e["change"], *e["former_keys"]) for e in cut["clusters"]} == {(None,)}
    assert [d["id"] for d in cut["documents"]] == [d["id"] for d in whole["documents"]]
    with table.open(encoding="utf-8-sig") as rows:
        assert [row["key"] for row in csv.DictReader(rows)] == [e["key"] for e in cut["events"]]


def test_many_skipped_rows_do_not_cut_an_input(fast, batch_sizes):
    days = ("2024-03-05", "2024-03-06", "2024-03-07")
    rows = [{"text": "403 Forbidden", "date": days[1]}] * 12_001
    fast.predict([{"text": FIRE, "date": days[0]}, *rows, {"text": FIRE, "date": days[2]}])
    assert batch_sizes == [2]


def test_a_split_is_cut_only_when_asked(data, predicted, monkeypatch, batch_sizes):
    flags = data("ecbplus"), "--split=dev", "--limit=2"
    monkeypatch.setattr("escr_jax.news.run.BATCH_CHARACTERS", 1000)
    predicted(*flags)
    predicted(*flags, "--part_size=1000")
    assert batch_sizes == [2, 1, 1]


def test_batches_with_nothing_to_read_or_with_equal_texts(predicted, jsonl, monkeypatch, capsys):
    texts = ["https://news.example/1", FIRE, "Blue and green.", FIRE, "[removed]"]
    source = jsonl("odd.jsonl", *({"id": n, "text": text} for n, text in enumerate(texts)))
    monkeypatch.setattr("escr_jax.news.run.BATCH_CHARACTERS", 100)
    found = predicted(source, "--keep_furniture")
    assert "linked in batches" in capsys.readouterr().err
    assert [entry["doc"] for entry in found["skipped"]] == [0, 4]
    assert [(d["id"], d["copy_of"]) for d in found["documents"]] == [(1, None), (2, None), (3, 1)]
    keys = [event["key"] for event in found["clusters"]]
    assert len(set(keys) - {None}) == len(keys) > 0


def test_an_input_that_gives_nothing_leaves_an_earlier_output(refused, jsonl, tmp_path):
    source = jsonl("empty.jsonl", *({"id": n, "text": "[removed]"} for n in range(2)))
    (output := tmp_path / "events.json").write_text("earlier")
    assert "is left as it was" in refused(predict, f"--input={source}", f"--output={output}")
    assert output.read_text() == "earlier"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--part_size=10"], "1000 characters or more"),
        (["--replace"], "is for adding to a store"),
        (["--model="], "has no model.json"),
        (["--part_size=5000", "--model=sentences"], "for models like fast"),
        (["--scheduler=tcp://127.0.0.1:1", "--model=sentences"], "for models like fast"),
        (["--scheduler=tcp://127.0.0.1:1", "--cache=cache"], "Give one"),
        (["--scheduler="], "the address is empty"),
    ],
)
def test_flags_that_do_not_go_together(root, refused, flags, message):
    assert message in refused(predict, f"--input={root}/examples/news.csv", *flags)
