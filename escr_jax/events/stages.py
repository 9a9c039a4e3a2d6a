"""The stages from raw news to events, in order. Training calls the same functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit

from escr_jax.arrays import Flags, Floats, Ints, Pairs
from escr_jax.config import FastConfig, NewsConfig
from escr_jax.corpus import Document
from escr_jax.events.agglomeration import Linker, agglomerate
from escr_jax.events.average_linkage import average_linkage
from escr_jax.events.cleaning import clean, split_pages
from escr_jax.events.cross_encoding import PassageEncoder, cross_encode
from escr_jax.events.description import Linked
from escr_jax.events.encoding import SentenceEncoder
from escr_jax.events.event_candidates import event_candidates
from escr_jax.events.event_features import event_features, handicap
from escr_jax.events.event_profiles import event_profiles
from escr_jax.events.evidence import Evidence, Mentions
from escr_jax.events.furniture import Page
from escr_jax.events.mention_linking import rescore_pairs, score_pairs
from escr_jax.events.mentions import Copies, encode_pages, occurrences, tabulate
from escr_jax.events.profiles import Profiles, added
from escr_jax.events.ranking import event_statuses, importance, mean_statuses, prominences
from escr_jax.events.retrieval import retrieve
from escr_jax.events.settled import Earlier, Settled
from escr_jax.events.status import GENERIC, judge_status
from escr_jax.events.stories import story_candidates, story_features, story_profiles
from escr_jax.events.vote_features import log_odds
from escr_jax.formats.cache import Cache
from escr_jax.nn.linker import FoldHeads, mean_logits
from escr_jax.nn.news import NewsNetwork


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
    event_profiles: Profiles | None  # for the first labels: see `link_events`
    story_profiles: Profiles


def find_events(
    documents: Sequence[Document],
    model: MentionNetworks,
    news: NewsNetwork,
    config: NewsConfig,
    cache: Cache | None = None,
    keep_furniture: bool = False,
) -> Linked | None:
    """The result leaves out the documents that are all furniture, and is None if all are."""
    pages = cleaned_pages(documents, model, news, config, keep_furniture)
    if not (pages := [page for page in pages if page.sentences]):
        return None
    mentions, copies = tabulate(
        pages, encode_pages(pages, model.encoder, model.config, cache), model.config
    )
    return ranked(pages, copies, link_table(mentions, model, news, config), config)


def ranked(pages: Sequence[Page], copies: Copies, links: Links, config: NewsConfig) -> Linked:
    evidence, events = links.evidence, links.events
    found, rows = occurrences(pages, copies, evidence.sentence, evidence.spans)
    means = mean_statuses(links.status, events)
    reports = evidence.document, evidence.outlets, prominences(evidence, config)
    return Linked(
        documents=[page.document for page in pages],
        mentions=found,
        labels=events[rows],
        originals=copies.originals,
        stories=links.stories[copies.document],
        importance=importance(events, *reports, means, config),
        statuses=event_statuses(means),
    )


def cleaned_pages(
    documents: Sequence[Document],
    model: MentionNetworks,
    news: NewsNetwork,
    config: NewsConfig,
    keep_furniture: bool,
) -> list[Page]:
    pages = split_pages(documents, model.encoder.most_words, markup=not keep_furniture)
    return pages if keep_furniture else clean(pages, np.asarray(news.furniture[...])[:, 0], config)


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
    pairs = link_mentions(evidence, model, linked)
    events, profiles = link_events(
        evidence, status, pairs, model.config, news.events, config, old_events, linked
    )
    stories, told = link_stories(evidence, status, events, news.stories, config, old_stories)
    return Links(evidence, status, events, stories, profiles, told)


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
) -> tuple[Ints, Profiles | None]:
    """A label for each mention, and the labels' profiles.

    A mention that is not `linked` has one of the last labels to itself, and no profile. Beside
    `settled` events all are linked, as those may hold any mention.
    """
    linked = np.ones(pairs.size, bool) if linked is None or settled else linked
    if not linked.any():
        return np.arange(pairs.size), None
    groups, pure = first_clusters(pairs, own, config)
    pure, limits = settled.start(pure) if settled else (pure, None)
    clusters = np.full(pairs.size, -1)
    clusters[linked] = np.unique(pure[linked], return_inverse=True)[1]
    profiles = event_profiles(evidence, status, pairs, groups, clusters, config)
    found = agglomerate(
        profiles, event_linker(heads, config, own), config, "Linking events", limits
    )
    alone = found.labels.max() + np.cumsum(~linked)
    return np.where(linked, found.labels[clusters], alone), found.profiles


def link_stories(
    evidence: Evidence,
    status: Floats,
    events: Ints,
    heads: FoldHeads,
    config: NewsConfig,
    settled: Settled | None = None,
) -> tuple[Ints, Profiles]:
    """A label for each document, and the labels' profiles."""
    profiles = story_profiles(evidence, status, events, config)
    start: Ints = np.arange(len(evidence.days))
    limits = None
    if settled:
        start, limits = settled.start(start)
        profiles = added(profiles, start, config.profile_size)
    linker = story_linker(heads, config.story_threshold)
    found = agglomerate(profiles, linker, config, "Stories", limits)
    return found.labels[start], found.profiles
