"""Bringing a store of an earlier format up to today's, with nothing lost."""

import sqlite3


def migrate(db: sqlite3.Connection, found: int) -> None:
    """Runs each step that follows the format `found`, inside the caller's transaction."""
    for step in (_to_format_2,)[found - 1 :]:
        step(db)


def _to_format_2(db: sqlite3.Connection) -> None:
    db.execute("CREATE INDEX documents_by_url ON stored_documents (url)")
    db.execute("ALTER TABLE stored_mentions ADD COLUMN corrected INTEGER NOT NULL DEFAULT 0")
    # Format 1 knew only which events were corrected. One that was never merged or split was only
    # given a title.
    db.execute(
        """UPDATE stored_mentions SET corrected = 1 WHERE event IN (
            SELECT number FROM stored_events WHERE corrected AND (
                number IN (SELECT one FROM apart) OR number IN (SELECT event FROM former_keys)
            )
        )"""
    )
    # Format 1 held a mention's text with blanks for any markup inside it.
    blanked = db.execute(
        """SELECT document, start, end FROM stored_mentions WHERE instr(text, '  ')
        ORDER BY document"""
    )
    for document, start, end in blanked.fetchall():
        (text,) = db.execute(
            "SELECT text FROM stored_texts WHERE document = ?", [document]
        ).fetchone()
        db.execute(
            "UPDATE stored_mentions SET text = ? WHERE (document, start, end) = (?, ?, ?)",
            (text[start:end], document, start, end),
        )
