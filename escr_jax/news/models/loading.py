"""Opens a model that finds and links the mentions in raw news."""

from os import PathLike

from escr_jax.config import MULTILINGUAL
from escr_jax.formats.model_folder import find_model, name_of, read_manifest
from escr_jax.news.models.accurate import AccurateModel
from escr_jax.news.models.fast import FastModel
from escr_jax.nn.model import load_as


def host_of_reader(reader: str | PathLike[str]) -> str:
    """Returns the bundled model in which a reader works when it is named as the model."""
    encoder = read_manifest(find_model(reader)).encoder
    return "multilingual" if encoder == MULTILINGUAL.partition("@")[0] else "fast"


def load_for_news(model: str | PathLike[str]) -> FastModel:
    """Opens a `fast` or `accurate` model. A reader stands for a bundled one with it."""
    if read_manifest(folder := find_model(model)).config.kind == "reader":
        fast = load_for_news(host_of_reader(folder))
        fast.name = name_of(folder)
        fast.config = fast.config.replace({"reader": fast.name})
        return fast
    classes = {"fast": FastModel, "accurate": AccurateModel}
    return load_as(model, classes, "a model for raw news, like fast and accurate")
