"""This is an array that may be too large to hold in memory."""

import ctypes
import mmap
import platform
import tempfile
import weakref
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from escr_jax.errors import writing_temporary_files

IN_MEMORY = 2**27  # bytes
_READS_BETWEEN_RELEASES = 16


def _close(file: IO[bytes]) -> None:
    with suppress(OSError):  # after a full disk, which `append` has reported
        file.close()


class Rows:
    """This collects the rows of a `LargeArray`, for a caller that has them a few at a time."""

    def __init__(self, dtype: DTypeLike) -> None:
        self.file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        self.close = weakref.finalize(self, _close, self.file)  # also if a fault drops the rows
        self._dtype, self._count = dtype, 0

    def append(self, block: NDArray[Any]) -> slice:
        """Adds a block of rows, and returns where they stand."""
        with writing_temporary_files():
            self.file.write(np.asarray(block, self._dtype).tobytes())
            self.file.flush()
        self._count += len(block)
        return slice(self._count - len(block), self._count)


class LargeArray:
    """This is a read-only table of rows. A large one lives in a nameless temporary file.

    It is indexed as a NumPy array is, and pickles with its values.
    """

    def __init__(
        self, blocks: "Iterable[NDArray[Any]] | Rows", width: int, dtype: DTypeLike
    ) -> None:
        self.width, self._reads = width, count(1)
        self._map: mmap.mmap | None = None
        rows = blocks if isinstance(blocks, Rows) else Rows(dtype)
        try:
            for block in () if isinstance(blocks, Rows) else blocks:
                rows.append(block)
            if rows.file.tell() > IN_MEMORY:
                self._map = mmap.mmap(rows.file.fileno(), 0, access=mmap.ACCESS_READ)
            rows.file.seek(0)
            self._rows = np.frombuffer(self._map or rows.file.read(), dtype).reshape(-1, width)
        finally:
            rows.close()
        if platform.libc_ver()[0] == "glibc":  # the blocks left holes that nothing large can use
            ctypes.CDLL(None).malloc_trim(0)

    def __getitem__(self, index: Any) -> NDArray[Any]:
        rows = self._rows
        taken = rows.take(index, 0) if isinstance(index, np.ndarray) else rows[index].copy()
        due = next(self._reads) % _READS_BETWEEN_RELEASES == 0
        if due and self._map and hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)  # what was read is left to the system's cache
        return taken

    def __reduce__(self) -> tuple[Any, ...]:
        return LargeArray, ([self._rows], self.width, self._rows.dtype)
