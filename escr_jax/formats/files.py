"""Writes files whole or not at all."""

import gzip
import os
import re
import shutil
import stat
import sys
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any, TypeAlias

from escr_jax.errors import InputError

Content: TypeAlias = str | bytes | Iterable[str | bytes]
STANDARD_OUTPUT = Path("-")
_DATABASE_START, _BESIDE_DATABASE = b"SQLite format 3\0", ("-wal", "-shm", "-journal")
# All control characters but tabs and line breaks, and the marks that reorder what follows them.
_CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def suffix(path: Path) -> str:
    """Returns the ending that says what a file holds, which is .csv for A.CSV.gz too."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def user_cache() -> Path:
    """Returns the folder for what only saves time, and can be deleted whenever the user likes."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "escr-jax"


def check_writable(path: Path) -> None:
    """Refuses a bad output path now, and not after the long work."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file to write.")
    with _writing(path):
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(0, "it is read-only")
        if not _is_stream(path):
            existing = next(parent for parent in path.resolve().parents if parent.exists())
            tempfile.TemporaryFile(dir=existing).close()


def check_not_database(path: Path) -> None:
    """Refuses to write over a store, or over one of the files that SQLite keeps beside it."""
    target = path.resolve()
    if target.name.lower().endswith(_BESIDE_DATABASE):
        raise InputError(f"{path}: SQLite keeps part of a store under such a name. Choose another.")
    if target.is_file():
        with _writing(path), target.open("rb") as file:
            if file.read(len(_DATABASE_START)) == _DATABASE_START:
                raise InputError(f"{path}: this is a store or another database. Choose a new name.")


def check_replaceable(path: Path) -> None:
    """Refuses a bad path for a file that is to take the place of any that is there."""
    check_writable(path)
    check_not_database(path)
    if not (target := path.resolve()).is_file():
        return
    with _writing(path):
        target.open("ab").close()  # fails on Windows while a spreadsheet has it open
        file_status, folder_status = target.stat(), target.parent.stat()
        if folder_status.st_mode & stat.S_ISVTX and os.geteuid() not in (
            0,
            file_status.st_uid,
            folder_status.st_uid,
        ):
            raise PermissionError(0, "in this folder only its owner may replace it")


def _is_stream(path: Path) -> bool:
    """Tells whether a path is a device or a pipe, which is written to and never replaced."""
    return path == STANDARD_OUTPUT or (path.exists() and not path.is_file())


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "standard output" if path == STANDARD_OUTPUT else path
        raise InputError(
            f"{name}: cannot be written ({error.strerror}). Make room, or choose another place."
        ) from None


def encode_text(text: str) -> bytes:
    """Encodes text as UTF-8. A lone surrogate, which UTF-8 cannot carry, becomes a JSON escape."""
    return text.encode("utf-8", "backslashreplace")


def write_file(path: Path, content: Content) -> None:
    """Replaces `path` in one step, so that a fault leaves the earlier file as it was."""
    write_files({path: content})


def write_files(contents: Mapping[Path, Content]) -> None:
    """Writes the files together or not at all. They are kept if a pipe's reader leaves early."""
    drafts = {path: draft_beside(path) for path in contents if not _is_stream(path)}
    try:
        for path, draft in drafts.items():
            check_not_database(path)
            with _writing(path):
                _write_draft(draft, path, contents[path])
        try:
            for path in (path for path in contents if path not in drafts):
                with _writing(path), _open_stream(path) as file:
                    _fill(file, path, map(_without_controls, _parts(contents[path])))
        except BrokenPipeError:
            _replace(drafts)
            raise
        _replace(drafts)
    finally:
        _delete(drafts.values())


def write_results(contents: Mapping[Path, Content]) -> None:
    """Writes the results of long work. After a fault it saves them in the temporary folder."""
    try:
        write_files(contents)
    except InputError as error:
        with suppress(OSError, InputError):
            folder = Path(tempfile.mkdtemp(prefix="escr-"))
            names = {STANDARD_OUTPUT: "output.json"}
            try:
                numbered = enumerate(contents.items(), 1)
                write_files(
                    {
                        folder / f"{n}-{names.get(path, path.name)}": content
                        for n, (path, content) in numbered
                    }
                )
            except InputError:
                folder.rmdir()
                raise
            error = InputError(f"{error} No output has changed, and the results are in {folder}.")
        raise error from None


def draft_beside(path: Path) -> Path:
    """Returns a new hidden path in the same folder, from which a file can take its place."""
    target = path.resolve()
    return target.with_name(f".{target.name:.40}.{uuid.uuid4().hex}.tmp")


def _delete(files: Iterable[Path]) -> None:
    for file in files:
        with suppress(OSError):  # most are gone, or were never made
            file.unlink()


@contextmanager
def _open_stream(path: Path) -> Iterator[IO[bytes]]:
    with nullcontext(sys.stdout.buffer) if path == STANDARD_OUTPUT else path.open("wb") as file:
        yield file


def _parts(content: Content) -> Iterable[str | bytes]:
    return [content] if isinstance(content, str | bytes) else content


def _without_controls(part: str | bytes) -> str | bytes:
    """Escapes control characters, which a terminal would obey. JSON reads these escapes back."""
    if isinstance(part, bytes):
        return part
    return _CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", part)


def _fill(file: IO[bytes], path: Path, parts: Iterable[str | bytes]) -> None:
    packed = path.suffix.lower() == ".gz"
    with gzip.GzipFile("", "wb", fileobj=file, mtime=0) if packed else nullcontext(file) as out:
        out.writelines(encode_text(part) if isinstance(part, str) else part for part in parts)
    file.flush()


def _write_draft(draft: Path, path: Path, content: Content) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("wb") as file:
        _fill(file, path, _parts(content))
        os.fsync(file.fileno())
    if path.exists():
        shutil.copymode(path, draft)


def _replace(drafts: Mapping[Path, Path]) -> None:
    """Moves each draft into place. If one cannot be moved, those before it are put back."""
    earlier = {path: draft_beside(path) for path in list(drafts)[:-1] if path.exists()}
    done = []
    try:
        for path, copy in earlier.items():
            with _writing(path):
                shutil.copy2(path, copy)
        for path, draft in drafts.items():
            with _writing(path):
                draft.replace(path.resolve())
            done.append(path)
    except BaseException:
        for path in done:
            if path in earlier:
                earlier[path].replace(path.resolve())
            else:
                path.resolve().unlink()
        raise
    finally:
        _delete(earlier.values())


def check_format(path: Path, found: Any, current: int) -> None:
    """Refuses a stored file whose format version this release does not know."""
    if type(found) is not int or not 1 <= found <= current:
        raise InputError(
            f"{path}: it has format {found}, and this release reads up to format {current}. "
            "If a newer release wrote it, upgrade escr-jax."
        )
