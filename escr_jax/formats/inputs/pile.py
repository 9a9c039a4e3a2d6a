"""Documents as they are read, kept on disk: an input of any size is checked before the work."""

import datetime
import hashlib
import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from escr_jax.corpus import Corpus, Document, Name, Skipped
from escr_jax.errors import InputError
from escr_jax.formats.inputs.dates import parse_dates
from escr_jax.formats.inputs.documents import Entry, Reading, with_gold
from escr_jax.results import Again

_TWICE = "a copy of an earlier row"
_REPLACED = "a later input has a new text with this id"


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(ascii(parts).encode()).digest()[:16]


def _named_by_content(document: Document) -> Document:
    date = document.date and document.date.isoformat()
    name = f"d-{_digest(document.text.split(), date, document.source, document.url)[:8].hex()}"
    mentions = document.mentions and tuple(replace(m, doc=name) for m in document.mentions)
    return replace(document, id=name, mentions=mentions)


class Pile:
    """`lasting` is for a store: ids must mean the same tomorrow, and a later input has new text."""

    def __init__(self, database: sqlite3.Connection, lasting: bool) -> None:
        self._db, self.lasting = database, lasting
        self.skipped: list[Skipped] = []
        self._inputs = 0
        database.executescript(
            """PRAGMA journal_mode = OFF;
            CREATE TABLE entries (number INTEGER PRIMARY KEY, head, document);
            CREATE TABLE kept (number INTEGER PRIMARY KEY, id UNIQUE, digest, input, day);"""
        )

    def __len__(self) -> int:
        return self._db.execute("SELECT count(*) FROM kept").fetchone()[0]

    def add(self, entries: Iterable[Entry | Skipped], reading: Reading) -> None:
        """One input. Its dates are read as one column."""
        db, self._inputs = self._db, self._inputs + 1
        (before,) = db.execute("SELECT coalesce(max(number), 0) FROM entries").fetchone()
        for entry in entries:
            if isinstance(entry, Skipped):
                self.skipped.append(entry)
            else:
                cells = pickle.dumps((entry.place, entry.date)), pickle.dumps(entry)
                db.execute("INSERT INTO entries VALUES (NULL, ?, ?)", cells)
        heads = "SELECT head FROM entries WHERE number > ?"
        column = Again(lambda: (pickle.loads(head) for (head,) in db.execute(heads, [before])))
        for number, date in enumerate(parse_dates(column, reading.date_order), before + 1):
            self._keep(number, date.toordinal() if date else None)

    def _keep(self, number: int, day: int | None) -> None:
        entry = self._entry(number, day)
        document = entry.document
        name, digest = _digest(str(document.id)), _digest(document.text.split(), document.mentions)
        query = "SELECT number, digest, input FROM kept WHERE id = ?"
        if earlier := self._db.execute(query, [name]).fetchone():
            if earlier[1] == digest:
                self.skipped.append(Skipped(document.id, _TWICE))
                return
            if not self.lasting or earlier[2] == self._inputs:
                raise self._taken(entry, document.id, earlier[0])
            self.skipped.append(Skipped(document.id, _REPLACED))
        row = number, name, digest, self._inputs, day
        self._db.execute("REPLACE INTO kept VALUES (?, ?, ?, ?, ?)", row)

    def _taken(self, entry: Entry, name: Name, earlier: int) -> InputError:
        own, other = (e.place.rpartition(" (id ")[0] for e in (entry, self._entry(earlier, None)))
        return InputError(
            f"{own}: id {name!r} is also the id of {other}, which has another text. "
            "Give each document its own, or leave the ids out with --id_column=''."
        )

    def _entry(self, number: int, day: int | None) -> Entry:
        query = "SELECT document FROM entries WHERE number = ?"
        entry: Entry = pickle.loads(self._db.execute(query, [number]).fetchone()[0])
        document = replace(entry.document, date=datetime.date.fromordinal(day) if day else None)
        unnamed = self.lasting and not entry.named
        return replace(entry, document=_named_by_content(document) if unnamed else document)

    def _entries(self, order: str, limit: int | None = None) -> Iterator[Entry]:
        first = "SELECT * FROM kept ORDER BY number LIMIT ?"
        rows = self._db.execute(
            f"SELECT number, day FROM ({first}) ORDER BY {order}", [limit or -1]
        )
        return (self._entry(*row) for row in rows)

    def corpus(self, gold: bool = False, limit: int | None = None) -> Corpus:
        entries = list(self._entries("number", limit))
        documents = with_gold(entries) if gold else [entry.document for entry in entries]
        return Corpus(tuple(documents), tuple(self.skipped))

    def by_date(self, limit: int | None = None) -> Iterator[Document]:
        """The first `limit` documents, with the undated ones last."""
        return (entry.document for entry in self._entries("day IS NULL, day, number", limit))


@contextmanager
def open_pile(lasting: bool = False) -> Iterator[Pile]:
    try:
        with closing(sqlite3.connect("")) as database:  # a temporary file, once it outgrows 2 MB
            yield Pile(database, lasting)
    except sqlite3.OperationalError as error:
        raise InputError(
            f"the input cannot be kept in the temporary folder ({error}). "
            "Make room, or set TMPDIR to another folder."
        ) from None
