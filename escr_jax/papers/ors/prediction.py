"""Cleans, pairs, scores, re-scores and clusters each article's sentences (Örs et al. 2020)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from flax import nnx
from scipy.special import expit, logit

from escr_jax.arrays import Ints, Pairs
from escr_jax.config import SentenceConfig
from escr_jax.corpus import Article
from escr_jax.errors import InputError
from escr_jax.formats.hub import Checkpoint
from escr_jax.formats.inputs.articles import parse_articles, warn_of_other_languages
from escr_jax.formats.inputs.reading import python_items
from escr_jax.formats.model_folder import Manifest, find_model, read_manifest
from escr_jax.formats.records import as_record
from escr_jax.grouping import group
from escr_jax.nn.model import EncoderModel
from escr_jax.nn.params import load_pooler
from escr_jax.papers.ors.baseline import PairMLP
from escr_jax.papers.ors.clusters import cluster_articles
from escr_jax.papers.ors.features import FEATURES
from escr_jax.papers.ors.method import PairClassifier
from escr_jax.papers.ors.pairs import INPUTS, SentencePairs
from escr_jax.papers.pair_classifier import ContextClassifier
from escr_jax.progress import log
from escr_jax.results import Cluster, Clustering

_SUREST = 1e-6  # from 0 and 1


class SentenceModel(EncoderModel):
    config: SentenceConfig

    def __init__(self, config: SentenceConfig, checkpoint: Checkpoint) -> None:
        super().__init__(config, checkpoint)
        self.network = self.new_network()

    @classmethod
    def restore(cls, manifest: Manifest, folder: Path) -> Self:
        assert isinstance(manifest.config, SentenceConfig)
        if (stored_class := model_class(manifest.config)) is not cls:
            return stored_class.restore(manifest, folder)
        return super().restore(manifest, folder)

    def new_network(self) -> nnx.Module:
        """Returns the untrained classifier of pairs."""
        config, rngs = self.config, nnx.Rngs(self.config.seed)
        if config.classifier == "mlp":
            return PairMLP(self.encoder.width, config.dropout, rngs)
        if config.classifier == "context":
            return ContextClassifier(FEATURES, rngs)
        classifier = PairClassifier(self.encoder, config.dropout, rngs)
        load_pooler(classifier.pooler, self.checkpoint.tensors(), self.checkpoint.name)
        return classifier

    @staticmethod
    def other_encoders(config: SentenceConfig) -> list[str]:
        manifests = [_partner_manifest(config)] if config.partner else []
        return [f"{manifest.encoder}@{manifest.revision}" for manifest in manifests]

    @cached_property
    def partner(self) -> "SentenceModel":
        manifest = _partner_manifest(self.config)
        return SentenceModel.restore(manifest, find_model(self.config.partner))

    def predict(self, inputs: Iterable[Any], *, threshold: float | None = None) -> Clustering:
        """Clusters the sentences of one article, or of each of several.

        An article is a list of sentences or a dict in the Articles form.
        """
        items = list(python_items(inputs))
        if items and all(isinstance(item, str) for item in items):
            items = [items]
        records = [as_record(f"article {n}", _as_fields(n, item)) for n, item in enumerate(items)]
        articles = parse_articles(records, gold=False)
        return as_clustering(articles, self.cluster(articles, threshold))

    def cluster(self, articles: Sequence[Article], threshold: float | None = None) -> list[Ints]:
        """Returns a label for each sentence of each article."""
        config = self.with_threshold(threshold)
        warn_of_other_languages(articles)
        return cluster_articles(self.score(articles), config)

    def score(self, articles: Sequence[Article]) -> list[Pairs]:
        """Returns the probabilities of each article's pairs, with the partner's mixed in."""
        scores, most = self.pairs(articles).score(), self.config.partner_sentences
        if not self.config.partner:
            return scores
        if long := sum(pairs.size > most for pairs in scores):
            log.warning(
                "%d of %d articles have more than %d sentences: they are scored without %s.",
                *(long, len(scores), most, self.config.partner),
            )
        if read := [n for n, pairs in enumerate(scores) if 1 < pairs.size <= most]:
            theirs = self.partner.score([articles[n] for n in read])
            for n, other in zip(read, theirs, strict=True):
                scores[n] = mixed(scores[n], other, self.config.partner_share)
        return scores

    def pairs(self, articles: Sequence[Article]) -> SentencePairs:
        return INPUTS[self.config.classifier](self, articles, self.config.clean)


def model_class(config: SentenceConfig) -> Any:
    """Returns the class of the sentence models that have this config."""
    if config.reader:  # It is imported by name, so that the paper's models run without `news/`.
        return import_module("escr_jax.sentences.model").ReaderSentenceModel
    return SentenceModel


def _partner_manifest(config: SentenceConfig) -> Manifest:
    manifest = read_manifest(find_model(config.partner))
    if not isinstance(manifest.config, SentenceConfig) or manifest.config.partner:
        raise InputError(
            f"config key partner: {config.partner} is not a sentence model that works alone. "
            "Give one, such as ors."
        )
    return manifest


def mixed(scores: Pairs, partner_scores: Pairs, share: float) -> Pairs:
    """Returns the scores in which the partner has this share of each pair's log odds."""
    log_odds, partner_log_odds = (
        logit(pairs.probability.clip(_SUREST, 1 - _SUREST)) for pairs in (scores, partner_scores)
    )
    return replace(scores, probability=expit(log_odds + share * (partner_log_odds - log_odds)))


def _as_fields(position: int, item: Any) -> Any:
    if isinstance(item, list | tuple):
        return {"id": position, "sentences": item}
    if isinstance(item, Mapping):
        return dict(item) if "url" in item else {"id": position, **item}
    return item


def as_clustering(articles: Sequence[Article], labels: Sequence[Ints]) -> Clustering:
    """Returns the clusters in input order, each titled by its first sentence."""
    groups = [
        mentions
        for article, article_labels in zip(articles, labels, strict=True)
        for mentions in group(article.mentions(), article_labels)
    ]
    return Clustering(
        tuple(Cluster(i, ms[0].text, ms[0].text, tuple(ms)) for i, ms in enumerate(groups))
    )
