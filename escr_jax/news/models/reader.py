"""The `reader` model, which turns each article into its reports."""

from pathlib import Path
from typing import Self

from flax import nnx

from escr_jax.config import ReaderConfig
from escr_jax.formats.model_folder import Manifest, read_weights, write_model
from escr_jax.news.networks.reader import ReaderNetwork
from escr_jax.nn.model import Model
from escr_jax.nn.params import restore_weights, trained_weights


class ReaderModel(Model):
    """This is the reader. It holds no encoder, but reads the states of the one it trained on."""

    config: ReaderConfig

    def __init__(self, manifest: Manifest, network: ReaderNetwork) -> None:
        assert isinstance(manifest.config, ReaderConfig)
        self.manifest, self.config, self.network = manifest, manifest.config, network

    @classmethod
    def restore(cls, manifest: Manifest, folder: Path) -> Self:
        config, weights = manifest.config, read_weights(folder)
        assert isinstance(config, ReaderConfig)
        inputs = len(weights["words.standardise.mean"])
        network = nnx.eval_shape(lambda: ReaderNetwork(inputs, config))
        restore_weights(network, weights, str(folder))
        return cls(manifest, network)

    def save(self, folder: Path) -> None:
        write_model(folder, self.manifest, trained_weights(self.network))
