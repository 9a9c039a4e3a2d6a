"""This keeps each cluster inside one event.

Mentions are linked into clusters and reports into events, and the two can disagree. A mention then
goes to the event that most of its cluster is in. The exception is a mention that holds to its
event (see `HOLDS`): it stays there, and the cluster is cut into one part for each event.
"""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from operator import itemgetter

from escr_jax.config.news import MembershipSettings
from escr_jax.grouping import group
from escr_jax.news.read.status import particular
from escr_jax.store import articles, keys
from escr_jax.store.database import Database
from escr_jax.store.keys import CLUSTER, EVENT

# A mention's `tie` column says how firmly it is in its event. writing.py and corrections.py set it.
FOLLOWS = 0  # It is in no report, and goes with its cluster.
VOTES = 1  # It is in a report, and has a say in where its cluster goes.
HOLDS = 2  # It keeps its event, which is surely not its cluster's or was corrected by an analyst.

_primary_key = itemgetter("document", "start", "end")  # of a mention's row


def settle_touched(db: Database, config: MembershipSettings) -> None:
    """Gives all the mentions of each touched cluster one event, or else cuts the cluster."""
    clusters = db.column(
        """SELECT number FROM touched_clusters JOIN stored_clusters c USING (number)
        WHERE c.event NOT NULL
        OR EXISTS (SELECT 1 FROM stored_mentions WHERE cluster = number AND event NOT NULL)"""
    )
    # A report is stored under its first mention, so `is_main` is null for all its other mentions,
    # as for those in no report. `judged` holds the probabilities of a mention's status.
    query = """SELECT document, start, end, event, tie, judged, is_main
        FROM stored_mentions LEFT JOIN stored_reports USING (document, start, end)
        WHERE cluster = ?"""
    departed: dict[int, sqlite3.Row] = {}  # the mention of the last report to leave each event
    for cluster in clusters:
        if rows := db.run(query, cluster).fetchall():
            events = _events_of(rows, config)
            _settle(db, cluster, rows, events)
            for row, event in zip(rows, events, strict=True):
                has_report = row["is_main"] is not None
                if has_report and row["event"] not in (event, None):
                    departed[row["event"]] = row
    for event, mention in departed.items():
        _follow_last_report(db, event, mention)


def _events_of(rows: Sequence[sqlite3.Row], config: MembershipSettings) -> list[int | None]:
    """Returns the event of each of a cluster's mentions.

    A whole cluster is treated as generic if few of its mentions are in reports, or if their
    statuses make it unlikely to name one particular happening, plan or saying. It is then in no
    event, unless it has an article's main report or a mention that holds.
    """
    votes = Counter(row["event"] for row in rows if row["tie"] != FOLLOWS and row["event"])
    if all(row["tie"] == HOLDS for row in rows):  # as in the papers' models, which judge no status
        return [row["event"] for row in rows]
    status_probabilities, _ = articles.judged(rows)
    has_few_votes = votes.total() < config.follow_share * len(rows)
    is_generic = has_few_votes or particular(status_probabilities).mean() < config.follow_status
    needs_event = any(row["is_main"] or row["tie"] == HOLDS for row in rows)
    leader = votes.most_common(1)[0][0] if votes and (needs_event or not is_generic) else None
    return [row["event"] if row["tie"] == HOLDS else leader for row in rows]


def _follow_last_report(db: Database, event: int, mention: sqlite3.Row) -> None:
    """Ends an event that has lost all its reports, unless an analyst has corrected it.

    Its other mentions and its keys go to the event that now has `mention`, its last report's. If
    that mention is in no event, neither are they, and the keys name nothing.
    """
    has_report_or_correction = """
        SELECT 1 FROM stored_mentions JOIN stored_reports USING (document, start, end)
        WHERE event = ?1 UNION ALL SELECT 1 FROM stored_events WHERE number = ?1 AND corrected"""
    if db.value(has_report_or_correction, event):
        return
    query = "SELECT event FROM stored_mentions WHERE (document, start, end) = (?, ?, ?)"
    heir = db.value(query, *_primary_key(mention))
    for cluster in db.column("SELECT number FROM stored_clusters WHERE event = ?", event):
        db.touch(CLUSTER.plural, cluster)
    keys.hand_over(db, EVENT, event, heir)  # moves its mentions and clusters
    keys.end(db, EVENT, event, heir)  # deletes it, and passes on its keys


def _settle(
    db: Database, cluster: int, rows: Sequence[sqlite3.Row], events: Sequence[int | None]
) -> None:
    """Puts a cluster's mentions in their events, and cuts it into one cluster for each event."""
    moved = [(event, row) for row, event in zip(rows, events, strict=True) if event != row["event"]]
    db.executemany(
        "UPDATE stored_mentions SET event = ? WHERE (document, start, end) = (?, ?, ?)",
        ((event, *_primary_key(row)) for event, row in moved),
    )
    for event in sorted({event for event, _ in moved if event}):
        keys.mark(db, EVENT, event, "grew")
    # An event lists its clusters, so it changes with them.
    before = {row["event"] for row in rows} | {keys.event_of(db, cluster)}
    for event in filter(None, before.union(events)):
        db.touch(EVENT.plural, event)
    kept, *others = sorted(group(range(len(rows)), events), key=len, reverse=True)
    db.update(CLUSTER.table, cluster, {"event": events[kept[0]]})
    targets: dict[keys.MentionPlace, int] = {}  # the new cluster of each mention that is cut off
    for part in others:
        is_new = "SELECT 1 FROM touched_documents WHERE number = ?"
        was_stored = not all(db.value(is_new, rows[k]["document"]) for k in part)
        if was_stored:
            keys.mark(db, CLUSTER, cluster, "split")
        number = keys.create(db, CLUSTER, "split" if was_stored else "new")
        db.update(CLUSTER.table, number, {"event": events[part[0]]})
        targets |= {_primary_key(rows[k]): number for k in part}
    if targets:
        keys.move(db, CLUSTER, cluster, targets)
