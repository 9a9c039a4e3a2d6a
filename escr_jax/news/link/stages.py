"""These are the steps that link a table of mentions. Training calls the same functions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import expit

from escr_jax.arrays import Flags, Floats, Ints, Pairs
from escr_jax.config import EventsConfig, FastConfig, LinkingConfig, NewsConfig, ReaderConfig
from escr_jax.config.news import ClusterSettings
from escr_jax.grouping import numbered
from escr_jax.news.link.agglomeration import Linker, agglomerate
from escr_jax.news.link.clusters.average_linkage import average_linkage
from escr_jax.news.link.clusters.candidates import cluster_candidates
from escr_jax.news.link.clusters.features import cluster_features, handicap
from escr_jax.news.link.clusters.profiles import cluster_profiles
from escr_jax.news.link.events.features import event_candidates, event_features, routine_handicap
from escr_jax.news.link.events.profiles import ReportTable, report_profiles
from escr_jax.news.link.events.reconciling import conflicts, joined_by_word, with_agreed_mains
from escr_jax.news.link.evidence import Evidence, Mentions
from escr_jax.news.link.languages import event_bonus, language_bonus, likeness_across_languages
from escr_jax.news.link.pairs.cross_encoding import PassageEncoder, cross_encode
from escr_jax.news.link.pairs.scoring import rescore_pairs, score_pairs
from escr_jax.news.link.pairs.votes import log_odds
from escr_jax.news.link.profiles import Profiles, sum_by_label
from escr_jax.news.link.retrieval import retrieve
from escr_jax.news.link.settled import Earlier, Settled
from escr_jax.news.link.stories import (
    review_features,
    story_candidates,
    story_features,
    story_profiles,
    with_events,
)
from escr_jax.news.networks.linker import FoldHeads, mean_logits
from escr_jax.news.networks.news import EventsNetwork, NewsNetwork
from escr_jax.news.read.sentence_batches import SentenceEncoder


@dataclass(frozen=True)
class MentionNetworks:
    """These networks find mentions and score their pairs. Their weights suit one encoder."""

    config: FastConfig
    encoder_name: str  # name@revision
    encoder: SentenceEncoder
    scorer: FoldHeads
    rescorer: FoldHeads
    cross_encoder: PassageEncoder | None = None


@dataclass(frozen=True)
class Linkers:
    """These are all the networks that link a table, with their settings."""

    mentions: MentionNetworks
    news: NewsNetwork
    news_config: NewsConfig
    events: EventsNetwork
    events_config: EventsConfig
    reader_config: ReaderConfig


@dataclass(frozen=True)
class Clustered:
    """This is the result of linking mentions into clusters. Axes: M mentions."""

    evidence: Evidence
    status: Floats  # [M, KINDS]
    pairs: Pairs
    clusters: Ints  # [M]


@dataclass(frozen=True)
class Links:
    """These are the clusters, events and stories of a table."""

    clustered: Clustered
    events: Ints  # for each report
    is_main: Flags  # for each report
    firm: Flags  # for each mention: whether it keeps its report's event, against its cluster
    stories: Ints  # for each document


def link_table(
    mentions: Mentions,
    status: Floats,
    reports: ReportTable,
    linkers: Linkers,
    earlier: Earlier | None = None,
) -> Links:
    """Links mentions into clusters, reports into events, and documents into stories."""
    clustered = cluster_table(mentions, status, linkers, earlier.clusters if earlier else None)
    settled = earlier.events if earlier else None
    events, is_main, firm = link_events(clustered, reports, linkers, settled)
    profiles = document_profiles(clustered, reports, events, linkers.news_config)
    across = likeness_across_languages(clustered.evidence, linkers.events_config)
    profiles = replace(profiles, links=profiles.links | across)
    linker = reviewed_story_linker(linkers.news, linkers.events, linkers.events_config)
    linker = replace(
        linker, handicap=partial(language_bonus, -linkers.events_config.across_stories)
    )
    settled = earlier.stories if earlier else None
    stories, _ = _link_items(
        partial(sum_by_label, profiles, most=linkers.news_config.profile_size),
        np.arange(len(profiles.sizes)),
        linker,
        linkers.news_config,
        "Stories",
        settled,
    )
    share = linkers.news_config.follow_share
    clusters = joined_by_word(reports, mentions, clustered.clusters, events, share)
    return Links(replace(clustered, clusters=clusters), events, is_main, firm, stories)


def cluster_table(
    mentions: Mentions, status: Floats, linkers: Linkers, settled: Settled | None = None
) -> Clustered:
    """Scores the pairs of near mentions, and links the mentions into clusters."""
    model, heads = linkers.mentions, linkers.news.events
    evidence = retrieve(mentions, model.config)
    pairs = link_mentions(evidence, model)
    config = linkers.news_config
    clusters = link_clusters(evidence, status, pairs, model.config, heads, config, settled)
    return Clustered(evidence, status, pairs, clusters)


def link_mentions(evidence: Evidence, model: MentionNetworks) -> Pairs:
    """Returns the candidate pairs of mentions, with the probability that each corefers."""
    pairs = score_pairs(evidence, model.scorer, model.config)
    pairs = cross_encode(evidence, pairs, model.cross_encoder)
    return rescore_pairs(evidence, pairs, model.rescorer, model.config)


def first_clusters(
    pairs: Pairs, model_config: FastConfig, config: ClusterSettings
) -> tuple[Ints, Ints]:
    """Returns the clusters that the scores alone give, and purer ones to start linking from."""
    groups = average_linkage(pairs, model_config.threshold, model_config.support)
    pure = average_linkage(
        pairs, _shifted_threshold(config.cluster_threshold, model_config), model_config.support
    )
    return groups, np.unique(pure, return_inverse=True)[1]


def _shifted_threshold(threshold: float, model_config: FastConfig) -> float:
    """Shifts `threshold` as far, in log odds, as the model's threshold is from its default."""
    if model_config.threshold == 1:
        return 1.0
    default_threshold = type(model_config)().threshold
    odds = log_odds(np.array([threshold, model_config.threshold, default_threshold]))
    return float(expit(odds[0] + odds[1] - odds[2]))


def cluster_linker(
    heads: FoldHeads, config: ClusterSettings, model_config: FastConfig | None = None
) -> Linker:
    """Returns the linker of clusters. Training gives no `model_config`, so heads alone judge."""
    judge = partial(mean_logits, heads)
    if model_config is None:
        return Linker(cluster_candidates, cluster_features, judge, config.event_threshold)
    threshold = _shifted_threshold(config.event_threshold, model_config)
    against = partial(handicap, model_config.caution, config)
    return Linker(cluster_candidates, cluster_features, judge, threshold, against)


def story_linker(heads: FoldHeads, threshold: float) -> Linker:
    return Linker(story_candidates, story_features, partial(mean_logits, heads), threshold)


def link_clusters(
    evidence: Evidence,
    status: Floats,
    pairs: Pairs,
    model_config: FastConfig,
    heads: FoldHeads,
    config: ClusterSettings,
    settled: Settled | None = None,
) -> Ints:
    """Returns a label for each mention."""
    if not pairs.size:
        return np.zeros(0, int)
    groups, pure = first_clusters(pairs, model_config, config)
    pure, limits = settled.start(pure) if settled else (pure, None)
    profiles = cluster_profiles(evidence, status, pairs, groups, pure, config)
    if evidence.detected.any():
        config = config.replace({"event_threshold": config.detected_threshold})
    linker = cluster_linker(heads, config, model_config)
    return agglomerate(profiles, linker, config, "Linking clusters", limits).labels[pure]


def event_linker(heads: FoldHeads, threshold: float) -> Linker:
    return Linker(event_candidates, event_features, partial(mean_logits, heads), threshold)


def first_events(reports: ReportTable) -> Ints:
    """Returns the labels that linking starts from, in which the copies of a report are one."""
    return numbered(int(rows[0]) for rows in reports.mentions)


def link_events(
    clustered: Clustered, reports: ReportTable, linkers: Linkers, settled: Settled | None = None
) -> tuple[Ints, Flags, Flags]:
    """Returns each report's label and whether it is main, and which mentions are firm in events."""
    if not reports.reports:
        return np.zeros(0, int), np.zeros(0, bool), np.zeros(len(clustered.clusters), bool)
    config = linkers.events_config
    linker = event_linker(
        linkers.events.events, _shifted_threshold(config.threshold, linkers.mentions.config)
    )
    bonus = partial(event_bonus, config.across_events)
    linker = replace(linker, handicap=lambda *pairs: routine_handicap(*pairs) - bonus(*pairs))
    mentions = clustered.evidence, clustered.status, clustered.pairs, clustered.clusters
    profiles_of = partial(report_profiles, reports, *mentions, config=config)
    start = first_events(reports)
    events, profiles = _link_items(profiles_of, start, linker, config, "Linking events", settled)
    reports = with_agreed_mains(reports, events, linkers.reader_config)
    is_main = np.array([report.is_main for report in reports.reports])
    return events, is_main, conflicts(reports, clustered.clusters, events, profiles, linker, config)


def document_profiles(
    clustered: Clustered, reports: ReportTable, events: Ints, config: LinkingConfig
) -> Profiles:
    """Returns a profile for each document, from its words, clusters and events."""
    profiles = story_profiles(clustered.evidence, clustered.status, clustered.clusters, config)
    return with_events(profiles, clustered.evidence, reports, events)


def reviewed_story_linker(news: NewsNetwork, events: EventsNetwork, config: EventsConfig) -> Linker:
    """Returns a linker in which `news` judges two stories by words, and `events` reviews that."""
    features = partial(review_features, partial(mean_logits, news.stories))
    return Linker(
        story_candidates, features, partial(mean_logits, events.stories), config.story_threshold
    )


def _link_items(
    profiles_of: Callable[[Ints], Profiles],
    start: Ints,
    linker: Linker,
    config: LinkingConfig,
    stage: str,
    settled: Settled | None,
) -> tuple[Ints, Profiles]:
    """Returns a label for each item, and each label's profile.

    Items with one label at the `start` stay together.
    """
    start, limits = settled.start(start) if settled else (start, None)
    last = agglomerate(profiles_of(start), linker, config, stage, limits)
    return last.labels[start], last.profiles
