import io
import os
import pickle

import pytest

from benchmarks.coded_events import cases, mixed_day, muc, shootings
from benchmarks.coded_events.calibration import (
    JudgedRow,
    calibration_table,
    judge_by_incidents,
    judge_by_words,
)
from benchmarks.coded_events.scores import score, verdicts
from benchmarks.coded_events.tallies import pooled, share, with_interval
from escr_jax.errors import InputError

CODING = {"kinds": ["shooting"], "date": "2017-02-10", "point": [40, -80], "injured": 0}
INCIDENTS = [
    CODING | {"id": "x", "articles": ["a", "b"], "dead": 2},
    CODING | {"id": "y", "articles": ["c"], "dead": 0},
    CODING | {"id": "z", "articles": ["d"], "dead": 2},
    CODING | {"id": "w", "articles": ["e"], "dead": 0},
]
ROW = {"kind": "shooting", "status": "happened", "date": "2017-02-11", "first_report": "a"}
ROW |= {"precision": "town", "latitude": 40.4, "longitude": -80, "dead": 2, "confidence": 0.9}
PREDICTION = {
    "documents": [
        {"id": doc, "event": event} for doc, event in zip("abcde", [0, 0, 0, 1, None], strict=True)
    ],
    "events": [
        ROW | {"id": 0},
        ROW | {"id": 1, "latitude": 40.5, "date": "2017-02", "dead": None, "confidence": 0.6},
        ROW | {"id": 2, "date": None, "dead": 3},
        ROW | {"id": 3, "date": "2016"},
        ROW | {"id": 4, "status": "planned"},
    ],
}


def test_scores_of_shootings_by_hand():
    assert score(INCIDENTS, PREDICTION, "2017-02") == pytest.approx(
        {"whole_row": 25, "kind": 75, "date": 50, "place": 50, "misplaced": 100 / 3}
        | {"dead": 50, "injured": 100, "dead_if_fatal": 50}
        | {"grouping": 1100 / 13, "rows_per_100": 75, "dead_per_100": 125}
    )


def test_a_town_matches_without_its_accents_and_an_unknown_toll_is_not_judged():
    incident = CODING | {"point": None, "towns": ["SAN TOME"], "dead": None, "injured": None}
    right = verdicts(incident, {"place": "San Tomé", "date": "2017-02-09", "dead": 4})
    assert right == {"kind": False, "date": True, "place": True, "whole_row": True}


def test_an_interval_resamples_whole_units():
    two_units = share([("x", 1)] * 30 + [("y", 0)] * 10)
    assert with_interval(two_units) == "75.0 [0.0, 100.0]"
    assert with_interval(share([])) == "-"


def test_a_mean_weighs_periods_alike_and_a_pool_weighs_units_alike():
    right, wrong = share((n, 1) for n in range(90)), share((n, 0) for n in range(30))
    assert with_interval(right, wrong) == "50.0 [50.0, 50.0]"
    assert pooled([right, wrong]).value == 75


def test_a_row_of_two_incidents_is_not_one_event():
    assert judge_by_incidents(INCIDENTS, PREDICTION) == [
        JudgedRow(0.9, False),
        JudgedRow(0.6, True),
    ]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("x/attack x/attack x/death x/death - ?", [JudgedRow(0.5, True)]),
        ("x/attack x/attack x/death y/main", [JudgedRow(0.5, False)]),
        ("- -", [JudgedRow(0.5, False)]),
        ("?", []),
    ],
)
def test_a_row_is_one_event_if_most_of_its_words_are_of_one_happening(labels, expected):
    words = [[doc, 0, 4, label] for doc, label in enumerate(labels.split())]
    mentions = [{"doc": doc, "start": 0, "end": 4} for doc, *_ in words]
    prediction = {
        "clusters": [{"id": 7, "mentions": mentions}],
        "events": [{"clusters": [7], "confidence": 0.5}],
    }
    assert judge_by_words({"words": words}, prediction) == expected


def test_a_confidence_on_an_edge_is_in_the_higher_bin():
    rows = [JudgedRow(0.5, False), JudgedRow(0.9, True), JudgedRow(1.0, True)]
    lines = calibration_table("Confidence", rows).splitlines()[2:]
    assert [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines] == [
        ["<0.5", "0", "-", "-"],
        ["0.5-0.7", "1", "50.0", "0.0 [0.0, 0.0]"],
        ["0.7-0.9", "0", "-", "-"],
        [">=0.9", "2", "95.0", "100.0 [100.0, 100.0]"],
    ]


def test_the_faults_of_a_case():
    expect = {"dead": [None, 2], "near": [40, -80], "place": "Kelm", "all_dead": 2}
    case = {"documents": [{"text": "A man was shot."}], "word": "shot", "expect": expect}
    clusters = [{"event": 0, "mentions": [{"doc": "0", "start": 10, "end": 14}]}]
    prediction = PREDICTION | {"clusters": clusters}
    assert cases.faults_in(prediction, case) == [
        "place is None, not 'Kelm'",
        "all_dead is 7, not 2",
    ]
    assert cases.faults_in(prediction, case | {"word": "man"}) == ["no event at 'man'"]


def test_the_mixed_day_has_every_other_document():
    articles = mixed_day.dev_articles("p\np\nq\nr\n", "One.\nTwo.\nThree.\nFour.\n")
    assert [(a["id"], a["text"]) for a in articles] == [("p", "One.\nTwo."), ("r", "Four.")]


def test_mixed_stories_by_hand():
    gold = dict(zip("abcdefg", "xxyzwvu", strict=True))
    stories = [0, 0, 1, 1, 2, None, None]
    documents = [{"id": doc, "story": story} for doc, story in zip(gold, stories, strict=True)]
    assert mixed_day.mixed_stories(gold, {"documents": documents}) == (1, 2)


@pytest.mark.parametrize(
    ("load", "part"), [(shootings.load, "2016-12"), (muc.load, "test"), (muc.messages, "test")]
)
def test_held_out_parts_are_refused(load, part, tmp_path):
    with pytest.raises(InputError, match="held out"):
        load(str(tmp_path), part)


@pytest.mark.parametrize("corpus", [shootings, muc])
def test_a_folder_that_is_no_clone_is_refused_with_the_remedy(corpus, tmp_path):
    with pytest.raises(
        InputError, match=f"git clone --bare https://github.com/{corpus.REPOSITORY}"
    ):
        corpus.load(str(tmp_path), "train")


def test_reading_a_pickle_runs_none_of_its_code(tmp_path):
    folder = tmp_path / "made"

    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(folder),)

    shootings.InertUnpickler(io.BytesIO(pickle.dumps(MakesFolder()))).load()
    assert not folder.exists()
