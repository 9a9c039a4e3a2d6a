"""Running on the hardware at hand: precision, compilation cache, batches over all devices."""

import ctypes
import os
import platform
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import jax
import numpy as np
from flax import nnx
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from escr_jax.corpus import Batch, Floats, Ints, Item, group
from escr_jax.models.layers import settle
from escr_jax.progress import progress
from escr_jax.text.tokens import bucket
from escr_jax.threads import in_threads

# For each device. A CPU gains nothing from more, and loses its caches.
CPU_BATCH_TOKENS, ACCELERATOR_BATCH_TOKENS = 1024, 16384
_ACCELERATOR_LENGTHS = 128
_HEAD_ROWS = 4096
_CACHE_FAULT = re.compile("Error \\w+ persistent compilation cache entry for '(.*?)'")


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


def _heal_compilation_cache() -> None:
    """It only saves time, so its faults are not shown. JAX would never rewrite a damaged entry."""
    show = warnings.showwarning

    def heal(message: Warning | str, *place: Any, **options: Any) -> None:
        if not (fault := _CACHE_FAULT.match(str(message))):
            show(message, *place, **options)
            return
        with suppress(OSError):
            for entry in Path(jax.config.values["jax_compilation_cache_dir"]).iterdir():
                if entry.name.startswith(f"{fault[1]}-"):
                    entry.unlink()

    warnings.filterwarnings("always", _CACHE_FAULT.pattern)
    warnings.showwarning = heal


def tune_process(*, training: bool = True) -> None:
    """Settings for the whole process. The commands call this; a library must not."""
    if jax.config.values["jax_compilation_cache_dir"] is None:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "escr-jax"
        jax.config.update("jax_compilation_cache_dir", str(folder / "compiled"))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.0)
    _heal_compilation_cache()
    if platform.libc_ver()[0] == "glibc":
        # XLA allocates its scratch space at every call. By default glibc maps such a block afresh
        # each time and the kernel zeroes it page by page; these settings make it reuse the block.
        # A prediction's blocks are small, and it has large tables to give back.
        trim_threshold, mmap_threshold, mmap_max, arena_max = -1, -3, -4, -8
        options = {trim_threshold: 2**31 - 1, mmap_max: 0}
        if not training:
            options = {trim_threshold: 2**27, mmap_threshold: 2**25}
        for option, value in (options | {arena_max: 1}).items():
            ctypes.CDLL(None).mallopt(option, value)


def sharding(*axes: str | None, all_hosts: bool = False) -> NamedSharding:
    """Over this host's devices, or all: "data" splits an axis, and no axes means a copy on each."""
    devices = jax.devices() if all_hosts else jax.local_devices()
    return NamedSharding(Mesh(np.array(devices), ("data",)), PartitionSpec(*axes))


def on_all_hosts(arrays: Any, *axes: str | None) -> Any:
    """Arrays that every host has alike, laid over all devices."""
    layout = sharding(*axes, all_hosts=True)
    return jax.tree.map(
        lambda x: jax.make_array_from_process_local_data(layout, np.asarray(x), np.shape(x)), arrays
    )


def on_this_host(arrays: Any) -> Any:
    """Arrays of which every device has a copy, for work that involves no other host."""
    return jax.tree.map(lambda x: x.addressable_data(0), arrays)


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
