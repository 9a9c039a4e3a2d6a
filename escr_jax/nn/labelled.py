"""Holds labelled documents, for the models that train on them."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from escr_jax.arrays import Ints
from escr_jax.config import Config
from escr_jax.corpus import Document
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.labelled_news import LabelledNews
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.formats.inputs.splits import split_fold
from escr_jax.grouping import group
from escr_jax.metrics import coreference_scores
from escr_jax.progress import log


def read_labelled(config: Config) -> tuple[Sequence[Document], Sequence[Document]]:
    """Returns the train and dev documents: ECB+'s standard splits, or else 80/20 by story."""
    path = Path(config.data).expanduser()
    train, dev = (read_documents(path, Reading(s, mentions="gold")) for s in ("train", "dev"))
    if config.cv_fold:
        return split_fold([*train.documents, *dev.documents], config.cv_fold, config.cv_folds)
    if not any(document.mentions for document in dev.documents):
        log.warning("There are no dev documents: the last step's model is kept, and is not tuned.")
        return train.documents, ()
    return train.documents, dev.documents


def as_json(documents: Sequence[Document]) -> Any:
    """Returns the text, dates and labels, by which a workdir tells that its data has changed."""
    return [
        (d.text, d.date, [dataclasses.astuple(m)[:6] for m in d.mentions or ()]) for d in documents
    ]


def news_as_json(corpora: Sequence[LabelledNews]) -> list[Any]:
    """Returns what `as_json` does, for each corpus of labelled news."""
    return [vars(corpus) | {"documents": as_json(corpus.documents)} for corpus in corpora]


def conll(gold: Ints, predicted: Ints) -> float:
    """Returns the CoNLL F1 of two labellings of the same mentions."""
    clusters = (group(range(len(labels)), labels.tolist()) for labels in (gold, predicted))
    return float(coreference_scores(*clusters)["conll"])
