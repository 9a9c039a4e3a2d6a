"""Reads a file a piece at a time: unzipped, decoded and within its size limit."""

import gzip
import io
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from escr_jax.errors import InputError
from escr_jax.limits import CELL_CHARACTERS, FILE_BYTES, check_cell

STANDARD_INPUT = Path("-")
_CHUNK = 2**20
_GZIP = b"\x1f\x8b"


def read_limited(file: IO[bytes], place: object, most: float) -> Iterator[bytes]:
    """Yields a file's chunks, and refuses the file once it exceeds `most` bytes."""
    size = 0
    while chunk := file.read(_CHUNK):
        check_size(place, size := size + len(chunk), most)
        yield chunk


def check_size(place: object, size: int, most: float) -> None:
    if size > most:
        raise InputError(
            f"{place}: it holds more than the limit of {most // 10**6:,} MB, once unpacked. "
            "Check that it is the right file, and cut it into smaller ones."
        )


def checked_encoding(encoding: str | None) -> str:
    """Returns the encoding that the user named, or else UTF-8."""
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, UnicodeError):
        raise InputError(
            f"--encoding={encoding}: no such encoding. Try utf-8, utf-16, cp1252 or latin-1."
        ) from None
    return encoding or "utf-8"


def not_decoded(place: object, encoding: str | None) -> InputError:
    return InputError(
        f"{place}: the text is not {encoding or 'UTF-8'}. Save it as UTF-8, or name its encoding, "
        "as in --encoding=cp1252, --encoding=utf-16 or, with no BOM, --encoding=utf-16-le."
    )


@dataclass(frozen=True)
class Source:
    """This is a file to read, with its encoding and its size limit."""

    path: Path
    encoding: str | None = None
    most_bytes: float = FILE_BYTES
    name: str = ""  # for messages, where the path is that of a temporary copy

    def __str__(self) -> str:
        return self.name or str(self.path)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Opens the file, and unzips it if its name ends in .gz."""
        try:
            check_size(self, self.path.stat().st_size, self.most_bytes)
            opener = gzip.open if self.path.suffix.lower() == ".gz" else open
            with opener(self.path, "rb") as file:
                yield file  # type: ignore[misc]
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{self}: not a whole gzip file ({error}). Copy it again.") from None
        except OSError as error:
            cause = error.strerror or error
            raise InputError(f"{self}: cannot be read ({cause}). Check the path.") from None

    def chunks(self, longest: int = _CHUNK) -> Iterator[str]:
        """Yields each line with its line break as written, and a long line in pieces."""
        encoding, line, size = checked_encoding(self.encoding), 1, 0
        try:
            with self.open() as file, io.TextIOWrapper(file, encoding, newline="") as text:
                while chunk := text.readline(longest):
                    # English in UTF-16 passes for UTF-8, with a zero beside each letter.
                    if not size and "\0" in chunk[:4]:
                        raise self._not_decoded(1)
                    yield chunk if size else chunk.removeprefix("\ufeff")
                    check_size(self, size := size + len(chunk), self.most_bytes)
                    line += chunk.endswith("\n")
        except UnicodeDecodeError as error:
            raise self._not_decoded(line + error.object.count(b"\n", 0, error.start)) from None
        except UnicodeError:
            raise self._not_decoded(line) from None

    def lines(self) -> Iterator[str]:
        for number, line in enumerate(self.chunks(CELL_CHARACTERS + 1), 1):
            if len(line) > CELL_CHARACTERS:
                check_cell(f"{self}, line {number}", len(line))
            yield line

    def _not_decoded(self, line: int) -> InputError:
        return not_decoded(f"{self}, line {line}", self.encoding)

    def read_bytes(self, most: int) -> bytes:
        """Returns the whole file, for a format that cannot be read a piece at a time."""
        with self.open() as file:
            return b"".join(read_limited(file, self, most))

    @contextmanager
    def rereadable(self) -> Iterator["Source"]:
        """Yields this source or, for standard input and other pipes, a temporary copy of it."""
        standard = self.path == STANDARD_INPUT
        if not standard and (self.path.is_file() or not self.path.exists()):
            yield self
            return
        with tempfile.TemporaryDirectory() as folder:
            copy, name = Path(folder, self.path.name), "standard input" if standard else str(self)
            with sys.stdin.buffer if standard else self.path.open("rb") as pipe:
                start = pipe.read(len(_GZIP))
                if start == _GZIP and copy.suffix != ".gz":
                    copy = copy.with_name(f"{copy.name}.gz")
                with copy.open("wb") as file:
                    file.write(start)
                    shutil.copyfileobj(pipe, file)
            yield replace(self, path=copy, name=name)


def read_text(path: Path, encoding: str | None = None) -> str:
    return "".join(Source(path, encoding).chunks())
