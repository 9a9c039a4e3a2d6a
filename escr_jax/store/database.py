"""The store's SQLite file: opening it, changing it all or nothing, and its faults."""

import dataclasses
import json
import sqlite3
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from escr_jax.config import NewsConfig
from escr_jax.errors import InputError
from escr_jax.formats.files import check_format, check_writable
from escr_jax.progress import log

FORMAT = 1
_APPLICATION = int.from_bytes(b"escr")
_SECONDS_TO_WAIT = 5  # for another writer
_SCRATCH = ("touched_events", "touched_stories", "touched_documents")


class Database(sqlite3.Connection):
    path: Path

    def value(self, query: str, *values: object) -> Any:
        """The first cell, or None."""
        row = self.execute(query, values).fetchone()
        return row[0] if row else None

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.execute(query, values)]

    def run(self, query: str, *values: object) -> sqlite3.Cursor:
        return self.execute(query, values)

    def insert(self, table: str, **cells: object) -> int:
        marks = ", ".join("?" * len(cells))
        query = f"INSERT INTO {table} ({', '.join(cells)}) VALUES ({marks})"
        return self.run(query, *cells.values()).lastrowid or 0

    def update(self, table: str, number: int, cells: Mapping[str, object]) -> None:
        names = ", ".join(f"{name} = ?" for name in cells)
        self.run(f"UPDATE {table} SET {names} WHERE number = ?", *cells.values(), number)

    def meta(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def set_meta(self, **values: object) -> None:
        self.executemany("REPLACE INTO meta VALUES (?, ?)", values.items())

    def touch(self, kind: str, number: int) -> None:
        """Note one of the events, stories or documents for describing, and for the outputs."""
        self.run(f"INSERT OR IGNORE INTO touched_{kind} VALUES (?)", number)

    def settings(self) -> NewsConfig:
        """Those of the latest addition, so that a correction needs no model."""
        return NewsConfig(**json.loads(self.meta("settings") or "{}"))

    def note_settings(self, config: NewsConfig) -> None:
        self.set_meta(settings=json.dumps(dataclasses.asdict(config)))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction. Readers go on seeing the store as it was before."""
        check_writable(self.path)
        self.execute("BEGIN IMMEDIATE")
        with self:
            yield

    def scrub(self) -> None:
        """Rewrite the file and empty its log, where old versions of rows linger."""
        self.execute("VACUUM")
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            log.warning("%s: what was removed stays on disk until its readers close it.", self.path)


def _fault(path: Path, error: sqlite3.Error) -> InputError | None:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_BUSY:
        cause = "another program is writing to this store. Try again when it has finished."
    elif code == sqlite3.SQLITE_NOTADB:
        cause = "this file is not an event store. Name another one."
    elif code == sqlite3.SQLITE_CORRUPT:
        cause = f"the store is damaged ({error}). Restore it from a copy."
    elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        cause = f"{error}. The store is as it was. Make room beside it and in the temporary folder."
    elif code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        cause = f"{error}. Even to read a store, you need leave to write in its folder."
    else:
        return None
    return InputError(f"{path}: {cause}")


@contextmanager
def connect(path: Path, *, create: bool = False) -> Iterator[Database]:
    """SQLite's faults inside the block become InputErrors."""
    if create:
        check_writable(path)
        path.parent.mkdir(parents=True, exist_ok=True)
    elif not path.is_file():
        raise InputError(f"{path}: there is no such store. Check the path, or add articles to it.")
    try:
        opened = sqlite3.connect(
            path.absolute(), _SECONDS_TO_WAIT, isolation_level=None, factory=Database
        )
        with closing(opened) as database:
            database.path, database.row_factory = path, sqlite3.Row
            _prepare(database, create)
            yield database
    except sqlite3.Error as error:
        if fault := _fault(path, error):
            raise fault from None
        raise


@contextmanager
def scratch(config: NewsConfig) -> Iterator[Database]:
    """An empty store in a nameless temporary file."""
    folder = Path(tempfile.gettempdir())
    try:
        with closing(sqlite3.connect("", isolation_level=None, factory=Database)) as database:
            database.path, database.row_factory = folder / "events", sqlite3.Row
            _prepare(database, create=True)
            database.note_settings(config)
            yield database
    except sqlite3.OperationalError as error:
        if not _fault(folder, error):
            raise
        raise InputError(
            f"the events cannot be kept in the temporary folder ({error}). "
            "Make room, or set TMPDIR to another folder."
        ) from None


def _prepare(database: Database, create: bool) -> None:
    def is_empty() -> bool:
        return not database.value("SELECT count(*) FROM sqlite_master")

    if create and is_empty():
        database.execute("PRAGMA journal_mode = WAL")
        with database.writing():
            if is_empty():  # or another writer came first
                schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
                for statement in schema.split(";\n"):
                    database.execute(statement)
                database.execute(f"PRAGMA application_id = {_APPLICATION}")
                database.execute(f"PRAGMA user_version = {FORMAT}")
    if database.value("PRAGMA application_id") != _APPLICATION:
        raise InputError(f"{database.path}: this file is not an event store. Name another one.")
    check_format(database.path, database.value("PRAGMA user_version"), FORMAT)
    for setting in ("synchronous = FULL", "secure_delete = ON", "cache_size = -32000"):
        database.execute(f"PRAGMA {setting}")
    for table in _SCRATCH:
        database.execute(f"CREATE TEMP TABLE {table} (number INTEGER PRIMARY KEY)")
