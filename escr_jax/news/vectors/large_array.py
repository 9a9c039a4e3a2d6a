"""An array that may be larger than memory should hold. All that saves memory is in here."""

import ctypes
import mmap
import platform
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from escr_jax.errors import InputError

IN_MEMORY = 2**27  # bytes
_READS_BETWEEN_RELEASES = 16


class LargeArray:
    """A read-only table, made of blocks of rows. A large one lives in a nameless temporary file.

    It is indexed as a NumPy array is, and pickles with its values.
    """

    def __init__(self, blocks: Iterable[NDArray[Any]], width: int, dtype: DTypeLike) -> None:
        self.width, self._reads = width, count(1)
        self._map: mmap.mmap | None = None
        file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        try:
            for block in blocks:
                _write(file, np.asarray(block, dtype).tobytes())
            if file.tell() > IN_MEMORY:
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            file.seek(0)
            self._rows = np.frombuffer(self._map or file.read(), dtype).reshape(-1, width)
        finally:
            with suppress(OSError):  # after a full disk, which `_write` has reported
                file.close()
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


def _write(file: Any, data: bytes) -> None:
    try:
        file.write(data)
        file.flush()
    except OSError as error:
        raise InputError(
            f"{tempfile.gettempdir()}: temporary files cannot be written ({error.strerror}). "
            "Make room, or set TMPDIR to another folder."
        ) from None
