"""Fills models with weights: Hugging Face's tensors by one table, and trained ones by name."""

import re
from collections.abc import Mapping
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx

from escr_jax.arrays import Floats
from escr_jax.errors import InputError
from escr_jax.nn.encoder import Architecture, Encoder
from escr_jax.nn.layers import Dense, LayerShape, Mode

FAMILIES = ("bert", "albert", "roberta", "mpnet")

_BERT_LAYER = {
    "qkv": "attention.self.query attention.self.key attention.self.value",
    "out": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "output_norm": "output.LayerNorm",
}
_LAYER = {
    "bert": _BERT_LAYER,
    "roberta": _BERT_LAYER,
    "mpnet": _BERT_LAYER
    | {
        "qkv": "attention.attn.q attention.attn.k attention.attn.v",
        "out": "attention.attn.o",
        "attention_norm": "attention.LayerNorm",
    },
    "albert": {
        "qkv": "attention.query attention.key attention.value",
        "out": "attention.dense",
        "attention_norm": "attention.LayerNorm",
        "up": "ffn",
        "down": "ffn_output",
        "output_norm": "full_layer_layer_norm",
    },
}
_OUTSIDE_LAYERS = {
    "words": "embeddings.word_embeddings",
    "positions": "embeddings.position_embeddings",
    "types": "embeddings.token_type_embeddings",
    "embedding_norm": "embeddings.LayerNorm",
    "relative_bias": "encoder.relative_attention_bias",
    "projection": "encoder.embedding_hidden_mapping_in",
}
# Index buffers, and heads that are no part of an encoder.
_NOT_ENCODER = re.compile(
    r"embeddings\.(position|token_type)_ids$"
    r"|(pooler|cls|lm_head|predictions|sop_classifier|classifier|qa_outputs)\."
)


def read_architecture(config: Mapping[str, Any], source: str) -> Architecture:
    """Returns the architecture that a checkpoint's config.json describes."""
    family = config.get("model_type", "")
    supported = {
        "model_type": FAMILIES,
        "hidden_act": ("gelu", "gelu_new", "gelu_pytorch_tanh"),
        "position_embedding_type": (None, "absolute"),
        "is_decoder": (None, False),
        "num_hidden_groups": (None, 1),
        "inner_group_num": (None, 1),
    }
    for key, values in supported.items():
        if config.get(key) not in values:
            raise InputError(
                f"encoder {source}: {key} is {config.get(key)!r}, which is not supported. "
                "Use a standard BERT, ALBERT, RoBERTa or MPNet checkpoint."
            )
    try:
        return Architecture(
            layer=LayerShape(
                width=config["hidden_size"],
                heads=config["num_attention_heads"],
                feed_forward=config["intermediate_size"],
                epsilon=config.get("layer_norm_eps", 1e-12),
                tanh_gelu=config["hidden_act"] != "gelu",
            ),
            depth=config["num_hidden_layers"],
            vocabulary=config["vocab_size"],
            positions=config["max_position_embeddings"],
            token_types=0 if family == "mpnet" else config["type_vocab_size"],
            first_position={"roberta": config.get("pad_token_id", 1), "mpnet": 1}.get(family, -1)
            + 1,
            relative_buckets=config["relative_attention_num_buckets"] if family == "mpnet" else 0,
            shared_embedding_width=config["embedding_size"] if family == "albert" else 0,
        )
    except KeyError as error:
        raise InputError(
            f"encoder {source}: its config.json lacks {error}. Save the encoder again."
        ) from None


def _plain_names(tensors: Mapping[str, Floats]) -> dict[str, Floats]:
    """Drops the family's prefix from the names, and renames LayerNorm's `gamma` and `beta`."""
    prefix = re.compile(rf"^({'|'.join(FAMILIES)})\.")
    return {
        prefix.sub("", name).replace(".gamma", ".weight").replace(".beta", ".bias"): tensor
        for name, tensor in tensors.items()
    }


def sources(path: tuple[Any, ...], family: str) -> list[str]:
    """Returns the names of the checkpoint's tensors that make up our weight at `path`."""
    suffix = "bias" if path[-1] == "bias" else "weight"
    if path[0] != "layers":
        return [f"{_OUTSIDE_LAYERS[path[0]]}.{suffix}"]
    layers = "albert_layer_groups.0.albert_layers" if family == "albert" else "layer"
    return [f"encoder.{layers}.{path[1]}.{n}.{suffix}" for n in _LAYER[family][path[2]].split()]


def _joined(parts: list[Floats]) -> Floats:
    """Concatenates the parts. A lone one, such as the large table of words, is not copied."""
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def load_encoder(
    config: Mapping[str, Any], tensors: Mapping[str, Floats], mode: Mode, seed: int, source: str
) -> Encoder:
    """Builds an encoder from a checkpoint. Unknown, missing and misshapen tensors are errors.

    Adapters start at zero, so the encoder first computes exactly what the checkpoint does.
    """
    architecture = read_architecture(config, source)
    encoder = nnx.eval_shape(lambda: Encoder(architecture, mode, nnx.Rngs(0)))
    graph, state = nnx.split(encoder)
    unused = {n: t for n, t in _plain_names(tensors).items() if not _NOT_ENCODER.match(n)}
    generator = np.random.default_rng(seed)
    for path, variable in nnx.to_flat_state(state):
        shape = variable.shape
        if path[-1] == "lora_a":
            value = generator.normal(0, shape[0] ** -0.5, shape)
        elif path[-1] == "lora_b":
            value = np.zeros(shape)
        else:
            names = sources(path, config["model_type"])
            part = (*shape[:-1], shape[-1] // len(names))
            if path[-1] == "kernel":  # PyTorch stores [outputs, inputs]
                value = _joined([_take(unused, n, part[::-1], source) for n in names]).T
            else:
                value = _joined([_take(unused, n, part, source) for n in names])
        in_bfloat16 = path[-1] == "kernel" and mode.bfloat16 and mode.tuning == "frozen"
        variable.set_value(
            jax.device_put(np.asarray(value, jnp.bfloat16 if in_bfloat16 else np.float32))
        )
    _refuse_unknown(unused, source)
    return nnx.merge(graph, state)


def load_pooler(pooler: Dense, tensors: Mapping[str, Floats], source: str) -> None:
    """Starts a classifier's first layer from the pretrained one, where the checkpoint has it."""
    named = {n.replace(".dense", ""): t for n, t in _plain_names(tensors).items()}
    if "pooler.weight" in named:
        kernel = _take(named, "pooler.weight", pooler.kernel.shape, source).T
        pooler.kernel[...] = jnp.asarray(kernel, jnp.float32)
        bias = _take(named, "pooler.bias", pooler.bias.shape, source)
        pooler.bias[...] = jnp.asarray(bias, jnp.float32)


def trained_weights(model: nnx.Module) -> dict[str, Floats]:
    """Returns the weights that train, by name. They are what a model folder stores."""
    return {name: np.ascontiguousarray(p[...]) for name, p in _parameters(model).items()}


def restore_weights(model: nnx.Module, weights: Mapping[str, Floats], source: str) -> None:
    """Puts stored weights into a model. They must be exactly the ones that it trains."""
    unused = dict(weights)
    for name, parameter in _parameters(model).items():
        value = _take(unused, name, parameter.shape, source)
        parameter.set_value(jax.device_put(value.astype(np.float32)))
    _refuse_unknown(unused, source)


def _parameters(model: nnx.Module) -> dict[str, nnx.Param[Any]]:
    return {
        ".".join(map(str, path)): node
        for path, node in nnx.iter_graph(model)
        if isinstance(node, nnx.Param)
    }


def _take(tensors: dict[str, Floats], name: str, shape: tuple[int, ...], source: str) -> Floats:
    if name not in tensors:
        raise _mismatch(source, f"tensor {name} is missing")
    if tensors[name].shape != shape:
        raise _mismatch(source, f"tensor {name} has shape {tensors[name].shape}, not {shape}")
    return tensors.pop(name)


def _refuse_unknown(unused: Mapping[str, Floats], source: str) -> None:
    if unused:
        raise _mismatch(source, f"tensor {min(unused)} is unknown ({len(unused)} in all)")


def _mismatch(source: str, fault: str) -> InputError:
    return InputError(
        f"{source}: {fault}. The weights do not fit their config: get both from one model."
    )
