"""Keeps documents on disk as they are read, so an input of any size is checked before the work."""

import hashlib
import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from escr_jax.corpus import Corpus, Document, Name, Skipped, renamed
from escr_jax.errors import InputError
from escr_jax.formats.inputs.cutting import weight
from escr_jax.formats.inputs.dates import parse_dates
from escr_jax.formats.inputs.documents import Entry, Reading, with_gold
from escr_jax.results import Reiterable
from escr_jax.text.placeholders import PLACEHOLDER, placeholders
from escr_jax.text.versions import (
    article_address,
    completed,
    same_at_one_address,
    same_under_one_id,
)

_TWICE = "a copy of an earlier row"
_REPLACED = "a later input has a new version of it"


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(ascii(parts).encode()).digest()[:16]


def _id_key(name: Name) -> bytes:
    return str(name).encode(errors="replace")


def _named_by_content(document: Document) -> Document:
    date = document.date and document.date.isoformat()
    content = _digest(document.text.split(), date, document.source, document.url)
    return renamed(document, f"d-{content[:8].hex()}")


def _content(document: Document) -> bytes:
    """Returns a digest of all that a model may read, which leaves out the id and the labels."""
    spans = document.mentions and [(mention.start, mention.end) for mention in document.mentions]
    return _digest(document.text, document.title, document.source, document.url, spans)


def _same_row(one: Document, other: Document) -> bool:
    return one.text.split() == other.text.split() and one.mentions == other.mentions


def _preference(document: Document) -> tuple[object, ...]:
    """Ranks copies in one input, so that the earliest and fullest is kept in any order of rows."""
    gaps = [document.title, document.source, document.url].count(None)
    return document.date is None, document.date, gaps, _content(document)


class StagedInput:
    """This holds the documents of one run in a temporary database, each id once.

    An input that is `lasting` is for a store. There an id must mean the same tomorrow, and a later
    input may bring a new version of an article. With `replacing`, any article with the same id
    counts as a new version.
    """

    def __init__(self, database: sqlite3.Connection, lasting: bool, replacing: bool) -> None:
        self._db, self.lasting, self.replacing = database, lasting, replacing
        self.skipped: list[Skipped] = []
        self._inputs = 0
        database.executescript(
            """PRAGMA journal_mode = OFF;
            CREATE TABLE undated (number INTEGER PRIMARY KEY AUTOINCREMENT, head, entry);
            CREATE TABLE kept (
                number INTEGER PRIMARY KEY, id UNIQUE, input, day, weight, content, address, entry
            );
            CREATE INDEX kept_by_address ON kept (address);"""
        )

    def __len__(self) -> int:
        return self._db.execute("SELECT count(*) FROM kept").fetchone()[0]

    @property
    def characters(self) -> int:
        return self._db.execute("SELECT coalesce(sum(weight), 0) FROM kept").fetchone()[0]

    def add(self, entries: Iterable[Entry | Skipped], reading: Reading) -> None:
        """Takes in one input. Its dates are read as one column."""
        db, self._inputs = self._db, self._inputs + 1
        for entry in entries:
            if isinstance(entry, Skipped):
                self.skipped.append(entry)
            else:
                cells = pickle.dumps((entry.place, entry.date)), pickle.dumps(entry)
                db.execute("INSERT INTO undated VALUES (NULL, ?, ?)", cells)
        heads = "SELECT head FROM undated ORDER BY number"
        column = Reiterable(lambda: (pickle.loads(head) for (head,) in db.execute(heads)))
        rows = db.execute("SELECT number, entry FROM undated ORDER BY number")
        dates = parse_dates(column, reading.date_order)
        for date, (number, packed) in zip(dates, rows, strict=True):
            entry = pickle.loads(packed)
            document = replace(entry.document, date=date)
            if self.lasting and not entry.named:
                document = _named_by_content(document)
            self._keep(number, replace(entry, document=document))
        db.execute("DELETE FROM undated")
        if self.lasting:
            self._match_addresses()

    def keep_first(self, limit: int | None) -> None:
        """Drops all but the first `limit` documents."""
        first = "SELECT number FROM kept ORDER BY number LIMIT ?"
        self._db.execute(f"DELETE FROM kept WHERE number NOT IN ({first})", [limit or -1])

    def has_id(self, name: Name) -> bool:
        return bool(self._db.execute("SELECT 1 FROM kept WHERE id = ?", [_id_key(name)]).fetchone())

    def count_at(self, address: str) -> int:
        """Returns the number of documents that have this URL."""
        query = "SELECT count(*) FROM kept WHERE address = ?"
        return self._db.execute(query, [_digest(address)]).fetchone()[0]

    def corpus(self, gold: bool = False) -> Corpus:
        """Returns all the documents, in the order of the input."""
        numbers = self._db.execute("SELECT number FROM kept ORDER BY number")
        entries = [self._entry(number) for (number,) in numbers]
        documents = with_gold(entries) if gold else [entry.document for entry in entries]
        return Corpus(tuple(documents), tuple(self.skipped))

    def by_date(self) -> Iterator[tuple[int, Entry]]:
        """Yields each entry with its position in the input, in an order that owes nothing to that.

        The undated ones come last. Within a day the longest come first, as copies tend to be cut.
        """
        order = "day IS NULL, day, weight DESC, content, id"
        numbers = self._db.execute(f"SELECT number FROM kept ORDER BY {order}")
        return ((number, self._entry(number)) for (number,) in numbers)

    def _entry(self, number: int) -> Entry:
        query = "SELECT entry FROM kept WHERE number = ?"
        return pickle.loads(self._db.execute(query, [number]).fetchone()[0])

    def _put(self, number: int, entry: Entry) -> None:
        document = entry.document
        day, address = document.date and document.date.toordinal(), article_address(document)
        row = (number, _id_key(document.id), self._inputs, day, weight(document))
        cells = _content(document), address and _digest(address), pickle.dumps(entry)
        self._db.execute("REPLACE INTO kept VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*row, *cells))

    def _keep(self, number: int, entry: Entry) -> None:
        """Keeps an entry, or settles which version stays where its id is taken."""
        later = entry.document
        query = "SELECT number, input FROM kept WHERE id = ?"
        if not (taken := self._db.execute(query, [_id_key(later.id)]).fetchone()):
            self._put(number, entry)
            return
        first_number, first_input = taken
        first = self._entry(first_number)
        earlier, is_update = first.document, first_input < self._inputs
        if _same_row(earlier, later) and not is_update:
            reason, kept = _TWICE, min(earlier, later, key=_preference)
        elif _same_row(earlier, later):
            kept = completed(later, earlier)
            reason = _TWICE if kept == earlier else _REPLACED
        elif not (self.lasting and is_update):
            raise self._refusal(entry, first, "which has another text")
        elif placeholders([later]):
            reason, kept = PLACEHOLDER, earlier
        elif self.replacing or placeholders([earlier]):
            reason, kept = _REPLACED, later
        elif same_under_one_id(earlier, later):
            reason, kept = _REPLACED, completed(later, earlier)
        else:
            raise self._refusal(entry, first, "which is another article")
        self.skipped.append(Skipped(later.id, reason))
        self._put(first_number, replace(entry, document=kept))

    def _match_addresses(self) -> None:
        """Lets a row with no id replace the one article of an earlier input that has its URL."""
        pairs = self._db.execute(
            """SELECT min(number), max(number) FROM kept WHERE address IN (
                SELECT address FROM kept WHERE input = ?1
            ) GROUP BY address HAVING count(*) = 2 AND min(input) < ?1""",
            [self._inputs],
        )
        for first_number, number in pairs.fetchall():
            first, entry = self._entry(first_number), self._entry(number)
            earlier, later = first.document, entry.document
            if (
                not entry.named
                and same_at_one_address(earlier, later)
                and not placeholders([later])
            ):
                self._db.execute("DELETE FROM kept WHERE number = ?", [number])
                kept = renamed(completed(later, earlier), earlier.id)
                self._put(first_number, replace(first, document=kept))
                self.skipped.append(Skipped(earlier.id, _REPLACED))

    def _refusal(self, entry: Entry, first: Entry, clash: str) -> InputError:
        return InputError(
            f"{entry.origin}: id {entry.document.id!r} is also the id of {first.origin}, {clash}. "
            "Give each document its own, or leave the ids out with --id_column=''."
        )


@contextmanager
def open_staging(lasting: bool = False, replacing: bool = False) -> Iterator[StagedInput]:
    try:
        with closing(sqlite3.connect("")) as database:  # a temporary file, once it outgrows 2 MB
            yield StagedInput(database, lasting, replacing)
    except sqlite3.OperationalError as error:
        raise InputError(
            f"the input cannot be kept in the temporary folder ({error}). "
            "Make room, or set TMPDIR to another folder."
        ) from None
