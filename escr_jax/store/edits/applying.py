"""This carries out an analyst's edits, and tells what they have changed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from escr_jax.errors import InputError
from escr_jax.results import PLACE_FACTS, REJECT, Change
from escr_jax.store import corrections, keys
from escr_jax.store.corrected_facts import corrected_facts
from escr_jax.store.database import Database
from escr_jax.store.describing import describe_touched
from escr_jax.store.edits.pins import corrected_place
from escr_jax.store.edits.rows import EDITABLE, Edit, faults_at, stored_row
from escr_jax.store.keys import CLUSTER, EVENT


def apply_edits(db: Database, edits: Sequence[Edit]) -> list[Change]:
    """Returns all that changed in the rows, also a pin that moved or a toll that a merge raised."""
    _check_agreement(db, edits)
    before: dict[str, dict[str, Any]] = {}
    for edit in edits:
        with faults_at(edit.origin):
            for key in filter(None, (edit.key, edit.duplicate_of)):
                keys.resolve(db, key, EVENT, CLUSTER)
                row = stored_row(db, key)
                before[row.get("key", key)] = row
            _check_rejection(db, edit)
    for edit in edits:
        with faults_at(edit.origin):
            _correct(db, edit)
    for edit in edits:
        if edit.duplicate_of:
            corrections.mark_duplicate(db, edit.key, edit.duplicate_of)
    describe_touched(db, db.settings())
    return [change for key, row in before.items() for change in _changes(db, key, row)]


def _event_key(db: Database, key: str) -> str:
    return stored_row(db, key).get("key", key)


def _check_agreement(db: Database, edits: Sequence[Edit]) -> None:
    """Refuses a row that names itself, and two rows of one event that were edited differently."""
    first: dict[tuple[str, str], tuple[object, str]] = {}
    for edit in edits:
        if edit.key == edit.duplicate_of:
            raise InputError(
                f"{edit.origin}: duplicate_of is the row's own key. Give that of the other row."
            )
        for name, value in () if edit.duplicate_of else edit.cells.items():
            key = _event_key(db, edit.key)
            earlier, origin = first.setdefault((key, name), (value, edit.origin))
            if earlier != value:
                raise InputError(
                    f"{edit.origin}: {origin} is also of the event {key}, and gives it another "
                    f"{name}. Keep one of the two edits."
                )


def _check_rejection(db: Database, edit: Edit) -> None:
    """Refuses to reject an event for the sake of one row that has since gone into it."""
    is_merged = db.value("SELECT event FROM former_keys WHERE key = ?", edit.key)
    if edit.cells.get("verdict") == REJECT and is_merged and not edit.duplicate_of:
        holder = stored_row(db, edit.key)
        if holder["verdict"] != REJECT:
            raise InputError(
                f"{edit.key} has become part of {holder['key']}, {holder['title']!r}. "
                "To reject all of that, reject its row in a new events file. "
                "Otherwise empty this verdict."
            )


def _correct(db: Database, edit: Edit) -> None:
    cells = dict(edit.cells)
    if edit.duplicate_of and cells.get("verdict") == REJECT:
        del cells["verdict"]  # It is the row that is unwanted, and not the event.
    if place := {name: cells[name] for name in PLACE_FACTS if name in cells}:
        seen = dict.fromkeys(PLACE_FACTS) | stored_row(db, edit.key) | dict(edit.place_seen)
        cells |= corrected_place(seen, place, edit.origin)
    if edit.duplicate_of and _event_key(db, edit.key) == _event_key(db, edit.duplicate_of):
        # They are one already, as when a file is applied again. The kept row's corrections prevail.
        decided = corrected_facts(db, stored_row(db, edit.key)["number"])
        cells = {name: value for name, value in cells.items() if name not in decided}
    if cells:
        corrections.correct(db, edit.key, cells)


def _changes(db: Database, key: str, before: Mapping[str, Any]) -> Iterator[Change]:
    """Yields the changes to one row. `before` is empty for a cluster that was in no event."""
    after = stored_row(db, key)
    if before and after["key"] != key:
        yield Change(key, before["title"], "duplicate_of", None, after["key"])
        return
    for name in EDITABLE:
        if before.get(name) != after[name] and (before or after[name]):
            yield Change(after["key"], after["title"], name, before.get(name), after[name])
