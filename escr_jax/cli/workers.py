"""Chooses where a prediction's tasks run: here, or on the cluster of --scheduler."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from escr_jax.cluster.connection import check_workers, connected
from escr_jax.cluster.gpus import allocate_on_demand
from escr_jax.cluster.worker import setup_of
from escr_jax.formats.model_folder import find_model, name_of


def _here(model: Any, run: Any) -> Any:
    from escr_jax.news.workers import ThisProcess  # JAX is slow to import: faults come first

    return ThisProcess(model, run)


@contextmanager
def chosen_workers(flags: argparse.Namespace) -> Iterator[Callable[[Any, Any], Any]]:
    """Yields a function that makes the `Workers` for a model and a run."""
    if not flags.scheduler:
        yield _here
        return
    allocate_on_demand()  # Workers may run on this machine too.
    with connected(flags.scheduler) as client:
        if flags.model or not flags.store:  # or the store has yet to name its model
            check_workers(client, setup_of(name_of(find_model(flags.model or "fast"))))

        def cluster(model: Any, run: Any) -> Any:
            from escr_jax.cluster.workers import DaskWorkers

            check_workers(client, setup := setup_of(model.name))
            return DaskWorkers(model, run, client, setup)

        yield cluster
