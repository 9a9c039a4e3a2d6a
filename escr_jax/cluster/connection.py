"""Connects to a Dask scheduler and checks its workers, before any work is done."""

import logging
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from escr_jax.cluster.worker import Setup, check
from escr_jax.errors import InputError
from escr_jax.progress import SECONDS_BETWEEN_LINES, log

_SECONDS_TO_CONNECT = 10
_SECONDS_PAUSED = 20  # in which a worker may still free some memory and go on
_INSTALL = 'Install the same escr-jax on every machine, with pip install ".[cluster]".'


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """Yields a Dask client. The cluster's faults inside the block become InputErrors."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.core import CommClosedError
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise InputError('--scheduler needs Dask. Install it: pip install ".[cluster]"') from None
    for name in ("distributed", "distributed.client"):  # we report each fault, once
        logging.getLogger(name).setLevel(logging.CRITICAL)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", VersionMismatchWarning)
        # Dask advises scattering instead, but what is scattered is lost with its worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"--scheduler={address}: no Dask scheduler answers there ({error!s:.120}). "
                "Start one with `dask scheduler`, and give its address, as in tcp://HOST:8786."
            ) from None
        try:
            yield client
        except KilledWorker:
            raise InputError(
                f"--scheduler={address}: one worker after another died on the same task. If they "
                "ran out of memory, raise their --memory-limit or lower --part_size."
            ) from None
        except InputError:
            raise
        except Exception as error:
            if client.status == "running" and isinstance(error, CancelledError):
                raise InputError(
                    f"--scheduler={address}: the cluster was restarted, or its tasks were "
                    "cancelled. Run the same command again."
                ) from None
            if client.status == "running" and not isinstance(error, CommClosedError):
                raise
            raise InputError(
                f"--scheduler={address}: the scheduler has gone. Start it, and try again."
            ) from None
        finally:
            with suppress(OSError):
                client.close()


def await_workers(client: Any) -> int:
    """Waits for a worker and returns how many there are. A queue such as Slurm's can be slow."""
    last_warned = -float("inf")
    while not (count := len(client.nthreads())):
        if time.monotonic() - last_warned > SECONDS_BETWEEN_LINES:
            log.warning("The scheduler has no worker. Waiting for one: `dask worker ADDRESS`.")
            last_warned = time.monotonic()
        time.sleep(0.5)
    return count


class PauseWatch:
    """This notices when Dask keeps all workers paused for lack of memory, so no task can run."""

    def __init__(self, client: Any) -> None:
        self._client, self._last_running = client, time.monotonic()

    def check(self) -> None:
        workers = self._client.sync(self._client.scheduler.identity)["workers"].values()
        if not workers or any(worker["status"] != "paused" for worker in workers):
            self._last_running = time.monotonic()
        elif time.monotonic() - self._last_running > _SECONDS_PAUSED:
            limit = max(worker["memory_limit"] for worker in workers) / 1e9
            raise InputError(
                f"--scheduler: Dask has paused every worker, as each is near its memory limit of "
                f"{limit:.1f} GB. Start them with a higher --memory-limit, or lower --part_size."
            )


def check_workers(client: Any, setup: Setup) -> None:
    await_workers(client)
    for address, fault in sorted(client.run(check, setup, on_error="return").items()):
        if isinstance(fault, InputError):
            raise fault
        if fault and not isinstance(fault, OSError):  # that one has just died
            raise InputError(
                f"worker {address}: it cannot run our code ({fault!r:.120}). {_INSTALL}"
            )
