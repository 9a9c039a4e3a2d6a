"""Looks up the places that a name in another language can mean.

The name is tried in several *forms*: as written, without what grammar may have added to it, and
without its outer words. Each form is compared with the indexed names that have its skeleton. A
match has a *cost*, which is 0 for the very name and grows with each liberty taken.
"""

import math
import re
import sqlite3
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from escr_jax.places import gazetteer
from escr_jax.places.foreign_building import ANY_LANGUAGE, build_foreign_index
from escr_jax.places.gazetteer import MOST_NAMESAKES, Place
from escr_jax.places.spelling import bare, spelling
from escr_jax.text.sounds import distances, script_of, skeleton, sounds_of

_INDEX_FORMAT = 1  # Raise it when the same tables give another index, as when a sound rule changes.
_SOURCES = ("anyascii", "babel", "pycountry")
_MOST_WORDS = 8
_MOST_ENGLISH_NAMES = 4  # The namesakes of only so many matches are added.
# These are costs. That of a match by sound is added to the distance between the sounds.
_AFFIX, _BY_SOUND, _SMALL_WORD, _WORD = 0.02, 0.04, 0.02, 0.08
_MOST_COST, _MOST_LATIN_COST = 0.24, 0.16
_SURE_COST = 0.11  # A sound that costs no more is taken for a transcription of the name.
_MARGIN = 0.04  # A place is dropped if its cost is so much above the best one's.
_TENFOLD = 0.02  # A place with ten times the people may cost so much more.
_UNLIKE = 0.35  # A remote match must at least sound so near the place's own name.
_DWARFS = 100  # An alternate name is the usual one of a place so many times its bearers' size.
# Each rule undoes what grammar may have added to a name in that script.
_AFFIXES = {
    "LATIN": [(r"(?<=\w{3})(?:s|er)$", ""), (r"(?<=\we)[nr](?= )|s$", ""), (r"^\w['’]", "")],
    "CYRILLIC": [
        (r"(?<=\w{3})(?:[оеыи]м|[ая]ми?)$", ""),
        (r"(?<=\w{3})(?:[оеыи]м|[ая]ми?|[ое]го|[ое]му)\b", ""),
        (r"(?<=\w{3})ск(?:[аоиу][яйюме]|ого|ому)\b", ""),
    ],
    "ARABIC": [(r"^و?[بل]?", ""), (r"^و", ""), (r"^و?(?:ب?ال|لل)", ""), (r"^و?لل", "ال")],
}
# Each rule gives a letter its other value: Spanish and German "j", and Russian "г" for "h".
_READINGS = {"LATIN": [("j", "kh"), ("j", "y")], "CYRILLIC": [("г", "х")]}
_VOWELS = "аеиоуыэюяь"
_CYRILLIC_ENDING = re.compile(rf"(?<=\w\w)[{_VOWELS}]+х?\b")


class Match(NamedTuple):
    """This is a place that a foreign name can mean."""

    place: Place
    is_other: bool  # The name is not known to be the place's usual one.
    is_guess: bool  # The match may be an accident of sound, or of a dropped word.


class _Form(NamedTuple):
    cost: float
    is_part: bool = False  # Words were dropped.
    is_guess: bool = False


class _Found(NamedTuple):
    """This says how a form of the name matched a place. The best match sorts first."""

    cost: float
    is_guess: bool
    is_other: bool
    is_alternate: bool
    by_sound: bool = False
    is_remote: bool = False  # It only sounds like an alternate name in another script.


@cache
def _index() -> sqlite3.Connection:
    name = f"foreign-{gazetteer.INDEX_FORMAT}.{_INDEX_FORMAT}"  # It has the English index's ids.
    return gazetteer.open_index(name, _SOURCES, build_foreign_index)


def _words(name: str) -> list[str]:
    return name.replace("-", " ").split()


def _parts(name: str, script: str) -> Iterator[tuple[str, _Form]]:
    """Yields the name, and what is left of it without outer words that may say its kind.

    A word in lower case beside capitalised ones, as in "provincia de Salta", is seldom part of the
    name. Of other words, only one may go: in Arabic the first, and in Devanagari the last.
    """
    yield name, _Form(0)
    words = _words(name)
    for start, end in combinations(range(len(words) + 1), 2):
        kept, dropped = " ".join(words[start:end]), words[:start] + words[end:]
        weighty = sum(not word.islower() for word in dropped)
        is_wrong_end = {"ARABIC": end < len(words), "DEVANAGARI": start > 0}.get(script)
        if dropped and weighty <= 1 and not (is_wrong_end or kept.islower() or len(kept) < 3):
            yield kept, _Form(_WORD if weighty else _SMALL_WORD, True, is_guess=bool(weighty))


def _forms(name: str, script: str) -> dict[str, _Form]:
    """Returns the forms under which the name may be listed, the cheapest first."""
    forms: dict[str, _Form] = {}
    for part, form in _parts(name, script):
        forms.setdefault(part.lower(), form)
        for rule in _AFFIXES.get(script, ()):
            forms.setdefault(re.sub(*rule, part.lower()), form._replace(cost=form.cost + _AFFIX))
        for rule in _READINGS.get(script, ()):
            reading = form._replace(cost=form.cost + _BY_SOUND, is_guess=True)
            forms.setdefault(re.sub(*rule, part.lower()), reading)
    return dict(sorted(forms.items(), key=lambda item: item[1].cost))


def _is_declined(spelled: str, listed: str) -> bool:
    """Tells whether a Cyrillic name is the listed one in another case."""
    if " " not in listed and len(listed) > len(spelled) + 1 - spelled.endswith(tuple(_VOWELS)):
        return False  # "Гане" is not a case of "Ганой", although their stems are the same.
    return _CYRILLIC_ENDING.sub("", listed) == _CYRILLIC_ENDING.sub("", spelled)


def _matches(text: str, form: _Form, script: str, language: str) -> Iterator[tuple[int, _Found]]:
    """Yields the id of each place that has a name like this form, and how the two match."""
    spelled = spelling(text)
    stem = _CYRILLIC_ENDING.sub("", spelled)
    sound, stem_sound = sounds_of([text, stem])
    query = """SELECT spelling, sound, place, is_alternate FROM names
        WHERE skeleton = ? AND language IN (?, ?)"""
    rows = gazetteer.rows_of(_index, query, skeleton(sound), ANY_LANGUAGE, language)
    sounds = [listed_sound for _, listed_sound, _, _ in rows]
    apart = distances(sound, sounds, script)
    if stem != spelled:
        stems_apart = distances(stem_sound, [other.rstrip("aeiou") for other in sounds], script)
        apart = [min(whole, cut + _AFFIX) for whole, cut in zip(apart, stems_apart, strict=True)]
    for (listed, _, place, is_alternate), distance in zip(rows, apart, strict=True):
        if listed == spelled or (script == "CYRILLIC" and _is_declined(spelled, listed)):
            cost = form.cost + _AFFIX * (listed != spelled)
            yield place, _Found(cost, form.is_guess, form.is_part, bool(is_alternate))
        elif distance < _MOST_COST:
            # An alternate name gives a place one more chance to sound alike by accident.
            cost = form.cost + _BY_SOUND + distance + _AFFIX * is_alternate
            is_guess = form.is_guess or script == "LATIN" or cost > _SURE_COST
            is_other = is_guess or form.is_part
            is_remote = bool(is_alternate) and script_of(listed) != script
            yield place, _Found(cost, is_guess, is_other, bool(is_alternate), True, is_remote)


def _best_found(name: str, script: str, language: str) -> dict[Place, _Found]:
    """Returns the places that match about as well as the best one, which is first."""
    most = _MOST_LATIN_COST if script == "LATIN" else _MOST_COST
    best = {
        place.id: _Found(0, False, False, is_other)
        for place, is_other in gazetteer.places_named(name)
    }
    for text, form in _forms(name, script).items():
        if form.cost > min((found.cost for found in best.values()), default=most) + _MARGIN:
            break
        for number, found in _matches(text, form, script, language):
            if found.cost <= most:
                best[number] = min(found, best.get(number, found))
    if script == "LATIN" and any(found.cost == 0 for found in best.values()):
        # Languages in Latin script mostly keep a name's spelling, so its likes are other names.
        best = {number: found for number, found in best.items() if not found.is_guess}
    places = gazetteer.places_numbered(list(best))
    sound, *own_sounds = sounds_of([name, *(bare(place.name) for place in places)])
    scores = {
        place: best[place.id].cost - _TENFOLD * math.log10(place.population + 1000)
        for place, distance in zip(places, distances(sound, own_sounds, script), strict=True)
        if not best[place.id].is_remote or distance < _UNLIKE
    }
    bar = min(scores.values(), default=0) + _MARGIN
    return {
        place: best[place.id]
        for place in sorted(scores, key=lambda place: (scores[place], place.id))
        if best[place.id].cost == 0 or scores[place] <= bar
    }


@lru_cache(maxsize=2**15)
def places_called(name: str, language: str) -> tuple[Match, ...]:
    """Returns the places that a name in an article of this language can mean, the best first."""
    if len(_words(name)) > _MOST_WORDS:
        return ()
    script = script_of(name)
    best = _best_found(name, script, language)
    bearers = max((p.population for p, found in best.items() if not found.is_alternate), default=0)
    matches = {}
    for place, found in best.items():
        # In another script, even a place's own name is among its alternate ones.
        is_rare = script == "LATIN" and found.is_alternate and place.population < _DWARFS * bearers
        matches[place] = Match(place, found.is_other or is_rare, found.is_guess)
    if script != "LATIN":
        # GeoNames may have "Перт" for only one Perth, but it is the name of them all.
        for match in list(matches.values())[:_MOST_ENGLISH_NAMES]:
            for namesake in _namesakes(match):
                known = matches.get(namesake.place, namesake)
                matches[namesake.place] = min(known, namesake, key=lambda one: one[1:])
    return tuple(matches.values())[:MOST_NAMESAKES]


def english_name(name: str, language: str) -> str | None:
    """Returns the gazetteer's name for a foreign one that is listed, and not just like one."""
    if not places_called(name, language):
        return None
    place, found = next(iter(_best_found(name, script_of(name), language).items()))
    return bare(place.name) if not (found.by_sound or found.is_guess) else None


def _namesakes(match: Match) -> Iterator[Match]:
    """Yields the places that share a match's English name, with no less doubt than it has."""
    name = bare(match.place.name)
    for place, is_other in gazetteer.places_named(name):
        if spelling(bare(place.name)) == spelling(name):
            yield Match(place, match.is_other or is_other, match.is_guess)
