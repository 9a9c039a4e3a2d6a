"""The `accurate` model: `fast`, with a second opinion on the pairs that its scorer doubts."""

import numpy as np
from flax import nnx
from scipy.special import expit

from escr_jax.config import AccurateConfig
from escr_jax.corpus import Pairs
from escr_jax.formats.hub import Checkpoint, find_encoder
from escr_jax.linking.evidence import Evidence
from escr_jax.models.linker import FoldHeads
from escr_jax.pipeline import doubts
from escr_jax.pipeline.epase import EpaseModel
from escr_jax.pipeline.fast import FastModel, FastNetwork, head_logits

_REFEREE_WIDTH = 8


class AccurateNetwork(FastNetwork):
    def __init__(self, model: "AccurateModel", rngs: nnx.Rngs) -> None:
        super().__init__(model.encoder, model.config, rngs)
        self.readers = nnx.List([reader.network for reader in model.readers])
        self.referee = FoldHeads(doubts.FEATURES, _REFEREE_WIDTH, model.config.folds, 0.0, rngs)


class AccurateModel(FastModel):
    """Two readers each train on half of the stories, so every training pair has an unseen score."""

    config: AccurateConfig
    network: AccurateNetwork

    def __init__(self, config: AccurateConfig, checkpoint: Checkpoint) -> None:
        pairs = find_encoder(config.pair_encoder, config.pair_revision or None)
        config = config.replace({"pair_encoder": pairs.name, "pair_revision": pairs.revision})
        super().__init__(config, checkpoint)
        self.readers = [EpaseModel(config.pair_config(half), pairs) for half in (0, 1)]
        self.network = AccurateNetwork(self, nnx.Rngs(config.seed))

    def network_to_fill(self) -> AccurateNetwork:
        return self.network

    def _scored(self, evidence: Evidence) -> Pairs:
        pairs = super()._scored(evidence)
        if len(rows := doubts.doubtful(pairs, self.config.doubts)):
            doubted = pairs.where(rows)
            read = doubts.Doubts(self.readers, self.config.pair_lead, [(evidence, doubted)])
            logits = read.logits(np.ones((2, len(rows)), bool))
            features = doubts.referee_features(evidence, doubted, logits)
            pairs.probability[rows] = expit(head_logits(self.network.referee, features).mean(1))
        return pairs
