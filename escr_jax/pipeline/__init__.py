"""The stages in order, for each kind of model. `load` returns one of them."""

from importlib import import_module
from os import PathLike

from escr_jax.formats.model_folder import find_model, name_of, read_manifest
from escr_jax.pipeline.base import Model

__all__ = ["Model", "load"]

# By the config's kind, which is also the module's name. Only the one in use is imported.
_CLASSES = {
    "sentences": "SentenceModel",
    "roles": "RoleModel",
    "lemma": "LemmaModel",
    "epase": "EpaseModel",
    "fast": "FastModel",
    "accurate": "AccurateModel",
    "news": "NewsModel",
    "student": "StudentModel",
}


def load(model: str | PathLike[str]) -> Model:
    folder = find_model(model)
    manifest = read_manifest(folder)
    kind = manifest.config.kind
    loaded = getattr(import_module(f"{__name__}.{kind}"), _CLASSES[kind]).restore(manifest, folder)
    loaded.name = name_of(folder)
    return loaded
