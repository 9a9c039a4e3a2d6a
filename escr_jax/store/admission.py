"""This decides which of an input's documents enter a store, and which stored ones they replace."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from escr_jax.corpus import Document, Name, Skipped, renamed, without_gold
from escr_jax.errors import InputError
from escr_jax.formats.inputs.documents import Entry
from escr_jax.formats.inputs.staging import StagedInput
from escr_jax.progress import log
from escr_jax.store import articles
from escr_jax.store.database import Database
from escr_jax.text.placeholders import PLACEHOLDER, placeholders
from escr_jax.text.versions import (
    article_address,
    completed,
    same_at_one_address,
    same_under_one_id,
)

KNOWN = "already in the store"
_SURROGATE = re.compile("[\ud800-\udfff]")


class Admission:
    """This checks a whole input against the store at once, so that a refusal precedes any work."""

    def __init__(self, db: Database, staged: StagedInput) -> None:
        self._db, self._staged = db, staged
        self._skipped: list[Skipped] = []
        self._replaced: list[Name] = []
        self._has_articles = bool(db.value("SELECT 1 FROM stored_documents"))
        if self._has_articles:
            for _, entry in staged.by_date():
                self._admitted(entry, _storable(entry.document))

    def documents(self) -> Iterator[Document]:
        """Yields the new articles and the new versions of stored ones, by date."""
        for position, entry in self._staged.by_date():
            document = _storable(entry.document)
            if document is not entry.document:
                log.warning("document %a: half of a character is read as U+FFFD.", document.id)
            if not self._db.lasting:
                self._db.run("INSERT INTO input_order VALUES (?, ?)", str(document.id), position)
            admitted = self._admitted(entry, document) if self._has_articles else document
            if isinstance(admitted, Skipped):
                self._skipped.append(admitted)
            else:
                yield without_gold(admitted)

    def note_read(self, documents: Iterable[Document], skipped: Iterable[Skipped]) -> None:
        """Takes note of what reading kept and skipped, before any of it is written."""
        self._replaced += [
            document.id for document in documents if articles.number_of(self._db, document.id)
        ]
        self._skipped += skipped

    def skipped(self) -> list[Skipped]:
        """Returns all the documents that were left out, each with its reason."""

        def position(entry: Skipped) -> int:
            query = "SELECT position FROM input_order WHERE id = ?"
            return self._db.value(query, str(entry.doc)) or 0

        return [*self._staged.skipped, *sorted(self._skipped, key=position)]

    def report(self) -> None:
        """Warns if stored articles were replaced."""
        if self._replaced:
            count, first = len(self._replaced), self._replaced[0]
            log.warning("Replaced %d stored articles by new versions (first: %r).", count, first)

    def _admitted(self, entry: Entry, document: Document) -> Document | Skipped:
        """Returns the document to store, or why it is skipped. Another article's id is refused."""
        db = self._db
        number = articles.number_of(db, document.id)
        by_id = entry.named and number is not None
        if not (number := number or (None if entry.named else self._at_same_address(document))):
            return document
        row = articles.document_row(db, number)
        stored = articles.as_document(row, articles.given_text(db, number))
        version = renamed(document, document.id if by_id else stored.id)
        if not (by_id and self._staged.replacing):
            version = completed(version, stored)
        if articles.digest(version) == row["digest"]:
            return Skipped(version.id, KNOWN)
        if placeholders([document]):
            return Skipped(version.id, PLACEHOLDER)
        if by_id and not self._staged.replacing and document.text != stored.text:
            without_furniture = replace(stored, text=articles.read_text(db, number))
            if not same_under_one_id(without_furniture, document):
                raise InputError(
                    f"{entry.origin}: id {document.id!r} is the id of another article in "
                    f"{db.path}, so nothing was added. If the ids only number the rows, leave them "
                    "out with --id_column=''. To put this article in that one's place, add "
                    "--replace (in Python, replace=True)."
                )
        return version

    def _at_same_address(self, document: Document) -> int | None:
        """Returns the number of the stored article that a row with no id is a new version of."""
        db, address = self._db, article_address(document)
        if not address or self._staged.count_at(address) > 1:
            return None
        rows = db.run("SELECT * FROM stored_documents WHERE url = ? LIMIT 2", address).fetchall()
        if len(rows) != 1 or self._staged.has_id(rows[0]["id"]):
            return None
        stored = articles.as_document(rows[0], articles.read_text(db, rows[0]["number"]))
        return rows[0]["number"] if same_at_one_address(stored, document) else None


def _storable(document: Document) -> Document:
    """Replaces each half of a character, which JSON can carry and SQLite cannot."""

    def mended(cell: str) -> str:
        return _SURROGATE.sub("\ufffd", cell)

    cells = {name: getattr(document, name) for name in ("id", "text", "title", "source", "url")}
    broken = {name: mended(cell) for name, cell in cells.items() if _SURROGATE.search(str(cell))}
    if not broken and not any(
        _SURROGATE.search(mention.type or "") for mention in document.mentions or ()
    ):
        return document
    document = replace(document, **broken)  # type: ignore[arg-type]
    mentions = document.mentions and tuple(
        replace(
            mention,
            doc=document.id,
            text=mended(mention.text),
            type=mention.type and mended(mention.type),
        )
        for mention in document.mentions
    )
    return replace(document, mentions=mentions)
