"""Cross-validates by story, for choices that a small dev split cannot settle."""

from pathlib import Path

import numpy as np

from escr_jax.config import Config, FastConfig, LemmaConfig
from escr_jax.corpus import Corpus
from escr_jax.errors import InputError
from escr_jax.evaluation import compare_documents
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.loading import load
from escr_jax.nn.labelled import read_labelled
from escr_jax.training import train


def cross_validate(config: Config, workdir: Path) -> str:
    """Trains a model for each fold, and scores it on that fold with given mentions."""
    if not isinstance(config, FastConfig | LemmaConfig):
        raise InputError(f"a {config.kind} model links no documents. Give a config such as fast.")
    scores = []
    for fold in range(1, config.cv_folds + 1):
        fold_config, folder = config.replace({"cv_fold": fold}), workdir / f"fold-{fold}"
        train(fold_config, folder)
        held_out = tuple(read_labelled(fold_config)[1])
        events = load(folder).predict_split(Corpus(held_out), "dev").clusters
        spans = [
            [(str(mention.doc), mention.start, mention.end) for mention in event.mentions]
            for event in events
        ]
        comparison = compare_documents(held_out, spans)
        scores.append(
            [variant.scores()["conll"] for variant in (comparison, comparison.without_singletons())]
        )
    named = dict(enumerate(scores, 1)) | {"Mean": np.mean(scores, 0)}
    rows = [[str(name), *(f"{score:.1f}" for score in row)] for name, row in named.items()]
    return markdown_table(["Fold", "CoNLL F1", "No singletons"], rows)
