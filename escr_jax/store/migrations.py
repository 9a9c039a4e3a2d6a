"""This gives a store of format 1 today's tables, with every article, key and correction kept.

What format 1 called an event is now a cluster. The events come from reading the articles again,
which `upgrading.py` does in the same transaction.
"""

import re

from escr_jax.store.articles import read_text
from escr_jax.store.database import Database, schema_statements
from escr_jax.store.membership import FOLLOWS, HOLDS
from escr_jax.text.language import text_language

_REBUILT = ("stored_mentions", "stored_events", "former_keys")
_CLUSTER_COLUMNS = "number, key, born, change, changed, importance"  # The rest is described anew.


def migrate_format_1(db: Database) -> None:
    for view in db.column("SELECT name FROM sqlite_master WHERE type = 'view'"):
        db.run(f"DROP VIEW {view}")
    for table in _REBUILT:
        indexes = (
            "SELECT name FROM sqlite_master WHERE type = 'index' AND tbl_name = ? AND sql NOT NULL"
        )
        for index in db.column(indexes, table):
            db.run(f"DROP INDEX {index}")
        db.run(f"ALTER TABLE {table} RENAME TO old_{table}")
    db.run("ALTER TABLE stored_documents ADD COLUMN added INTEGER")
    db.run("ALTER TABLE stored_texts ADD COLUMN sketched BLOB")
    db.run("ALTER TABLE stored_documents ADD COLUMN language TEXT")
    db.run("ALTER TABLE stored_texts ADD COLUMN languages TEXT")
    for number in db.column("SELECT number FROM stored_documents"):
        db.update("stored_documents", number, {"language": text_language(read_text(db, number))})
    db.run("ALTER TABLE stored_texts ADD COLUMN glosses BLOB")
    for statement in schema_statements():
        created = re.search(r"CREATE (?:UNIQUE )?\w+ (\w+)", statement)
        if created and not db.value("SELECT 1 FROM sqlite_master WHERE name = ?", created[1]):
            db.run(statement)
    _copy_rows(db)
    for table in _REBUILT:
        db.run(f"DROP TABLE old_{table}")


def _copy_rows(db: Database) -> None:
    """Fills the new tables from the old.

    Each corrected cluster becomes an event of the same number, so the table `apart` stays true.
    """
    db.run(
        f"""INSERT INTO stored_clusters ({_CLUSTER_COLUMNS}, event)
        SELECT {_CLUSTER_COLUMNS}, CASE WHEN corrected THEN number END FROM old_stored_events"""
    )
    db.run(
        """INSERT INTO stored_events (number, born, corrected, own_title)
        SELECT number, born, corrected, own_title FROM old_stored_events WHERE corrected"""
    )
    db.run("INSERT INTO former_keys SELECT key, event, NULL, story, mentions FROM old_former_keys")
    # Format 1 knew only which clusters were corrected. One that was never merged or split was
    # only given a title.
    db.run(
        f"""INSERT INTO stored_mentions
        SELECT m.*, c.event, CASE WHEN c.event THEN {HOLDS} ELSE {FOLLOWS} END,
        c.event NOT NULL AND (
            c.number IN (SELECT one FROM apart)
            OR EXISTS (SELECT 1 FROM former_keys WHERE cluster = c.number)
        ) FROM old_stored_mentions m JOIN stored_clusters c ON c.number = m.event"""
    )
