"""The `accurate` model: `fast`, with a second opinion on the pairs that its scorer doubts."""

from dataclasses import replace
from functools import cached_property

from escr_jax.config import AccurateConfig
from escr_jax.formats.hub import Checkpoint, find_encoder
from escr_jax.formats.model_folder import find_model, read_manifest
from escr_jax.news.link.pairs.cross_encoding import PassageEncoder
from escr_jax.news.link.stages import MentionNetworks
from escr_jax.news.models.fast import FastModel, FastNetwork
from escr_jax.news.networks.cross_encoder import CrossEncoder
from escr_jax.nn.model import open_encoder


class AccurateModel(FastModel):
    config: AccurateConfig

    def __init__(self, config: AccurateConfig, checkpoint: Checkpoint) -> None:
        source = find_encoder(config.cross_encoder, config.cross_revision or None)
        config = config.replace({"cross_encoder": source.name, "cross_revision": source.revision})
        encoder, self._cross_tokenizer = open_encoder(config.cross_config(), source)
        encoder.trim(config.cross_layers, config.cross_tuned)
        self.cross_encoder = CrossEncoder(encoder, config.dropout)
        super().__init__(config, checkpoint)

    @staticmethod
    def other_encoders(config: AccurateConfig) -> list[str]:
        """Returns the names of the cross-encoder and of the reader's encoder."""
        reader = read_manifest(find_model(config.reader))
        cross = f"{config.cross_encoder}@{config.cross_revision}".removesuffix("@")
        return [cross, f"{reader.encoder}@{reader.revision}"]

    @cached_property
    def network(self) -> FastNetwork:  # type: ignore[override]
        return self._with_cross_encoder(self._new_network())

    def network_to_fill(self) -> FastNetwork:
        return self._with_cross_encoder(super().network_to_fill())

    def _with_cross_encoder(self, network: FastNetwork) -> FastNetwork:
        """Attaches the cross-encoder, so that the weights of both stages are stored together."""
        network.cross_encoder = self.cross_encoder  # type: ignore[attr-defined]
        return network

    @property
    def passage_encoder(self) -> PassageEncoder:
        return PassageEncoder(self.cross_encoder, self._cross_tokenizer, self.config)

    @property
    def networks(self) -> MentionNetworks:
        return replace(super().networks, cross_encoder=self.passage_encoder)
