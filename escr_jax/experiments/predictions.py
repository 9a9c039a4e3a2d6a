"""Keeps the predictions of finished runs on their own data, which the tables are made from."""

from pathlib import Path

from escr_jax.errors import InputError
from escr_jax.evaluation import Comparison, compare
from escr_jax.formats.files import write_file
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.formats.model_folder import find_model, read_manifest
from escr_jax.formats.outputs.predictions import clustering_json
from escr_jax.loading import FOR_DOCUMENTS, load
from escr_jax.nn.provenance import keep_up_to_date


def stored_comparison(workdir: Path, split: str) -> Comparison:
    """Compares a run's prediction on a split with the gold. A stored one is used if still valid."""
    config = read_manifest(find_model(workdir)).config
    if config.kind not in FOR_DOCUMENTS:
        raise InputError(f"model {workdir}: it is not a model for documents. Give one.")
    data, path = Path(config.data).expanduser(), workdir / f"prediction-{split}.json"
    corpus = read_documents(data, Reading(split))

    def predict(output: Path) -> None:
        write_file(output, clustering_json(load(workdir).predict_split(corpus, split)))

    keep_up_to_date(path, workdir, corpus, predict)
    return compare(data, path, Reading(split))
