"""Trains the `accurate` model: the scorer of `fast`, a cross-encoder, and then the re-scorer."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import optax
from jax import Array

from escr_jax.arrays import Batch, Ints
from escr_jax.config import AccurateConfig
from escr_jax.corpus import Document
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.inputs.labelled_news import LabelledNews, read_labelled_news
from escr_jax.news.link.pairs.cross_encoding import Passages, cross_encode
from escr_jax.news.models.accurate import AccurateModel
from escr_jax.news.networks.cross_encoder import mention_states
from escr_jax.news.read.status import KINDS
from escr_jax.news.train.fast import train_rescorer, train_scorer
from escr_jax.news.train.labelled_mentions import from_documents
from escr_jax.news.train.labelled_pairs import LabelledPairs
from escr_jax.news.train.news_passages import NewsPassages
from escr_jax.nn.labelled import news_as_json, read_labelled
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.samplers import Sampler
from escr_jax.progress import log

_TYPICAL_PAIRS = 100  # divides the loss, so that every pair weighs the same
_MEASURED_PASSAGES = 24
_LEAST_DOUBT = 0.04  # No training pair is surer than this allows, so easy corpora get passages.
# These multiply the learning rate: the scale and the bias must move much further than the adapters.
_HEAD_RATES = dict.fromkeys(("scale", "bias"), 30.0)


def _loss(network: Any, batch: Batch, key: Array) -> Array:
    losses = optax.sigmoid_binary_cross_entropy(network(batch, key), batch["label"])
    return (losses * batch["importance"]).sum((1, 2)) / _TYPICAL_PAIRS


def train_cross_encoder(model: AccurateModel, pair_set: LabelledPairs, folder: Path) -> None:
    """Trains on passages that the out-of-fold scores leave in doubt, chosen anew in each round."""
    config, network = model.config.cross_config(), model.cross_encoder
    unsure = np.clip(pair_set.pairs.probability, _LEAST_DOUBT, 1 - _LEAST_DOUBT)
    passages = Passages(
        model.passage_encoder, pair_set.evidence, replace(pair_set.pairs, probability=unsure)
    )
    generator = np.random.default_rng(config.seed)
    chosen = [
        passage for _ in range(model.config.cross_rounds) for passage in passages.choose(generator)
    ]
    if not chosen:
        raise InputError(
            f"{model.config.data}: too few training sentences have like mentions, so the "
            "cross-encoder has nothing to learn from. Add documents, or use --config=fast."
        )
    same, importance = pair_set.targets()

    def collate(rows: Ints) -> Batch:
        batch = passages.collate([chosen[n] for n in rows])
        size = batch["pool"].shape[1]
        targets = np.zeros((2, len(rows), size, size), np.float32)
        for b, n in enumerate(rows):
            first, second, listed = passages.listed(chosen[n])
            targets[:, b, first, second] = same[listed], importance[listed]
        return batch | {"label": targets[0], "importance": targets[1]}

    sample = [chosen[n] for n in generator.permutation(len(chosen))[:_MEASURED_PASSAGES]]
    states = (
        vectors[: len(passages.mentions(passage))]
        for passage, vectors in passages.run(mention_states, sample)
    )
    network.standardise.measure(np.concatenate(list(states)))
    log.info("Training the cross-encoder on %d passages.", len(chosen))
    sampler = Sampler(passages.lengths(chosen), config.batch_size, config.seed)
    fit(Task(network, sampler, collate, None, _loss, _HEAD_RATES), config, folder)


def news_task(
    model: AccurateModel, news: Sequence[LabelledNews], train: Sequence[Document]
) -> Task:
    """Returns the cross-encoder's last training task, on passages of `news` and of `train`."""
    config, generator = model.config, np.random.default_rng(model.config.seed)
    source = NewsPassages(model.passage_encoder, news, from_documents(train, 1)[0])
    if not (chosen := source.draw(config.cross_news_passages, True, generator)):
        raise InputError(f"{config.cross_news}: no happening has three labelled words. Label more.")
    chosen += source.draw(config.cross_recalled_passages, False, generator)

    def collate(rows: Ints) -> Batch:
        return source.collate([chosen[n] for n in rows])

    sampler = Sampler(source.passages.lengths(chosen), config.cross_batch_size, config.seed)
    return Task(model.cross_encoder, sampler, collate, None, _loss)


def train_accurate(config: AccurateConfig, workdir: Path) -> None:
    """Trains and saves an `accurate` model.

    The re-scorer learns from the scorer's probabilities alone, because the cross-encoder has seen
    every training story.
    """
    folder = Path(config.cross_news).expanduser()
    news = read_labelled_news(folder, KINDS, config.cross_news_prefix) if config.cross_news else []
    others = AccurateModel.other_encoders(config)
    model = AccurateModel(config, find_encoder(config.encoder, others=others))
    labelled = read_labelled(config)
    # This task is made first, so that too few labels are reported before the long training.
    task_on_news = news_task(model, news, labelled[0]) if news else None
    pair_sets, dev = train_scorer(model, labelled, workdir, news_as_json(news))
    train_cross_encoder(model, pair_sets[0], workdir / "cross-encoder")
    if task_on_news:
        log.info("Training the cross-encoder on news.")
        rate = {"learning_rate": config.cross_news_learning_rate}
        fit(task_on_news, config.cross_config().replace(rate), workdir / "cross-encoder-news")
    if dev:
        dev.pairs = cross_encode(dev.evidence, dev.pairs, model.passage_encoder)
    train_rescorer(model, pair_sets, dev, workdir)
    model.save(workdir)
