"""Cross-validation by story, for choices that a small dev split cannot settle."""

from pathlib import Path

import numpy as np

from escr_jax.config import Config, FastConfig, LemmaConfig
from escr_jax.corpus import Corpus
from escr_jax.errors import InputError
from escr_jax.evaluation import compare_documents
from escr_jax.experiments.epase import load_as
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.pipeline.documents import DocumentModel, Run
from escr_jax.training.labelled import read_labelled
from escr_jax.training.run import train


def cross_validate(config: Config, workdir: Path) -> str:
    """Train a model for each fold, and score it on that fold with given mentions."""
    if not isinstance(config, FastConfig | LemmaConfig):
        raise InputError(f"a {config.kind} model links no documents. Give a config such as fast.")
    scores = []
    for fold in range(1, config.cv_folds + 1):
        train(own := config.replace({"cv_fold": fold}), folder := workdir / f"fold-{fold}")
        model = load_as(folder, DocumentModel, "a model for documents")  # type: ignore[type-abstract]
        held_out = tuple(read_labelled(own)[1])
        events = model.resolve(Corpus(held_out), Run(split="dev")).clusters
        spans = [[(str(m.doc), m.start, m.end) for m in event.mentions] for event in events]
        both = compare_documents(held_out, spans)
        scores.append([own.scores()["conll"] for own in (both, both.without_singletons())])
    named = dict(enumerate(scores, 1)) | {"Mean": np.mean(scores, 0)}
    rows = [[str(name), *(f"{x:.1f}" for x in own)] for name, own in named.items()]
    return markdown_table(["Fold", "CoNLL F1", "No singletons"], rows)
