"""Holds what is shared by the readers whose large libraries come as an optional extra."""

import warnings
import zipfile
import zlib
from importlib import import_module
from typing import IO

from escr_jax.errors import InputError
from escr_jax.formats.sources import Source, check_size, read_limited
from escr_jax.limits import check_cell

# What the libraries raise for a Word or Excel file that is damaged, or is another kind of archive.
ARCHIVE_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(AttributeError, LookupError, SyntaxError, TypeError, ValueError),
)


def require(source: Source, extra: str, module: str) -> None:
    """Refuses a file whose library is missing, and names the extra that has it."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about its own optional packages
            import_module(module)
    except ImportError as error:
        raise InputError(
            f"{source}: reading it needs {error.name or module}. Run pip install "
            f'"escr-jax[{extra}]", or in a clone pip install ".[{extra}]".'
        ) from None


def damaged(source: Source, kind: str, error: Exception) -> InputError:
    return InputError(f"{source}: not a whole {kind} ({error!s:.200}). Copy or save it again.")


def check_archive(source: Source, file: IO[bytes], kind: str) -> None:
    """Checks a Word or Excel file before its library does, which would hold a text of any size."""
    try:
        archive = zipfile.ZipFile(file)
        check_size(source, sum(part.file_size for part in archive.infolist()), source.most_bytes)
        for part in archive.infolist():
            run = 0
            for chunk in read_limited(archive.open(part), source, source.most_bytes):
                check_cell(str(source), run := 0 if b"<" in chunk else run + len(chunk))
    except InputError:
        raise
    except ARCHIVE_FAULTS as error:
        raise damaged(source, kind, error) from None
