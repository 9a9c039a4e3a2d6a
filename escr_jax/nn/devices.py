"""Chooses the precision for the hardware at hand, and lays arrays over its devices."""

from functools import cache
from pathlib import Path
from typing import Any

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec


@cache
def has_bfloat16() -> bool:
    """Tells whether the hardware multiplies bfloat16. Emulating it is slower than float32."""
    device = jax.local_devices()[0]
    if device.platform == "gpu":
        return str(getattr(device, "compute_capability", "")).split(".")[0] not in ("5", "6", "7")
    if device.platform == "cpu":
        info = Path("/proc/cpuinfo")
        return info.exists() and bool({"avx512_bf16", "amx_bf16"} & set(info.read_text().split()))
    return bool(device.platform == "tpu")


def sharding(*axes: str | None, all_hosts: bool = False) -> NamedSharding:
    """Returns a layout of arrays over this host's devices, or over those of all hosts.

    An axis named "data" is split among the devices. With no axes, each device has a whole copy.
    """
    devices = jax.devices() if all_hosts else jax.local_devices()
    return NamedSharding(Mesh(np.array(devices), ("data",)), PartitionSpec(*axes))


def on_all_hosts(arrays: Any, *axes: str | None) -> Any:
    """Lays arrays over the devices of all hosts. Every host must pass the same values."""
    layout = sharding(*axes, all_hosts=True)
    return jax.tree.map(
        lambda x: jax.make_array_from_process_local_data(layout, np.asarray(x), np.shape(x)), arrays
    )


def on_this_host(arrays: Any) -> Any:
    """Returns one local copy of arrays that every device has, for work on this host alone."""
    return jax.tree.map(lambda x: x.addressable_data(0), arrays)
