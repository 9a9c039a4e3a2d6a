"""Room for more vectors than memory should hold: a nameless temporary file, once they are many."""

import mmap
import tempfile
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import IO, Any

import numpy as np

from escr_jax.corpus import Ints, Pairs
from escr_jax.errors import InputError

IN_MEMORY = 2**27  # bytes
_READS_BETWEEN_RELEASES = 16


class MappedRows:
    """A file as rows of bytes. What was read is soon left to the system's cache again."""

    def __init__(self, file: IO[bytes], width: int) -> None:
        self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._rows, self._reads = np.frombuffer(self._map, np.int8).reshape(-1, width), count(1)

    def take(self, rows: Ints, axis: int) -> Ints:
        taken = self._rows.take(rows, axis)
        if next(self._reads) % _READS_BETWEEN_RELEASES == 0 and hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)
        return taken


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # after a full disk, which `add` has reported
        file.close()


class Shelf:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        self._size, self._reading = 0, threading.Lock()
        weakref.finalize(self, _discard, self._file)

    def add(self, data: bytes) -> slice:
        """Returns its place."""
        try:
            self._file.seek(self._size)
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise InputError(
                f"{tempfile.gettempdir()}: temporary files cannot be written ({error.strerror}). "
                "Make room, or set TMPDIR to another folder."
            ) from None
        self._size += len(data)
        return slice(self._size - len(data), self._size)

    def read(self, place: slice) -> bytes:
        with self._reading:
            self._file.seek(place.start)
            return self._file.read(place.stop - place.start)

    def rows(self, width: int) -> Ints | MappedRows:
        """All that was added, as [N, width] bytes."""
        if self._size > IN_MEMORY:
            return MappedRows(self._file, width)
        return np.frombuffer(self.read(slice(0, self._size)), np.int8).reshape(-1, width)


def set_aside(pairs: Pairs) -> Callable[[], Pairs]:
    """Shelve pairs that are not needed for a while. The result gives them back, read-only."""
    shelf, size = Shelf(), pairs.size
    columns: tuple[Any, ...] = (pairs.first, pairs.second, pairs.probability)
    places = [(shelf.add(column.tobytes()), column.dtype) for column in columns]
    return lambda: Pairs(size, *(np.frombuffer(shelf.read(at), dtype) for at, dtype in places))
