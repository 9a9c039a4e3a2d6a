"""Runs a network over many inputs, in batches of a few shapes."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from operator import itemgetter
from typing import Any

import jax
import numpy as np
from flax import nnx

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.grouping import Item, group
from escr_jax.nn.devices import sharding
from escr_jax.nn.layers import freeze_dense_layers
from escr_jax.progress import progress
from escr_jax.text.tokens import bucket
from escr_jax.threads import in_threads

# A batch has this many tokens for each device. On a CPU, more would only overflow its caches.
CPU_BATCH_TOKENS, ACCELERATOR_BATCH_TOKENS = 1024, 16384
_ACCELERATOR_LENGTH_STEP = 128
_HEAD_ROWS = 4096
_FIRST_CALL = threading.Lock()
_shapes_met: set[tuple[object, ...]] = set()


def pad_rows(batch: Batch, rows: int) -> Batch:
    """Returns the batch with rows of zeros added, so that it has `rows` of them."""
    return {
        key: np.concatenate([array, np.zeros((rows - len(array), *array.shape[1:]), array.dtype)])
        for key, array in batch.items()
    }


def trim_padding(batch: Batch) -> Batch:
    """Cuts a training batch's [B, T] arrays to the shortest bucket that holds its longest row.

    On an accelerator, `padded_length` has coarse steps that keep a short prediction from compiling
    often. Training runs long enough to repay the compilation of every bucket.
    """
    mask = batch["mask"]
    length = bucket(mask.sum(1).max())
    return {key: x[:, :length] if x.shape == mask.shape else x for key, x in batch.items()}


@jax.jit(static_argnums=(0, 1))
def _apply(function: Callable[..., Any], graph: Any, state: Any, batch: Batch) -> Any:
    return function(nnx.merge(graph, state), batch)


def _apply_in_thread(function: Callable[..., Any], graph: Any, state: Any, batch: Batch) -> Any:
    """Lets one thread alone meet a new shape of batch, or each would trace and compile it."""
    shapes = function, *(array.shape for array in batch.values())
    with nullcontext() if shapes in _shapes_met else _FIRST_CALL:
        output = _apply(function, graph, state, batch)
        _shapes_met.add(shapes)
    return output


def for_inference(model: nnx.Module) -> nnx.Module:
    """Returns a copy with its adapters merged, its kernels cast, and its weights on every device.

    That work goes through the host. For a model that has already been through it, nothing moves.
    """
    model = nnx.clone(model)
    freeze_dense_layers(model)
    graph, state = nnx.split(model)
    return nnx.merge(graph, jax.device_put(state, sharding()))


def padded_length(length: int) -> int:
    """Returns the length to pad an input to. An accelerator compiles slowly, so it gets few."""
    if jax.default_backend() == "cpu":
        return bucket(length)
    return bucket(math.ceil(length / _ACCELERATOR_LENGTH_STEP) * _ACCELERATOR_LENGTH_STEP)


def batch_rows(length: int) -> int:
    """Returns the rows in a batch of this length. It is fixed, so each length compiles once."""
    budget = CPU_BATCH_TOKENS if jax.default_backend() == "cpu" else ACCELERATOR_BATCH_TOKENS
    return max(1, budget // length) * jax.local_device_count()


def network_threads() -> int:
    """Returns how many threads may run networks at once.

    With two, one's products fill the time in which the other uses a single core. Several devices
    must get their work in one order, and so from one thread.
    """
    return 2 if jax.local_device_count() == 1 else 1


def run_stream(
    function: Callable[[Any, Batch], Any], model: nnx.Module, batches: Iterable[tuple[Item, Batch]]
) -> Iterator[tuple[Item, Any]]:
    """Yields each batch's tag with `function(model, batch)`, while the next ones run."""
    graph, state = nnx.split(for_inference(model))

    def run(tagged: tuple[Item, Batch]) -> tuple[Item, Any]:
        tag, batch = tagged
        output = _apply_in_thread(function, graph, state, jax.device_put(batch, sharding("data")))
        return tag, jax.device_get(output)

    return in_threads(run, batches, network_threads())


def run_batches(
    function: Callable[[Any, Batch], Any],
    model: nnx.Module,
    lengths: Ints,
    collate: Callable[[Ints], Batch],
    stage: str | None,
) -> Iterator[tuple[Ints, Any]]:
    """Yields (indices, `function(model, collate(indices))`) until every input has been run.

    Inputs of like `lengths` share a batch. `stage` names the progress bar, and None hides it.
    A row's result does not depend on what else is in the input.
    """

    def batches() -> Iterator[tuple[Ints, Batch]]:
        distinct = np.unique(lengths).tolist()
        for bucket_lengths in group(distinct, map(padded_length, distinct)):
            members = np.flatnonzero(np.isin(lengths, bucket_lengths))
            rows = batch_rows(padded_length(bucket_lengths[0]))
            for indices in np.split(members, range(rows, len(members), rows)):
                yield indices, pad_rows(collate(indices), rows)

    with progress(stage, len(lengths)) as advance:
        for indices, output in run_stream(function, model, batches()):
            yield indices, jax.tree.map(itemgetter(slice(len(indices))), output)
            advance(len(indices))


def run_rows(
    function: Callable[[Any, Batch], Any], model: nnx.Module, key: str, rows: Floats
) -> Floats:
    """Runs a small head on a table of at least one row, which its batches hold under `key`."""
    graph, state = nnx.split(model)
    outputs = []
    for start in range(0, len(rows), _HEAD_ROWS):
        part = rows[start : start + _HEAD_ROWS]
        batch = pad_rows({key: part.astype(np.float32)}, _HEAD_ROWS)
        outputs.append(np.asarray(_apply(function, graph, state, batch))[: len(part)])
    return np.concatenate(outputs)
