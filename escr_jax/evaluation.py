"""Scoring a prediction file against a gold file. This loads neither JAX nor a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from escr_jax.corpus import group
from escr_jax.errors import InputError
from escr_jax.formats.articles import predicted_labels
from escr_jax.formats.conll import is_conll, parse_conll
from escr_jax.formats.ecbplus import is_ecbplus
from escr_jax.formats.files import parse_records, read_text
from escr_jax.formats.inputs import read_articles
from escr_jax.metrics import Clusters, article_scores, coreference_scores


@dataclass(frozen=True)
class Evaluation:
    scores: dict[str, Any]
    notes: list[str]


def evaluate(
    gold: Path,
    prediction: Path,
    *,
    split: str | None = None,
    singletons: bool = True,
    encoding: str | None = None,
) -> Evaluation:
    gold_text = "" if is_ecbplus(gold) else read_text(gold, encoding)
    predicted_text = read_text(prediction, encoding)
    if is_conll(gold_text) != is_conll(predicted_text):
        conll, other = (gold, prediction) if is_conll(gold_text) else (prediction, gold)
        raise InputError(f"{conll} is a CoNLL-2012 file and {other} is not. Give both in one form.")

    if is_conll(gold_text):
        if split:
            raise InputError(f"--split={split}: a CoNLL-2012 file has no splits. Leave it out.")
        key, key_lengths = parse_conll(gold_text, gold)
        response, response_lengths = parse_conll(predicted_text, prediction)
        _same_documents(key_lengths, response_lengths, prediction)
        return _evaluation(key, response, singletons, {})

    articles = read_articles(gold, split, gold=True, encoding=encoding)
    if not any(article.sentences for article in articles):
        raise InputError(f"{gold}: it has no sentences to score. Check the file and --split.")
    predicted = predicted_labels(
        articles, parse_records(predicted_text, prediction), str(prediction)
    )
    truth = [article.labels or () for article in articles]
    return _evaluation(
        _pooled(truth), _pooled(predicted), singletons, article_scores(truth, predicted)
    )


def _pooled(articles: Sequence[Sequence[int]]) -> Clusters:
    """The clusters of all articles together, as CASE 2021 scores them."""
    return [
        cluster
        for a, labels in enumerate(articles)
        for cluster in group(((a, i) for i in range(len(labels))), labels)
    ]


def _same_documents(gold: dict[str, int], predicted: dict[str, int], source: Path) -> None:
    for name in gold | predicted:
        if gold.get(name) != predicted.get(name):
            here, there = (
                f"{d[name]} tokens" if name in d else "no entry" for d in (predicted, gold)
            )
            raise InputError(
                f"{source}: document {name} has {here} here and {there} in the gold file. "
                "Both files must list the same documents and tokens."
            )


def _evaluation(
    gold: Clusters, predicted: Clusters, singletons: bool, more: dict[str, Any]
) -> Evaluation:
    notes = []
    if all(len(cluster) < 2 for cluster in gold):
        notes.append("The gold clusters have no links to score, so MUC is 0 and CoNLL is lowered.")
    if not singletons:
        gold, predicted = ([c for c in side if len(c) > 1] for side in (gold, predicted))
        if more:
            notes.append("ARI and F1 score whole partitions: they keep the singletons.")
    return Evaluation(coreference_scores(gold, predicted) | more, notes)
