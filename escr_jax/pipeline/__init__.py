"""The stages in order, for each kind of model. `load` returns one of them."""

from os import PathLike

from escr_jax.config import SentenceConfig
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.model_folder import find_model, read_model
from escr_jax.models.params import restore_weights
from escr_jax.pipeline.base import Model
from escr_jax.pipeline.sentences import SentenceModel

__all__ = ["Model", "load"]


def load(model: str | PathLike[str]) -> Model:
    folder = find_model(model)
    stored = read_model(folder)
    assert isinstance(stored.config, SentenceConfig)
    loaded = SentenceModel(stored.config, find_encoder(stored.encoder, stored.revision))
    restore_weights(loaded.network, stored.weights, str(folder))
    return loaded
