"""Scores a prediction file against a gold file. This loads neither JAX nor a model."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from escr_jax.corpus import Corpus, Document, Span
from escr_jax.errors import InputError
from escr_jax.formats.conll import is_conll, parse_conll
from escr_jax.formats.files import suffix
from escr_jax.formats.inputs.articles import predicted_labels
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.ecbplus import is_ecbplus
from escr_jax.formats.inputs.reading import read_articles, read_input
from escr_jax.formats.outputs.predictions import is_clustering, parse_clustering
from escr_jax.formats.records import parse_records
from escr_jax.formats.sources import read_text
from escr_jax.grouping import group
from escr_jax.metrics import article_scores, coreference_scores


@dataclass(frozen=True)
class Comparison:
    """These are gold and predicted clusters, ready to score."""

    gold: list[list[Span]]
    predicted: list[list[Span]]
    documents: Sequence[Document] = ()  # given if the spans are offsets in these documents
    by_article: dict[str, Any] | None = None  # ARI and F1, for input in the Articles form
    notes: tuple[str, ...] = ()

    def within_documents(self) -> "Comparison":
        """Returns the comparison with every cluster cut at document borders."""
        gold, predicted = (
            [part for cluster in side for part in group(cluster, (span[0] for span in cluster))]
            for side in (self.gold, self.predicted)
        )
        return replace(self, gold=gold, predicted=predicted)

    def without_singletons(self) -> "Comparison":
        gold, predicted = (
            [cluster for cluster in side if len(cluster) > 1]
            for side in (self.gold, self.predicted)
        )
        kept = ("ARI and F1 score whole partitions: they keep the singletons.",)
        notes = self.notes + (kept if self.by_article else ())
        return replace(self, gold=gold, predicted=predicted, notes=notes)

    def scores(self) -> dict[str, Any]:
        return coreference_scores(self.gold, self.predicted) | (self.by_article or {})


def compare(gold: Path, prediction: Path, reading: Reading) -> Comparison:
    """Reads both files, which may be CoNLL-2012 files, documents or articles."""
    if suffix(prediction) == ".csv":
        raise InputError(f"{prediction}: a CSV cannot be scored. Predict with --output=NAME.json.")
    reading = replace(reading, mentions="gold")
    gold_text = "" if gold.is_dir() or is_ecbplus(gold) else read_text(gold, reading.encoding)
    predicted_text = read_text(prediction, reading.encoding)
    if is_conll(gold_text) != is_conll(predicted_text):
        conll, other = (gold, prediction) if is_conll(gold_text) else (prediction, gold)
        raise InputError(f"{conll} is a CoNLL-2012 file and {other} is not. Give both in one form.")
    if is_conll(gold_text):
        if reading.split:
            raise InputError(f"--split={reading.split}: a CoNLL-2012 file has none. Leave it out.")
        key, key_lengths = parse_conll(gold_text, gold)
        response, response_lengths = parse_conll(predicted_text, prediction)
        _same_documents(key_lengths, response_lengths, prediction)
        return Comparison(key, response)

    records = list(parse_records(io.StringIO(predicted_text), prediction))
    stand_in = is_ecbplus(gold) and not is_clustering(records)
    truth = read_articles(gold, reading) if stand_in else read_input(gold, reading)
    if not (truth.documents if isinstance(truth, Corpus) else any(a.sentences for a in truth)):
        raise InputError(f"{gold}: it has nothing to score. Check the file and --split.")
    if isinstance(truth, Corpus) != is_clustering(records):
        forms = (
            ("Documents", "Articles") if isinstance(truth, Corpus) else ("Articles", "Documents")
        )
        raise InputError(
            f"{gold} is in the {forms[0]} form, and {prediction} is not a prediction for that "
            f"form, but for the {forms[1]} form or none. Give what predict wrote for this file."
        )
    if isinstance(truth, Corpus):
        clusters = parse_clustering(prediction, records[0], truth.documents)
        return compare_documents(truth.documents, clusters)
    predicted = predicted_labels(truth, records, str(prediction))
    labels = [article.labels or () for article in truth]
    return Comparison(_pooled(labels), _pooled(predicted), (), article_scores(labels, predicted))


def compare_documents(documents: Sequence[Document], predicted: list[list[Span]]) -> Comparison:
    """Compares predicted clusters with the documents' gold ones.

    Where only some sentences are annotated, predicted mentions elsewhere are set aside.
    """
    mentions = [mention for document in documents for mention in document.mentions or ()]
    gold = group(
        ((str(mention.doc), mention.start, mention.end) for mention in mentions),
        (mention.cluster for mention in mentions),
    )
    documents_by_id = {str(document.id): document for document in documents}
    kept = [
        [span for span in cluster if documents_by_id[span[0]].is_annotated(span[1])]
        for cluster in predicted
    ]
    notes = []
    if any(document.annotated is not None for document in documents):
        aside = sum(map(len, predicted)) - sum(map(len, kept))
        notes.append(f"{aside} predicted mentions outside the listed sentences are set aside.")
    seen = {span[0] for cluster in predicted for span in cluster}
    if absent := {str(mention.doc) for mention in mentions} - seen:
        notes.append(
            f"{len(absent)} gold documents, such as {min(absent)}, have no predicted mention. "
            "If that is a surprise, check --split and --limit."
        )
    return Comparison(gold, list(filter(None, kept)), documents, notes=tuple(notes))


def _pooled(articles: Sequence[Sequence[int]]) -> list[list[Span]]:
    """Returns the clusters of all articles together, as CASE 2021 scores them."""
    return [
        cluster
        for article, labels in enumerate(articles)
        for cluster in group(((str(article), i, i) for i in range(len(labels))), labels)
    ]


def _same_documents(gold: dict[str, int], predicted: dict[str, int], source: Path) -> None:
    for name in gold | predicted:
        if gold.get(name) != predicted.get(name):
            here, there = (
                f"{lengths[name]} tokens" if name in lengths else "no entry"
                for lengths in (predicted, gold)
            )
            raise InputError(
                f"{source}: document {name} has {here} here and {there} in the gold file. "
                "Both files must list the same documents and tokens."
            )
