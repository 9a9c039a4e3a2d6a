"""Keeps read articles on disk, so that a later run reads only what is new."""

import hashlib
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from escr_jax.errors import InputError

FORMAT = 2  # Raise it when the layout of the file changes.
_SECONDS_BETWEEN_COMMITS = 2
_SECONDS_TO_WAIT = 60  # for another run that is writing


class Cache:
    """This stores bytes by key. It writes in short transactions, so that runs can share a file."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database, self._path, self._committed = database, path, time.monotonic()
        self._waiting: list[tuple[bytes, bytes]] = []
        with _naming(path):
            database.execute(
                "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)"
            )

    def get(self, key: object) -> bytes | None:
        query = "SELECT value FROM entries WHERE key = ?"
        with _naming(self._path):
            row = self._database.execute(query, (_digest(key),)).fetchone()
            return row and zlib.decompress(row[0])

    def put(self, key: object, value: bytes) -> None:
        self._waiting.append((_digest(key), zlib.compress(value, 0)))  # only for its checksum
        if time.monotonic() - self._committed > _SECONDS_BETWEEN_COMMITS:
            self.commit()

    def commit(self) -> None:
        with _naming(self._path), self._database:
            self._database.executemany("REPLACE INTO entries VALUES (?, ?)", self._waiting)
        self._waiting, self._committed = [], time.monotonic()


def _digest(key: object) -> bytes:
    return hashlib.sha256(ascii(key).encode()).digest()[:16]


@contextmanager
def open_cache(folder: Path, maker: object) -> Iterator[Cache]:
    """Opens the cache of one `maker`, which identifies what encodes. Each has a separate file."""
    path = folder / f"encoded-{FORMAT}-{_digest(maker).hex()}.sqlite"
    with _naming(path):
        folder.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT)
    with closing(database):
        cache = Cache(database, path)
        try:
            yield cache
        finally:
            cache.commit()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Names the cache in a fault. It wraps each single use, as a run has several caches open."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise InputError(
            f"{path}: the cache cannot be written ({error}). Make room, or choose another --cache."
        ) from None
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise InputError(f"{path}: the cache is damaged ({error}). Delete this file.") from None
