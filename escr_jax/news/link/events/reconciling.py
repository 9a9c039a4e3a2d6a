"""The linked events correct the clusters here, and the main reports.

Axes: M mentions, R reports.
"""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
from scipy.special import expit

from escr_jax.arrays import Flags, Ints
from escr_jax.config import EventsConfig, ReaderConfig
from escr_jax.grouping import group
from escr_jax.news.link.agglomeration import Linker, smaller_first
from escr_jax.news.link.events.profiles import ReportTable
from escr_jax.news.link.evidence import Mentions
from escr_jax.news.link.profiles import Profiles
from escr_jax.news.read.main_report import with_main


def _votes(table: ReportTable, clusters: Ints, events: Ints) -> dict[int, Counter[int]]:
    """Returns for each cluster how many of its mentions the reports put in each event."""
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for rows, event in zip(table.mentions, events.tolist(), strict=True):
        for cluster in clusters[rows].tolist():
            votes[cluster][event] += 1
    return votes


def joined_by_word(
    table: ReportTable, mentions: Mentions, clusters: Ints, events: Ints, least_share: float
) -> Ints:
    """Returns the clusters, after joining those that name one event by one word. [M].

    `least_share` of a cluster must be in that event. Only a cluster of detected mentions moves.
    """
    votes, joined = _votes(table, clusters, events), clusters.copy()
    rows = np.flatnonzero(np.isin(clusters, list(votes)))
    largest: dict[tuple[int, int], int] = {}
    for members in sorted(group(rows.tolist(), clusters[rows].tolist()), key=len, reverse=True):
        cluster = int(clusters[members[0]])
        ((event, count),) = votes[cluster].most_common(1)
        if count >= least_share * len(members):
            ((lemma, _),) = Counter(mentions.lemma[members].tolist()).most_common(1)
            target = largest.setdefault((event, lemma), cluster)
            if mentions.detected[members].all():
                joined[members] = target
    return joined


def with_agreed_mains(table: ReportTable, events: Ints, config: ReaderConfig) -> ReportTable:
    """Returns the table with each article's main report chosen anew, in the light of the others."""
    keys = list(zip(events.tolist(), table.document.tolist(), strict=True))
    claims: dict[int, dict[int, float]] = defaultdict(dict)  # each document's, on each event
    for report, (event, document) in zip(table.reports, keys, strict=True):
        claim = report.main * report.certainty
        claims[event][document] = max(claim, claims[event].get(document, 0))
    best = {event: Counter(of_event).most_common(2) for event, of_event in claims.items()}
    elsewhere = [
        next((claim for other, claim in best[event] if other != document), 0.0)
        for event, document in keys
    ]
    reports = [
        report
        for rows in group(range(len(keys)), table.article.tolist())
        for report in with_main(
            [table.reports[r] for r in rows], config, [elsewhere[r] for r in rows]
        )
    ]
    return replace(table, reports=reports)


def conflicts(
    table: ReportTable,
    clusters: Ints,
    events: Ints,
    profiles: Profiles,
    linker: Linker,
    config: EventsConfig,
) -> Flags:
    """Returns whether a mention's event is surely not the one with most of its cluster. [M].

    `clusters` is [M], `events` is [R], and `profiles` are those of the events.
    """
    sizes = [len(rows) for rows in table.mentions]
    rows, event = np.concatenate(table.mentions), np.repeat(events, sizes)
    votes = _votes(table, clusters, events)
    leaders = {cluster: counts.most_common(1)[0][0] for cluster, counts in votes.items()}
    leader = np.array([leaders[cluster] for cluster in clusters[rows].tolist()])
    first, second = smaller_first(profiles, event, leader)
    flags = np.zeros(len(clusters), bool)
    if len(first):
        judged = expit(linker.log_odds(linker.features(profiles, first, second)))
        of_pair = dict(zip(map(frozenset, zip(first, second, strict=True)), judged, strict=True))
        same = [of_pair.get(frozenset(pair), 1) for pair in zip(event, leader, strict=True)]
        is_main = np.repeat([report.is_main for report in table.reports], sizes)
        flags[rows] = same < np.where(is_main, config.main_conflict, config.passing_conflict)
        # Small events that look alike, such as three nights of clashes, often share a cluster.
        flags[rows] |= is_main & (event != leader) & (profiles.sizes[leader] < config.large_event)
    return flags
