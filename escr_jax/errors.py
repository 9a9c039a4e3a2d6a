"""Defines the one exception that users are meant to see."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """This is a fault in the user's files, flags or config.

    The message gives the place, the cause and the remedy.
    """


def suggest(word: str, known: Iterable[str]) -> str:
    """Returns the remedy for a mistyped name: its nearest match, or else all the choices."""
    choices = sorted(known)
    close = get_close_matches(word, choices, n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(choices)}."


@contextmanager
def writing_temporary_files() -> Iterator[None]:
    """Names the temporary folder in a fault, since its files have no name that a user knows."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{tempfile.gettempdir()}: temporary files cannot be written ({error.strerror}). "
            "Make room, or set TMPDIR to another folder."
        ) from None
