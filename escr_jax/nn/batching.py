"""Running a network over many inputs, in batches of a few shapes."""

from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import Any

import jax
import numpy as np
from flax import nnx

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.grouping import Item, group
from escr_jax.nn.devices import sharding
from escr_jax.nn.layers import settle
from escr_jax.progress import progress
from escr_jax.text.tokens import bucket
from escr_jax.threads import in_threads

# For each device. A CPU gains nothing from more, and loses its caches.
CPU_BATCH_TOKENS, ACCELERATOR_BATCH_TOKENS = 1024, 16384
_ACCELERATOR_LENGTHS = 128
_HEAD_ROWS = 4096


def pad_rows(batch: Batch, rows: int) -> Batch:
    """Fill up a batch with rows of zeros."""
    return {
        key: np.pad(array, [(0, rows - len(array))] + [(0, 0)] * (array.ndim - 1))
        for key, array in batch.items()
    }


@jax.jit(static_argnums=(0, 1))
def _apply(function: Callable[..., Any], graph: Any, state: Any, batch: Batch) -> Any:
    return function(nnx.merge(graph, state), batch)


def _settled(model: nnx.Module) -> nnx.Module:
    model = nnx.clone(model)
    settle(model)
    return model


def padded_length(length: int) -> int:
    """An accelerator gets few lengths: padding costs it less than compiling for each one."""
    if jax.default_backend() == "cpu":
        return bucket(length)
    return bucket(-(-length // _ACCELERATOR_LENGTHS) * _ACCELERATOR_LENGTHS)


def batch_rows(length: int) -> int:
    """A length always has the same number of rows, so it is compiled once."""
    budget = CPU_BATCH_TOKENS if jax.default_backend() == "cpu" else ACCELERATOR_BATCH_TOKENS
    return max(1, budget // length) * jax.local_device_count()


def run_stream(
    function: Callable[[Any, Batch], Any], model: nnx.Module, batches: Iterable[tuple[Item, Batch]]
) -> Iterator[tuple[Item, Any]]:
    """Yield each batch's tag with `function(model, batch)`, while the next ones run."""
    graph, state = nnx.split(_settled(model))
    state = jax.device_put(state, sharding())

    def run(tagged: tuple[Item, Batch]) -> tuple[Item, Any]:
        tag, batch = tagged
        output = _apply(function, graph, state, jax.device_put(batch, sharding("data")))
        return tag, jax.device_get(output)

    # With two at once, one batch's products fill the time in which the other uses a single core.
    return in_threads(run, batches, 2 if jax.local_device_count() == 1 else 1)


def run_batches(
    function: Callable[[Any, Batch], Any],
    model: nnx.Module,
    lengths: Ints,
    collate: Callable[[Ints], Batch],
    stage: str | None,
) -> Iterator[tuple[Ints, Any]]:
    """Yield (indices, `function(model, collate(indices))`) until every input has been run.

    A row's result does not depend on what else is in the input.
    """

    def batches() -> Iterator[tuple[Ints, Batch]]:
        distinct = np.unique(lengths).tolist()
        for alike in group(distinct, map(padded_length, distinct)):
            members = np.flatnonzero(np.isin(lengths, alike))
            rows = batch_rows(padded_length(alike[0]))
            for indices in np.split(members, range(rows, len(members), rows)):
                yield indices, pad_rows(collate(indices), rows)

    with progress(stage, len(lengths)) as advance:
        for indices, output in run_stream(function, model, batches()):
            yield indices, jax.tree.map(itemgetter(slice(len(indices))), output)
            advance(len(indices))


def run_rows(
    function: Callable[[Any, Batch], Any], model: nnx.Module, key: str, rows: Floats
) -> Floats:
    """The same for a small head, on a table with at least one row."""
    graph, state = nnx.split(model)
    outputs = []
    for start in range(0, len(rows), _HEAD_ROWS):
        part = rows[start : start + _HEAD_ROWS]
        batch = pad_rows({key: part.astype(np.float32)}, _HEAD_ROWS)
        outputs.append(np.asarray(_apply(function, graph, state, batch))[: len(part)])
    return np.concatenate(outputs)
