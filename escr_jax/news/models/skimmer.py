"""The `skimmer` model, which chooses the sentences that the encoder reads."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from flax import nnx

from escr_jax.config import SkimmerConfig
from escr_jax.errors import InputError
from escr_jax.formats.model_folder import Manifest, read_weights, write_model
from escr_jax.news.networks.skimmer import SkimmerNetwork
from escr_jax.nn.model import Model
from escr_jax.nn.params import restore_weights, trained_weights
from escr_jax.results import Clustering


class SkimmerModel(Model):
    """It holds no encoder, and reads the embeddings of the one that it was trained on."""

    config: SkimmerConfig

    def __init__(self, manifest: Manifest, network: SkimmerNetwork) -> None:
        assert isinstance(manifest.config, SkimmerConfig)
        self.manifest, self.config, self.network = manifest, manifest.config, network

    @classmethod
    def restore(cls, manifest: Manifest, folder: Path) -> Self:
        config, weights = manifest.config, read_weights(folder)
        assert isinstance(config, SkimmerConfig)
        network = nnx.eval_shape(lambda: SkimmerNetwork(len(weights["norm.scale"]), config))
        restore_weights(network, weights, str(folder))
        return cls(manifest, network)

    def predict(self, inputs: Iterable[Any], *, threshold: float | None = None) -> Clustering:
        raise InputError("A skimmer finds no mentions of its own. Load fast, which uses one.")

    def save(self, folder: Path) -> None:
        write_model(folder, self.manifest, trained_weights(self.network))
