import pytest

from benchmarks.real_news.scores import event_scores, row_scores, story_scores


def test_event_scores_by_hand():
    labels = ["x/attack", "x/attack", "x/attack", "x/death", "-", "B", "B"]
    period = {
        "words": [[doc, 0, 4, label] for doc, label in enumerate(labels)],
        "facts": {"x": {"date": "2024-03-05", "place": "kelm"}},
    }
    clusters = [
        {"mentions": [{"doc": doc, "start": 0, "end": 4} for doc in docs], "date": "2024-03-06"}
        for docs in ([0, 1, 3, 4, 5], [2])
    ]
    assert event_scores(period, {"clusters": clusters}) == pytest.approx(
        {"recall": 100 / 3, "precision": 200 / 3, "f1": 400 / 9, "front_page": 1, "furniture": 50}
        | {"title": 0, "date": 100, "place": 0}
    )


def test_story_scores_by_hand():
    documents = [{"id": "a", "story": 0}, {"id": "b", "story": 0}, {"id": "c", "story": 0}]
    scores = story_scores({"a": "x", "b": "x", "c": "y", "d": "y"}, {"documents": documents})
    assert (scores["recall"], scores["precision"]) == pytest.approx((75, 200 / 3))


def test_row_scores_by_hand():
    labels = ["x/attack", "x/death", "x/attack", "x/attack", "-"]
    period = {
        "articles": list("abcde"),
        "words": [[doc, 0, 4, label] for doc, label in zip("abcde", labels, strict=True)],
        "facts": {"x": {"date": "2024-03-05", "place": "kelm"}},
    }
    clusters = [
        {"id": n, "mentions": [{"doc": doc, "start": 0, "end": 4} for doc in docs]}
        for n, docs in enumerate(["ae", "b", "c", "d"])
    ]
    events = [{"clusters": [0, 1], "place": "Kelm"}, {"clusters": [2]}]
    assert row_scores(period, {"clusters": clusters, "events": events}) == pytest.approx(
        {"recall": 100 / 6, "precision": 50, "f1": 25, "front_page": 1, "furniture": 0}
        | {"title": 0, "date": 0, "place": 100, "found": 75, "repeats": 1, "rows_per_article": 0.4}
    )
