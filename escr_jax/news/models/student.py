"""A `student` model: three layers that stand in for an encoder's own, in less time.

Each gives the states of one of the three depths that `fast` reads. So the heads, and the vectors
in a store, serve the encoder and its student alike.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import jax.numpy as jnp
import numpy as np
from flax import nnx

from escr_jax.arrays import Floats
from escr_jax.config import StudentConfig
from escr_jax.errors import InputError
from escr_jax.formats.hub import Checkpoint, find_encoder
from escr_jax.formats.model_folder import (
    Manifest,
    find_model,
    read_manifest,
    read_weights,
    write_model,
)
from escr_jax.news.networks.detector import DEPTHS, read_depths
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import TransformerLayer
from escr_jax.nn.model import EncoderModel
from escr_jax.nn.params import restore_weights, trained_weights
from escr_jax.results import Clustering

_SCALE = ".scale"


def _blank(encoder: Encoder) -> Encoder:
    """The encoder's embeddings, and the shapes of layers that train."""
    shape, mode = encoder.architecture.layer, replace(encoder.mode, tuning="full", dropout=0.0)
    return encoder.with_layers(
        nnx.eval_shape(lambda: [TransformerLayer(shape, mode, nnx.Rngs(0)) for _ in range(DEPTHS)])
    )


def _narrowed(weights: Mapping[str, Floats]) -> dict[str, Floats]:
    """Each matrix in eight bits, with a scale for each column."""
    stored = dict(weights)
    for name in (name for name, array in weights.items() if array.ndim > 1):
        stored[name + _SCALE] = scale = np.abs(weights[name]).max(0, initial=1e-9) / 127
        stored[name] = np.rint(weights[name] / scale).astype(np.int8)
    return stored


def is_student_of(name: str, checkpoint: Checkpoint) -> bool:
    manifest = read_manifest(find_model(name))
    return manifest.config.kind == "student" and manifest.revision == checkpoint.revision


def find_student(name: str, checkpoint: Checkpoint) -> Path:
    if not is_student_of(name, checkpoint):
        raise InputError(
            f"config key student: {name} is no student of the encoder {checkpoint.name}. "
            "Train one with configs/student.py, or leave the key empty."
        )
    return find_model(name)


def read_student(encoder: Encoder, folder: Path) -> Encoder:
    weights, student = read_weights(folder), _blank(encoder)
    for name in [name for name, array in weights.items() if array.ndim > 1]:
        weights[name] = weights[name] * weights.pop(name + _SCALE)
    restore_weights(student, weights, str(folder))
    return student


class StudentModel(EncoderModel):
    config: StudentConfig
    network: Encoder

    def __init__(self, config: StudentConfig, checkpoint: Checkpoint) -> None:
        """Each layer starts as the first that it replaces, and the last as the encoder's last."""
        super().__init__(config, checkpoint)
        self.network, layers = _blank(self.encoder), self.encoder.layers
        starts = [0, *read_depths(self.encoder)[:-2], -1]
        for layer, start in zip(self.network.layers, starts, strict=True):
            source = nnx.to_flat_state(nnx.state(layers[start % len(layers)]))
            for (_, to), (_, value) in zip(
                nnx.to_flat_state(nnx.state(layer)), source, strict=True
            ):
                to.set_value(jnp.asarray(value[...], jnp.float32))

    @classmethod
    def restore(cls, manifest: Manifest, folder: Path) -> Self:
        assert isinstance(manifest.config, StudentConfig)
        model = cls(manifest.config, find_encoder(manifest.encoder, manifest.revision))
        model.network = read_student(model.encoder, folder)
        return model

    def predict(self, inputs: Iterable[Any], *, threshold: float | None = None) -> Clustering:
        raise InputError("A student finds no mentions of its own. Load fast, which uses one.")

    def save(self, folder: Path) -> None:
        config = self.config.replace({"half_size": False})  # eight bits are less already
        manifest = Manifest(config, self.checkpoint.name, self.checkpoint.revision)
        write_model(folder, manifest, _narrowed(trained_weights(self.network)))
