"""Looks up the names of one foreign article together, so that they can bear each other out."""

from collections.abc import Mapping
from typing import TypeAlias

from escr_jax.places.foreign import places_called
from escr_jax.places.gazetteer import Place

Meanings: TypeAlias = tuple[tuple[Place, bool], ...]  # as `places_named` gives them
_WELL_KNOWN = 100_000  # inhabitants


def meanings_in_article(
    written: Mapping[str, str], language: str
) -> tuple[dict[str, Meanings], dict[str, str]]:
    """Returns the places that each name can mean, and the first form of each name.

    `written` has each name under its spelling. Names with the same best place, as "Москва" and
    "Москве" have, are forms of one name. Some small town sounds like almost any word, so a guess
    is kept only if another name can mean a place in its country, or if it is well known and the
    name has no surer match.
    """
    matches = {name: places_called(text, language) for name, text in written.items()}
    first_with: dict[Place, str] = {}
    first_forms = {
        name: first_with.setdefault(found[0].place, name)
        for name, found in matches.items()
        if found
    }
    countries = {
        name: {m.place.country_code for n, m in enumerate(matches[name]) if not (n and m.is_guess)}
        for name in first_with.values()
    }
    meanings = {}
    for name, found in matches.items():
        named = {code for other, codes in countries.items() if other != name for code in codes}
        only_guesses = all(match.is_guess for match in found)
        meanings[name] = tuple(
            (place, is_other)
            for place, is_other, is_guess in found
            if not is_guess
            or place.country_code in named
            or (only_guesses and place.population >= _WELL_KNOWN)
        )
    return meanings, first_forms
