"""What decides whether documents are of one story: their words, events and days.

Axes: N documents, M mentions, P pairs.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import expit

from escr_jax.arrays import Floats, Ints, Pairs
from escr_jax.config import LinkingConfig, NewsConfig
from escr_jax.news.link.clusters.profiles import vocabulary
from escr_jax.news.link.events.profiles import ReportTable
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.profiles import Profiles, day_features, day_totals
from escr_jax.news.link.retrieval import nearest_documents, nearest_texts
from escr_jax.news.link.status import HAPPENED, PLANNED
from escr_jax.news.vectors.cosines import cosines, distinct
from escr_jax.news.vectors.neighbours import largest, ranks
from escr_jax.news.vectors.sparse import mapped, mirrored, norms, sparse, unit, weighted

FEATURES = 35
REVIEW_FEATURES = FEATURES + 17
_FIRST_FIELDS = ("subject", "text", "lead", "title", "names", "events")  # that the first head reads
_STORY_NEIGHBOURS = 15  # documents, at any distance in time


def story_profiles(e: Evidence, status: Floats, clusters: Ints, config: NewsConfig) -> Profiles:
    """One for each document. `clusters` are the labels of the mentions."""
    size, terms = len(e.days), e.terms
    standing = (status[:, HAPPENED] + status[:, PLANNED]) / np.sqrt(1 + e.position[e.sentence])
    reported = sparse(e.document, clusters, (size, clusters.max(initial=0) + 1), standing)
    fields = {
        "subject": e.subjects,
        "text": e.document_terms,
        "lead": e.lead_terms,
        "title": unit(weighted(e.title_terms, terms.idf)),
        "names": unit(weighted(e.lead_counts + e.title_terms, terms.idf * terms.names)),
        "events": unit(reported),
    }
    one, other = nearest_documents(e.subjects, e.days, _STORY_NEIGHBOURS, np.inf)
    first, second, _ = distinct(np.minimum(one, other), np.maximum(one, other))
    alike = mirrored(Pairs(size, first, second, cosines(e.subjects, first, second)))
    related = mirrored(Pairs(size, e.related.first, e.related.second, e.related.probability**0))
    totals = day_totals(e.days) | {
        "length": np.log(np.bincount(e.sentence_document)),
        "routine": e.routine.astype(np.float32),
    }
    return Profiles(
        {name: largest(own, config.profile_size) for name, own in fields.items()},
        totals,
        {
            "squares": mapped(alike, np.square),
            "count": mapped(alike, np.ones_like),
            "related": related,
        },
        vocabulary(e),
    )


def with_events(profiles: Profiles, e: Evidence, table: ReportTable, events: Ints) -> Profiles:
    """Returns the documents' profiles with what their reports add. `events` are those reports'."""
    size = len(e.days), events.max(initial=0) + 1
    main = np.array([report.main for report in table.reports])
    certainty = np.array([report.certainty for report in table.reports])
    fields = {
        "main event": sparse(table.document, events, size, main),
        "reported": unit(sparse(table.document, events, size, certainty * (0.2 + main))),
        "all names": unit(weighted(e.terms.in_document, e.terms.idf * e.terms.names)),
    }
    titled = np.array([len(title) > 0 for title in e.titles], np.float32)
    totals = {"titled": titled, "documents": np.full(size[0], np.log(size[0]), np.float32)}
    return replace(profiles, fields=profiles.fields | fields, totals=profiles.totals | totals)


def review_features(
    judge: Callable[[Floats], Floats], p: Profiles, first: Ints, second: Ints
) -> Floats:
    """[P, REVIEW_FEATURES]: the first head's judgement of a pair, what it saw, and their events."""
    seen = story_features(p, first, second)
    odds = judge(seen)
    columns = [expit(odds), odds.clip(-8, 8), p.mean("documents", first)]
    for end in (first, second):
        columns += [p.mean("titled", end), norms(p.fields["main event"][end]) / p.sizes[end]]
    for one, other in (
        ("main event", "main event"),
        ("reported", "reported"),
        ("all names", "all names"),
        ("main event", "reported"),
        ("reported", "main event"),
    ):
        a, b = p.fields[one][first], p.fields[other][second]
        dots = a.multiply(b).sum(1)
        columns += [
            np.sqrt(dots / (norms(a) * norms(b) + 1e-6)),
            np.sqrt(dots / (p.sizes[first] * p.sizes[second])),
        ]
    return np.hstack([np.array(columns, np.float32).T, seen])


def story_candidates(profiles: Profiles, config: LinkingConfig, widely: bool) -> tuple[Ints, Ints]:
    """Each story with the few whose documents are most like its own, and that are most like it."""
    linked = profiles.links["squares"].tocoo()
    kept = linked.row != linked.col
    likeness = linked.data[kept] / np.sqrt(profiles.sizes[linked.col[kept]])
    kept[kept] = ranks(linked.row[kept], likeness) < config.candidates
    one, other = linked.row[kept], linked.col[kept]
    if not widely:
        return one, other
    found = nearest_texts(unit(profiles.fields["subject"]), config.candidates)
    return np.append(one, found[0]), np.append(other, found[1])


def story_features(profiles: Profiles, first: Ints, second: Ints) -> Floats:
    """[P, FEATURES]."""
    parts = (own(profiles, first, second) for own in (_likeness, day_features))
    return np.array([column for part in parts for column in part], np.float32).T


def _likeness(p: Profiles, first: Ints, second: Ints) -> Iterator[Floats]:
    small, large = p.sizes[first], p.sizes[second]
    for name in _FIRST_FIELDS:
        a, b = p.fields[name][first], p.fields[name][second]
        dots, lengths = a.multiply(b).sum(1), (norms(a), norms(b))
        yield np.sqrt(dots / (lengths[0] * lengths[1] + 1e-6))
        yield np.sqrt(dots / (small * large))
        if name in ("subject", "title"):  # how much each one's documents agree
            yield from (lengths[0] / small, lengths[1] / large)
    squares, count, related = (own[first, second] for own in p.links.values())
    yield np.sqrt(squares / np.maximum(count, 1))
    yield related / np.maximum(np.maximum(count, related), 1)
    for end in (first, second):
        outside = np.maximum(p.links["squares"][end].sum(1) - p.links["squares"][end, end], 0)
        yield squares / (outside + 0.01)
        yield np.sqrt(outside / p.sizes[end])
        yield np.log(p.sizes[end])
        yield from (p.mean(name, end) for name in ("length", "routine"))
