"""Holds what models share: a config and, for most, a pretrained encoder and trained weights."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from flax import nnx

from escr_jax.arrays import Ints
from escr_jax.config import Config
from escr_jax.errors import InputError
from escr_jax.formats.hub import Checkpoint, find_encoder
from escr_jax.formats.model_folder import (
    Manifest,
    find_model,
    name_of,
    read_manifest,
    read_weights,
    write_model,
)
from escr_jax.nn.batching import padded_length
from escr_jax.nn.devices import has_bfloat16
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import Mode
from escr_jax.nn.params import load_encoder, restore_weights, trained_weights
from escr_jax.progress import log
from escr_jax.text.tokens import Tokenizer


class Model(ABC):
    """A model is a config with its weights. Only `predict`, where a model has it, is public."""

    config: Config
    name = ""  # `load` opens the model by this name or path.

    @classmethod
    @abstractmethod
    def restore(cls, manifest: Manifest, folder: Path) -> Self:
        """Returns the model that is stored in a folder."""

    def with_threshold(self, threshold: float | None) -> Any:
        """Returns the config for one prediction, with the caller's threshold if there is one."""
        return self.config if threshold is None else self.config.replace({"threshold": threshold})


_Model = TypeVar("_Model", bound=Model)


def load_as(model: str | PathLike[str], classes: Mapping[str, type[_Model]], noun: str) -> _Model:
    """Opens a bundled model or a folder, whose kind must be among the keys of `classes`."""
    folder = find_model(model)
    manifest = read_manifest(folder)
    if manifest.config.kind not in classes:
        raise InputError(f"model {model}: it is not {noun}. Give one.")
    loaded = classes[manifest.config.kind].restore(manifest, folder)
    loaded.name = name_of(folder)
    return loaded


def open_encoder(config: Config, checkpoint: Checkpoint) -> tuple[Encoder, Tokenizer]:
    """Returns a pretrained encoder, set up to train as the config says, and its tokenizer."""
    bfloat16 = has_bfloat16() if config.precision == "auto" else config.precision == "bfloat16"
    mode = Mode(config.tuning, config.lora_rank, config.encoder_dropout, bfloat16, config.remat)
    encoder = load_encoder(
        checkpoint.config(), checkpoint.tensors(), mode, config.seed, checkpoint.name
    )
    backend = checkpoint.tokenizer()
    if backend.get_vocab_size() > encoder.architecture.vocabulary:
        raise InputError(
            f"encoder {checkpoint.name}: its tokenizer has {backend.get_vocab_size()} tokens "
            f"and its weights {encoder.architecture.vocabulary}. Get both from one model."
        )
    return encoder, Tokenizer(backend, padded_length)


class EncoderModel(Model):
    """This model's network runs on a pretrained encoder, which its folder names but lacks."""

    network: nnx.Module

    def __init__(self, config: Config, checkpoint: Checkpoint) -> None:
        self.config, self.checkpoint = config, checkpoint
        self.encoder, self.tokenizer = open_encoder(config, checkpoint)
        self.max_length = min(config.max_length, self.encoder.architecture.max_length)

    @classmethod
    def restore(cls, manifest: Manifest, folder: Path) -> Self:
        weights = read_weights(folder)
        others = cls.other_encoders(manifest.config)
        model = cls(manifest.config, find_encoder(manifest.encoder, manifest.revision, others))
        restore_weights(model.network_to_fill(), weights, str(folder))
        return model

    @staticmethod
    def other_encoders(config: Any) -> list[str]:
        """Returns any further encoders that the model downloads, each as name@revision."""
        return []

    def network_to_fill(self) -> nnx.Module:
        """Returns the network that takes the stored weights."""
        return self.network

    def budget(self, sentences: int) -> int:
        """Returns how many tokens of text fit in an input of one or two sentences."""
        return self.max_length - self.tokenizer.specials(sentences)

    def capped(self, counts: Ints, sentences: int, noun: str) -> Ints:
        """Returns the lengths of inputs with `counts` tokens of text, and warns if some are cut."""
        budget = self.budget(sentences)
        if cut := int((counts > budget).sum()):
            log.warning(
                "%d of %d %s have more than %d tokens: the model reads only that many.",
                *(cut, len(counts), noun, self.max_length),
            )
        return np.minimum(counts, budget) + self.tokenizer.specials(sentences)

    def save(self, folder: Path) -> None:
        name, revision = self.checkpoint.name, self.checkpoint.revision
        write_model(folder, Manifest(self.config, name, revision), trained_weights(self.network))
