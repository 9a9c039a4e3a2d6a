"""Training the `news` model. Its parts learn in turn, each on what those before it give."""

from collections.abc import Sequence
from pathlib import Path

import jax.numpy as jnp
import numpy as np

from escr_jax.arrays import Floats
from escr_jax.config import FastConfig, NewsConfig
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.labelled_news import LabelledNews, read_labelled_news
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.news.link.clusters.profiles import cluster_profiles
from escr_jax.news.link.stages import cluster_linker, first_clusters, link_clusters, story_linker
from escr_jax.news.link.status import KINDS
from escr_jax.news.link.stories import story_profiles
from escr_jax.news.models.fast import FastModel
from escr_jax.news.models.loading import load_for_news
from escr_jax.news.models.news import NewsModel, new_network
from escr_jax.news.read.cleaning import clean, split_pages
from escr_jax.news.train.linkers import Exercise, thinned, train_linker
from escr_jax.news.train.news_scenes import UNKNOWN, NewsScene, from_documents, news_scenes
from escr_jax.news.train.status import train_status
from escr_jax.news.train.word_models import fit_furniture, furniture_examples
from escr_jax.nn.labelled import news_as_json
from escr_jax.nn.workdir import claim_workdir
from escr_jax.progress import log

_CORPUS_WEIGHT = 0.5  # of its examples


def train_news(config: NewsConfig, workdir: Path) -> None:
    corpora = read_labelled_news(Path(config.data).expanduser(), KINDS)
    if config.corpus:
        labelled = read_documents(
            Path(config.corpus).expanduser(), Reading("train", mentions="gold")
        )
        corpora += from_documents(labelled.documents, _CORPUS_WEIGHT)
    finder = load_for_news(config.mentions)
    filled = {"encoder": finder.networks.encoder_name, "encoder_width": finder.encoder.width}
    config = config.replace(filled)
    model = NewsModel(config, new_network(config))
    claim_workdir(workdir, model, news_as_json(corpora))

    scenes = _train_cleaning(model, corpora, finder)
    judged = list(zip(scenes, train_status(model, scenes, workdir / "status"), strict=True))
    own, network = finder.config, model.network

    exercises = [cluster_exercise(*x, own, config) for x in judged if (x[0].event != UNKNOWN).any()]
    linker = cluster_linker(network.events, config)
    train_linker(network.events, exercises, linker, config, workdir / "events")

    exercises = [story_exercise(*x, own, model) for x in judged if (x[0].story != UNKNOWN).any()]
    generator = np.random.default_rng(config.seed)
    large = [x for x in exercises if len(set(x.label)) > 4 * config.thinned_stories]
    exercises += [thinned(x, generator, config) for x in large for _ in range(config.thinnings)]
    linker = story_linker(network.stories, config.story_threshold)
    train_linker(network.stories, exercises, linker, config, workdir / "stories")
    model.save(workdir)


def _train_cleaning(
    model: NewsModel, corpora: Sequence[LabelledNews], finder: FastModel
) -> list[NewsScene]:
    """Returns the scenes of the cleaned corpora that have labels for the later stages."""
    config, networks = model.config, finder.networks
    log.info("Training the cleaning, on %d corpora.", len(corpora))
    split = [(c, split_pages(c.documents, networks.encoder.most_words)) for c in corpora]
    examples = [furniture_examples(c, pages, config) for c, pages in split if c.stretches]
    weights = fit_furniture(examples, config)
    model.network.furniture[...] = jnp.asarray(weights)
    scenes: list[NewsScene] = []
    for corpus, pages in split:
        if corpus.stories or any(corpus.words.values()):
            log.info("Reading %s.", corpus.name)
            scenes += news_scenes(corpus, clean(pages, weights[:, 0], config), networks, config)
    return scenes


def cluster_exercise(
    scene: NewsScene, status: Floats, own: FastConfig, config: NewsConfig
) -> Exercise:
    """Without the clusters whose wording has no shared label: they would take most of the time."""
    groups, clusters = first_clusters(scene.pairs, own, config)
    lemma, known = scene.evidence.lemma, scene.event != UNKNOWN
    event, happening = scene.event[known], scene.happening[known]
    shared = lemma[known][np.bincount(happening)[happening] > 1]
    kept = np.isin(clusters, clusters[known | np.isin(lemma, shared)])
    labels = np.full(len(clusters), UNKNOWN)
    labels[kept] = np.unique(clusters[kept], return_inverse=True)[1]
    profiles = cluster_profiles(scene.evidence, status, scene.pairs, groups, labels, config)
    return Exercise(profiles, labels[known], event, happening, scene.weight)


def story_exercise(scene: NewsScene, status: Floats, own: FastConfig, model: NewsModel) -> Exercise:
    evidence, known = scene.evidence, np.flatnonzero(scene.story != UNKNOWN)
    events = link_clusters(evidence, status, scene.pairs, own, model.network.events, model.config)
    profiles = story_profiles(evidence, status, events, model.config)
    return Exercise(profiles, known, scene.story[known], scene.story[known], scene.weight)
