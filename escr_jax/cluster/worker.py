"""This runs in a Dask worker: it checks for our code and model, and then performs each task."""

import logging
import pickle
import sys
import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from logging.handlers import BufferingHandler
from typing import Any

from escr_jax.cluster.gpus import take_share_of_gpus
from escr_jax.errors import InputError
from escr_jax.formats.model_folder import find_model
from escr_jax.nn.provenance import model_digest, software_versions
from escr_jax.progress import log

_ONE_AT_A_TIME = threading.Lock()  # a task uses all of its machine, and gigabytes


@dataclass(frozen=True)
class Setup:
    """This is all that a task's result depends on, beside its arguments and the hardware."""

    model: str  # a bundled name or a folder
    versions: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Reply:
    """This is a task's result, with the warnings that the task logged."""

    value: Any
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Awaited:
    """This stands for an earlier task's result in a task's arguments."""


def setup_of(model: str) -> Setup:
    versions = software_versions() | {"the model": model_digest(find_model(model))}
    return Setup(model, tuple(versions.items()))


def check(setup: Setup, dask_worker: Any) -> None:
    """Refuses a worker whose software or model differs from the client's."""
    worker = f"worker {dask_worker.address}"
    try:
        versions = dict(setup_of(setup.model).versions)
    except (InputError, OSError) as error:
        raise InputError(
            f"{worker}: it cannot open the model. Copy that to the same path there. ({error})"
        ) from None
    for name, wanted in setup.versions:
        if versions.get(name) != wanted:
            raise InputError(
                f"{worker}: it has another version of {name} ({versions.get(name)}, and here it "
                f"is {wanted}). Put the same one on every machine, and start the worker again."
            )


@cache
def _choose_gpus() -> None:
    """Runs once in each worker, and asks the scheduler which others share its machine."""
    from distributed import get_worker
    from distributed.utils import sync

    worker = get_worker()
    workers = sync(worker.loop, worker.scheduler.identity)["workers"]
    host = workers[worker.address]["host"]
    neighbours = [address for address in workers if workers[address]["host"] == host]
    take_share_of_gpus(worker.address, neighbours)


@lru_cache(1)
def _model(setup: Setup) -> Any:
    """Loads the model once. The worker is checked again, as it may have joined during the run."""
    from distributed import get_worker

    from escr_jax.news.models.loading import load_for_news
    from escr_jax.nn.process import tune_process

    check(setup, get_worker())
    tune_process(training=False)
    return load_for_news(setup.model)


def perform(setup: Setup, call: bytes, *earlier: Reply) -> Reply:
    """Runs one task. `call` is pickled, so that the scheduler passes it on without reading it."""
    with _ONE_AT_A_TIME:
        _choose_gpus()
        model, values = _model(setup), iter(earlier)
        task, *arguments = pickle.loads(call)
        arguments = [
            next(values).value if isinstance(argument, Awaited) else argument
            for argument in arguments
        ]
        logged = BufferingHandler(sys.maxsize)
        logged.setLevel(logging.WARNING)
        log.addHandler(logged)
        try:
            value = task(model, *arguments)
        finally:
            log.removeHandler(logged)
    return Reply(value, tuple(record.getMessage() for record in logged.buffer))
