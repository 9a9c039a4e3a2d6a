"""Trains the `news` model. Its parts learn in turn, each on the output of those before it."""

from collections.abc import Sequence
from pathlib import Path

import jax.numpy as jnp
import numpy as np

from escr_jax.arrays import UNKNOWN, Floats
from escr_jax.config import FastConfig, NewsConfig
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.labelled_news import LabelledNews, read_labelled_news
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.news.link.clusters.profiles import cluster_profiles
from escr_jax.news.link.stages import cluster_linker, first_clusters, link_clusters, story_linker
from escr_jax.news.link.stories import story_profiles
from escr_jax.news.models.fast import FastModel
from escr_jax.news.models.loading import load_for_news
from escr_jax.news.models.news import NewsModel, new_network
from escr_jax.news.read.cleaning import clean, split_pages
from escr_jax.news.read.status import KINDS
from escr_jax.news.train.labelled_mentions import (
    LabelledMentions,
    from_documents,
    mention_sets,
)
from escr_jax.news.train.linkers import LabelledProfiles, thinned, train_linker
from escr_jax.news.train.status import train_status
from escr_jax.news.train.word_models import fit_furniture, furniture_examples
from escr_jax.nn.labelled import news_as_json
from escr_jax.nn.workdir import claim_workdir
from escr_jax.progress import log

_EXTRA_CORPUS_WEIGHT = 0.5  # the weight of the examples from `config.corpus`, such as ECB+


def train_news(config: NewsConfig, workdir: Path) -> None:
    corpora = read_labelled_news(Path(config.data).expanduser(), KINDS)
    if config.corpus:
        labelled = read_documents(
            Path(config.corpus).expanduser(), Reading("train", mentions="gold")
        )
        corpora += from_documents(labelled.documents, _EXTRA_CORPUS_WEIGHT)
    finder = load_for_news(config.mentions)
    filled = {"encoder": finder.networks.encoder_name, "encoder_width": finder.encoder.width}
    config = config.replace(filled)
    model = NewsModel(config, new_network(config))
    claim_workdir(workdir, model, news_as_json(corpora))

    all_mentions = _train_cleaning(model, corpora, finder)
    judged = list(
        zip(all_mentions, train_status(model, all_mentions, workdir / "status"), strict=True)
    )
    fast_config, network = finder.config, model.network

    profile_sets = [
        labelled_cluster_profiles(mentions, status, fast_config, config)
        for mentions, status in judged
        if (mentions.event != UNKNOWN).any()
    ]
    linker = cluster_linker(network.events, config)
    train_linker(network.events, profile_sets, linker, config, workdir / "events")

    profile_sets = [
        labelled_story_profiles(mentions, status, fast_config, model)
        for mentions, status in judged
        if (mentions.story != UNKNOWN).any()
    ]
    generator = np.random.default_rng(config.seed)
    large = [
        profiles
        for profiles in profile_sets
        if len(set(profiles.label)) > 4 * config.thinned_stories
    ]
    profile_sets += [
        thinned(profiles, generator, config) for profiles in large for _ in range(config.thinnings)
    ]
    linker = story_linker(network.stories, config.story_threshold)
    train_linker(network.stories, profile_sets, linker, config, workdir / "stories")
    model.save(workdir)


def _train_cleaning(
    model: NewsModel, corpora: Sequence[LabelledNews], finder: FastModel
) -> list[LabelledMentions]:
    """Trains the furniture model, and returns the labelled mentions of the cleaned corpora."""
    config, networks = model.config, finder.networks
    log.info("Training the cleaning, on %d corpora.", len(corpora))
    split = [
        (corpus, split_pages(corpus.documents, networks.encoder.most_words)) for corpus in corpora
    ]
    examples = [
        furniture_examples(corpus, pages, config) for corpus, pages in split if corpus.stretches
    ]
    weights = fit_furniture(examples, config)
    model.network.furniture[...] = jnp.asarray(weights)
    all_mentions: list[LabelledMentions] = []
    for corpus, pages in split:
        if corpus.stories or any(corpus.words.values()):
            log.info("Reading %s.", corpus.name)
            all_mentions += mention_sets(
                corpus, clean(pages, weights[:, 0], config), networks, config
            )
    return all_mentions


def labelled_cluster_profiles(
    mentions: LabelledMentions, status: Floats, fast_config: FastConfig, config: NewsConfig
) -> LabelledProfiles:
    """Returns the profiles of the first clusters, with the labels of their mentions.

    An unlabelled cluster is kept only if it has a lemma of a happening that is labelled more than
    once. The others would take most of the time.
    """
    groups, clusters = first_clusters(mentions.pairs, fast_config, config)
    lemma, has_label = mentions.evidence.lemma, mentions.event != UNKNOWN
    event, happening = mentions.event[has_label], mentions.happening[has_label]
    shared_lemmas = lemma[has_label][np.bincount(happening)[happening] > 1]
    kept = np.isin(clusters, clusters[has_label | np.isin(lemma, shared_lemmas)])
    labels = np.full(len(clusters), UNKNOWN)
    labels[kept] = np.unique(clusters[kept], return_inverse=True)[1]
    profiles = cluster_profiles(mentions.evidence, status, mentions.pairs, groups, labels, config)
    return LabelledProfiles(profiles, labels[has_label], event, happening, mentions.weight)


def labelled_story_profiles(
    mentions: LabelledMentions, status: Floats, fast_config: FastConfig, model: NewsModel
) -> LabelledProfiles:
    """Returns the profiles of the documents, with their labelled stories."""
    evidence, labelled = mentions.evidence, np.flatnonzero(mentions.story != UNKNOWN)
    events = link_clusters(
        evidence, status, mentions.pairs, fast_config, model.network.events, model.config
    )
    profiles = story_profiles(evidence, status, events, model.config)
    return LabelledProfiles(
        profiles, labelled, mentions.story[labelled], mentions.story[labelled], mentions.weight
    )
