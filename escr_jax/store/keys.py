"""This begins, merges and ends clusters, events and stories, and keeps their keys valid."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from escr_jax.errors import InputError
from escr_jax.results import CONFIRM, REJECT
from escr_jax.store.database import Database

MentionPlace: TypeAlias = tuple[int, int, int]  # a document's number, a start and an end
# Of two changes in one addition, the one that is later here is reported.
_CHANGES = ("same", "grew", "split", "merged", "new")


@dataclass(frozen=True)
class Kind:
    """This says how clusters, events or stories are stored."""

    name: str  # The columns that hold its numbers have this name too.
    plural: str
    members: str  # the table of what it is made of
    also_in: tuple[str, ...] = ()  # the other tables that name it

    @property
    def table(self) -> str:
        return f"stored_{self.plural}"


CLUSTER_DESCRIPTIONS = "cluster_descriptions"
CLUSTER = Kind("cluster", "clusters", "stored_mentions")
EVENT = Kind("event", "events", "stored_mentions", (CLUSTER.table,))
STORY = Kind("story", "stories", "stored_documents", (CLUSTER_DESCRIPTIONS, EVENT.table))


def resolve(db: Database, key: str, *kinds: Kind) -> tuple[Kind, int]:
    """Returns the kind and the number of what a key names today, which must be of these kinds."""
    key = key.strip()
    former = db.run("SELECT * FROM former_keys WHERE key = ?", key).fetchone()
    for kind in kinds:
        number = db.value(f"SELECT number FROM {kind.table} WHERE key = ?", key)
        if number := number or (former and former[kind.name]):
            return kind, number
    noun = "story" if key.startswith("s-") and STORY in kinds else "event"
    if former and key.startswith(noun[0]):
        raise InputError(f"{db.path}: the {noun} {key} is gone, with all of its reports.")
    raise InputError(
        f"{db.path}: no {noun} has the key {key!r:.40}. Take one from this store's outputs."
    )


def key_of(db: Database, kind: Kind, number: int) -> str:
    return db.value(f"SELECT key FROM {kind.table} WHERE number = ?", number)


def event_of(db: Database, cluster: int) -> int | None:
    return db.value("SELECT event FROM stored_clusters WHERE number = ?", cluster)


def verdict_of(db: Database, event: int | None) -> str | None:
    return db.value("SELECT verdict FROM stored_events WHERE number = ?", event)


def former_keys(db: Database, kind: Kind, number: int) -> tuple[str, ...]:
    return tuple(db.column(f"SELECT key FROM former_keys WHERE {kind.name} = ?", number))


def used(db: Database, keys: Sequence[str]) -> set[str]:
    """Returns those of these keys that the store has ever given out."""
    query = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM keys k WHERE k.key = value)"
    return set(db.column(query, json.dumps(keys)))


def unused(db: Database, key: str) -> str:
    """Returns this key, or one made from it if the store has ever given it out."""
    while db.value("SELECT 1 FROM keys WHERE key = ?", key):
        key = key[:2] + hashlib.sha256(key.encode()).hexdigest()[: len(key) - 2]
    return key


def create(db: Database, kind: Kind, change: str = "new") -> int:
    """Adds an empty cluster, event or story. It gets its key when it is first described."""
    return create_many(db, kind, 1, change)[0]


def create_many(db: Database, kind: Kind, count: int, change: str = "new") -> range:
    """Adds so many empty clusters, events or stories, and returns their numbers."""
    first = 1 + (db.value("SELECT seq FROM sqlite_sequence WHERE name = ?", kind.table) or 0)
    numbers, addition = range(first, first + count), db.meta("addition")
    cells = {"born": addition} | ({} if kind == STORY else {"change": change, "changed": addition})
    db.run(
        f"""INSERT INTO {kind.table} (number, {", ".join(cells)})
        SELECT value{", ?" * len(cells)} FROM json_each(?)""",
        *cells.values(),
        json.dumps(list(numbers)),
    )
    db.run(
        f"INSERT INTO touched_{kind.plural} SELECT number FROM {kind.table} WHERE number >= ?",
        first,
    )
    return numbers


def mark(db: Database, kind: Kind, number: int, change: str) -> None:
    """Notes how a cluster or an event has changed in this addition. A story is only touched."""
    db.touch(kind.plural, number)
    if kind != STORY:
        addition = db.meta("addition")
        query = f"SELECT change FROM {kind.table} WHERE number = ? AND changed = ?"
        change = max(change, db.value(query, number, addition) or change, key=_CHANGES.index)
        db.update(kind.table, number, {"change": change, "changed": addition})


def merge(db: Database, kind: Kind, numbers: Iterable[int], heir: int | None = None) -> int:
    """Merges clusters, events or stories, and returns the number of the one that lives on.

    That is the `heir`, or else the oldest or, of those from one addition, the largest.
    """
    query = f"""SELECT *, (SELECT count(*) FROM {kind.members} WHERE {kind.name} = ?1) AS size
        FROM {kind.table} WHERE number = ?1"""
    rows = [db.run(query, number).fetchone() for number in set(numbers)]
    rows.sort(key=lambda row: (row["number"] != heir, row["born"], -row["size"], row["number"]))
    kept, places = rows[0]["number"], "json_group_array(json_array(document, start))"
    for row in rows[1:]:
        number = row["number"]
        mentions = (
            None
            if kind == STORY
            else db.value(f"SELECT {places} FROM stored_mentions WHERE {kind.name} = ?", number)
        )
        hand_over(db, kind, number, kept)
        mark(db, kind, kept, "merged" if row["key"] else "grew")
        if kind == EVENT:
            for other in set(held_apart(db, number)) - {merged["number"] for merged in rows}:
                hold_apart(db, kept, other)
        end(db, kind, number, kept, mentions)
    if kind != CLUSTER:
        title = next(filter(None, (row["own_title"] for row in rows)), None)
        db.update(kind.table, kept, {"own_title": title})
    if kind == EVENT:
        db.update(kind.table, kept, _joint_corrections(rows))
    db.touch(kind.plural, kept)
    return kept


def hand_over(db: Database, kind: Kind, number: int, heir: int | None) -> None:
    """Gives all that belongs to a cluster, an event or a story to its heir."""
    for table in (kind.members, *kind.also_in):
        db.run(f"UPDATE {table} SET {kind.name} = ? WHERE {kind.name} = ?", heir, number)


def _joint_corrections(events: Sequence[sqlite3.Row]) -> dict[str, object]:
    """Returns the corrections of events that become one. Where they differ, the first one's hold.

    It is rejected only if all were.
    """
    facts: dict[str, object] = {}
    for event in reversed(events):
        facts |= json.loads(event["corrected_facts"])
    verdicts = {event["verdict"] for event in events}
    return {
        "corrected": any(event["corrected"] for event in events),
        "corrected_facts": json.dumps(facts),
        "verdict": CONFIRM if CONFIRM in verdicts else REJECT if verdicts == {REJECT} else None,
    }


def parts(db: Database, kind: Kind, number: int) -> dict[str, list[tuple[int, int]]]:
    """Returns the keys that were merged into this one, with each mention's document and start."""
    rows = db.run(f"SELECT key, mentions FROM former_keys WHERE {kind.name} = ?", number)
    return {key: list(map(tuple, json.loads(mentions or "[]"))) for key, mentions in rows}


def move(db: Database, kind: Kind, number: int, targets: Mapping[MentionPlace, int]) -> None:
    """Moves mentions out of a cluster or an event. A former key follows most of its mentions."""
    db.executemany(
        f"UPDATE stored_mentions SET {kind.name} = ? WHERE (document, start, end) = (?, ?, ?)",
        ((target, *place) for place, target in targets.items()),
    )
    gone = {place[:2]: target for place, target in targets.items()}
    for key, places in parts(db, kind, number).items():
        for target, _ in Counter(gone.get(place, number) for place in places).most_common(1):
            db.run(f"UPDATE former_keys SET {kind.name} = ? WHERE key = ?", target, key)


def end(
    db: Database, kind: Kind, number: int, heir: int | None = None, mentions: str | None = None
) -> None:
    """Deletes a cluster, event or story. Its keys pass to the heir, or else name nothing."""
    if key := key_of(db, kind, number):
        db.insert("former_keys", key=key, mentions=mentions, **{kind.name: heir})
    db.run(f"UPDATE former_keys SET {kind.name} = ? WHERE {kind.name} = ?", heir, number)
    if kind == EVENT:
        touch_story_of(db, number)
        db.run("DELETE FROM apart WHERE ? IN (one, other)", number)
    if kind == CLUSTER:
        db.run(f"DELETE FROM {CLUSTER_DESCRIPTIONS} WHERE number = ?", number)
    db.run(f"DELETE FROM {kind.table} WHERE number = ?", number)


def touch_story_of(db: Database, event: int) -> None:
    """Touches the story that an event was last described in, which may have its title from it."""
    db.run(
        """INSERT OR IGNORE INTO touched_stories
        SELECT story FROM stored_events WHERE number = ? AND story NOT NULL""",
        event,
    )


def held_apart(db: Database, event: int) -> list[int]:
    """Returns the events that an analyst has split from this one."""
    return db.column("SELECT other FROM apart WHERE one = ?", event)


def hold_apart(db: Database, one: int, other: int) -> None:
    db.run("INSERT OR IGNORE INTO apart VALUES (?1, ?2), (?2, ?1)", one, other)
