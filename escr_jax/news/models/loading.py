"""Opening a model that finds and links the mentions in raw news."""

from os import PathLike

from escr_jax.news.models.accurate import AccurateModel
from escr_jax.news.models.fast import FastModel
from escr_jax.nn.model import load_as


def load_for_news(model: str | PathLike[str]) -> FastModel:
    classes = {"fast": FastModel, "accurate": AccurateModel}
    return load_as(model, classes, "a model for raw news, like fast and accurate")
