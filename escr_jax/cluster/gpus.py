"""Divides a machine's GPUs among its Dask workers. By default, JAX gives each process all."""

import os
from collections.abc import Sequence
from pathlib import Path


def allocate_on_demand() -> None:
    """Stops JAX from reserving most of each GPU's memory, which other processes may need too."""
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def visible_gpus() -> list[str]:
    """Returns the GPUs that this process may use. Asking JAX would already claim them."""
    if (listed := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [gpu for gpu in listed.split(",") if gpu]
    return [str(number) for number, _ in enumerate(Path("/dev").glob("nvidia[0-9]*"))]


def take_share_of_gpus(address: str, neighbours: Sequence[str]) -> None:
    """Limits this process to its share of the GPUs. It must run before JAX first computes.

    `neighbours` are the addresses of all workers on this machine, including `address`. They take
    the GPUs in turn. If they outnumber the GPUs, several share one.
    """
    allocate_on_demand()
    if gpus := visible_gpus():
        turn = sorted(neighbours).index(address) % len(gpus)
        os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(gpus[turn :: len(neighbours)])
