"""A file to read, a piece at a time: unzipped, decoded and within its limit."""

import codecs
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
from escr_jax.limits import FILE_BYTES, check_cell

STANDARD_INPUT = Path("-")
_CHUNK = 2**20
_GZIP = b"\x1f\x8b"


def read_limited(file: IO[bytes], place: object, most: float) -> Iterator[bytes]:
    """A file's chunks, up to a refusal after `most` bytes."""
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


@dataclass(frozen=True)
class Source:
    path: Path
    encoding: str | None = None
    most_bytes: float = FILE_BYTES
    name: str = ""  # for messages, where the path is that of a temporary copy

    def __str__(self) -> str:
        return self.name or str(self.path)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Unzipped, if its name ends in .gz."""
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

    def chunks(self) -> Iterator[str]:
        """The text, with no newline translation."""
        encoding, line = self.encoding or "utf-8", 1
        try:
            with self.open() as file:
                data = _marked(read_limited(file, self, self.most_bytes), "".encode(encoding))
                for n, text in enumerate(codecs.iterdecode(data, encoding)):
                    # English in UTF-16 passes for UTF-8, with a zero beside each letter.
                    if n == 0 and "\0" in text[:4]:
                        raise self._not_decoded(1)
                    yield text if n else text.removeprefix("\ufeff")
                    line += text.count("\n")
        except UnicodeDecodeError as error:
            raise self._not_decoded(line + error.object.count(b"\n", 0, error.start)) from None
        except (LookupError, UnicodeError):
            raise InputError(
                f"--encoding={encoding}: no such encoding. Try utf-8, utf-16, cp1252 or latin-1."
            ) from None

    def lines(self) -> Iterator[str]:
        last, count = "", 1
        for chunk in self.chunks():
            if "\n" in chunk or "\r" in chunk:
                *whole, last = io.StringIO(last + chunk, newline="").readlines()
                yield from whole
                count += len(whole)
            else:
                last += chunk
            check_cell(f"{self}, line {count}", len(last))
        yield from io.StringIO(last, newline="")

    def _not_decoded(self, line: int) -> InputError:
        return InputError(
            f"{self}, line {line}: the text is not {self.encoding or 'UTF-8'}. Save it as UTF-8, "
            "or name its encoding, as in --encoding=cp1252 or --encoding=utf-16."
        )

    @contextmanager
    def rereadable(self) -> Iterator["Source"]:
        """Itself or, for standard input and other pipes, a temporary copy."""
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


def _marked(chunks: Iterator[bytes], bom: bytes) -> Iterator[bytes]:
    """A stream in UTF-16 or UTF-32 needs the BOM that whole bytes can do without."""
    first = next(chunks, b"")
    yield first if first.startswith((bom, bom[::-1])) else bom + first
    yield from chunks


def read_text(path: Path, encoding: str | None = None) -> str:
    return "".join(Source(path, encoding).chunks())
