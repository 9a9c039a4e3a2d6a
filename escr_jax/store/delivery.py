"""This remembers that an addition's changes have yet to reach the user, so a retry gives them."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from escr_jax.store.articles import touch_contents
from escr_jax.store.database import Database

ADDED = "The articles were added to the store. Run the same command again to get the outputs."
_FIRST_UNDELIVERED = "undelivered"  # in `meta`: the number of the addition's first document


def note_undelivered(db: Database) -> None:
    db.set_meta(**{_FIRST_UNDELIVERED: db.value("SELECT min(number) FROM touched_documents")})


@contextmanager
def delivering(db: Database) -> Iterator[None]:
    """Touches what the latest addition changed, unless it was delivered. The block delivers it."""
    first = db.meta(_FIRST_UNDELIVERED)
    if first and not db.value("SELECT count(*) FROM touched_documents"):
        db.done = ADDED
        db.run(
            "INSERT INTO touched_documents SELECT number FROM stored_documents WHERE number >= ?",
            first,
        )
        for view in ("clusters", "events"):
            db.run(f"INSERT INTO touched_{view} SELECT number FROM {view} WHERE change != 'same'")
        touch_contents(db, "touched_documents")
    yield
    if first and db.lasting:
        db.rollback()  # This ends the reading.
        # If this fails, a repeated addition only writes the same outputs again.
        with suppress(sqlite3.OperationalError), db.writing():
            db.run("DELETE FROM meta WHERE (name, value) = (?, ?)", _FIRST_UNDELIVERED, first)
