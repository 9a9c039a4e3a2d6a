"""A report's profile holds its words, kind, day, place and tolls.

Axes: R reports, M mentions, N documents, V terms.
"""

import datetime
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.arrays import Floats, Ints, Pairs
from escr_jax.config import EventsConfig
from escr_jax.kinds import KINDS
from escr_jax.news.link.clusters.profiles import vocabulary
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.languages import likeness_across_languages
from escr_jax.news.link.profiles import Profiles, day_totals, summed
from escr_jax.news.read.status import particular
from escr_jax.news.reports import Claim, Report
from escr_jax.news.vectors.neighbours import largest
from escr_jax.news.vectors.sparse import Sparse, mapped, mirrored, sparse, unit, weighted
from escr_jax.news.vectors.terms import context, term_of
from escr_jax.places.spelling import spelling
from escr_jax.text.words import split_words

_Entries = Iterable[tuple[Hashable, float]]
_CELL = 0.6  # degrees. Two places in one cell of any of four shifted grids are near each other.


@dataclass(frozen=True)
class ReportTable:
    """These are the reports of a table of mentions."""

    reports: Sequence[Report]
    published: Sequence[datetime.date | None]  # the date of each report's article
    article: Ints  # [R], ascending. Each copy of a document has a number of its own.
    document: Ints  # [R], in the table
    mentions: Sequence[Ints]  # each one's rows among M, with the surest first


def _keyed(rows: Iterable[_Entries]) -> Sparse:
    """Returns a row for each list of entries, and a column for each distinct key."""
    columns: dict[Hashable, int] = {}
    lists = [[(columns.setdefault(key, len(columns)), value) for key, value in row] for row in rows]
    owner = np.repeat(np.arange(len(lists)), [len(row) for row in lists])
    column, values = np.array([entry for row in lists for entry in row]).reshape(-1, 2).T
    return sparse(owner, column, (len(lists), max(len(columns), 1)), values)


def _days(report: Report) -> Iterator[tuple[int, float]]:
    """Yields the days that a report gives, as ordinals."""
    for (first, last, _), weight, _ in report.days:
        start, end = (datetime.date.fromisoformat(day).toordinal() for day in (first, last))
        if end - start <= 7:
            yield from ((day, weight / (end - start + 1)) for day in range(start, end + 1))


def _likely_days(report: Report, published: datetime.date | None) -> list[tuple[int, float]]:
    """Returns a report's days or, if it gives none, its article's day and the day before."""
    if (stated := list(_days(report))) or not published:
        return stated
    return [(published.toordinal() - back, report.fresh / 2) for back in (0, 1)]


def _cells(report: Report) -> _Entries:
    """Yields the cells of the map that hold a report's towns and counties."""
    for place, weight, _ in report.places:
        if place.level in ("town", "county"):
            for north, east in ((0, 0), (0, 0.5), (0.5, 0), (0.5, 0.5)):
                row, column = place.latitude / _CELL + north, place.longitude / _CELL + east
                yield (north, east, math.floor(row), math.floor(column)), weight / 2


def _terms(claims: Iterable[Claim]) -> _Entries:
    for text, weight, _ in claims:
        yield from ((term, weight) for term in map(term_of, split_words(text).forms) if term)


_FACTS: dict[str, Callable[[Report], _Entries]] = {
    "kind": lambda report: report.kinds.items(),
    "day": _days,
    "month": lambda report: (
        (claim.value[0][:7], claim.weight)
        for claim in report.days
        if claim.value[0][:7] == claim.value[1][:7]
    ),
    "year": lambda report: ((claim.value[0][:4], claim.weight) for claim in report.days),
    "town": lambda report: (
        (claim.value.id, claim.weight) for claim in report.places if claim.value.level == "town"
    ),
    "vicinity": _cells,
    "region": lambda report: (
        ((claim.value.country, claim.value.region), claim.weight)
        for claim in report.places
        if claim.value.region
    ),
    "country": lambda report: ((claim.value.country, claim.weight) for claim in report.places),
    "place names": lambda report: ((spelling(claim.value), claim.weight) for claim in report.names),
    "dead": lambda report: ((claim.value, claim.weight) for claim in report.tolls.get("dead", ())),
    "figures": lambda report: (
        ((figure.kind, figure.value), 1) for figure in report.figures if figure.kind != "dead"
    ),
    "actors": lambda report: _terms(report.actors),
    "victims": lambda report: _terms(report.victims),
    "people": lambda report: _terms(report.actors + report.victims),
}


def _word_fields(
    table: ReportTable, members: Sparse, evidence: Evidence, clusters: Ints
) -> Iterator[tuple[str, Sparse]]:
    terms, used = evidence.terms, np.unique(members.indices)
    members, rows = members[:, used], np.arange(len(used))
    near = mapped(members @ context(terms, evidence.head[used]), np.sqrt)
    main = np.array([report.main for report in table.reports])

    def of_document(values: Sparse, weights: Floats | float = 1.0) -> Sparse:
        size = len(table.reports), values.shape[0]
        return sparse(np.arange(size[0]), table.document, size, weights) @ largest(values, 60)

    yield "context", unit(weighted(near, terms.idf))
    yield "names", unit(weighted(near, terms.idf * terms.names))
    yield "numbers", unit(weighted(near, terms.idf * terms.numbers))
    yield "triggers", unit(members @ sparse(rows, evidence.lemma[used], (len(used), terms.size)))
    yield "clusters", unit(members @ sparse(rows, clusters[used], (len(used), clusters.max() + 1)))
    yield "subject", of_document(evidence.subjects)
    yield "main subject", of_document(evidence.subjects, main)
    yield (
        "main names",
        of_document(unit(weighted(terms.in_document, terms.idf * terms.names)), main),
    )
    yield "main numbers", of_document(unit(weighted(terms.has, terms.idf * terms.numbers)), main)
    number = {term: n for n, term in enumerate(terms.spelled) if term}
    titled = [
        (row, number[word], vote)
        for row, report in enumerate(table.reports)
        for word, vote in _terms(report.titles)
        if word in number
    ]
    owner, term, weight = np.array(titled).reshape(-1, 3).T
    yield "titles", unit(weighted(sparse(owner, term, near.shape, weight + 0.01), terms.idf))


def _totals(table: ReportTable, evidence: Evidence, status: Floats) -> dict[str, Floats]:
    reports, likely = table.reports, list(map(_likely_days, table.reports, table.published))
    totals = day_totals(evidence.days[table.document])
    for name in ("main", "planned", "fresh", "certainty"):
        totals[name] = np.array([getattr(report, name) for report in reports])
    totals["mentions"] = np.log([len(report.mentions) for report in reports])
    totals["particular"] = np.array([particular(status[rows]).mean() for rows in table.mentions])
    totals["routine"] = evidence.routine[table.document].astype(float)
    totals["happened"] = np.array([sum(weight for _, weight in days) for days in likely])
    totals["happened day"] = np.array(
        [sum(day * weight for day, weight in days) for days in likely]
    )
    for toll in ("dead", "injured"):
        values = [report.tolls.get(toll, ()) for report in reports]
        totals[f"has {toll}"] = np.array(
            [sum(claim.weight for claim in claims) for claims in values]
        )
        totals[f"log {toll}"] = np.array(
            [sum(claim.weight * math.log1p(claim.value) for claim in claims) for claims in values]
        )
    for kind in KINDS:
        totals[kind] = np.array([report.kinds.get(kind, 0) for report in reports])
    return totals


def report_profiles(
    table: ReportTable,
    evidence: Evidence,
    status: Floats,
    pairs: Pairs,
    clusters: Ints,
    labels: Ints,
    config: EventsConfig,
) -> Profiles:
    """Returns a profile for each label of the reports. `clusters` are the mentions' labels."""
    owner = np.repeat(np.arange(len(table.reports)), [len(rows) for rows in table.mentions])
    members = sparse(owner, np.concatenate(table.mentions), (len(table.reports), pairs.size))
    likely = list(map(_likely_days, table.reports, table.published))
    fields = dict(_word_fields(table, members, evidence, clusters))
    fields |= {name: _keyed(map(entries, table.reports)) for name, entries in _FACTS.items()}
    fields["near day"] = _keyed(
        [(day + n, weight / 2) for day, weight in days for n in (0, 1)] for days in likely
    )
    fields["documents"] = _keyed([(n, 1)] for n in table.document.tolist())
    fields["outlets"] = _keyed([(n, 1)] for n in evidence.outlets[table.document].tolist())
    scores = mirrored(pairs)
    links = {
        "probability": members @ scores @ members.T,
        "count": members @ mapped(scores, np.ones_like) @ members.T,
    }
    # Like documents have like main events. Their other events are no likelier to be that one.
    is_main = np.flatnonzero([report.is_main for report in table.reports])
    mains = sparse(is_main, table.document[is_main], (len(table.reports), len(evidence.days)))
    for name, of_documents in likeness_across_languages(evidence, config).items():
        links[name] = mains @ of_documents @ mains.T
    totals = _totals(table, evidence, status).items()
    return summed(
        fields.items(), totals, links.items(), vocabulary(evidence), labels, config.profile_size
    )
