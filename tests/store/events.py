"""Finding the demo's events in a store."""

import sqlite3
from contextlib import closing

RECALL = {
    "id": "year-on",
    "date": "2025-10-20",
    "source": "Kelm Herald",
    "text": "Port Elvan opened a new fish market on Saturday. The harbour has been quiet since the "
    "ferry Marta Lind sank off Port Elvan in October last year.",
}


def places(event):
    return {(m.doc, m.start) for m in event.mentions}


def sinking(result):
    return next(event for event in result.clusters if "sank" in [m.text for m in event.mentions])


def fires(store):
    events = [e for e in store.read().clusters if e.label in ("fire", "blaze") and e.documents > 1]
    return [
        next(e for e in events if name in {m.doc for m in e.mentions})
        for name in ("warehouse-1", "school-1")
    ]


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())
