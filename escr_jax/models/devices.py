"""Running on the hardware at hand: precision, compilation cache, batches over all devices."""

import ctypes
import os
import platform
from collections.abc import Callable, Iterator
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import jax
import numpy as np
from flax import nnx
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from escr_jax.corpus import Batch, Floats, Ints, group
from escr_jax.progress import progress
from escr_jax.text.tokens import bucket

# For each device. A CPU gains nothing from more, and loses its caches.
CPU_BATCH_TOKENS, ACCELERATOR_BATCH_TOKENS = 1024, 16384
_HEAD_ROWS = 4096


@cache
def has_bfloat16() -> bool:
    """Whether the hardware multiplies bfloat16 itself. Emulated, it is slower than float32."""
    device = jax.local_devices()[0]
    if device.platform == "gpu":
        return str(getattr(device, "compute_capability", "")).split(".")[0] not in ("5", "6", "7")
    if device.platform == "cpu":
        info = Path("/proc/cpuinfo")
        return info.exists() and bool({"avx512_bf16", "amx_bf16"} & set(info.read_text().split()))
    return bool(device.platform == "tpu")


def tune_process() -> None:
    """Settings for the whole process. The commands call this; a library must not."""
    if jax.config.values["jax_compilation_cache_dir"] is None:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "escr-jax"
        jax.config.update("jax_compilation_cache_dir", str(folder / "compiled"))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.0)
    if platform.libc_ver()[0] == "glibc":
        # XLA allocates its scratch space at every call. By default glibc maps such a block afresh
        # each time and the kernel zeroes it page by page; these settings make it reuse the block.
        mallopt = ctypes.CDLL(None).mallopt
        trim_threshold, mmap_max, arena_max = -1, -4, -8
        for option, value in ((trim_threshold, 2**31 - 1), (mmap_max, 0), (arena_max, 1)):
            mallopt(option, value)


def sharding(*axes: str | None) -> NamedSharding:
    """Over all local devices: "data" splits an axis, and no axes means a copy on each."""
    return NamedSharding(Mesh(np.array(jax.local_devices()), ("data",)), PartitionSpec(*axes))


def pad_rows(batch: Batch, rows: int) -> Batch:
    """Fill up a batch with rows of zeros."""
    return {
        key: np.pad(array, [(0, rows - len(array))] + [(0, 0)] * (array.ndim - 1))
        for key, array in batch.items()
    }


@jax.jit(static_argnums=(0, 1))
def _apply(function: Callable[..., Any], graph: Any, state: Any, batch: Batch) -> Any:
    return function(nnx.merge(graph, state), batch)


def run_batches(
    function: Callable[[Any, Batch], Any],
    model: nnx.Module,
    lengths: Ints,
    collate: Callable[[Ints], Batch],
    stage: str | None,
) -> Iterator[tuple[Ints, Any]]:
    """Yield (indices, `function(model, collate(indices))`) until every input has been run.

    A bucket always has the same number of rows, so it is compiled once, and a row's result
    does not depend on what else is in the input.
    """
    graph, state = nnx.split(model)
    state = jax.device_put(state, sharding())
    on_cpu = jax.default_backend() == "cpu"
    budget = CPU_BATCH_TOKENS if on_cpu else ACCELERATOR_BATCH_TOKENS
    distinct = np.unique(lengths).tolist()
    with progress(stage, len(lengths)) as advance:
        for alike in group(distinct, map(bucket, distinct)):
            members = np.flatnonzero(np.isin(lengths, alike))
            rows = max(1, budget // bucket(alike[0])) * jax.local_device_count()
            for start in range(0, len(members), rows):
                indices = members[start : start + rows]
                batch = jax.device_put(pad_rows(collate(indices), rows), sharding("data"))
                output = jax.device_get(_apply(function, graph, state, batch))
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
