"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A fault in the user's files, flags or config. The message gives place, cause and remedy."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The remedy for a mistyped name: its nearest match, or else all the choices."""
    choices = sorted(known)
    close = get_close_matches(word, choices, n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(choices)}."
