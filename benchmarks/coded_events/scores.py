"""Scores a prediction's events against incidents that people coded.

An incident's row is the main event of most of its articles. Each score is in percent.

    whole_row      The date, the place and the dead are all right, as far as the coders gave them.
    kind           The row's kind fits the coders'.
    date           The row has a full date, which is at most a day off.
    place          The row has a town's coordinates within 50 km or, for MUC, the town's name.
    misplaced      Of the rows with a town's coordinates, these are further off.
    dead, injured  The number is exact, where an empty one counts as 0.
    dead_if_fatal  The same holds of the dead, in the incidents in which someone died.
    grouping       This is the B³ F1 of the articles, grouped by their main event.
    rows_per_100   An analyst who counts the month's shootings gets so many for each 100 coded.
    dead_per_100   One who sums their dead gets so many for each 100 coded.

Nobody can reach 100. The coders sometimes knew of a later death, and some towns are not named in
the text. An article can also mention a shooting that is not coded, so a few more than 100 rows is
right.
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from datetime import date

from benchmarks.coded_events.tallies import Tally, f1, ratio, share
from benchmarks.real_news.articles import Row
from benchmarks.real_news.scores import Judgements, event_judgements, row_judgements

NEAR_KM = 50
_KM_PER_DEGREE = 111
_FACTS = ("whole_row", "kind", "date", "place", "misplaced", "dead", "injured", "dead_if_fatal")


def score(incidents: Sequence[Row], prediction: Row, month: str | None = None) -> dict[str, float]:
    """Returns the value of each score for which any incident can be judged."""
    tallies = incident_tallies(incidents, prediction, month)
    return {name: tally.value for name, tally in tallies.items() if len(tally.terms)}


def incident_tallies(
    incidents: Sequence[Row], prediction: Row, month: str | None = None
) -> dict[str, Tally]:
    """Returns the tally of each score, with the incidents as its units.

    A `month`, as YYYY-MM, says that the incidents are distinct shootings of that month and that
    the articles are theirs alone. The grouping and the month's totals are then scored too.
    """
    rows = {row["id"]: row for row in prediction["events"]}
    main_event = main_events(prediction)
    judgements: dict[str, Judgements] = {fact: [] for fact in _FACTS}
    for incident in incidents:
        votes = Counter(main_event[doc] for doc in incident["articles"] if doc in main_event)
        row = rows[votes.most_common(1)[0][0]] if votes else {}
        for fact, holds in verdicts(incident, row).items():
            judgements[fact].append((incident["id"], holds))
    tallies = {fact: share(listed) for fact, listed in judgements.items()}
    if month:
        tallies["grouping"] = f1(*b_cubed(incident_of_articles(incidents), main_event))
        tallies |= _totals(incidents, prediction["events"], month)
    return tallies


def main_events(prediction: Row) -> dict[str, int]:
    """Returns the id of the main event of each article that has one."""
    documents = prediction["documents"]
    return {doc["id"]: doc["event"] for doc in documents if doc["event"] is not None}


def incident_of_articles(incidents: Sequence[Row]) -> dict[str, str]:
    """Returns the id of each article's incident."""
    return {doc: incident["id"] for incident in incidents for doc in incident["articles"]}


def verdicts(incident: Row, row: Row) -> dict[str, bool]:
    """Returns whether each fact that the coders gave is right in a row, which may be empty."""
    right = {
        "kind": row.get("kind") in incident["kinds"],
        "date": _is_within_a_day(row.get("date") or "", incident["date"]),
    }
    if incident.get("point"):
        is_pinned = row.get("precision") == "town"
        right["place"] = is_pinned and is_near(row, incident["point"])
        if is_pinned:
            right["misplaced"] = not right["place"]
    elif incident.get("towns"):
        place = _folded(row.get("place") or "")
        right["place"] = any(_folded(town) in place for town in incident["towns"])
    for toll in ("dead", "injured"):
        if incident[toll] is not None:
            right[toll] = (row.get(toll) or 0) == incident[toll]
    if incident["dead"]:
        right["dead_if_fatal"] = right["dead"]
    right["whole_row"] = all(right.get(fact, True) for fact in ("date", "place", "dead"))
    return right


def is_near(row: Row, point: Sequence[float]) -> bool:
    """Returns whether a row has coordinates within `NEAR_KM` of a latitude and longitude."""
    if row.get("latitude") is None:
        return False
    latitude, longitude = point
    north = row["latitude"] - latitude
    east = (row["longitude"] - longitude) * math.cos(math.radians(latitude))
    return _KM_PER_DEGREE * math.hypot(north, east) <= NEAR_KM


def _is_within_a_day(predicted: str, coded: str) -> bool:
    if len(predicted) != len("YYYY-MM-DD"):
        return False
    return abs((date.fromisoformat(predicted) - date.fromisoformat(coded)).days) <= 1


def _folded(name: str) -> str:
    """Returns a name in lower case and without accents."""
    return unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()


def b_cubed(
    gold: Mapping[str, str], predicted: Mapping[str, Hashable]
) -> tuple[Judgements, Judgements]:
    """Returns the B³ recall and the B³ precision of each article, after its gold group.

    Both mappings give an article's group. An article that `predicted` lacks is a group of its own.
    """
    pairs = [(group, predicted.get(doc, doc)) for doc, group in gold.items()]
    overlaps = Counter(pairs)
    gold_sizes = Counter(gold.values())
    predicted_sizes = Counter(guess for _, guess in pairs)
    recalls = [(group, overlaps[group, guess] / gold_sizes[group]) for group, guess in pairs]
    precisions = [
        (group, overlaps[group, guess] / predicted_sizes[guess]) for group, guess in pairs
    ]
    return recalls, precisions


def _totals(incidents: Sequence[Row], rows: Sequence[Row], month: str) -> dict[str, Tally]:
    """Returns the month's rows and dead for each 100 that the coders have.

    A row is resampled with the incident of its first article.
    """
    incident_of = incident_of_articles(incidents)
    row_amounts = [(incident["id"], 0, 1) for incident in incidents]
    dead_amounts = [(incident["id"], 0, incident["dead"]) for incident in incidents]
    for row in rows:
        if _is_counted(row, month):
            incident_id = incident_of[row.get("first_report") or row["mentions"][0]["doc"]]
            row_amounts.append((incident_id, 1, 0))
            dead_amounts.append((incident_id, row["dead"] or 0, 0))
    return {"rows_per_100": ratio(row_amounts), "dead_per_100": ratio(dead_amounts)}


def _is_counted(row: Row, month: str) -> bool:
    """Returns whether an analyst would count a row. Only a date outside the month rules it out."""
    may_be_in_month = month.startswith((row["date"] or "")[: len(month)])
    return row["kind"] in ("shooting", "death") and row["status"] == "happened" and may_be_in_month


def news_tallies(period: Row, prediction: Row) -> dict[str, Tally]:
    """Returns the tallies of the rows' scores and of the clusters' F1, with happenings as units."""
    on_rows, on_clusters = row_judgements(period, prediction), event_judgements(period, prediction)
    return (
        {"f1": f1(on_rows["recall"], on_rows["precision"])}
        | {score: share(judgements) for score, judgements in on_rows.items()}
        | {"cluster_f1": f1(on_clusters["recall"], on_clusters["precision"])}
    )
