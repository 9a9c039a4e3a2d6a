"""Offers a Dask cluster as `Workers`. Dask reruns a task if its worker or result is lost."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import uuid4

from escr_jax.cluster.connection import PauseWatch, await_workers
from escr_jax.cluster.worker import Awaited, Reply, Setup, perform
from escr_jax.grouping import Item
from escr_jax.news.models.fast import FastModel
from escr_jax.news.run import Run
from escr_jax.news.workers import Job, Workers
from escr_jax.progress import log

_SECONDS_BETWEEN_LOOKS = 2
_CHARACTERS_A_SHARE = 1_000_000  # whose vectors make a message of about 100 MB


@dataclass(frozen=True)
class _Remote(Job[Item]):
    future: Any


class DaskWorkers(Workers):
    def __init__(self, model: FastModel, run: Run, client: Any, setup: Setup) -> None:
        super().__init__(model, run)
        self._client, self._setup = client, setup

    def shares(self, characters: int) -> int:
        return max(await_workers(self._client), characters // _CHARACTERS_A_SHARE)

    def submit(self, task: Callable[..., Item], *arguments: Any) -> Job[Item]:
        earlier = [argument.future for argument in arguments if isinstance(argument, _Remote)]
        plain = (Awaited() if isinstance(argument, _Remote) else argument for argument in arguments)
        call = pickle.dumps((task, self.run, *plain))
        key = f"{task.__name__.strip('_')}-{uuid4().hex}"
        future = self._client.submit(perform, self._setup, call, *earlier, key=key)
        return _Remote(partial(self._result, future), future)

    def _result(self, future: Any) -> Any:
        watch = PauseWatch(self._client)
        while not future.done():
            with suppress(TimeoutError):
                future.exception(_SECONDS_BETWEEN_LOOKS)
                break
            await_workers(self._client)
            watch.check()
        reply: Reply = future.result()
        for warning in reply.warnings:
            log.warning("%s", warning)
        return reply.value
