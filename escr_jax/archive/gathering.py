"""The rows of all parts in one database. Only what a join changed is described again."""

from collections.abc import Sequence

from escr_jax.corpus import Skipped
from escr_jax.events.joining import Joined
from escr_jax.store.database import Database
from escr_jax.store.describing import describe_touched
from escr_jax.store.keys import EVENT, STORY, hand_over
from escr_jax.store.selection import Selection, touch_period

_TABLES = ("documents", "texts", "mentions", "figures", "events", "stories")


def add_part(db: Database, rows: bytes) -> None:
    db.run("ATTACH ':memory:' AS part")
    db.deserialize(rows, name="part")
    with db.writing():
        for kind in (EVENT, STORY):  # equal texts in two parts give equal keys
            taken = f"key IN (SELECT key FROM main.{kind.table})"
            own = f"part.{kind.table}"
            db.run(f"INSERT INTO touched_{kind.plural} SELECT number FROM {own} WHERE {taken}")
            db.run(f"UPDATE {own} SET key = NULL WHERE {taken}")
        for table in _TABLES:
            db.run(f"INSERT INTO main.stored_{table} SELECT * FROM part.stored_{table}")
    db.run("DETACH part")


def merge(db: Database, joined: Joined) -> None:
    with db.writing():
        for kind, merges in ((EVENT, joined.events), (STORY, joined.stories)):
            for ended, kept in merges.T.tolist():
                hand_over(db, kind, ended, kept)
                db.run(f"DELETE FROM {kind.table} WHERE number = ?", ended)
                db.run(f"DELETE FROM touched_{kind.plural} WHERE number = ?", ended)
                db.touch(kind.plural, kept)


def finished(db: Database, skipped: Sequence[Skipped]) -> Selection:
    with db.writing():
        describe_touched(db, db.settings())
        db.run("UPDATE stored_stories SET key = NULL")  # only a store keeps them
        touch_period(db, None, None)
    return Selection(db, skipped)
