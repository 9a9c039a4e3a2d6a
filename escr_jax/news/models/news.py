"""The `news` model: cleaning, status, event linking and stories, for `fast` and `accurate`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from flax import nnx

from escr_jax.config import NewsConfig
from escr_jax.errors import InputError
from escr_jax.formats.model_folder import Manifest, read_weights, write_model
from escr_jax.news.link import stories
from escr_jax.news.link.clusters import features as cluster_features
from escr_jax.news.networks.news import NewsNetwork
from escr_jax.news.read.status import KINDS, VECTORS
from escr_jax.news.vectors.hashing import COLUMNS
from escr_jax.nn.model import Model
from escr_jax.nn.params import restore_weights, trained_weights
from escr_jax.results import Clustering


def new_network(config: NewsConfig) -> NewsNetwork:
    inputs = (VECTORS * config.encoder_width, cluster_features.FEATURES, stories.FEATURES)
    return NewsNetwork(config, COLUMNS, len(KINDS), inputs)


class NewsModel(Model):
    config: NewsConfig

    def __init__(self, config: NewsConfig, network: NewsNetwork) -> None:
        self.config, self.network = config, network

    @classmethod
    def restore(cls, manifest: Manifest, folder: Path) -> "NewsModel":
        config = manifest.config
        if not isinstance(config, NewsConfig):
            raise InputError(f"config key news: {folder} is no news model. Give news.")
        network = nnx.eval_shape(lambda: new_network(config))
        restore_weights(network, read_weights(folder), str(folder))
        return cls(config, network)

    def predict(self, inputs: Iterable[Any], *, threshold: float | None = None) -> Clustering:
        raise InputError("A news model finds no mentions of its own. Load fast, which uses one.")

    def save(self, folder: Path) -> None:
        write_model(folder, Manifest(self.config), trained_weights(self.network))
