"""Chooses which articles are added to the experts' training, and how often a pair is drawn."""

from collections.abc import Sequence
from dataclasses import replace
from math import comb

import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

from escr_jax.arrays import Batch, Ints
from escr_jax.config import SentenceConfig
from escr_jax.corpus import Article
from escr_jax.nn.loop import Task
from escr_jax.nn.samplers import Sampler
from escr_jax.papers.ors.pairs import pair_labels
from escr_jax.sentences.model import ReaderSentenceModel
from escr_jax.sentences.network import Experts

# A pair is drawn less often the more pairs its article has, by this power. At 1 every article would
# count alike, as in macro ARI. Long ones have somewhat more to teach.
_SIZE_DISCOUNT = 0.7
_LONG_ARTICLE = 9  # sentences
_STRETCH_SIZES = (2, 3, 4)


def stretches(article: Article, generator: np.random.Generator) -> list[Article]:
    """Returns the opening of a long article and one more stretch of it, as short articles.

    Without them the gate would take every short article for one of a part that has only those.
    """
    if (size := len(article.sentences)) < _LONG_ARTICLE:
        return []
    opening, length = generator.choice(_STRETCH_SIZES, 2)
    start = generator.integers(size - length + 1)
    labels = article.labels or ()
    return [
        Article(article.name, article.sentences[kept], article.numbers[kept], labels[kept])
        for kept in (slice(opening), slice(start, start + length))
    ]


def mismatches(article: Article, other: Article, generator: np.random.Generator) -> list[Article]:
    """Returns a copy of a two-sentence article in which one sentence is from the other article.

    Such short articles seldom hold unrelated sentences, so a model would learn to join any two.
    """
    strangers = [text for text in other.sentences if text not in article.sentences]
    if len(article.sentences) != 2 or not strangers:
        return []
    sentences = list(article.sentences)
    sentences[generator.integers(2)] = strangers[generator.integers(len(strangers))]
    return [replace(article, sentences=tuple(sentences), labels=(0, 1))]


def with_additions(
    articles: Sequence[Article], parts: Sequence[str], config: SentenceConfig
) -> tuple[list[Article], list[str]]:
    """Returns the articles followed by their stretches and mismatches, and the part of each."""
    generator = np.random.default_rng(config.seed)
    all_articles, all_parts = list(articles), list(parts)
    for article, part in zip(articles, parts, strict=True):
        added = stretches(article, generator)
        if generator.random() < config.mismatch_share:
            other = articles[int(generator.integers(len(articles)))]
            added += mismatches(article, other, generator)
        all_articles += added
        all_parts += [part] * len(added)
    return all_articles, all_parts


def _loss(network: Experts, batch: Batch, key: Array) -> Array:
    """Returns [B] losses. The gate learns a pair's `part`, and that part's expert its `label`."""
    log_odds, gate = network.opinions(batch, key)
    chosen = jnp.take_along_axis(log_odds, batch["part"][:, None], 1)[:, 0]
    expert_loss = batch["cost"] * optax.sigmoid_binary_cross_entropy(chosen, batch["label"])
    return expert_loss + optax.softmax_cross_entropy_with_integer_labels(gate, batch["part"])


def experts_task(
    model: ReaderSentenceModel, articles: Sequence[Article], parts: Sequence[str]
) -> Task:
    """Gives the model an expert for each of the articles' parts, and returns their task."""
    config = model.config
    articles, parts = with_additions(articles, parts, config)
    pairs, labels = model.pairs(articles), pair_labels(articles)
    counts = np.array([comb(len(article.sentences), 2) for article in articles])
    names, part = np.unique(np.repeat(parts, counts), return_inverse=True)
    weights = np.repeat(counts, counts) ** -_SIZE_DISCOUNT
    is_lenient = (names == config.lenient_part)[part] & (labels == 1)
    cost = np.where(is_lenient, config.leniency, 1).astype(np.float32)

    are_linear = [name in config.linear_parts.split() for name in names]
    model.network = network = Experts(are_linear, config)
    network.standardise.measure(pairs.features)
    network.standardise_summary.measure(pairs.summaries)

    def collate(indices: Ints) -> Batch:
        targets = {"label": labels[indices], "part": part[indices], "cost": cost[indices]}
        return pairs.collate(indices) | targets

    def draw(generator: np.random.Generator) -> Ints:
        return generator.choice(len(labels), len(labels), p=weights / weights.sum())

    sampler = Sampler(pairs.lengths, config.batch_size, config.seed, draw)
    return Task(network, sampler, collate, None, _loss)
