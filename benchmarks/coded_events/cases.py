"""The cases are small invented reports, each of which stands for a kind of fault in an event's row.

A case in `cases.jsonl` has a `name` and `documents`. Its `word` is a word of the first document,
and `expect` gives fields of the row of that word's event. A list allows any of its values. `place`
is a pattern, `near` is a point within 50 km, and `all_dead` is the sum of `dead` over every row
that happened.

The cases measure a model, so do not train on them or write rules for their words.
"""

import json
import re
from pathlib import Path
from typing import Any

from benchmarks.coded_events.scores import is_near
from benchmarks.real_news.articles import Row
from escr_jax.formats.outputs.predictions import clustering_json


def load() -> list[Row]:
    """Returns the cases."""
    lines = Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def articles(case: Row) -> list[Row]:
    """Returns the documents of a case, with their positions as ids."""
    return [{"id": str(n)} | document for n, document in enumerate(case["documents"])]


def faults(model: Any, case: Row) -> list[str]:
    """Runs a model on a case, and returns a phrase for each expectation that it fails."""
    prediction = json.loads("".join(clustering_json(model.predict(articles(case)))))
    return faults_in(prediction, case)


def faults_in(prediction: Row, case: Row) -> list[str]:
    """Returns a phrase for each expectation of a case that the prediction of its articles fails."""
    row = _row_at_word(prediction, case)
    if row is None:
        return [f"no event at {case['word']!r}"]
    happened = [event for event in prediction["events"] if event["status"] == "happened"]
    fields = row | {
        "all_dead": sum(event["dead"] or 0 for event in happened),
        "near": [row["latitude"], row["longitude"]],
    }
    return [
        f"{field} is {fields.get(field)!r}, not {expected!r}"
        for field, expected in case["expect"].items()
        if not _agrees(fields, field, expected)
    ]


def _row_at_word(prediction: Row, case: Row) -> Row | None:
    """Returns the event of the first cluster that has a mention over the case's word."""
    offset = next(re.finditer(rf"\b{case['word']}\b", case["documents"][0]["text"])).start()
    rows = {row["id"]: row for row in prediction["events"]}
    for cluster in prediction["clusters"]:
        if any(
            mention["doc"] == "0" and mention["start"] <= offset < mention["end"]
            for mention in cluster["mentions"]
        ):
            return rows.get(cluster["event"])
    return None


def _agrees(row: Row, field: str, expected: Any) -> bool:
    if field == "near":
        return is_near(row, expected)
    if isinstance(expected, list):
        return any(_agrees(row, field, allowed) for allowed in expected)
    if field == "place" and expected:
        return bool(re.search(expected, row.get(field) or "", re.IGNORECASE))
    return row.get(field) == expected
