"""Loads a model by its name or folder, and returns the object that users predict with."""

from importlib import import_module
from os import PathLike
from typing import Any

from escr_jax.formats.model_folder import find_model, name_of, read_manifest

# The module and the class for each kind of config. Only the one in use is imported.
_CLASSES = {
    "sentences": ("papers.ors.prediction", "SentenceModel"),
    "roles": ("papers.epase.roles", "RoleModel"),
    "lemma": ("papers.epase.lemma", "LemmaModel"),
    "epase": ("papers.epase.prediction", "EpaseModel"),
    "fast": ("news.models.fast", "FastModel"),
    "accurate": ("news.models.accurate", "AccurateModel"),
    "news": ("news.models.news", "NewsModel"),
    "events": ("news.models.events", "EventsModel"),
    "skimmer": ("news.models.skimmer", "SkimmerModel"),
    "glossary": ("news.models.glossary", "GlossaryModel"),
    "student": ("news.models.student", "StudentModel"),
}
FOR_DOCUMENTS = ("lemma", "epase", "fast", "accurate")


def load(model: str | PathLike[str]) -> Any:
    """Returns a `Predictor` for a model of documents, and any other model as it is."""
    folder = find_model(model)
    manifest = read_manifest(folder)
    if manifest.config.kind == "reader":
        loaded = import_module("escr_jax.news.models.loading").load_for_news(folder)
    else:
        module, name = _CLASSES[manifest.config.kind]
        loaded = getattr(import_module(f"escr_jax.{module}"), name).restore(manifest, folder)
        loaded.name = name_of(folder)
    if manifest.config.kind not in (*FOR_DOCUMENTS, "reader"):
        return loaded
    from escr_jax.predictor import Predictor

    return Predictor(loaded)
