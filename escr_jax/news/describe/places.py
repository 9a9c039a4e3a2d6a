"""This decides where an event happened: in a town, or in an area if its reports are unsure."""

from collections.abc import Callable, Sequence
from typing import Any

from escr_jax.config.news import FactSettings
from escr_jax.news.describe.votes import Voter, Votes, least_votes
from escr_jax.places.gazetteer import Place, area_around, places_named
from escr_jax.places.spelling import bare, spelling

PLACE_CELLS = ("place", "region", "country", "latitude", "longitude", "precision")
_SAME_TOWN_KM = 20  # Places this near count as one town, as a city and its districts do.
_COMPARED = 12  # Only so many places, those with the most votes, are compared.


def _belief(
    voters: Sequence[Voter], matches: Callable[[Place], bool], is_precise: Callable[[Place], bool]
) -> tuple[float, float]:
    """Returns the probability that the event's place `matches`, and the votes for that.

    A report counts by how sure it is of a place that `is_precise` enough to settle the question.
    """
    votes = weighted = weights = 0.0
    for voter in voters:
        places = voter.report.places
        probability = sum(claim.weight for claim in places if matches(claim.value))
        precise = (claim.weight for claim in places if is_precise(claim.value))
        weight = max(probability, *precise, 0) ** 3
        votes += probability
        weighted += weight * probability
        weights += weight
    return weighted / (weights + 1e-9), votes


def _votes_for_pin(voters: Sequence[Voter], config: FactSettings) -> float:
    """Returns the votes that a town or region needs.

    They grow with the number of articles, as one among several often names a stray town.
    """
    articles = len({voter.article for voter in voters})
    return max(least_votes(voters, config), config.fact_least * articles**config.place_power)


def _chosen(voters: Sequence[Voter], ranked: Sequence[Place], config: FactSettings) -> Place | None:
    """Returns the finest place that the reports are sure enough of."""
    least_for_country, least_for_pin = least_votes(voters, config), _votes_for_pin(voters, config)

    def sure_of(place: Place, level: str) -> float:
        least = least_for_country if level == "country" else least_for_pin

        def is_precise(other: Place) -> bool:
            if level == "town":
                return other.level == "town"
            return bool(level == "country" or other.region)

        def matches(other: Place) -> bool:
            if level == "town":
                return is_precise(other) and place.kilometres_to(other) < _SAME_TOWN_KM
            return other.country == place.country and (
                level == "country" or other.region == place.region
            )

        probability, votes = _belief(voters, matches, is_precise) if is_precise(place) else (0, 0)
        return probability if probability >= config.place_sure and votes >= least else 0

    if town := next((place for place in ranked if sure_of(place, "town")), None):
        return town
    if inside := next((place for place in ranked if sure_of(place, "region")), None):
        return area_around(inside, "region")
    inside = next((place for place in ranked if sure_of(place, "country")), None)
    return area_around(inside, "country") if inside else None


def _shown_name(written: str, language: str) -> str | None:
    """Returns a name as the `place` cell shows it, or None if it is a region's or a country's.

    A foreign name is shown as the gazetteer has it, if it is listed there.
    """
    if language == "en":
        places = [place for place, _ in places_named(written)]
    else:
        # The libraries for other languages are slow to import.
        from escr_jax.places.foreign import english_name, places_called

        places = [match.place for match in places_called(written, language)]
        written = english_name(written, language) or written
    if places and places[0].level in ("region", "country"):
        return None
    return written.title() if written.isupper() else written


def _unlisted_name(
    voters: Sequence[Voter], config: FactSettings
) -> tuple[str, tuple[int, ...]] | None:
    """Returns the name that the reports give for a town or county that could not be pinned."""
    votes = Votes(voters, lambda report: report.names, lambda claim: spelling(claim.value))
    languages = {
        claim.value: voter.language or "en" for voter in voters for claim in voter.report.names
    }
    least = max(_votes_for_pin(voters, config), config.place_sure)
    for name in sorted(votes.totals, key=lambda name: -votes.totals[name]):
        written = votes.surest(name).value
        if votes.totals[name] >= least and (shown := _shown_name(written, languages[written])):
            return shown, votes.mentions([name])
    return None


def event_place(
    voters: Sequence[Voter], config: FactSettings
) -> tuple[dict[str, Any], tuple[int, ...]]:
    """Returns the cells from `place` to `precision`, and the mentions that gave the place."""
    votes = Votes[Place](voters, lambda report: report.places, lambda claim: claim.value)
    ranked = sorted(votes.totals, key=lambda place: -votes.totals[place])[:_COMPARED]
    cells = dict.fromkeys(PLACE_CELLS)
    decided: dict[str, Any] = {}
    mentions: tuple[int, ...] = ()
    if place := _chosen(voters, ranked, config):
        decided = {
            "place": bare(place.name) if place.level == "region" else place.name,
            "region": place.region and bare(place.region),
            "country": place.country,
            "latitude": place.latitude,
            "longitude": place.longitude,
            "precision": place.level,
        }
        mentions = votes.mentions(
            [place] if place.level == "town" else [p for p in ranked if p.country == place.country]
        )
    if decided.get("precision") != "town" and (named := _unlisted_name(voters, config)):
        decided["place"], mentions = named
    return cells | decided, mentions
