"""These features decide whether documents are of one story, by their words, events and days.

Axes: N documents, M mentions, P pairs.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import expit

from escr_jax.arrays import Floats, Ints, Pairs
from escr_jax.config import LinkingConfig
from escr_jax.news.link.clusters.profiles import vocabulary
from escr_jax.news.link.events.profiles import ReportTable
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.profiles import Profiles, day_features, day_totals
from escr_jax.news.link.retrieval import nearest_documents, nearest_texts
from escr_jax.news.read.status import HAPPENED, PLANNED
from escr_jax.news.vectors.cosines import cosines, distinct
from escr_jax.news.vectors.neighbours import largest, ranks
from escr_jax.news.vectors.sparse import mapped, mirrored, norms, sparse, unit, weighted

FEATURES = 35
REVIEW_FEATURES = FEATURES + 17
# The first head, which is the `news` model's, reads these fields.
_FIRST_FIELDS = ("subject", "text", "lead", "title", "names", "events")
_NEAREST_DOCUMENTS = 15  # Each document is compared with so many, at any distance in time.


def story_profiles(
    evidence: Evidence, status: Floats, clusters: Ints, config: LinkingConfig
) -> Profiles:
    """Returns a profile for each document. `clusters` are the labels of the mentions."""
    size, terms = len(evidence.days), evidence.terms
    actuality = status[:, HAPPENED] + status[:, PLANNED]
    standing = actuality / np.sqrt(1 + evidence.position[evidence.sentence])
    reported = sparse(evidence.document, clusters, (size, clusters.max(initial=0) + 1), standing)
    fields = {
        "subject": evidence.subjects,
        "text": evidence.document_terms,
        "lead": evidence.lead_terms,
        "title": unit(weighted(evidence.title_terms, terms.idf)),
        "names": unit(
            weighted(evidence.lead_counts + evidence.title_terms, terms.idf * terms.names)
        ),
        "events": unit(reported),
    }
    one, other = nearest_documents(evidence.subjects, evidence.days, _NEAREST_DOCUMENTS, np.inf)
    first, second, _ = distinct(np.minimum(one, other), np.maximum(one, other))
    alike = mirrored(Pairs(size, first, second, cosines(evidence.subjects, first, second)))
    related = mirrored(
        Pairs(
            size, evidence.related.first, evidence.related.second, evidence.related.probability**0
        )
    )
    totals = day_totals(evidence.days) | {
        "length": np.log(np.bincount(evidence.sentence_document)),
        "routine": evidence.routine.astype(np.float32),
    }
    return Profiles(
        {name: largest(field, config.profile_size) for name, field in fields.items()},
        totals,
        {
            "squares": mapped(alike, np.square),
            "count": mapped(alike, np.ones_like),
            "related": related,
        },
        vocabulary(evidence),
    )


def with_events(
    profiles: Profiles, evidence: Evidence, table: ReportTable, events: Ints
) -> Profiles:
    """Adds the events of their reports to the documents' profiles. `events` labels the reports."""
    size = len(evidence.days), events.max(initial=0) + 1
    main = np.array([report.main for report in table.reports])
    certainty = np.array([report.certainty for report in table.reports])
    fields = {
        "main event": sparse(table.document, events, size, main),
        "reported": unit(sparse(table.document, events, size, certainty * (0.2 + main))),
        "all names": unit(
            weighted(evidence.terms.in_document, evidence.terms.idf * evidence.terms.names)
        ),
    }
    titled = np.array([len(title) > 0 for title in evidence.titles], np.float32)
    totals = {"titled": titled, "documents": np.full(size[0], np.log(size[0]), np.float32)}
    return replace(profiles, fields=profiles.fields | fields, totals=profiles.totals | totals)


def review_features(
    judge: Callable[[Floats], Floats], profiles: Profiles, first: Ints, second: Ints
) -> Floats:
    """Returns the first head's judgement of each pair, its events, and that head's features.

    The shape is [P, REVIEW_FEATURES].
    """
    first_features = story_features(profiles, first, second)
    odds = judge(first_features)
    columns = [expit(odds), odds.clip(-8, 8), profiles.mean("documents", first)]
    for end in (first, second):
        columns += [
            profiles.mean("titled", end),
            norms(profiles.fields["main event"][end]) / profiles.sizes[end],
        ]
    for one, other in (
        ("main event", "main event"),
        ("reported", "reported"),
        ("all names", "all names"),
        ("main event", "reported"),
        ("reported", "main event"),
    ):
        first_rows, second_rows = profiles.fields[one][first], profiles.fields[other][second]
        dots = first_rows.multiply(second_rows).sum(1)
        columns += [
            np.sqrt(dots / (norms(first_rows) * norms(second_rows) + 1e-6)),
            np.sqrt(dots / (profiles.sizes[first] * profiles.sizes[second])),
        ]
    return np.hstack([np.array(columns, np.float32).T, first_features])


def story_candidates(profiles: Profiles, config: LinkingConfig, widely: bool) -> tuple[Ints, Ints]:
    """Pairs each story with the few whose documents are most like its documents.

    Searching `widely` adds the few whose whole subject is nearest.
    """
    linked = profiles.links["squares"].tocoo()
    kept = linked.row != linked.col
    likeness = linked.data[kept] / np.sqrt(profiles.sizes[linked.col[kept]])
    kept[kept] = ranks(linked.row[kept], likeness) < config.candidates
    one, other = linked.row[kept], linked.col[kept]
    if not widely:
        return one, other
    searched = nearest_texts(unit(profiles.fields["subject"]), config.candidates)
    return np.append(one, searched[0]), np.append(other, searched[1])


def story_features(profiles: Profiles, first: Ints, second: Ints) -> Floats:
    """Returns how alike the stories of each pair are in words and days. [P, FEATURES]."""
    parts = (features_of(profiles, first, second) for features_of in (_likeness, day_features))
    return np.array([column for part in parts for column in part], np.float32).T


def _likeness(profiles: Profiles, first: Ints, second: Ints) -> Iterator[Floats]:
    small, large = profiles.sizes[first], profiles.sizes[second]
    for name in _FIRST_FIELDS:
        first_rows, second_rows = profiles.fields[name][first], profiles.fields[name][second]
        dots = first_rows.multiply(second_rows).sum(1)
        lengths = (norms(first_rows), norms(second_rows))
        yield np.sqrt(dots / (lengths[0] * lengths[1] + 1e-6))
        yield np.sqrt(dots / (small * large))
        if name in ("subject", "title"):  # how much each one's documents agree
            yield from (lengths[0] / small, lengths[1] / large)
    squares, count, related = (
        profiles.links[name][first, second] for name in ("squares", "count", "related")
    )
    yield np.sqrt(squares / np.maximum(count, 1))
    yield related / np.maximum(np.maximum(count, related), 1)
    for end in (first, second):
        outside = np.maximum(
            profiles.links["squares"][end].sum(1) - profiles.links["squares"][end, end], 0
        )
        yield squares / (outside + 0.01)
        yield np.sqrt(outside / profiles.sizes[end])
        yield np.log(profiles.sizes[end])
        yield from (profiles.mean(name, end) for name in ("length", "routine"))
