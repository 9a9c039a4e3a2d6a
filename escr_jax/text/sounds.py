"""Compares names by how they sound, in whatever script they are written.

A name's *sound* is its transliteration, with one Latin letter for each sound. Its *skeleton* has
only the rough classes of its consonants, which most transcriptions of a name share.
"""

import re
import unicodedata
from collections.abc import Sequence

from anyascii import anyascii
from rapidfuzz.distance import Indel

# anyascii drops some of these letters, and gives others a value that they seldom have in names.
_LETTERS = str.maketrans(
    dict.fromkeys("اأإآىةع", "a")
    | {"و": "u", "ي": "i", "ی": "i", "ث": "t", "ذ": "d", "ç": "s", "ñ": "ni"}
    | {"ं": "n", "ँ": "n", "ॉ": "o", "ऑ": "o", "ै": "e", "ऐ": "e", "च": "ch", "ё": "e"}
)
# The rules apply in this order. In a sound, C is as in "church" and H as in "loch".
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[^a-z\n]+", ""),
        (r"t?s?ch|t?sh", "C"),
        (r"d?zh|dj", "j"),
        (r"c(?=[eiy])|ts|tz", "s"),
        (r"kh", "H"),
        (r"ph", "f"),
        (r"(?<=[bdgjrt])h", ""),
        (r"qu(?=[ei])|[cq]", "k"),
        (r"x", "ks"),
        (r"y|ee", "i"),
        (r"w|oo|ou", "u"),
        (r"m(?=[bp])", "n"),
        (r"(.)\1+", r"\1"),
    )
]
_CLASSES = {"B": "bp", "D": "dt", "K": "kgjszC", "L": "l", "M": "m", "N": "n", "R": "r"}
_SKELETON = str.maketrans(
    dict.fromkeys("aeiouhHfv")
    | {letter: name for name, letters in _CLASSES.items() for letter in letters}
)
_SAME_NAME = 0.2  # Two sounds that are less far apart are taken for one name.
_REPEATS = re.compile(r"(.)\1+")
# Each sound is spelled out as marks, and two sounds are as far apart as the marks that they do not
# share. So "b" is nearer to "p" than to "m", and a vowel counts for less than a consonant.
_MARKS = {
    **{"a": "_a", "e": "_e", "i": "_i", "o": "_o", "u": "_u", "v": "Fuv", "f": "FFf"},
    **{"b": "BBBb", "p": "BBBp", "d": "DDDd", "t": "DDDt", "h": "h", "H": "hK"},
    **{"k": "KKKk", "g": "KKGg", "j": "KGSj", "s": "SSSs", "z": "SSSz", "C": "KSSC"},
    **{"l": "LLLL", "r": "RRRR", "m": "MMMM", "n": "NNNN"},
}
# Arabic script has three vowels, which it often leaves out, and lacks "p", "v" and "g".
_ARABIC_MARKS = _MARKS | {"a": "a", "e": "i", "i": "i", "o": "u", "u": "u", "v": "FFf"}
_ARABIC_MARKS |= {"p": _MARKS["b"], "j": "KKGj"}
# Devanagari leaves out the short "a", and has one letter for "v" and "w".
_DEVANAGARI_MARKS = _MARKS | {"a": "_", "v": "_uv"}
_TABLES = {
    script: str.maketrans(marks)
    for script, marks in (
        ("", _MARKS),
        ("ARABIC", _ARABIC_MARKS),
        ("DEVANAGARI", _DEVANAGARI_MARKS),
    )
}


def script_of(name: str) -> str:
    """Returns the script of the name's first letter as Unicode calls it, such as "LATIN"."""
    return unicodedata.name(next(filter(str.isalpha, name), "a"), "").partition(" ")[0]


def sounds_of(names: Sequence[str]) -> list[str]:
    """Returns the sound of each name. Many at once take far less time than each alone."""
    lowered = (" ".join(name.lower().split()) for name in names)
    latin = (name if name.isascii() else anyascii(name.translate(_LETTERS)) for name in lowered)
    text = "\n".join(name.replace("\n", "") for name in latin).lower()
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return text.split("\n")[: len(names)]


def skeleton(sound: str) -> str:
    """Returns the classes of a sound's consonants."""
    return _REPEATS.sub(r"\1", sound.translate(_SKELETON))


def distances(sound: str, others: Sequence[str], script: str) -> list[float]:
    """Returns how far each of the others is, from 0 to 1, from a sound written in this script."""
    table = _TABLES.get(script, _TABLES[""])
    marks = sound.translate(table)
    return [Indel.normalized_distance(marks, other.translate(table)) for other in others]


class NamesBySound:
    """This finds among some names the one that a word in another script sounds like."""

    def __init__(self, names: Sequence[str]) -> None:
        """Of the names with one sound, the first stands for all."""
        self._by_skeleton: dict[str, dict[str, str]] = {}
        for name, sound in zip(names, sounds_of(names), strict=True):
            self._by_skeleton.setdefault(skeleton(sound), {}).setdefault(sound, name)

    def nearest(self, word: str) -> str | None:
        (sound,) = sounds_of([word])
        names = self._by_skeleton.get(skeleton(sound), {})
        apart = zip(distances(sound, list(names), script_of(word)), names.values(), strict=True)
        distance, name = min(apart, default=(1, None))
        return name if distance < _SAME_NAME else None
