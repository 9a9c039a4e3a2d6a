"""This finds the region, the country and the pin (coordinates) of a place that a user corrected."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from escr_jax.errors import InputError
from escr_jax.places.gazetteer import Place, area_around, places_named
from escr_jax.places.spelling import bare, spelling
from escr_jax.progress import log
from escr_jax.results import PLACE_FACTS

_AREAS = ("region", "country")
_NO_PIN = dict.fromkeys(("latitude", "longitude", "precision"))
_ALL_NAMESAKES = 10_000
_DOMINANT = 5  # A name means the place that has so many times the people of the next namesake.
# A namesake abroad with fewer people is less likely than an unlisted village.
_KNOWN_ABROAD = 50_000


def corrected_place(
    seen: Mapping[str, Any], edited: Mapping[str, Any], origin: str
) -> dict[str, Any]:
    """Returns all six cells of a place, from those that a user has `seen` and has `edited`."""
    cells = {name: seen[name] for name in PLACE_FACTS} | dict(edited)
    if "latitude" in edited or "longitude" in edited:
        return _named_anew(cells, seen, edited) | _given_pin(cells, edited)
    cells = _named_anew(cells, seen, edited)
    if "precision" in edited:
        return cells | _pin_at(cells, edited["precision"])
    if cells["place"] and cells["precision"] != "town" and not _is_area(cells):
        if _has_own_pin(seen) and all(seen[level] in (None, cells[level]) for level in _AREAS):
            return cells | {name: seen[name] for name in _NO_PIN}
        pinned = f"its {cells['precision']}'s" if cells["precision"] else "no"
        log.warning(
            "%s: the gazetteer cannot tell which town %.60r is, so it has %s pin. "
            "Fill in its region and country, or its latitude and longitude.",
            *(origin, cells["place"], pinned),
        )
    return cells


def _has_own_pin(cells: Mapping[str, Any]) -> bool:
    """Tells whether a user typed the coordinates, which a respelled name must not discard."""
    listed = {(place.latitude, place.longitude) for place in _namesakes(cells["place"] or "")}
    return cells["precision"] == "town" and (cells["latitude"], cells["longitude"]) not in listed


def _is_area(cells: Mapping[str, Any]) -> bool:
    level = cells["precision"]
    return bool(level and _area(cells["place"], level, cells["country"]))


def _given_pin(cells: Mapping[str, Any], edited: Mapping[str, Any]) -> dict[str, Any]:
    point = {name: cells[name] for name in ("latitude", "longitude")}
    if list(point.values()).count(None) == 1:
        raise InputError("a pin needs both latitude and longitude. Fill in both, or empty both.")
    is_pinned = None not in point.values()
    return point | {"precision": edited.get("precision") or "town"} if is_pinned else _NO_PIN


def _pin_at(cells: Mapping[str, Any], level: str | None) -> dict[str, Any]:
    """Returns the cells that move the pin to the precision that a user has typed."""
    if level in (None, cells["precision"]):
        return {} if level else _NO_PIN
    if level == "town" or not (area := _area(cells[level], level, cells["country"])):
        raise InputError(
            f"the precision is {level}, but the gazetteer does not have the row's {level}. "
            "Fill in its latitude and longitude too."
        )
    return _pin(area)


def _pin(place: Place) -> dict[str, Any]:
    return {"latitude": place.latitude, "longitude": place.longitude, "precision": place.level}


def _cells_of(place: Place | None) -> dict[str, Any]:
    if place is None:
        return _NO_PIN
    return {"region": place.region and bare(place.region), "country": place.country} | _pin(place)


def _named_anew(
    cells: Mapping[str, Any], seen: Mapping[str, Any], edited: Mapping[str, Any]
) -> dict[str, Any]:
    """Returns the cells with the area and the pin that the edited names lead to."""
    if edited.keys().isdisjoint(("place", *_AREAS)):
        return dict(cells)
    typed = {level: edited[level] for level in _AREAS if edited.get(level)}
    name = cells["place"]
    if name and "place" in edited:
        name, typed = _without_qualifiers(name, typed)
    # The place of an event with no known town only repeats its region or its country.
    repeats_area = "place" not in edited and name in (None, seen["region"], seen["country"])
    if repeats_area and seen["precision"] != "town":
        name = None
    hints = {level: cells[level] for level in _AREAS if cells[level] and level not in typed}
    place = (_meant(name, typed, hints) if name else None) or _enclosing(typed, hints)
    stale = dict.fromkeys(_AREAS if "country" in typed else ())
    located = {**cells, **stale, **typed, **_cells_of(place), "place": name}
    if place and place.level == "country":
        located["region"] = typed.get("region")
    located |= {level: None for level in _AREAS if level in edited and not edited[level]}
    if repeats_area and not name:
        located["place"] = located["region"] or located["country"]
    return located


def _without_qualifiers(name: str, typed: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """Reads "Paris, Texas" as a place and its region."""
    (first, *qualifiers), areas = map(str.strip, name.split(",")), {}
    for qualifier in qualifiers:
        levels = [level for level in _AREAS if _areas(qualifier, level)]
        fitting = [
            level for level in levels if _within(_namesakes(first), {level: qualifier})
        ] or levels[::-1]
        if not fitting:
            return name, dict(typed)
        areas[fitting[0]] = qualifier
    return first or name, areas | dict(typed)


def _namesakes(name: str) -> list[Place]:
    return [place for place, _ in places_named(name, _ALL_NAMESAKES)]


def _areas(name: str, level: str) -> list[Place]:
    return [place for place in _namesakes(name) if place.level == level]


def _within(places: Iterable[Place], areas: Mapping[str, str]) -> list[Place]:
    """Returns the places that lie in all these areas, which are given as names by level."""
    allowed = {
        level: {(area.country, area.region) for area in _areas(name, level)}
        for level, name in areas.items()
    }
    return [
        place
        for place in places
        if all(
            (place.country, place.region if level == "region" else None) in pairs
            for level, pairs in allowed.items()
        )
    ]


def _area(name: str | None, level: str, country: str | None) -> Place | None:
    """Returns the one region or country of this name, or the one that is in this country."""
    areas = _areas(name, level) if name else []
    fitting = _within(areas, {"country": country}) if country else areas
    return fitting[0] if len({area.country for area in fitting}) == 1 else None


def _enclosing(typed: Mapping[str, str], hints: Mapping[str, str]) -> Place | None:
    """Returns the finest known area of a row. What the user typed overrules what was there."""
    region, country = ((dict(hints) | dict(typed)).get(level) for level in _AREAS)
    area = _area(region, "region", country)
    if "region" in typed and "country" not in typed:
        area = area or _area(region, "region", None)
    return area or _area(country, "country", None)


def _meant(name: str, typed: Mapping[str, str], hints: Mapping[str, str]) -> Place | None:
    """Returns the place that a name clearly means.

    It must lie in the `typed` areas. One in the areas that the row had before is preferred.
    """
    places = _within(_namesakes(name), typed)
    countries = [place for place in places if place.level == "country"]
    if countries and not ("region" in hints and _within(places, hints)):
        return countries[0]
    in_country = {level: area for level, area in hints.items() if level == "country"}
    for areas in (hints, in_country):
        if areas and (near := _within(places, areas)):
            return _dominant(name, near)
    dominant = _dominant(name, places)
    is_abroad = "country" in hints and not typed
    return None if dominant and is_abroad and dominant.population < _KNOWN_ABROAD else dominant


def _dominant(name: str, places: Sequence[Place]) -> Place | None:
    """Returns the namesake that is far larger than the others. The largest comes first."""
    towns = [place for place in places if place.level == "town"]
    areas = [place for place in places if place.level != "town"]
    # A town gives its name to the area around it, and so an area counts only without one.
    areas = [area for area in areas if not any(_lies_in(town, area) for town in towns[:1])]
    named_so = [place for place in places if spelling(bare(place.name)) == spelling(bare(name))]

    def size(place: Place) -> float:
        return place.population / (1 if place in named_so else _DOMINANT)

    if not places:
        return None
    first, *others = sorted([*towns, *areas], key=size, reverse=True)
    if others and size(first) < _DOMINANT * size(others[0]):
        return None
    return area_around(first, "region") if first.level == "county" else first


def _lies_in(town: Place, area: Place) -> bool:
    is_large = town.population > area.population / 50  # and not a village that shares its name
    return (town.country, town.region) == (area.country, area.region) and is_large
