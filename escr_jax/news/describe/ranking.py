"""This gives clusters and events their status and importance.

Axes: M mentions, E clusters, N documents.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from escr_jax.arrays import Floats, Ints
from escr_jax.config.news import RankingSettings
from escr_jax.news.describe.votes import Voter
from escr_jax.news.link.clusters.profiles import in_title
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.profiles import membership
from escr_jax.news.read.status import GENERIC, HAPPENED, KINDS, PLANNED, SPEECH
from escr_jax.news.vectors.cosines import distinct

STATUSES = (*KINDS[:GENERIC], "not actual")


def mean_statuses(status: Floats, clusters: Ints) -> Floats:
    """Returns the mean of each cluster's status probabilities: [E, KINDS]."""
    return (membership(clusters) @ status) / np.bincount(clusters)[:, None]


def cluster_statuses(means: Floats) -> list[int]:
    """Returns for each cluster the position of the likeliest of STATUSES, from `mean_statuses`."""
    shares = np.column_stack([means[:, :GENERIC], means[:, GENERIC:].sum(1)])
    return shares.argmax(1).tolist()


def prominences(evidence: Evidence, config: RankingSettings) -> Floats:
    """Returns how prominent each mention is, from 0 to 1, by being in the title or lead: [M]."""
    if not len(evidence.sentence):
        return np.zeros(0)
    in_lead = 1 / (1 + (evidence.position[evidence.sentence] / config.order_lead) ** 2)
    return (in_lead + in_title(evidence)) / 2


def importance(
    events: Ints,
    documents: Ints,
    outlets: Ints,
    prominent: Floats,
    means: Floats,
    config: RankingSettings,
) -> Floats:
    """Returns the importance of each cluster: [E].

    `events`, `documents` and `prominent` give each mention's cluster, document and prominence, and
    `outlets` gives each document's outlet.

    A report counts more with the event in its title or lead, and less the more its outlet has.
    Copies are one report, and a document of no known outlet is an outlet of its own.
    """
    if not len(events):
        return np.zeros(0)
    event, document, report = distinct(events, documents)
    prominence = np.zeros(len(event))
    np.maximum.at(prominence, report, prominent)
    event, _, outlet = distinct(event, outlets[document])
    reports = np.bincount(outlet, 1 + config.order_prominence * prominence)
    damped = reports * np.bincount(outlet) ** (config.order_outlet_power - 1)
    actual = means[:, HAPPENED] + config.order_planned * means[:, PLANNED]
    actual += config.order_speech * means[:, SPEECH]
    return np.bincount(event, damped) * actual**config.order_status_power


def event_importance(
    voters: Sequence[Voter],
    outlets: Sequence[object],
    kind: str,
    status: str,
    config: RankingSettings,
) -> float:
    """Returns the same measure for an event, from its reports and the outlet of each."""
    weights: dict[object, dict[int, float]] = defaultdict(dict)
    for voter, outlet in zip(voters, outlets, strict=True):
        weight = voter.report.certainty * (1 + config.order_prominence * voter.report.main)
        weights[outlet][voter.article] = max(weight, weights[outlet].get(voter.article, 0))
    damped = (
        sum(by_article.values()) * len(by_article) ** (config.order_outlet_power - 1)
        for by_article in weights.values()
    )
    actual = config.order_planned if status == "planned" or kind == "statement" else 1
    return sum(damped) * actual**config.order_status_power
