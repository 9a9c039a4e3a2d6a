"""The `accurate` model: `fast`, with a second opinion on the pairs that its scorer doubts."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from escr_jax.config import AccurateConfig
from escr_jax.corpus import Floats, Pairs
from escr_jax.formats.hub import Checkpoint, find_encoder
from escr_jax.linking import agreement
from escr_jax.linking.evidence import Evidence
from escr_jax.linking.pair_features import DOCUMENT_FEATURES, PairFeatures
from escr_jax.models.cross_encoder import CrossEncoder
from escr_jax.pipeline.base import open_encoder
from escr_jax.pipeline.fast import FastModel, FastNetwork
from escr_jax.pipeline.passages import Passages, weighed


class AccurateModel(FastModel):
    config: AccurateConfig
    _rescorer_inputs = agreement.FEATURES + DOCUMENT_FEATURES

    def __init__(self, config: AccurateConfig, checkpoint: Checkpoint) -> None:
        source = find_encoder(config.cross_encoder, config.cross_revision or None)
        config = config.replace({"cross_encoder": source.name, "cross_revision": source.revision})
        encoder, self._cross_tokenizer = open_encoder(config.cross_config(), source)
        encoder.trim(config.cross_layers, config.cross_tuned)
        self.cross_encoder = CrossEncoder(encoder, config.dropout)
        super().__init__(config, checkpoint)

    @cached_property
    def network(self) -> FastNetwork:  # type: ignore[override]
        return self._with_cross_encoder(self._new_network())

    def network_to_fill(self) -> FastNetwork:
        return self._with_cross_encoder(super().network_to_fill())

    def _with_cross_encoder(self, network: FastNetwork) -> FastNetwork:
        """So that both stages' weights are stored as one."""
        network.cross_encoder = self.cross_encoder  # type: ignore[attr-defined]
        return network

    def passages(self, evidence: Evidence, pairs: Pairs) -> Passages:
        return Passages(self.cross_encoder, self._cross_tokenizer, self.config, evidence, pairs)

    def second_opinion(self, evidence: Evidence, pairs: Pairs) -> Pairs:
        if not (len(pairs.first) and self.config.trust):
            return pairs
        return weighed(pairs, self.passages(evidence, pairs).read(), self.config.trust)

    def _scored(self, evidence: Evidence) -> Pairs:
        return self.second_opinion(evidence, super()._scored(evidence))

    def rescorer_features(self, evidence: Evidence, pairs: Pairs) -> Callable[[slice], Floats]:
        """With those of the two documents: single sentences do not tell like stories apart."""
        votes, features = super().rescorer_features(evidence, pairs), PairFeatures(evidence)

        def rows(block: slice) -> Floats:
            documents = features.of_documents(pairs.first[block], pairs.second[block])
            return np.hstack([votes(block), documents], dtype=np.float16)

        return rows
