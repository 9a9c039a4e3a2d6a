"""The steps of linking a table of mentions, in order. Training calls the same functions."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit

from escr_jax.arrays import Flags, Floats, Ints, Pairs
from escr_jax.config import FastConfig, NewsConfig
from escr_jax.news.link.agglomeration import Linker, agglomerate
from escr_jax.news.link.clusters.average_linkage import average_linkage
from escr_jax.news.link.clusters.candidates import event_candidates
from escr_jax.news.link.clusters.features import event_features, handicap
from escr_jax.news.link.clusters.profiles import event_profiles
from escr_jax.news.link.evidence import Evidence, Mentions
from escr_jax.news.link.pairs.cross_encoding import PassageEncoder, cross_encode
from escr_jax.news.link.pairs.scoring import rescore_pairs, score_pairs
from escr_jax.news.link.pairs.votes import log_odds
from escr_jax.news.link.profiles import added
from escr_jax.news.link.retrieval import retrieve
from escr_jax.news.link.settled import Earlier, Settled
from escr_jax.news.link.status import GENERIC, judge_status
from escr_jax.news.link.stories import story_candidates, story_features, story_profiles
from escr_jax.news.networks.linker import FoldHeads, mean_logits
from escr_jax.news.networks.news import NewsNetwork
from escr_jax.news.read.encoding import SentenceEncoder


@dataclass(frozen=True)
class MentionNetworks:
    """What finds mentions and scores their pairs. These weights are for one encoder."""

    config: FastConfig
    encoder_name: str  # name@revision
    encoder: SentenceEncoder
    scorer: FoldHeads
    rescorer: FoldHeads
    cross_encoder: PassageEncoder | None = None


@dataclass(frozen=True)
class Links:
    """What the stages make of a table. Axes: M its mentions, N its documents."""

    evidence: Evidence
    status: Floats  # [M, KINDS]
    events: Ints  # [M]
    stories: Ints  # [N]


def link_table(
    mentions: Mentions,
    model: MentionNetworks,
    news: NewsNetwork,
    config: NewsConfig,
    earlier: Earlier | None = None,
) -> Links:
    head = news.status_head if model.encoder_name == config.encoder else None
    status = judge_status(mentions, np.asarray(news.status[...]), head, config)
    old_events, old_stories = (earlier.events, earlier.stories) if earlier else (None, None)
    if earlier:
        status = np.where(np.isnan(earlier.status), status, earlier.status)
    evidence = retrieve(mentions, model.config)
    linked = ~mentions.detected | (status[:, :GENERIC].sum(1) > config.link_status)
    linked |= mentions.position[mentions.sentence] < config.link_lead
    linked |= earlier is not None  # A stored event may hold any mention, so all are compared.
    pairs = link_mentions(evidence, model, linked)
    events = link_events(
        evidence, status, pairs, model.config, news.events, config, old_events, linked
    )
    stories = link_stories(evidence, status, events, news.stories, config, old_stories)
    return Links(evidence, status, events, stories)


def link_mentions(evidence: Evidence, model: MentionNetworks, linked: Flags | None = None) -> Pairs:
    pairs = score_pairs(evidence, model.scorer, model.config, linked)
    pairs = cross_encode(evidence, pairs, model.cross_encoder)
    return rescore_pairs(evidence, pairs, model.rescorer, model.config)


def first_clusters(pairs: Pairs, own: FastConfig, config: NewsConfig) -> tuple[Ints, Ints]:
    """The clusters that the scores alone give, and the purer ones that linking starts from."""
    groups = average_linkage(pairs, own.threshold, own.support)
    pure = average_linkage(pairs, _moved(config.cluster_threshold, own), own.support)
    return groups, np.unique(pure, return_inverse=True)[1]


def _moved(threshold: float, own: FastConfig) -> float:
    """By as much, in log odds, as the model's threshold is from the usual one of its kind."""
    if own.threshold == 1:
        return 1.0
    odds = log_odds(np.array([threshold, own.threshold, type(own)().threshold]))
    return float(expit(odds[0] + odds[1] - odds[2]))


def event_linker(heads: FoldHeads, config: NewsConfig, own: FastConfig | None = None) -> Linker:
    """Training gives no `own` model, and so judges by the heads alone."""
    judge = partial(mean_logits, heads)
    if own is None:
        return Linker(event_candidates, event_features, judge, config.event_threshold)
    threshold, against = _moved(config.event_threshold, own), partial(handicap, own.caution, config)
    return Linker(event_candidates, event_features, judge, threshold, against)


def story_linker(heads: FoldHeads, threshold: float) -> Linker:
    return Linker(story_candidates, story_features, partial(mean_logits, heads), threshold)


def link_events(
    evidence: Evidence,
    status: Floats,
    pairs: Pairs,
    own: FastConfig,
    heads: FoldHeads,
    config: NewsConfig,
    settled: Settled | None = None,
    linked: Flags | None = None,
) -> Ints:
    """Returns a label for each mention. One that is not `linked` has a label to itself.

    Beside `settled` events, all must be linked.
    """
    linked = np.ones(pairs.size, bool) if linked is None else linked
    if not linked.any():
        return np.arange(pairs.size)
    groups, pure = first_clusters(pairs, own, config)
    pure, limits = settled.start(pure) if settled else (pure, None)
    clusters = np.full(pairs.size, -1)
    clusters[linked] = np.unique(pure[linked], return_inverse=True)[1]
    profiles = event_profiles(evidence, status, pairs, groups, clusters, config)
    found = agglomerate(
        profiles, event_linker(heads, config, own), config, "Linking events", limits
    )
    alone = found.labels.max() + np.cumsum(~linked)
    return np.where(linked, found.labels[clusters], alone)


def link_stories(
    evidence: Evidence,
    status: Floats,
    events: Ints,
    heads: FoldHeads,
    config: NewsConfig,
    settled: Settled | None = None,
) -> Ints:
    """Returns a label for each document."""
    profiles = story_profiles(evidence, status, events, config)
    start: Ints = np.arange(len(evidence.days))
    limits = None
    if settled:
        start, limits = settled.start(start)
        profiles = added(profiles, start, config.profile_size)
    linker = story_linker(heads, config.story_threshold)
    found = agglomerate(profiles, linker, config, "Stories", limits)
    return found.labels[start]
