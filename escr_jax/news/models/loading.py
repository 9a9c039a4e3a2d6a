"""Opens a model that finds and links the mentions in raw news."""

from os import PathLike

from escr_jax.formats.model_folder import find_model, name_of, read_manifest
from escr_jax.news.models.accurate import AccurateModel
from escr_jax.news.models.fast import FastModel
from escr_jax.nn.model import load_as


def load_for_news(model: str | PathLike[str]) -> FastModel:
    """Opens a `fast` or `accurate` model. A reader stands for the bundled `fast` with it."""
    if read_manifest(folder := find_model(model)).config.kind == "reader":
        fast = load_for_news("fast")
        fast.name = name_of(folder)
        fast.config = fast.config.replace({"reader": fast.name})
        return fast
    classes = {"fast": FastModel, "accurate": AccurateModel}
    return load_as(model, classes, "a model for raw news, like fast and accurate")
