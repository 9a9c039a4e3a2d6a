"""Connects the hosts of one training to each other."""

import os
import re
import threading
import time

from escr_jax.errors import InputError
from escr_jax.progress import SECONDS_BETWEEN_LINES, log

_REMEDY = "Give every host the same ADDRESS:PORT and --hosts, and its own --host_id."


def slurm_devices() -> list[int] | None:
    """Returns all of a node's GPUs if it has one task. JAX would give each task only one."""
    tasks, nodes = (os.environ.get(f"SLURM_{name}") for name in ("NTASKS", "NNODES"))
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    gpus = len(visible.split(",")) if visible else int(os.environ.get("SLURM_GPUS_ON_NODE", 0))
    alone = tasks and tasks == os.environ.get("SLURM_STEP_NUM_NODES", nodes)
    return list(range(gpus)) if alone and gpus else None


def join_hosts(coordinator: str, hosts: int | None, host_id: int | None, seconds: int) -> None:
    """Connects this host to the others, and ends the process if they are not there in time."""
    explicit = re.fullmatch(r".+:\d+", coordinator) and host_id in range(hosts or 0)
    if not (explicit or coordinator == "auto"):
        raise InputError(
            "several hosts need --coordinator=ADDRESS:PORT, --hosts=N and a --host_id from 0 to "
            "N - 1. On a TPU pod or under Slurm, --coordinator=auto is enough."
        )
    import jax

    faults = []

    def join() -> None:
        address = coordinator if explicit else None
        try:  # at its own time limit JAX aborts the process, so ours must come first
            jax.distributed.initialize(
                address, hosts, host_id, slurm_devices(), initialization_timeout=2 * seconds + 60
            )
        except (ValueError, RuntimeError) as error:
            faults.append(error)

    thread, end = threading.Thread(target=join, daemon=True), time.monotonic() + seconds
    thread.start()
    while thread.is_alive() and (left := end - time.monotonic()) > 0:
        log.info("Waiting for the other hosts, for at most %.0f more seconds.", left)
        thread.join(min(left, SECONDS_BETWEEN_LINES))
    if thread.is_alive():
        log.error(
            "error: --coordinator=%s: not every host joined in %d seconds. Start them all, check "
            "that they reach that port, or raise --join_seconds. %s",
            *(coordinator, seconds, _REMEDY),
        )
        os._exit(2)  # an ordinary exit would wait for those hosts
    if faults:
        raise InputError(
            f"--coordinator={coordinator}: the hosts cannot be joined ({faults[0]!s:.160}). "
            + _REMEDY
        )
