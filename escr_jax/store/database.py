"""This opens the store's SQLite file, changes it all or nothing, and explains its faults."""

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

FORMAT = 2
_APPLICATION = int.from_bytes(b"escr")
_SECONDS_TO_WAIT = 5  # for another writer
_TOUCHED_TABLES = ("touched_clusters", "touched_events", "touched_stories", "touched_documents")


class Database(sqlite3.Connection):
    """This is a connection to a store.

    A change *touches* clusters, events, stories and documents: it notes their numbers in temporary
    tables. What was touched is then described anew, and makes up the outputs.
    """

    path: Path
    lasting = True  # false for the temporary store of a run that names none
    done: str | None = None  # a sentence on what this connection has committed
    _warned = False

    def value(self, query: str, *values: object) -> Any:
        """Returns the first cell of a query's result, or None."""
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

    def drop_meta(self, name: str) -> None:
        self.run("DELETE FROM meta WHERE name = ?", name)

    def touch(self, kind: str, number: int) -> None:
        """Notes a cluster, event, story or document for describing and for the outputs."""
        self.run(f"INSERT OR IGNORE INTO touched_{kind} VALUES (?)", number)

    def forget_touched(self) -> None:
        for table in _TOUCHED_TABLES:
            self.run(f"DELETE FROM {table}")

    def settings(self) -> NewsConfig:
        """Returns the settings of the latest addition, so that a correction needs no model."""
        return NewsConfig.from_stored(json.loads(self.meta("settings") or "{}"), self.path)

    def note_settings(self, config: NewsConfig) -> None:
        self.set_meta(settings=json.dumps(dataclasses.asdict(config)))

    @contextmanager
    def writing(self, done: str | None = None) -> Iterator[None]:
        """Runs one transaction, during which readers go on seeing the store as it was.

        `done` says what it changes, for the message of any fault that comes after the commit.
        """
        if self.lasting:
            check_writable(self.path)
        self.execute("BEGIN IMMEDIATE")
        before = self.done
        try:
            yield
            if changed := self.in_transaction:
                self.done = done or before  # first, as Ctrl-C can arrive while SQLite commits
                self.commit()
        except BaseException as error:
            if self.in_transaction or isinstance(error, sqlite3.Error):
                self.done = before
                self.rollback()
            raise
        if self.lasting and changed:
            self._write_through()

    def _write_through(self) -> None:
        """Moves the log's pages into the file itself, so that a copy of the file alone is whole."""
        _, logged, moved = self.run("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        if moved < logged and not self._warned:
            self._warned = True
            log.warning(
                "%s: another program is reading it, so the change is in its -wal file for now. "
                "To copy the store, use escr-store backup.",
                self.path,
            )

    def scrub(self) -> bool:
        """Rewrites the file and empties its log, where old rows linger.

        It returns False if another program's reading kept the log from being emptied.
        """
        self.execute("VACUUM")
        return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")


def _cause(error: sqlite3.Error) -> str | None:
    """Returns the cause and remedy of a fault that is not a mistake in our own code."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_BUSY:
        return "another program is writing to this store. Try again when it has finished."
    if code == sqlite3.SQLITE_NOTADB:
        return "this file is not an event store. Name another one."
    if code == sqlite3.SQLITE_CORRUPT:
        return f"the store is damaged ({error}). Restore it from a copy."
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return f"{error}. Make room beside it and in the temporary folder."
    if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        return f"{error}. Even to read a store, you need leave to write in its folder."
    return None


@contextmanager
def connect(path: Path, *, create: bool = False) -> Iterator[Database]:
    """Opens a store. SQLite's faults inside the block become InputErrors.

    Any fault that follows a commit gets a note on what did change.
    """
    if create:
        check_place(path)
    elif not path.is_file():
        raise InputError(f"{path}: there is no such store. Check the path, or add articles to it.")
    database = None
    try:
        database = sqlite3.connect(
            path.absolute(), timeout=_SECONDS_TO_WAIT, isolation_level=None, factory=Database
        )
        with closing(database):
            database.path = path
            _prepare(database, create)
            yield database
    except BaseException as error:
        done = database and database.done
        if isinstance(error, sqlite3.Error) and (cause := _cause(error)):
            raise InputError(f"{path}: {cause} {done or 'The store is as it was.'}") from None
        if done:
            error.add_note(f"{path}: {done}")
        raise


def check_place(path: Path) -> None:
    """Refuses a path for a store whose folder does not exist, which is likely to be mistyped."""
    if not path.absolute().parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}. Check the path, or make it.")
    check_writable(path)


@contextmanager
def temporary_store() -> Iterator[Database]:
    """Opens an empty store in a nameless temporary file."""
    try:
        with closing(sqlite3.connect("", isolation_level=None, factory=Database)) as database:
            database.path, database.lasting = Path(tempfile.gettempdir()), False
            _prepare(database, create=True)
            yield database
    except sqlite3.OperationalError as error:
        if not _cause(error):
            raise
        raise InputError(
            f"the events cannot be kept in the temporary folder ({error}). "
            "Make room, or set TMPDIR to another folder."
        ) from None


def _prepare(database: Database, create: bool) -> None:
    database.row_factory = sqlite3.Row
    if create and not database.value("SELECT count(*) FROM sqlite_master"):
        _create_tables(database)
    if database.value("PRAGMA application_id") != _APPLICATION:
        raise InputError(f"{database.path}: this file is not an event store. Name another one.")
    check_format(database.path, database.value("PRAGMA user_version"), FORMAT)
    database.execute("PRAGMA cache_size = -32000")
    if database.lasting:
        database.execute("PRAGMA synchronous = FULL")
        database.execute("PRAGMA secure_delete = ON")
    for table in _TOUCHED_TABLES:
        database.execute(f"CREATE TEMP TABLE {table} (number INTEGER PRIMARY KEY)")
    # A temporary store lists its documents, and each event's mentions, in the order of the input.
    database.execute("CREATE TEMP TABLE input_order (id TEXT PRIMARY KEY, position) WITHOUT ROWID")


def schema_statements() -> list[str]:
    return Path(__file__).with_name("schema.sql").read_text("utf-8").split(";\n")


def _create_tables(database: Database) -> None:
    database.execute("PRAGMA journal_mode = WAL")
    with database.writing():
        if database.value("SELECT count(*) FROM sqlite_master"):
            return  # Another writer came first.
        for statement in schema_statements():
            database.execute(statement)
        database.execute(f"PRAGMA application_id = {_APPLICATION}")
        database.execute(f"PRAGMA user_version = {FORMAT}")
    if database.lasting:
        log.warning("%s did not exist: it is a new store.", database.path)
