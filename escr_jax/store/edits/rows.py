"""This finds what a user has edited in the rows of an events file."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from escr_jax.errors import InputError, suggest
from escr_jax.formats.inputs.dates import ORDERS
from escr_jax.formats.records import Record
from escr_jax.progress import log
from escr_jax.results import EVENT_COLUMNS, FACTS, PLACE_FACTS, STORE_COLUMNS
from escr_jax.store.database import Database
from escr_jax.store.edits.cells import is_edited, parse_cell, text_of
from escr_jax.store.edits.checksums import Revision, revision_of
from escr_jax.store.edits.dates import earlier_dates, likely_orders

EDITABLE = (*FACTS, "verdict")


@dataclass(frozen=True)
class Edit:
    """This is what a user has asked of one event."""

    origin: str  # the row, for messages
    key: str
    cells: Mapping[str, Any]  # the edited facts and verdict
    duplicate_of: str | None = None
    # The cells of its place that the user saw and left, where the store now has others.
    place_seen: Mapping[str, Any] = field(default_factory=dict)


@contextmanager
def faults_at(origin: str) -> Iterator[None]:
    """Puts the row before the message of any fault in the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None


def stored_row(db: Database, key: str) -> dict[str, Any]:
    """Returns the row of the event that a key names today, which is empty if there is none."""
    query = "SELECT * FROM all_events WHERE key = (SELECT current FROM keys WHERE key = ?)"
    row = db.run(query, key).fetchone()
    lists = ("actors", "victims", "corrections")
    return dict(row) | {name: tuple(json.loads(row[name])) for name in lists} if row else {}


def given_edit(key: str, values: Mapping[str, object]) -> Edit:
    """Returns the edit that sets just these cells."""
    settable = (*EDITABLE, "duplicate_of")
    texts = {name: text_of(value) for name, value in values.items()}
    for name in texts.keys() - settable:
        raise InputError(f"{name!r:.40} cannot be corrected. {suggest(name, settable)}")
    duplicate_of = texts.pop("duplicate_of", None)
    with faults_at(key):
        cells = {name: parse_cell(name, text, ()) for name, text in texts.items()}
    return Edit(key, key, cells, duplicate_of or None)


def find_edits(db: Database, records: Sequence[Record], order: str | None) -> list[Edit]:
    """Returns an edit for each row in which a user has changed anything."""
    if order not in (None, *ORDERS):
        raise InputError(f"date_order={order}: no such order. {suggest(str(order), ORDERS)}")
    rows = [
        _Row(db, record.place, {name: text_of(cell) for name, cell in record.fields.items()})
        for record in records
    ]
    _warn_of_renamed_columns(rows)
    dates = (
        (name, row.texts.get(name, ""), row.revision)
        for row in rows
        for name in ("date", "first_date")
    )
    orders = (order,) if order else likely_orders(dates)
    edits, overtaken, first_days = [], [], []
    for row in rows:
        with faults_at(row.origin):
            edit = row.edit(orders)
        if edit.cells or edit.duplicate_of:
            edits.append(edit)
        if row.is_overtaken(edit):
            overtaken.append(row.origin)
        if "date" not in edit.cells and row.may_mean_first_day(orders):
            first_days.append(row.origin)
    for origins, remark in (
        (overtaken, "corrected since the file was written, which stays so. To undo it, revert it"),
        (first_days, "its month or year is now a first day, and is taken as unedited"),
    ):
        if origins:
            log.warning("%s: %s. Such rows: %d.", origins[0], remark, len(origins))
    return edits


def _warn_of_renamed_columns(rows: Sequence["_Row"]) -> None:
    """Warns of unknown columns if an editable one is missing, as it may have been renamed."""
    given = {name for row in rows for name in row.texts}
    unknown = sorted(filter(None, given.difference(EVENT_COLUMNS, STORE_COLUMNS)))
    if unknown and not given.issuperset((*EDITABLE, "duplicate_of")):
        log.warning(
            "The events file has no such columns, so they are not read: %.200r. "
            "To apply one, give it the name that it had.",
            ", ".join(unknown),
        )


class _Row:
    """This is a row of the file, beside that of its event in the store."""

    def __init__(self, db: Database, origin: str, texts: Mapping[str, str]) -> None:
        self.origin, self.texts, self._key = origin, texts, texts.get("key", "").lower()
        self._stored = stored_row(db, self._key)
        written = texts.get("revision", "").lower()
        self.revision = Revision(self._key, written) if written else None

    def edit(self, orders: Collection[str]) -> Edit:
        duplicate_of = self.texts.get("duplicate_of", "").lower() or None
        if not self._key:
            self._check_is_note()
            return Edit(self.origin, "", {})
        edited = self._edited(orders) if self.revision else self._filled_in(orders)
        cells = {name: parse_cell(name, self.texts[name], orders) for name in edited}
        seen = {}
        if self.revision and not cells.keys().isdisjoint(PLACE_FACTS):
            seen = {
                name: parse_cell(name, self.texts[name], orders)
                for name in PLACE_FACTS
                if name in self.texts and not self.revision.had(name, self._stored.get(name))
            }
        return Edit(self.origin, self._key, cells, duplicate_of, seen)

    def _check_is_note(self) -> None:
        """Refuses a row with no key that looks like an event. A total or a remark is allowed."""
        if any(map(self.texts.get, ("revision", "verdict", "duplicate_of", "kind", "date"))):
            raise InputError(
                "the row has no key. Put its key back, or delete the row: an event comes "
                "only from articles."
            )

    def _edited(self, orders: Collection[str]) -> list[str]:
        assert self.revision
        if not self.revision.is_intact:
            raise InputError(
                f"the revision is not that of {self._key!r:.40}. One of the two was edited, or "
                "only some columns were sorted. Undo that, or write the events file anew."
            )
        return [
            name
            for name in EDITABLE
            if name in self.texts
            and is_edited(name, self.texts[name], self.revision, self._stored.get(name), orders)
        ]

    def _filled_in(self, orders: Collection[str]) -> list[str]:
        """Returns the edited columns of a row with no revision, which can only be its verdict.

        A fact that differs is refused, as it may be an edit or only out of date.
        """
        today = Revision(self._key, revision_of(self._stored | {"key": self._key}))
        for name in FACTS if self._stored else ():
            text, stored = self.texts.get(name), self._stored[name]
            if text and is_edited(name, text, today, stored, orders):
                raise InputError(
                    f"the row has no revision, so its {name} may be edited or only out of date. "
                    "Edit a file that escr-predict --store=STORE --events=FILE has written, "
                    "and keep its column revision."
                )
        if not self._stored and not (self.texts.get("verdict") or self.texts.get("duplicate_of")):
            raise InputError(f"no event has the key {self._key!r:.40}. Delete the row.")
        return ["verdict"] if self.texts.get("verdict") else []

    def is_overtaken(self, edit: Edit) -> bool:
        """Tells whether the store has a correction that the row lacks.

        A user who has typed the old value back would otherwise think that it is undone.
        """
        if not self.revision or not self._stored.get("corrected") or edit.duplicate_of:
            return False
        edited = {"place" if name in PLACE_FACTS else name for name in edit.cells}
        return any(
            not self.revision.had(name, self._stored[name])
            for name in (*self._stored["corrections"], "verdict")
            if name in EDITABLE and name in self.texts and name not in edited
        )

    def may_mean_first_day(self, orders: Collection[str]) -> bool:
        """Tells whether an unedited month or year could also be its first day, newly typed."""
        dates = set(earlier_dates(self.texts.get("date", ""), orders))
        days = [date for date in dates if len(date) == len("YYYY-MM-DD")]
        had = self.revision.had if self.revision else lambda *_: True
        return bool(days) and not any(had("date", day) for day in days)
