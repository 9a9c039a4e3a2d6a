"""The articles, ratings and predictions here are invented, and the scores are worked by hand."""

import csv
import io

import pytest
from scipy.stats import pointbiserialr

from benchmarks.languages import ntrex, rows, semeval
from benchmarks.languages.pairs import article_id


def prediction_of(stories_and_events, events=(), skipped=()):
    documents = [
        {"id": doc, "story": story, "event": event}
        for doc, (story, event) in stories_and_events.items()
    ]
    return {"documents": documents, "events": events, "skipped": [{"doc": doc} for doc in skipped]}


def without_intervals(cells):
    return {score: cell.partition(" [")[0] for score, cell in cells.items()}


@pytest.mark.parametrize(("length", "kept"), [(2, 2), (3, 3), (4, 3), (11, 6), (12, 6)])
def test_a_translation_keeps_its_first_line_and_half_of_the_others(length, kept):
    lines = {"a": [str(n) for n in range(length)]}
    (spanish,), (english,) = (ntrex.cut_translations(lines, code) for code in ("es", "en"))
    numbers = list(map(int, spanish["text"].split()))
    assert (numbers[0], len(numbers), numbers) == (0, kept, sorted(set(numbers)))
    assert set(spanish) == {"id", "text"}
    assert spanish["text"] == english["text"]
    (original,) = ntrex.originals(lines)
    assert ntrex.pairs(lines, "es") == [(original["id"], spanish["id"])]
    assert len({original["id"], spanish["id"], english["id"]}) == 3


def test_two_nulls_and_a_skipped_translation_are_no_match():
    together = {"a": (0, 0), "A": (0, 0), "b": (0, 1), "B": (1, 2), "d": (2, 3)}
    together |= {"c": (None, None), "C": (None, None)}
    alone = prediction_of({"a": (0, 0), "b": (1, 1), "c": (None, None), "d": (2, 2)})
    pairs = list(zip("abcd", "ABCD", strict=True))
    cells = ntrex.cells(pairs, prediction_of(together, skipped="D"), alone)
    assert without_intervals(cells) == {
        "pairs": "4",
        "same_story": "25.0",
        "stories": "2",
        "stories_alone": "3",
        "all_stories": "3",
        "same_event": "25.0",
        "if_original_has": "33.3",
        "skipped": "1",
    }


def labelled(slug, published, **values):
    labels = {field: {"value": value} for field, value in values.items()}
    event = {"slug": slug, "main": True, "kind": "fire"} | labels
    other = {"slug": "other", "main": False}
    return {"title": "Fire", "date": published, "text": "A fire.", "events": [other, event]}


LABELLED = {
    "late": labelled("mill", "2024-03-06", day="2024-03", place=[None, "Texas", "US"], dead=5),
    "early": labelled(
        "mill", "2024-03-05", day="2024-03-04", place=["Paris", "Texas", "US"], dead=2, injured=7
    ),
    "month": labelled("farm", "2024-04-01", day="2024-03", place=["Xqzton", "Bavaria", "DE"]),
    "bare": labelled("ship", "2024-04-01", place=[None, None, "KE"], injured=0),
}
EVENTS = [
    {"id": 0, "kind": "fire", "date": "2024-03-05", "dead": 5, "injured": 6, "precision": "town"}
    | {"latitude": 33.7, "longitude": -95.5},
    {"id": 1, "kind": "riot", "date": "2024-03-30", "region": "Hesse", "country": "Germany"},
    {"id": 2, "kind": "fire", "date": None, "country": "Kenya"},
]


def test_an_incident_has_its_fullest_day_and_place_and_its_latest_tolls():
    farm, mill, ship = rows.incidents_in(LABELLED)
    assert (mill["date"], mill["dead"], mill["injured"]) == ("2024-03-04", 5, 7)
    assert mill["point"] == pytest.approx((33.66, -95.56), abs=0.05)
    assert farm["area"] == {"region": "Bavaria", "country": "Germany"}
    assert ship["area"] == {"country": "Kenya"}
    assert set(rows.articles(LABELLED, "es")[0]) == {"id", "title", "date", "text"}


def main_events_in(language, *events):
    pairs = zip(LABELLED, events, strict=True)
    return {article_id(key, language): (0, event) for key, event in pairs}


def test_rows_are_judged_only_by_what_the_labels_give():
    spanish = prediction_of(main_events_in("es", 0, None, 1, 2), EVENTS)
    english = prediction_of(main_events_in("en", 0, 0, 1, None), EVENTS)
    assert without_intervals(rows.cells(LABELLED, "es", spanish, english)) == {
        "articles": "4",
        "incidents": "3",
        "whole_row": "66.7",
        "against_english": "33.3",
        "kind": "66.7",
        "date": "100.0",
        "place": "66.7",
        "misplaced": "0.0",
        "dead": "100.0",
        "injured": "50.0",
    }


def test_titles_are_judged_once_for_each_row_that_a_pair_shares():
    mentions = [{"doc": article_id("late", language)} for language in ("es", "en")]
    events = [
        {"id": n, "mentions": mentions, "evidence": {"title": [source]}}
        for n, source in enumerate([1, 0, 0, 0])
    ]
    joint = prediction_of(
        main_events_in("en", 0, 0, 1, 2) | main_events_in("es", 0, 0, 1, 3), events
    )
    cells = without_intervals(rows.joint_cells(LABELLED, {"es": LABELLED}, joint))
    assert cells == {"translations": "4", "same_event": "75.0", "english_title": "50.0"}
    assert rows.count_main_events(joint) == 4


def test_machine_translations_are_left_out_of_the_rated_pairs():
    table = io.StringIO()
    csv.writer(table).writerows(
        [
            ["Unnamed: 0", "pair_id", "lang1", "lang2", "text1", "text2", "Overall"],
            [10, "1_2", "de", "de", "Back\nagain", " Back again", 1],
            [9, "1_2", "de", "de", "Title\nText", " Cut text", 1],
            [11, "2_3", "de", "de", " Cut text", " Other text", 4],
            [12, "4_5", "de", "de", "Title  Back again", " Cut text", 2],
            [13, "6zh_7", "zh", "en", "Title\nText", "Title\nText", 3],
        ]
    )
    samples = semeval.sampled_pairs([table.getvalue()], 60)
    assert list(samples) == [("de", "de")]
    texts = sorted(article["text"] for article in semeval.articles(samples["de", "de"]))
    assert texts == ["Cut text", "Other text", "Title\nText"]
    assert len(semeval.sampled_pairs([table.getvalue()], 1)["de", "de"]) == 1


def test_stories_are_scored_against_the_better_half_of_the_scale():
    ratings, together = [1, 1.33, 1.5, 2, 2.5, 4], [True, True, False, False, True, False]
    pairs = [
        semeval.RatedPair((f"a{n}", f"b{n}"), ("", ""), rating)
        for n, rating in enumerate([*ratings, 1])
    ]
    stories = {f"a{n}": (n, None) for n in range(7)}
    stories |= {f"b{n}": (n if holds else 9, None) for n, holds in enumerate(together)}
    outcomes = semeval.outcomes(pairs, prediction_of(stories, skipped=["b6"]))
    assert without_intervals(semeval.cells(outcomes, len(pairs))) == {
        "pairs": "6",
        "very_similar": "100.0 of 2",
        "somewhat_similar": "0.0 of 2",
        "dissimilar": "50.0 of 2",
        "precision": "66.7",
        "recall": "50.0",
        "f1": "57.1",
        "correlation": f"{-pointbiserialr(together, ratings).statistic:.2f}",
        "skipped": "1",
    }
    assert semeval.cells([], 1)["correlation"] == semeval.cells([], 1)["f1"] == "-"
