"""What the bundled model's rows must say, and how they are written. All texts are invented."""

import csv
import json

import pandas as pd
import pytest
from openpyxl import load_workbook

from escr_jax.cli import predict
from escr_jax.results import EVENT_COLUMNS

DAY = "2024-03-13"  # a Wednesday
REPORTS = [
    {"date": DAY, "text": "A bus crashed near Nakuru, Kenya, on Tuesday, killing nine people."},
    {"date": DAY, "text": "About 500 teachers marched in Lyon on Monday to demand higher pay."},
    {"date": DAY, "text": "A fire destroyed a warehouse on Sunday.", "source": "=SUM(A1)\x07"},
]


@pytest.fixture(scope="module")
def demo(fast, root):
    return fast.predict(root / "examples" / "news.csv")


def main_event(result, doc):
    number = next(document.event for document in result.documents if document.id == doc)
    return next(event for event in result.events if event.id == number)


def test_the_demo_has_the_ferry_and_the_school_fire_once_each(demo):
    # One article's account of the funerals can be a row of its own: see docs/events.md.
    widely_reported = (event for event in demo.events if event.documents > 1)
    (ferry,) = (event for event in widely_reported if event.dead and event.kind != "disaster")
    assert (ferry.kind, ferry.date, ferry.place) == ("accident", "2024-10-02", "Port Elvan")
    assert (ferry.dead, ferry.displaced, ferry.arrested, ferry.precision) == (23, None, None, None)
    assert {main_event(demo, f"ferry-{n}") for n in (1, 2, 3, 4)} == {ferry}
    (school,) = {main_event(demo, f"school-{n}") for n in (1, 2)}
    assert (school.kind, school.date, school.injured) == ("fire", "2024-10-16", 1)
    assert school != main_event(demo, "warehouse-1")
    assert len({d.story for d in demo.documents if d.id.startswith("ferry")}) == 1


def test_events_hold_whole_clusters(demo):
    clusters = {cluster.id: cluster for cluster in demo.clusters}
    for event in demo.events:
        held = [clusters[n] for n in event.clusters]
        assert event.id == event.clusters[0]
        assert set(event.mentions) == {mention for cluster in held for mention in cluster.mentions}
        assert {(c.event, c.title, c.date, c.place, c.actors) for c in held} == {
            (event.id, event.title, event.date, event.place, event.actors)
        }
    outside = [cluster for cluster in demo.clusters if cluster.event is None]
    assert len(outside) + sum(len(event.clusters) for event in demo.events) == len(clusters)
    assert all(c.sentence.startswith(c.title.removesuffix(" ...")) for c in outside)


def test_each_figure_is_traced_to_its_words(demo):
    texts = {document.id: document.text for document in demo.documents}
    figures = [(event, figure) for event in demo.events for figure in event.figures]
    assert len(figures) > 5
    for event, figure in figures:
        assert figure.text.split()[0] in texts[figure.doc][figure.start : figure.end]
        assert event.mentions[figure.mention].doc == figure.doc


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        (
            REPORTS[0]["text"],
            {"kind": "accident", "date": "2024-03-12", "country": "Kenya", "dead": 9},
        ),
        (
            REPORTS[1]["text"],
            {"kind": "protest", "place": "Lyon", "participants": 500, "dead": None},
        ),
        ("A woman, 62, was shot dead in Dover, Ohio, on Monday.", {"dead": 1, "region": "Ohio"}),
        (
            "Three dozen miners died in a collapse on Monday. The foreman was one of them.",
            {"dead": 36},
        ),
        ("A flood killed 400 cattle in Kerala on Monday.", {"dead": None, "precision": "region"}),
        (
            "The two leaders will meet in Geneva on Friday.",
            {"status": "planned", "date": "2024-03-15"},
        ),
    ],
)
def test_a_row(fast, text, cells):
    event = main_event(fast.predict([{"date": DAY, "text": text}]), 0)
    assert {name: getattr(event, name) for name in cells} == cells


@pytest.mark.parametrize(
    "reports",
    [
        [
            (DAY, f"A man was shot and killed in {town} on Tuesday.")
            for town in ("Brooklyn", "Baltimore")
        ],
        [
            (f"2024-03-{day}", f"Protesters clashed with police in Lyon on {night} night.")
            for day, night in ((10, "Saturday"), (12, "Monday"), (14, "Wednesday"))
        ],
        [
            (
                f"2024-03-{day:02}",
                f"Tunisia bought {tonnes},000 tonnes of wheat in its weekly tender on Friday.",
            )
            for day, tonnes in ((8, 50), (15, 75), (22, 100))
        ],
    ],
)
def test_like_happenings_on_other_days_or_in_other_towns_stay_apart(fast, reports):
    result = fast.predict([{"date": day, "text": text} for day, text in reports])
    assert len({document.event for document in result.documents} - {None}) == len(reports)


def test_a_shooting_and_its_death_are_one_event_and_the_arrest_is_another(fast):
    texts = (
        "A man was shot in Tulsa on Monday. Carl Whitlow, 40, died of his wounds that night.",
        "Police arrested Dean Ferrow on Wednesday over Monday's killing of Carl Whitlow in Tulsa.",
    )
    events = fast.predict([{"date": DAY, "text": text} for text in texts]).events
    assert [(e.kind, e.date, e.dead, e.documents) for e in events] == [
        ("shooting", "2024-03-11", 1, 2),
        ("arrest", DAY, None, 1),
    ]


@pytest.fixture
def written(jsonl, tmp_path):
    def write(name, *flags):
        source, file = jsonl("reports.jsonl", *REPORTS), tmp_path / name
        flags = f"--input={source}", f"--events={file}", f"--output={tmp_path}/all.json", *flags
        assert predict.main(flags) == 0
        return file

    return write


def test_each_kind_of_file_has_the_same_rows(written, fast):
    records = fast.predict([r | {"id": n} for n, r in enumerate(REPORTS, 1)]).event_records()
    features = json.loads(written("events.geojson").read_text("utf-8"))["features"]
    assert [f["properties"] for f in features] == json.loads(json.dumps(records, default=str))
    points = {
        f["properties"]["place"]: f["geometry"] and f["geometry"]["coordinates"] for f in features
    }
    assert points == {
        "Nakuru": pytest.approx([36.1, -0.3], abs=0.1),
        "Lyon": pytest.approx([4.8, 45.7], abs=0.1),
        None: None,
    }

    table = pd.read_parquet(written("events.parquet"))
    assert (tuple(table.columns), table.dead.sum()) == (EVENT_COLUMNS, 9)
    assert table.key.tolist() == [record["key"] for record in records]

    header, *rows = load_workbook(written("events.xlsx")).active.iter_rows()
    cells = [dict(zip((cell.value for cell in header), row, strict=True)) for row in rows]
    assert [row["dead"].value for row in cells] == [record["dead"] for record in records]
    (outlet,) = (row["first_source"] for row in cells if row["first_source"].value)
    assert (outlet.value, outlet.data_type) == ("=SUM(A1) ", "s")


def test_kind_limits_the_rows_and_the_summary_but_not_the_json(written, tmp_path, capsys):
    file = written("events.csv", "--kind=protest,riot", f"--report={tmp_path}/events.html")
    with file.open(encoding="utf-8-sig", newline="") as rows:
        assert [row["place"] for row in csv.DictReader(rows)] == ["Lyon"]
    assert "Events: 1," in capsys.readouterr().err
    assert '"accident"' not in (tmp_path / "events.html").read_text("utf-8")
    assert len(json.loads((tmp_path / "all.json").read_text("utf-8"))["events"]) == 3


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--kind=protests", "Did you mean protest?"),
        ("--output=y.geojson", "--events for a table"),
        ("--events=y.kml", "give .csv, .geojson"),
    ],
)
def test_an_unknown_kind_or_ending_is_refused(flag, message, root, refused):
    assert message in refused(predict, f"--input={root}/examples/news.csv", flag)


def test_a_result_prints_short_and_shows_as_a_table(demo, fast):
    assert max(map(len, map(repr, (demo, demo.events[0], demo.clusters[0])))) < 200
    page = fast.predict(["A fire destroyed Smith & Sons' <mill> in Kelm."])._repr_html_()
    assert "<td>fire</td>" in page
    assert "<mill>" not in page
