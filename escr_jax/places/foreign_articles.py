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
    is kept only if another name surely means a place in its country, or if it is well known and no
    name in the article has a surer match.
    """
    matches = {name: places_called(text, language) for name, text in written.items()}
    first_with: dict[Place, str] = {}
    first_forms = {
        name: first_with.setdefault(found[0].place, name)
        for name, found in matches.items()
        if found
    }
    countries = {
        name: {match.place.country_code for match in found if not match.is_guess}
        for name, found in matches.items()
    }
    only_guesses, meanings = not any(countries.values()), {}
    for name, found in matches.items():
        others = (other for other in matches if first_forms.get(other) != first_forms.get(name))
        named = {code for other in others for code in countries[other]}
        meanings[name] = tuple(
            (place, is_other)
            for place, is_other, is_guess in found
            if not is_guess
            or place.country_code in named
            or (only_guesses and place.population >= _WELL_KNOWN)
        )
    return meanings, first_forms
