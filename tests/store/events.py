"""These functions find the demo's events in a store."""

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
    return next(event for event in result.events if "sank" in [m.text for m in event.mentions])


def fires(store):
    result = store.read()
    main = {document.id: document.event for document in result.documents}
    events = {event.id: event for event in result.events}
    return [events[main[name]] for name in ("warehouse-1", "school-1")]


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())
