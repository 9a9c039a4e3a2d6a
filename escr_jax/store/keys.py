"""Events and stories under their keys: how they begin, merge and end."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from escr_jax.errors import InputError
from escr_jax.store.database import Database

_CHANGES = ("same", "grew", "split", "merged", "new")  # of two in one addition, the later is told
_PLACES = """SELECT json_group_array(json_array(document, start))
FROM stored_mentions WHERE event = ?"""


@dataclass(frozen=True)
class Kind:
    name: str  # and that of the columns that hold its numbers
    plural: str
    members: str  # the table of what it is made of

    @property
    def table(self) -> str:
        return f"stored_{self.plural}"


EVENT = Kind("event", "events", "stored_mentions")
STORY = Kind("story", "stories", "stored_documents")


def kind_of(key: str) -> Kind:
    return STORY if key.strip().startswith("s-") else EVENT


def resolve(db: Database, kind: Kind, key: str) -> int:
    """The number of what a key names today."""
    key = key.strip()
    if number := db.value(f"SELECT number FROM {kind.table} WHERE key = ?", key):
        return number
    former = db.run("SELECT * FROM former_keys WHERE key = ?", key).fetchone()
    if former and former[kind.name]:
        return former[kind.name]
    if former and kind_of(key) == kind:
        raise InputError(f"{db.path}: the {kind.name} {key} is gone, with all of its reports.")
    raise InputError(
        f"{db.path}: no {kind.name} has the key {key!r:.40}. Take one from this store's outputs."
    )


def key_of(db: Database, kind: Kind, number: int) -> str:
    return db.value(f"SELECT key FROM {kind.table} WHERE number = ?", number)


def former_keys(db: Database, kind: Kind, number: int) -> tuple[str, ...]:
    return tuple(db.column(f"SELECT key FROM former_keys WHERE {kind.name} = ?", number))


def unused(db: Database, key: str) -> str:
    """This key, or one made from it if the store has ever given it out."""
    while db.value("SELECT 1 FROM keys WHERE key = ?", key):
        key = key[:2] + hashlib.sha256(key.encode()).hexdigest()[: len(key) - 2]
    return key


def create(db: Database, kind: Kind, change: str = "new") -> int:
    """It gets its key when it is first described."""
    addition = db.meta("addition")
    changed = {"change": change, "changed": addition} if kind == EVENT else {}
    number = db.insert(kind.table, born=addition, **changed)
    db.touch(kind.plural, number)
    return number


def mark(db: Database, event: int, change: str) -> None:
    addition = db.meta("addition")
    query = "SELECT change FROM stored_events WHERE number = ? AND changed = ?"
    change = max(change, db.value(query, event, addition) or change, key=_CHANGES.index)
    db.update("stored_events", event, {"change": change, "changed": addition})
    db.touch("events", event)


def merge(db: Database, kind: Kind, numbers: Iterable[int]) -> int:
    """The oldest lives on or, of those from one addition, the largest."""
    query = f"""SELECT *, (SELECT count(*) FROM {kind.members} WHERE {kind.name} = ?1) AS size
        FROM {kind.table} WHERE number = ?1"""
    rows = [db.run(query, number).fetchone() for number in set(numbers)]
    rows.sort(key=lambda row: (row["born"], -row["size"], row["number"]))
    kept = rows[0]["number"]
    for row in rows[1:]:
        mentions = db.value(_PLACES, row["number"]) if kind == EVENT else None
        hand_over(db, kind, row["number"], kept)
        if kind == EVENT:
            mark(db, kept, "merged" if row["key"] else "grew")
            for other in set(held_apart(db, row["number"])) - {own["number"] for own in rows}:
                hold_apart(db, kept, other)
        end(db, kind, row["number"], kept, mentions)
    title = next(filter(None, (row["own_title"] for row in rows)), None)
    corrected = {"corrected": max(row["corrected"] for row in rows)} if kind == EVENT else {}
    db.update(kind.table, kept, {"own_title": title, **corrected})
    db.touch(kind.plural, kept)
    return kept


def hand_over(db: Database, kind: Kind, giver: int, taker: int) -> None:
    """All that names the one then names the other."""
    for table in (kind.members, "former_keys", *[EVENT.table] * (kind == STORY)):
        db.run(f"UPDATE {table} SET {kind.name} = ? WHERE {kind.name} = ?", taker, giver)


def parts(db: Database, event: int) -> dict[str, list[tuple[int, int]]]:
    """The keys that were merged into it, with the document and start of their mentions."""
    rows = db.run("SELECT key, mentions FROM former_keys WHERE event = ?", event)
    return {key: list(map(tuple, json.loads(mentions or "[]"))) for key, mentions in rows}


def move(db: Database, event: int, targets: Mapping[tuple[int, int, int], int]) -> None:
    """Mentions, by document, start and end, leave an event. A former key follows its own."""
    db.executemany(
        "UPDATE stored_mentions SET event = ? WHERE (document, start, end) = (?, ?, ?)",
        ((target, *place) for place, target in targets.items()),
    )
    gone = {place[:2]: target for place, target in targets.items()}
    for key, own in parts(db, event).items():
        for target, _ in Counter(gone.get(place, event) for place in own).most_common(1):
            db.run("UPDATE former_keys SET event = ? WHERE key = ?", target, key)


def end(
    db: Database, kind: Kind, number: int, heir: int | None = None, mentions: str | None = None
) -> None:
    """Its keys pass to the heir, or name nothing from now on."""
    if key := key_of(db, kind, number):
        db.insert("former_keys", key=key, mentions=mentions, **{kind.name: heir})
    db.run(f"UPDATE former_keys SET {kind.name} = ? WHERE {kind.name} = ?", heir, number)
    if kind == EVENT:
        touch_story_of(db, number)
        db.run("DELETE FROM apart WHERE ? IN (one, other)", number)
    db.run(f"DELETE FROM {kind.table} WHERE number = ?", number)


def touch_story_of(db: Database, event: int) -> None:
    """Touches the story that an event was last described in, which may have its title from it."""
    db.run(
        """INSERT OR IGNORE INTO touched_stories
        SELECT story FROM stored_events WHERE number = ? AND story NOT NULL""",
        event,
    )


def held_apart(db: Database, event: int) -> list[int]:
    return db.column("SELECT other FROM apart WHERE one = ?", event)


def hold_apart(db: Database, one: int, other: int) -> None:
    db.run("INSERT OR IGNORE INTO apart VALUES (?1, ?2), (?2, ?1)", one, other)
