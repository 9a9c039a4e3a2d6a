"""This sentence model has "reader" as its `classifier`. It clusters as `SentenceModel` does."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from escr_jax.config import SentenceConfig
from escr_jax.corpus import Article
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.model_folder import Manifest, read_weights
from escr_jax.news.models.reader import ReaderModel
from escr_jax.nn.model import load_as, open_encoder
from escr_jax.nn.params import restore_weights
from escr_jax.papers.ors.prediction import SentenceModel
from escr_jax.sentences.network import Experts
from escr_jax.sentences.pairs import ReaderPairs
from escr_jax.sentences.reading import LoadedReader


class ReaderSentenceModel(SentenceModel):
    """This model stores only the experts' weights, and uses the bundled reader."""

    def new_network(self) -> Experts:
        """Returns one expert. Training and loading replace it, as they know how many there are."""
        return Experts([False], self.config)

    @classmethod
    def restore(cls, manifest: Manifest, folder: Path) -> Self:
        config, weights = manifest.config, read_weights(folder)
        assert isinstance(config, SentenceConfig)
        others = cls.other_encoders(config)
        model = cls(config, find_encoder(manifest.encoder, manifest.revision, others))
        experts = range(len(weights.get("gate.bias", [0])))
        are_linear = [f"experts.{n}.hidden.kernel" not in weights for n in experts]
        model.network = Experts(are_linear, config)
        restore_weights(model.network, weights, str(folder))
        return model

    @cached_property
    def reader(self) -> LoadedReader:
        """Returns the reader with the encoder that it trained on, which may not be the model's."""
        reader = load_as(self.config.reader, {"reader": ReaderModel}, "a reader")
        encoder, tokenizer = self.encoder, self.tokenizer
        needed = reader.manifest.encoder, reader.manifest.revision
        if needed != (self.checkpoint.name, self.checkpoint.revision):
            config = replace(reader.config, precision=self.config.precision)
            encoder, tokenizer = open_encoder(config, find_encoder(*needed))
        budget = reader.config.max_length - tokenizer.specials(1)
        return LoadedReader(encoder, reader.network, tokenizer, budget)

    def pairs(self, articles: Sequence[Article]) -> ReaderPairs:
        return ReaderPairs(self, articles, self.reader)
