"""Released import paths, which lead to where their names are today."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def _each(old: str, new: str, modules: str) -> dict[str, str]:
    return {f"{old}.{name}": f"{new}.{name}" for name in modules.split()}


_PACKAGES = ("linking", "models")
MOVED = {
    **_each("formats", "formats.inputs", "articles columns dates delimited ecbplus propbank"),
    **_each("formats", "formats.inputs", "splits standin"),
    **_each("formats", "formats.outputs", "predictions report tables"),
    **_each("linking", "events", "candidates evidence pair_features passages terms"),
    **_each("models", "nn", "cross_encoder detector encoder layers linker params tagger"),
    **_each("training", "experiments", "bootstrap error_kinds plots"),
    "corpus": "arrays grouping results",
    "formats.documents": "formats.inputs.documents formats.inputs.reading",
    "formats.files": "formats.sources",
    "formats.inputs": "formats.inputs.reading",
    "linking.agreement": "events.vote_features",
    "linking.average": "events.average_linkage",
    "linking.clusterings": "pipeline.sentence_clusters",
    "linking.events": "events.description",
    "linking.groups": "papers.epase",
    "linking.mutual": "papers.epase",
    "linking.notices": "events.routine_reports",
    "linking.related": "events.vectors",
    "linking.rescoring": "papers.ors",
    "linking.sentence_features": "pipeline.sentence_features",
    "linking.shelf": "events.large_array",
    "linking.vectors": "events.vectors events.directions events.cosines events.neighbours",
    "models.devices": "nn.devices nn.batching nn.process",
    "models.epase": "papers.epase",
    "models.pair_classifier": "nn.pair_classifier papers.ors papers.ors_baseline",
    "pipeline.encoding": "events.encoding",
    "pipeline.fast": "nn.linker",
    "pipeline.passages": "events.cross_encoding",
    "text.copies": "text.duplicates",
    "training.document_experiments": "experiments.epase experiments.stages",
    "training.sentence_experiments": "experiments.ors",
}


def moved_names(module: str) -> Callable[[str], Any]:
    """The `__getattr__` of a module whose names have moved, or some of them."""

    def find(name: str) -> Any:
        homes = "" if name.startswith("_") else MOVED.get(module.removeprefix("escr_jax."), "")
        for home in homes.split():
            if hasattr(found := import_module(f"escr_jax.{home}"), name):
                return getattr(found, name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


class _Finder(Loader):
    """It comes last, so it only makes the modules that have no file."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, own = name.partition(".")
        known = package == "escr_jax" and (own in MOVED or own in _PACKAGES)
        return ModuleSpec(name, self, is_package=own in _PACKAGES) if known else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = moved_names(module.__name__)


def install() -> None:
    sys.meta_path.append(_Finder())
