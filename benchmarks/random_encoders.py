"""Makes encoders of the real shapes with random weights, where none can be downloaded."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers
from flax import nnx

from escr_jax.arrays import Floats
from escr_jax.config import MINILM
from escr_jax.errors import InputError
from escr_jax.formats.hub import Checkpoint, find_encoder
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import Mode
from escr_jax.nn.params import read_architecture, sources

ALBERT, BERT = "albert/albert-base-v2", "google-bert/bert-base-uncased"
_BERT: dict[str, Any] = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "hidden_size": 768,
    "intermediate_size": 3072,
    "num_attention_heads": 12,
    "num_hidden_layers": 12,
    "vocab_size": 30522,
    "max_position_embeddings": 512,
    "type_vocab_size": 2,
}
SHAPES = {
    BERT: _BERT,
    ALBERT: _BERT
    | {
        "model_type": "albert",
        "hidden_act": "gelu_new",
        "embedding_size": 128,
        "vocab_size": 30000,
    },
    MINILM: _BERT | {"hidden_size": 384, "intermediate_size": 1536, "num_hidden_layers": 6},
}


@dataclass(frozen=True)
class RandomCheckpoint(Checkpoint):
    """This stands in for a published checkpoint, with its shapes and with random weights."""

    def config(self) -> dict[str, Any]:
        return SHAPES[self.name]

    def tensors(self) -> dict[str, Floats]:
        architecture, generator = read_architecture(self.config(), ""), np.random.default_rng(0)
        encoder = nnx.eval_shape(lambda: Encoder(architecture, Mode(), nnx.Rngs(0)))
        tensors: dict[str, Floats] = {}
        for path, variable in nnx.to_flat_state(nnx.state(encoder)):
            names = sources(path, self.config()["model_type"])
            shape = (*variable.shape[:-1], variable.shape[-1] // len(names))
            for name in names:
                is_norm_scale = path[-1] == "scale"  # A layer norm's scale lies around 1.
                weights = 0.02 * generator.standard_normal(shape, np.float32) + is_norm_scale
                tensors[name] = weights.T if path[-1] == "kernel" else weights
        return tensors

    def tokenizer(self) -> tokenizers.Tokenizer:
        return tokenizers.Tokenizer(tokenizers.models.WordLevel({"a": 0}, "a"))


def real_or_random(name: str) -> Checkpoint:
    """Returns the named checkpoint if it can be found, and otherwise a random one like it."""
    try:
        return find_encoder(name)
    except InputError:
        return RandomCheckpoint(name, "", Path())
