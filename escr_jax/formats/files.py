"""Reading text, and writing files whole or not at all."""

import gzip
import io
import os
import shutil
import tempfile
import uuid
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

from escr_jax.errors import InputError
from escr_jax.limits import FILE_BYTES

_CHUNK = 2**20


def suffix(path: Path) -> str:
    """The ending that says what a file holds: .csv for A.CSV.gz too."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_limited(file: IO[bytes] | gzip.GzipFile, place: object, most: int) -> Iterator[bytes]:
    """A file's chunks, up to a refusal after `most` bytes."""
    size = 0
    while chunk := file.read(_CHUNK):
        if (size := size + len(chunk)) > most:
            raise _too_large(place, most)
        yield chunk


def _too_large(place: object, most: int) -> InputError:
    return InputError(
        f"{place}: it holds more than the limit of {most // 10**6:,} MB, once unpacked. "
        "Check that it is the right file, and cut it into smaller ones."
    )


def _read_bytes(path: Path) -> bytes:
    if path.stat().st_size > FILE_BYTES:
        raise _too_large(path, FILE_BYTES)
    with path.open("rb") as file:
        data = b"".join(read_limited(file, path, FILE_BYTES))
    if path.suffix.lower() != ".gz":
        return data
    # Measured first, so that a refusal takes no memory.
    deque(read_limited(gzip.GzipFile(fileobj=io.BytesIO(data)), path, FILE_BYTES), maxlen=0)
    return gzip.decompress(data)


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text, unzipped if its name ends in .gz, with no newline translation."""
    try:
        text = _read_bytes(path).decode(encoding or "utf-8").removeprefix("\ufeff")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: not a whole gzip file ({error}). Copy it again.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except UnicodeDecodeError as error:
        raise _not_decoded(path, error.object.count(b"\n", 0, error.start) + 1, encoding) from None
    except (LookupError, UnicodeError):
        raise InputError(
            f"--encoding={encoding}: no such encoding. Try utf-8, utf-16, cp1252 or latin-1."
        ) from None
    if "\0" in text[:4]:  # English in UTF-16 passes for UTF-8, with a zero beside each letter
        raise _not_decoded(path, 1, encoding)
    return text


def _not_decoded(path: Path, line: int, encoding: str | None) -> InputError:
    return InputError(
        f"{path}, line {line}: the text is not {encoding or 'UTF-8'}. Save it as UTF-8, or "
        "name its encoding, as in --encoding=cp1252 or --encoding=utf-16."
    )


def check_writable(path: Path) -> None:
    """Refuse a bad output path now, and not after the long work."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file to write.")
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(0, "it is read-only")
        if path.is_file() or not path.exists():  # a device or a pipe needs no draft beside it
            existing = next(parent for parent in path.resolve().parents if parent.exists())
            tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise _not_written(path, error) from None


def _not_written(path: Path, error: OSError) -> InputError:
    return InputError(
        f"{path}: cannot be written ({error.strerror}). Make room, or choose another place."
    )


def encode_text(text: str) -> bytes:
    """UTF-8. A lone surrogate, which JSON can carry and UTF-8 cannot, becomes its JSON escape."""
    return text.encode("utf-8", "backslashreplace")


def write_file(path: Path, content: str | bytes | Iterable[str]) -> None:
    """Replace `path` in one step, so that a fault leaves the earlier file as it was."""
    parts = [content] if isinstance(content, str | bytes) else content

    def fill(file: IO[bytes]) -> None:
        packed = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", fileobj=file, mtime=0) if packed else nullcontext(file) as out:
            out.writelines(encode_text(part) if isinstance(part, str) else part for part in parts)

    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            with path.open("wb") as file:
                fill(file)
        else:
            _replace(path.resolve(), fill)
    except OSError as error:
        raise _not_written(path, error) from None


def _replace(target: Path, fill: Callable[[IO[bytes]], None]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name:.40}.{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            fill(file)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def check_format(path: Path, found: Any, current: int) -> None:
    """Refuse a stored file whose format version this release does not know."""
    if type(found) is not int or not 1 <= found <= current:
        raise InputError(
            f"{path}: it has format {found}, and this release reads up to format {current}. "
            "If a newer release wrote it, upgrade escr-jax."
        )
