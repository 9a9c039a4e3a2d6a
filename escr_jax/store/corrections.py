"""What an analyst changes in a store. Each leaves the events that it changed touched."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from escr_jax.corpus import Mention, Name
from escr_jax.errors import InputError
from escr_jax.store import articles, keys
from escr_jax.store.database import Database
from escr_jax.store.keys import EVENT

# A mention, a document's id with a mention's start, or an id alone for all in that document.
Chosen: TypeAlias = Mention | tuple[Name, int] | Name
_LONGEST_TITLE = 90


def merge(db: Database, names: Sequence[str]) -> int:
    if len(names) < 2:
        raise InputError("merge: it takes the keys of two events or more. Give another.")
    numbers = {keys.resolve(db, EVENT, key) for key in names}
    kept = keys.merge(db, EVENT, numbers)
    if len(numbers) > 1:
        db.update("stored_events", kept, {"change": "merged", "corrected": True})
        db.run("UPDATE stored_mentions SET corrected = 1 WHERE event = ?", kept)
    return kept


def _place(chosen: Chosen) -> tuple[object, ...]:
    if isinstance(chosen, Mention):
        return str(chosen.doc), chosen.start, chosen.end
    return (str(chosen[0]), *chosen[1:]) if isinstance(chosen, tuple | list) else (str(chosen),)


def split(db: Database, key: str, chosen: Iterable[Chosen]) -> tuple[int, int]:
    """The numbers of the rest and of the part that is split off."""
    event = keys.resolve(db, EVENT, key)
    rows = articles.event_rows(db, event)
    off: set[int] = set()
    for place in map(_place, chosen):
        own = {k for k, r in enumerate(rows) if (r["id"], *r[1:3])[: len(place)] == place}
        if not own:
            at = f" at {place[1]}" if len(place) > 1 else ""
            raise InputError(
                f"{db.path}: {key} has no mention in the document {place[0]!r:.60}{at}. "
                f"See its mentions with: escr-store show --store={db.path} {key}"
            )
        off |= own
    if not 0 < len(off) < len(rows):
        raise InputError(f"{db.path}: one part of {key} would be empty. Name some of its mentions.")
    larger = 2 * len(off) > len(rows)
    new = keys.create(db, EVENT, "split")
    keys.move(db, event, {row[:3]: new for k, row in enumerate(rows) if (k in off) != larger})
    db.executemany(
        "UPDATE stored_mentions SET corrected = 1 WHERE (document, start, end) = (?, ?, ?)",
        (rows[k][:3] for k in off),
    )
    for other in (*keys.held_apart(db, event), event):
        keys.hold_apart(db, new, other)
    for number in (event, new):
        keys.mark(db, number, "split")
        db.update("stored_events", number, {"change": "split", "corrected": True})
    return (new, event) if larger else (event, new)


def retitle(db: Database, key: str, title: str) -> None:
    """An empty title gives the reports' own back."""
    kind, title = keys.kind_of(key), " ".join(title.split())
    if len(title) > _LONGEST_TITLE:
        raise InputError(f"the title has {len(title)} characters. Cut it to {_LONGEST_TITLE}.")
    number = keys.resolve(db, kind, key)
    db.update(kind.table, number, {"own_title": title or None})
    if kind == EVENT:
        merged = db.value("SELECT max(corrected) FROM stored_mentions WHERE event = ?", number)
        corrected = bool(title or merged or keys.held_apart(db, number))
        db.update(kind.table, number, {"corrected": corrected})
    db.touch(kind.plural, number)


def labelled(db: Database) -> Iterator[dict[str, Any]]:
    """The documents of corrected events, in the Documents form.

    Each has all its mentions, or training would take the others for words that name no event.
    """
    numbers = db.column(
        """SELECT DISTINCT document FROM stored_events e
        CROSS JOIN stored_mentions ON event = number WHERE e.corrected ORDER BY document"""
    )
    for number in numbers:
        row = articles.document_row(db, number)
        mentions = db.run(
            """SELECT start, end, text, key AS cluster, m.corrected
            FROM stored_mentions m JOIN stored_events ON number = event
            WHERE document = ? ORDER BY start, end""",
            number,
        )
        yield {
            "id": articles.name_of(row),
            **{key: row[key] for key in ("title", "date", "source", "url")},
            "text": articles.given_text(db, number),
            "mentions": [dict(own) | {"corrected": bool(own["corrected"])} for own in mentions],
        }
