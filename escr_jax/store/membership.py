"""This keeps each cluster inside one event.

Mentions are linked into clusters and reports into events, and the two can disagree. A mention then
goes with its cluster, unless the two events surely differ, and the cluster is cut.
"""

import sqlite3
from collections import Counter
from collections.abc import Sequence

from escr_jax.config.news import MembershipSettings
from escr_jax.grouping import group
from escr_jax.news.read.status import particular
from escr_jax.store import articles, keys
from escr_jax.store.database import Database
from escr_jax.store.keys import CLUSTER, EVENT

# A mention's tie says how firmly it is in its event.
FOLLOWS = 0  # It is in no report, and goes with its cluster.
VOTES = 1  # It is in a report, and has a say in where its cluster goes.
HOLDS = 2  # Its report conflicts with its cluster, or an analyst has corrected its event.


def settle_touched(db: Database, config: MembershipSettings) -> None:
    """Gives all the mentions of each touched cluster one event, or else cuts the cluster."""
    clusters = db.column(
        """SELECT number FROM touched_clusters JOIN stored_clusters c USING (number)
        WHERE c.event NOT NULL
        OR EXISTS (SELECT 1 FROM stored_mentions WHERE cluster = number AND event NOT NULL)"""
    )
    query = """SELECT document, start, end, event, tie, judged, is_main
        FROM stored_mentions LEFT JOIN stored_reports USING (document, start, end)
        WHERE cluster = ?"""
    left: dict[int, sqlite3.Row] = {}  # for each event that a report has left, its mention
    for cluster in clusters:
        if rows := db.run(query, cluster).fetchall():
            events = _events_of(rows, config)
            _settle(db, cluster, rows, events)
            for row, event in zip(rows, events, strict=True):
                if row["is_main"] is not None and row["event"] not in (event, None):
                    left[row["event"]] = row
    for event, mention in left.items():
        _follow_last_report(db, event, mention)


def _events_of(rows: Sequence[sqlite3.Row], config: MembershipSettings) -> list[int | None]:
    """Returns the event of each of a cluster's mentions.

    A generic cluster is in no event, but an article's main report is never given up for that.
    """
    votes = Counter(row["event"] for row in rows if row["tie"] != FOLLOWS and row["event"])
    if all(row["tie"] == HOLDS for row in rows):  # as in the papers' models, which judge no status
        return [row["event"] for row in rows]
    status, _ = articles.judged(rows)
    mean_particular = particular(status).mean()
    is_generic = (
        votes.total() < config.follow_share * len(rows) or mean_particular < config.follow_status
    )
    is_wanted = any(row["is_main"] or row["tie"] == HOLDS for row in rows)
    leader = votes.most_common(1)[0][0] if votes and (is_wanted or not is_generic) else None
    return [row["event"] if row["tie"] == HOLDS else leader for row in rows]


def _follow_last_report(db: Database, event: int, mention: sqlite3.Row) -> None:
    """If an event has no report left, the rest of it goes where its last one went."""
    reported = """SELECT 1 FROM stored_mentions JOIN stored_reports USING (document, start, end)
        WHERE event = ?1 UNION ALL SELECT 1 FROM stored_events WHERE number = ?1 AND corrected"""
    if db.value(reported, event):
        return
    query = "SELECT event FROM stored_mentions WHERE (document, start, end) = (?, ?, ?)"
    heir = db.value(query, *mention[:3])
    for cluster in db.column("SELECT number FROM stored_clusters WHERE event = ?", event):
        db.touch(CLUSTER.plural, cluster)
    keys.hand_over(db, EVENT, event, heir)
    keys.end(db, EVENT, event, heir)


def _settle(
    db: Database, cluster: int, rows: Sequence[sqlite3.Row], events: Sequence[int | None]
) -> None:
    """Puts a cluster's mentions in their events, and cuts it into one cluster for each event."""
    moved = [(event, row) for row, event in zip(rows, events, strict=True) if event != row["event"]]
    db.executemany(
        "UPDATE stored_mentions SET event = ? WHERE (document, start, end) = (?, ?, ?)",
        ((event, *row[:3]) for event, row in moved),
    )
    for event in sorted({event for event, _ in moved if event}):
        keys.mark(db, EVENT, event, "grew")
    # An event lists its clusters, so it changes with them.
    before = {row["event"] for row in rows} | {keys.event_of(db, cluster)}
    for event in filter(None, before.union(events)):
        db.touch(EVENT.plural, event)
    kept, *others = sorted(group(range(len(rows)), events), key=len, reverse=True)
    db.update(CLUSTER.table, cluster, {"event": events[kept[0]]})
    targets: dict[keys.MentionPlace, int] = {}
    for part in others:
        is_new = "SELECT 1 FROM touched_documents WHERE number = ?"
        was_stored = not all(db.value(is_new, rows[k]["document"]) for k in part)
        if was_stored:
            keys.mark(db, CLUSTER, cluster, "split")
        number = keys.create(db, CLUSTER, "split" if was_stored else "new")
        db.update(CLUSTER.table, number, {"event": events[part[0]]})
        targets |= {rows[k][:3]: number for k in part}
    if targets:
        keys.move(db, CLUSTER, cluster, targets)
