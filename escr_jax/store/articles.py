"""This turns documents and their mentions into the store's rows, and back."""

import datetime
import hashlib
import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.corpus import Document, Mention, Name
from escr_jax.news.link.settled import OPEN
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.pooling import VIEWS
from escr_jax.news.read.reads import Read
from escr_jax.news.read.status import KINDS
from escr_jax.news.reports import Report
from escr_jax.store.database import Database
from escr_jax.store.keys import CLUSTER, EVENT, Kind
from escr_jax.store.packing import (
    pack_glosses,
    pack_read_text,
    pack_report,
    unpack_glosses,
    unpack_read_text,
    unpack_report,
)
from escr_jax.store.sketches import restore, sketch
from escr_jax.text.sentences import locate
from escr_jax.text.words import split_words, tidy

# These bound the bytes of a vector's sketch. A document's sketches share a budget, so that a text
# which is long, or dense with mentions, does not swell the store.
_LEAST_BYTES, _MOST_BYTES = 20, 48
_BYTES_PER_CHARACTER, _BYTES_PER_DOCUMENT = 6, 7000
# From so many characters on, SQLite is too slow at cutting a sentence out of a text.
LONG_TEXT = 50_000
# This is SQL for the text of a mention `m`.
MENTION_TEXT = """coalesce(m.text, (
    SELECT substr(text, m.start + 1, m.end - m.start) FROM stored_texts WHERE document = m.document
))"""


@dataclass(frozen=True)
class Stored:
    """This is a stored document, loaded to be linked with new ones. Axes: K its mentions."""

    number: int
    story: int
    original: int
    read: Read
    clusters: Ints  # [K]
    events: Ints  # [K], OPEN for a mention in none


def digest(document: Document) -> bytes:
    """Returns a hash of all that was given of a document, apart from its id."""
    spans = (
        None
        if document.mentions is None
        else [(mention.start, mention.end, mention.type) for mention in document.mentions]
    )
    given = json.dumps(
        [
            document.text,
            document.title,
            day_text(document.date),
            document.source,
            document.url,
            spans,
        ]
    )
    return hashlib.sha256(given.encode()).digest()[:12]


def day_text(date: datetime.date | None) -> str | None:
    return date.isoformat() if date else None


def day(text: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None


def name_of(row: sqlite3.Row) -> Name:
    """Returns a document's id as it was given, a number or a string."""
    return int(row["id"]) if row["numeric"] else row["id"]


def number_of(db: Database, name: Name) -> int | None:
    return db.value("SELECT number FROM stored_documents WHERE id = ?", str(name))


def document_row(db: Database, number: int) -> sqlite3.Row:
    return db.run("SELECT * FROM stored_documents WHERE number = ?", number).fetchone()


def as_document(row: sqlite3.Row, text: str = "") -> Document:
    about = {key: row[key] for key in ("title", "source", "url", "language")}
    return Document(name_of(row), text, date=day(row["date"]), **about)


def given_text(db: Database, number: int) -> str:
    return db.value("SELECT text FROM stored_texts WHERE document = ?", number)


def read_text(db: Database, number: int) -> str:
    """Returns a document's text as the model read it, with blanks for what was passed over."""
    row = db.run("SELECT read, text FROM stored_texts WHERE document = ?", number).fetchone()
    return unpack_read_text(*row)


def sql_can_cut(text: str) -> bool:
    """Tells whether a view can cut words out of a text. SQLite's `substr` stops at a NUL."""
    return len(text) < LONG_TEXT and "\0" not in text


def mention_rows(db: Database, number: int) -> list[sqlite3.Row]:
    query = "SELECT * FROM stored_mentions WHERE document = ? ORDER BY start, end"
    return db.run(query, number).fetchall()


def member_rows(db: Database, kind: Kind, number: int) -> list[sqlite3.Row]:
    """Returns the mentions of a cluster or an event, each joined with its document's row.

    The positions in a row's `evidence` refer to this order.
    """
    return db.run(
        f"""SELECT document, start, end, cluster, event, type, sentence_start, sentence_end, judged,
        corrected, {MENTION_TEXT} AS text, d.* FROM stored_mentions m
        CROSS JOIN stored_documents d ON d.number = m.document LEFT JOIN input_order USING (id)
        WHERE {kind.name} = ? ORDER BY position, document, start, end""",
        number,
    ).fetchall()


def as_mention(row: sqlite3.Row, doc: Name, read_text: str = "") -> Mention:
    """Returns a row's mention. Given `read_text`, its text has blanks for any markup inside."""
    start, end, span = row["start"], row["end"], (row["sentence_start"], row["sentence_end"])
    text = read_text[start:end] or row["text"]
    return Mention(doc, start, end, text, row["type"], sentence_span=span)


def packed_judgements(status: Floats, prominence: Floats) -> list[bytes]:
    """Returns for each mention the bytes that `judged` reads."""
    shares = np.rint(255 * np.column_stack([status, prominence])).astype(np.uint8)
    return shares.view(f"V{shares.shape[1]}").ravel().tolist()


def judged(rows: Iterable[sqlite3.Row]) -> tuple[Floats, Floats]:
    """Returns the status [K, KINDS] and the prominence [K] of these mentions."""
    values = np.frombuffer(b"".join(row["judged"] for row in rows), np.uint8)
    shares = values.reshape(-1, len(KINDS) + 1).astype(np.float32) / 255
    return shares[:, :-1], shares[:, -1]


def read_document(db: Database, number: int) -> Document:
    """Returns a document as the model read it, with its mentions."""
    document = as_document(document_row(db, number), read_text(db, number))
    mentions = (as_mention(row, document.id, document.text) for row in mention_rows(db, number))
    return replace(document, mentions=tuple(mentions))


def given_document(db: Database, number: int) -> Document:
    return as_document(document_row(db, number), given_text(db, number))


def stored_page(db: Database, number: int) -> Page:
    """Returns a document as the model read it, with its mentions and sentences."""
    document = read_document(db, number)
    query = "SELECT sentences, languages FROM stored_texts WHERE document = ?"
    spans, mixed = db.run(query, number).fetchone()
    bounds = np.frombuffer(spans, "<i4").reshape(-1, 2).tolist()
    languages = mixed.split() if mixed else [document.language or "en"] * len(bounds)
    sentences = [
        split_words(document.text, start, end, language)
        for (start, end), language in zip(bounds, languages, strict=True)
    ]
    return Page(document, sentences)


def numbers_in(rows: Iterable[sqlite3.Row], kind: Kind) -> Ints:
    """Returns the cluster or the event of each mention, or OPEN where it has none."""
    return np.array([row[kind.name] or OPEN for row in rows], int)


def vector_flags(db: Database, number: int, mentions: int) -> tuple[Flags, Flags]:
    """Returns which of a document's mentions, and which of its sentences, have vectors."""
    packed = db.value("SELECT sketched FROM stored_texts WHERE document = ?", number)
    flags = np.unpackbits(np.frombuffer(packed, np.uint8)).astype(bool)
    return flags[:mentions], flags[mentions:]


def load(db: Database, number: int, width: int) -> Stored:
    """Returns a document with its reports, and its vectors restored to this width."""
    row, page = document_row(db, number), stored_page(db, number)
    mentions = mention_rows(db, number)
    query = "SELECT sketches, glosses FROM stored_texts WHERE document = ?"
    sketches, glosses = db.run(query, number).fetchone()
    linked, has_vector = vector_flags(db, number, len(mentions))
    has_vector = has_vector[: len(page.sentences)]
    rows = np.arange(has_vector.sum() + len(VIEWS) * linked.sum())
    vectors, gain = restore(sketches, row["digest"], len(rows), width)
    reports = db.column(
        "SELECT report FROM stored_reports WHERE document = ? ORDER BY start, end", number
    )
    spans = np.array([locate(page.sentences, m) for m in page.document.mentions or ()], int)
    found = spans.reshape(-1, 3), judged(mentions)[0], linked, has_vector
    unpacked = tuple(map(unpack_report, reports))
    read = Read(page, *found, vectors, rows, gain, unpacked, glosses=unpack_glosses(glosses))
    places = numbers_in(mentions, CLUSTER), numbers_in(mentions, EVENT)
    return Stored(number, row["story"], row["original"], read, *places)


def insert(db: Database, given: Document, read: Document, story: int, original: int | None) -> int:
    """Writes a document as it was given and as it was read, without its mentions or vectors.

    With no `original` it is the first of its copies.
    """
    text = read.text
    number = db.insert(
        "stored_documents",
        id=str(given.id),
        numeric=isinstance(given.id, int),
        digest=digest(given),
        title=given.title,
        date=day_text(given.date),
        source=given.source,
        url=given.url,
        story=story,
        original=original or 0,
        characters=len(text),
        passed_over=json.dumps(read.passed_over, separators=(",", ":")),
        language=read.language,
    )
    if original is None:
        db.update("stored_documents", number, {"original": number})
    packed = pack_read_text(text, given.text)
    db.run(
        "INSERT INTO stored_texts VALUES (?, ?, ?, x'', x'', x'', NULL, NULL)",
        number,
        given.text,
        packed,
    )
    db.touch("documents", number)
    db.touch("stories", story)
    return number


def _vectors(read: Read, seed: bytes) -> tuple[bytes, bytes, bytes]:
    """Returns a document's packed sentence spans, its sketches, and the flags of what has one."""
    spans = np.array([(words.starts[0], words.ends[-1]) for words in read.page.sentences], "<i4")
    budget = min(_BYTES_PER_CHARACTER * len(read.page.document.text), _BYTES_PER_DOCUMENT)
    room = budget // len(read.rows)
    sketches = sketch(read.vectors, seed, min(max(room, _LEAST_BYTES), _MOST_BYTES))
    return spans.tobytes(), sketches, np.packbits(np.append(read.linked, read.has_vector)).tobytes()


def replace_vectors(db: Database, number: int, read: Read) -> None:
    row, languages = document_row(db, number), [words.language for words in read.page.sentences]
    db.run(
        """UPDATE stored_texts SET sentences = ?, sketches = ?, sketched = ?, languages = ?,
        glosses = ? WHERE document = ?""",
        *_vectors(read, row["digest"]),
        None if set(languages) == {row["language"]} else " ".join(languages),
        pack_glosses(read.glosses),
        number,
    )


class Placing(NamedTuple):
    """This says where a mention stands in the store. The fields are columns of its row."""

    cluster: int
    judged: bytes
    event: int | None
    tie: int
    corrected: bool


def write_contents(
    db: Database,
    number: int,
    given: Document,
    mentions: Iterable[Mention],
    placings: Iterable[Placing],
    reports: Sequence[Report] = (),
) -> None:
    """Writes a document's mentions, reports and figures, in the place of any that it has."""
    _delete_contents(db, number)
    can_cut = sql_can_cut(given.text)
    rows = (
        (
            number,
            mention.start,
            mention.end,
            cluster,
            None if can_cut else given.text[mention.start : mention.end],
            mention.type,
            *(mention.sentence_span or (mention.start, mention.end)),
            *cells,
        )
        for mention, (cluster, *cells) in zip(mentions, placings, strict=True)
    )
    db.executemany(f"INSERT INTO stored_mentions VALUES ({', '.join('?' * 12)})", rows)
    text = read_text(db, number) if reports else ""
    for report in reports:
        cells = number, *report.mentions[0], report.is_main, pack_report(report)
        db.run("INSERT INTO stored_reports VALUES (?, ?, ?, ?, ?)", *cells)
        for kind, value, start, end, mention in report.figures:
            figure = number, *mention, kind, float(value), tidy(text[start:end]), start, end
            db.run("INSERT INTO stored_figures VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *figure)


def _delete_contents(db: Database, number: int) -> None:
    for table in ("stored_mentions", "stored_reports", "stored_figures"):
        db.run(f"DELETE FROM {table} WHERE document = ?", number)


def touch_contents(db: Database, documents: str, *values: object) -> None:
    """Touches the clusters and events that have a mention in the documents of an SQL expression."""
    for kind in (CLUSTER, EVENT):
        db.run(
            f"""INSERT OR IGNORE INTO touched_{kind.plural} SELECT {kind.name} FROM stored_mentions
            WHERE document IN {documents} AND {kind.name} NOT NULL""",
            *values,
        )


def delete(db: Database, number: int) -> None:
    """Deletes a document. It touches its story, and its and its copies' clusters and events."""
    row = document_row(db, number)
    copies = db.column("SELECT number FROM stored_documents WHERE original = ?", number)
    for document in {number, *copies}:
        touch_contents(db, "(?)", document)
    db.touch("stories", row["story"])
    _delete_contents(db, number)
    db.run("DELETE FROM stored_texts WHERE document = ?", number)
    db.run("DELETE FROM stored_documents WHERE number = ?", number)
    first = min(set(copies) - {number}, default=None)
    db.run("UPDATE stored_documents SET original = ? WHERE original = ?", first, number)
