"""These are an analyst's changes to a store. Each touches the events that it changes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from escr_jax.corpus import Mention, Name
from escr_jax.errors import InputError, suggest
from escr_jax.results import FACTS, PLACE_FACTS, REJECT
from escr_jax.store import articles, keys
from escr_jax.store.corrected_facts import corrected_facts, set_corrected_facts
from escr_jax.store.database import Database
from escr_jax.store.keys import CLUSTER, EVENT, STORY
from escr_jax.store.membership import HOLDS
from escr_jax.text.words import LONGEST_TITLE

# A user chooses a mention, a document's id with a mention's start, or all mentions under an id.
Chosen: TypeAlias = Mention | tuple[Name, int] | Name


def _event_named(db: Database, key: str) -> tuple[int, int]:
    """Returns the event that a key names, and the key's own cluster or else the event's main one.

    A cluster that is in no event becomes one, as an analyst takes it for one.
    """
    kind, number = keys.resolve(db, key, EVENT, CLUSTER)
    if kind == EVENT:
        main = "SELECT number FROM stored_clusters WHERE event = ? ORDER BY importance DESC, number"
        return number, db.value(main, number)
    if not (event := keys.event_of(db, number)):
        event = keys.create(db, EVENT)
        db.update(CLUSTER.table, number, {"event": event})
        db.run(
            "UPDATE stored_mentions SET event = ?, tie = ? WHERE cluster = ?", event, HOLDS, number
        )
    return event, number


def _hold(db: Database, event: int) -> None:
    """Marks an event as corrected, after which no addition takes a mention from it."""
    db.update(EVENT.table, event, {"corrected": True})
    db.run("UPDATE stored_mentions SET tie = ? WHERE event = ?", HOLDS, event)


def _hold_if_corrected(db: Database, event: int) -> None:
    """Holds an event, or lets it go if its last correction has been taken back."""
    moved = db.value("SELECT max(corrected) FROM stored_mentions WHERE event = ?", event)
    decided = corrected_facts(db, event) or keys.verdict_of(db, event)
    if decided or moved or keys.held_apart(db, event):
        _hold(db, event)
    else:
        db.update(EVENT.table, event, {"corrected": False})
    db.touch(EVENT.plural, event)


def correct(db: Database, key: str, cells: Mapping[str, Any]) -> int:
    """Sets some facts of an event, or its verdict. A title of None brings back the reports'."""
    event, _ = _event_named(db, key)
    facts = corrected_facts(db, event) | dict(cells)
    if "verdict" in facts:
        db.update(EVENT.table, event, {"verdict": facts.pop("verdict")})
    set_corrected_facts(db, event, facts)
    _hold_if_corrected(db, event)
    return event


def revert(db: Database, key: str, names: Sequence[str]) -> int:
    """Takes back some corrected facts or the verdict, or all of them if none is named."""
    revertible = (*FACTS, "verdict")
    for name in set(names).difference(revertible):
        raise InputError(f"{name!r:.40} is no fact of an event. {suggest(name, revertible)}")
    kind, number = keys.resolve(db, key, EVENT, CLUSTER)
    if not (event := number if kind == EVENT else keys.event_of(db, number)):
        raise InputError(f"{db.path}: {key} is in no event, so it has no correction to revert.")
    reverted = set(names or revertible)
    if not reverted.isdisjoint(PLACE_FACTS):
        reverted.update(PLACE_FACTS)
    facts = corrected_facts(db, event)
    set_corrected_facts(
        db, event, {name: value for name, value in facts.items() if name not in reverted}
    )
    if "verdict" in reverted:
        db.update(EVENT.table, event, {"verdict": None})
    _hold_if_corrected(db, event)
    return event


def mark_duplicate(db: Database, key: str, original: str) -> None:
    """Merges an event into the one that it duplicates, whose key and corrections prevail."""
    (event, _), (heir, _) = _event_named(db, key), _event_named(db, original)
    if event != heir:
        is_rejected = keys.verdict_of(db, heir) == REJECT
        merge(db, [key, original], heir)
        if is_rejected:
            db.update(EVENT.table, heir, {"verdict": REJECT})


def merge(db: Database, names: Sequence[str], heir: int | None = None) -> int:
    """Makes one event of several, and one cluster of those that their keys stand for."""
    if len(names) < 2:
        raise InputError("merge: it takes the keys of two events or more. Give another.")
    events, clusters = map(set, zip(*(_event_named(db, key) for key in names), strict=True))
    kept, cluster = keys.merge(db, EVENT, events, heir), keys.merge(db, CLUSTER, clusters)
    if len(clusters) > 1:
        _hold(db, kept)
        db.update(EVENT.table, kept, {"change": "merged"})
        db.update(CLUSTER.table, cluster, {"change": "merged"})
        column, number = ("event", kept) if len(events) > 1 else ("cluster", cluster)
        db.run(f"UPDATE stored_mentions SET corrected = 1 WHERE {column} = ?", number)
    return kept


def _place(chosen: Chosen) -> tuple[object, ...]:
    """Returns as much as was given of a mention's document id, start and end."""
    if isinstance(chosen, Mention):
        return str(chosen.doc), chosen.start, chosen.end
    return (str(chosen[0]), *chosen[1:]) if isinstance(chosen, tuple | list) else (str(chosen),)


def split(db: Database, key: str, chosen: Iterable[Chosen]) -> tuple[int, int]:
    """Splits mentions off an event, and returns the numbers of the rest and of that part."""
    event, _ = _event_named(db, key)
    rows = articles.member_rows(db, EVENT, event)
    leaving: set[int] = set()
    for place in map(_place, chosen):
        matching = {
            k for k, row in enumerate(rows) if (row["id"], *row[1:3])[: len(place)] == place
        }
        if not matching:
            at = f" at {place[1]}" if len(place) > 1 else ""
            raise InputError(
                f"{db.path}: {key} has no mention in the document {place[0]!r:.60}{at}. "
                f"See its mentions with: escr-store show --store={db.path} {key}"
            )
        leaving |= matching
    if not 0 < len(leaving) < len(rows):
        raise InputError(f"{db.path}: one part of {key} would be empty. Name some of its mentions.")
    # The larger part keeps the key, so the smaller one moves to a new event.
    most_leave = 2 * len(leaving) > len(rows)
    created = keys.create(db, EVENT, "split")
    keys.move(
        db,
        EVENT,
        event,
        {row[:3]: created for k, row in enumerate(rows) if (k in leaving) != most_leave},
    )
    db.executemany(
        "UPDATE stored_mentions SET corrected = 1 WHERE (document, start, end) = (?, ?, ?)",
        (rows[k][:3] for k in leaving),
    )
    for other in (*keys.held_apart(db, event), event):
        keys.hold_apart(db, created, other)
    for number in (event, created):
        keys.mark(db, EVENT, number, "split")
        db.update(EVENT.table, number, {"change": "split"})
        _hold(db, number)
    for row in rows:
        db.touch(CLUSTER.plural, row["cluster"])
    return (created, event) if most_leave else (event, created)


def retitle(db: Database, key: str, title: str) -> None:
    """Sets the title of an event or a story. An empty title brings back the reports' one."""
    title = " ".join(title.split())
    if len(title) > LONGEST_TITLE:
        raise InputError(f"the title has {len(title)} characters. Cut it to {LONGEST_TITLE}.")
    kind, number = keys.resolve(db, key, EVENT, CLUSTER, STORY)
    if kind == STORY:
        db.update(STORY.table, number, {"own_title": title or None})
        db.touch(STORY.plural, number)
    else:
        correct(db, key, {"title": title or None})
