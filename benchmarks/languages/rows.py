"""Scores the rows that come from the invented articles which no multilingual model trains on.

The articles are model-translated and model-labelled. The English `reader` and `events` were trained
on the originals, so the English scores flatter a model that holds them.

An incident is a labelled main event, and its scores are those of `benchmarks.coded_events.scores`,
as far as the labels go. A toll that no label gives is not judged. Where the day is only a month or
a year, the row's date must lie in it. Where the gazetteer lacks the town, or the label does, the
row must have the region, or failing that the country.

    against_english  This is `whole_row`, less that of the same incidents in English.
    same_event       With all languages in one run, a translation has its original's main event.
    english_title    Of the rows that such pairs share, these are titled from an English report.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.coded_events.scores import verdicts
from benchmarks.coded_events.tallies import Tally, difference, share, with_interval
from benchmarks.languages.pairs import ENGLISH, are_together, article_id, groups_of
from benchmarks.real_news.articles import Row
from benchmarks.real_news.scores import Judgements
from benchmarks.reports.translate import originals_in, set_aside, translations_into
from escr_jax.errors import InputError
from escr_jax.places.gazetteer import Place, all_places, places_named

_FACTS = ("whole_row", "kind", "date", "place", "misplaced", "dead", "injured")
_ALL_NAMESAKES = 1000
Labelled = Mapping[str, Row]  # These are articles with their labels, by their original's key.


def load_originals(folder: Path) -> Labelled:
    """Returns the English articles that were set aside."""
    originals = originals_in(folder)
    if not (keys := set_aside(originals)):
        raise InputError(
            f"{folder}: there are no invented articles. "
            f"Run: python -m benchmarks.reports.export {folder.parent} {folder.parent}"
        )
    return {key: originals[key] for key in keys}


def load_translations(originals: Labelled, language: str) -> Labelled:
    """Returns the translations that there are of these articles."""
    return {key: row for key, row in translations_into(language).items() if key in originals}


def articles(labelled: Labelled, language: str) -> list[Row]:
    """Returns the articles without their labels."""
    return [
        {"id": article_id(key, language)} | {part: row[part] for part in ("title", "date", "text")}
        for key, row in labelled.items()
    ]


def incidents_in(labelled: Labelled) -> list[Row]:
    """Returns the main events. Each has its fullest day and place, and its latest tolls."""
    keys, labels = defaultdict(list), defaultdict(list)
    for key, row in sorted(labelled.items(), key=lambda item: item[1]["date"] or ""):
        for event in row["events"]:
            if event["main"]:
                keys[event["slug"]].append(key)
                labels[event["slug"]].append(event)
    return [_incident(slug, keys[slug], labels[slug]) for slug in sorted(keys)]


def _incident(slug: str, keys: list[str], labels: Sequence[Row]) -> Row:
    def latest_first(field: str) -> list[Any]:
        values = ((label.get(field) or {}).get("value") for label in reversed(labels))
        return [value for value in values if value is not None]

    place = max(latest_first("place"), key=lambda parts: sum(map(bool, parts)), default=None)
    return {
        "id": slug,
        "articles": keys,
        "kinds": [label["kind"] for label in labels],
        "date": max(latest_first("day"), key=len, default=""),
        **{toll: next(iter(latest_first(toll)), None) for toll in ("dead", "injured")},
        **(_located(*place) if place else {}),
    }


def _located(town: str | None, region: str | None, country_code: str | None) -> Row:
    """Returns a town's `point`, or else the cells that name the `area` around it."""

    def named(name: str | None, *levels: str) -> list[Place]:
        places = (place for place, _ in places_named(name or "", _ALL_NAMESAKES))
        return [p for p in places if p.level in levels and p.country_code == country_code]

    # A label's region is sometimes what the gazetteer calls a county.
    regions = named(region, "region") or named(region, "county")
    for place in named(town, "town"):
        if not regions or any(place.region == area.region for area in regions):
            return {"point": (place.latitude, place.longitude)}
    if regions:
        return {"area": {"region": regions[0].region, "country": regions[0].country}}
    country = _country_names().get(country_code or "")
    return {"area": {"country": country}} if country else {}


@cache
def _country_names() -> dict[str, str]:
    return {place.country_code: place.country for place in all_places()}


def _verdicts(incident: Row, row: Row) -> dict[str, bool]:
    """Returns whether each fact that the labels give is right in a row, which may be empty."""
    if len(incident["date"]) == len("YYYY-MM-DD"):
        right = verdicts(incident, row)
    else:
        right = verdicts(incident, row | {"date": None})  # It can compare only full dates.
        del right["date"]
        if incident["date"]:
            right["date"] = (row.get("date") or "").startswith(incident["date"])
    if "area" in incident:
        right["place"] = all(row.get(column) == name for column, name in incident["area"].items())
    is_whole = all(right.get(fact, True) for fact in ("date", "place", "dead"))
    right["whole_row"] = bool(row) and is_whole
    return right


def tallies(incidents: Sequence[Row], prediction: Row, language: str) -> dict[str, Tally]:
    """Returns each score's tally. An incident's row is the main event of most of its articles."""
    rows = {row["id"]: row for row in prediction["events"]}
    main_event = groups_of(prediction, "event")
    judgements: dict[str, Judgements] = defaultdict(list)
    for incident in incidents:
        ids = (article_id(key, language) for key in incident["articles"])
        votes = Counter(main_event[doc] for doc in ids if doc in main_event)
        row = rows[votes.most_common(1)[0][0]] if votes else {}
        for fact, holds in _verdicts(incident, row).items():
            judgements[fact].append((incident["id"], holds))
    return {fact: share(judgements[fact]) for fact in _FACTS}


def cells(labelled: Labelled, language: str, prediction: Row, in_english: Row) -> dict[str, str]:
    """Returns the scores of a prediction on the articles of one language."""
    incidents = incidents_in(labelled)
    scores = tallies(incidents, prediction, language)
    change = difference(tallies(incidents, in_english, ENGLISH)["whole_row"], scores["whole_row"])
    return (
        {"articles": str(len(labelled)), "incidents": str(len(incidents))}
        | {"whole_row": with_interval(scores.pop("whole_row"))}
        | {"against_english": with_interval(change)}
        | {fact: with_interval(tally) for fact, tally in scores.items()}
    )


def joint_cells(
    originals: Labelled, translated: Mapping[str, Labelled], prediction: Row
) -> dict[str, str]:
    """Returns the scores of a run on all languages, for the translations given by language."""
    english_ids = {article_id(key, ENGLISH) for key in originals}
    main_event = groups_of(prediction, "event")
    pairs = [
        (article_id(key, ENGLISH), article_id(key, language))
        for language, keys in translated.items()
        for key in keys
    ]
    # The translations of one original are resampled together.
    same_event = [(pair[0], are_together(pair, main_event)) for pair in pairs]
    shared_rows = {main_event[original] for original, holds in same_event if holds}
    english_title = [
        (row["id"], _title_source(row) in english_ids)
        for row in prediction["events"]
        if row["id"] in shared_rows
    ]
    return {
        "translations": str(len(pairs)),
        "same_event": with_interval(share(same_event)),
        "english_title": with_interval(share(english_title)),
    }


def _title_source(row: Row) -> str | None:
    """Returns the id of the article that gave a row its title."""
    return next((row["mentions"][n]["doc"] for n in row["evidence"]["title"]), None)


def count_main_events(prediction: Row) -> int:
    """Returns how many events are the main event of some article."""
    return len(set(groups_of(prediction, "event").values()))
