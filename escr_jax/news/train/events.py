"""Trains the `events` model: the geocoder, the linker of reports, and the review of stories."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from escr_jax.config import EventsConfig
from escr_jax.formats.inputs.labelled_reports import read_labelled_reports
from escr_jax.grouping import numbered
from escr_jax.news.link.events.geocoding import geocode
from escr_jax.news.link.events.profiles import report_profiles
from escr_jax.news.link.stages import (
    Linkers,
    document_profiles,
    event_linker,
    first_events,
    link_events,
    reviewed_story_linker,
)
from escr_jax.news.models.events import EventsModel, new_network
from escr_jax.news.models.loading import load_for_news
from escr_jax.news.networks.linker import mean_logits
from escr_jax.news.run import Run
from escr_jax.news.train.geocoder import train_geocoder
from escr_jax.news.train.linkers import LabelledProfiles, thinned, train_linker
from escr_jax.news.train.report_corpora import (
    ClusteredCorpus,
    ReadCorpus,
    cluster_corpus,
    mixed_days,
    read_corpus,
)
from escr_jax.nn.workdir import claim_workdir


def train_events(config: EventsConfig, workdir: Path) -> None:
    files = read_labelled_reports(Path(config.data).expanduser())
    finder, run = load_for_news(config.mentions), Run(cache=workdir / "cache", read_all=True)
    model = EventsModel(config, network := new_network(config))
    claim_workdir(workdir, model, files)

    corpora = {name: read_corpus(articles, finder, run) for name, articles in files.items()}
    train_geocoder(network.places, list(corpora.values()), config, workdir / "places")
    for name, corpus in corpora.items():
        reads = geocode(corpus.reads, (), partial(mean_logits, network.places))
        corpora[name] = ReadCorpus(corpus.articles, reads)

    linkers = replace(finder.linkers(None), events=network, events_config=config)
    with finder.running():
        clustered = [cluster_corpus(corpus, linkers) for corpus in corpora.values()]
        days = [cluster_corpus(corpus, linkers) for corpus in mixed_days(corpora, config)]
    train_linkers(clustered, days, linkers, workdir)
    model.save(workdir)


def train_linkers(
    corpora: Sequence[ClusteredCorpus],
    days: Sequence[ClusteredCorpus],
    linkers: Linkers,
    workdir: Path,
) -> None:
    """Trains the linkers of events and of stories. The mixed `days` teach only the latter."""
    network, config = linkers.events, linkers.events_config
    profile_sets = [
        _labelled_event_profiles(clustered, config)
        for clustered in corpora
        if any(clustered.corpus.labelled_reports())
    ]
    linker = event_linker(network.events, config.threshold)
    train_linker(network.events, profile_sets, linker, config, workdir / "events")

    with_stories = [
        clustered
        for clustered in corpora
        if all(article.story for article in clustered.corpus.articles)
    ]
    profile_sets = [_labelled_story_profiles(clustered, linkers) for clustered in with_stories]
    news_config = linkers.news_config
    generator = np.random.default_rng(config.seed)
    large = [
        profiles
        for profiles in profile_sets
        if len(set(profiles.label)) > 4 * news_config.thinned_stories
    ]
    profile_sets += [
        thinned(profiles, generator, news_config)
        for profiles in large
        for _ in range(config.thinnings)
    ]
    profile_sets += [_labelled_story_profiles(clustered, linkers) for clustered in days]
    linker = reviewed_story_linker(linkers.news, network, config)
    train_linker(network.stories, profile_sets, linker, config, workdir / "stories")


def _labelled_event_profiles(corpus: ClusteredCorpus, config: EventsConfig) -> LabelledProfiles:
    """Returns the profiles of the first events, with the labels of their reports.

    A report counts once for each labelled event that it has a mention of.
    """
    start, clustered = first_events(corpus.reports), corpus.clustered
    mentions = clustered.evidence, clustered.status, clustered.pairs, clustered.clusters
    profiles = report_profiles(corpus.reports, *mentions, start, config)
    labelled = [
        (report, slug)
        for report, events in enumerate(corpus.corpus.labelled_reports())
        for slug in dict.fromkeys(event.slug for event in events)
    ]
    labels = numbered(slug for _, slug in labelled)
    return LabelledProfiles(
        profiles, start[[report for report, _ in labelled]], labels, labels, corpus.weight
    )


def _labelled_story_profiles(corpus: ClusteredCorpus, linkers: Linkers) -> LabelledProfiles:
    events, *_ = link_events(corpus.clustered, corpus.reports, linkers)
    profiles = document_profiles(corpus.clustered, corpus.reports, events, linkers.news_config)
    documents, articles = np.unique(corpus.document, return_index=True)
    labels = numbered(corpus.corpus.articles[n].story for n in articles)
    return LabelledProfiles(profiles, documents, labels, labels, corpus.weight)
