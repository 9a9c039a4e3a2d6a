"""Runs the tasks of reading, in this process or on the workers of a cluster.

A task is a function of the model, the run and plain data. It gives the same wherever it runs.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeAlias

from escr_jax.grouping import Item
from escr_jax.news.models.fast import FastModel
from escr_jax.news.run import Run


@dataclass(frozen=True)
class Job(Generic[Item]):
    """This is a task's result, which may be still to come. Another task can take it as input."""

    result: Callable[[], Item]


class Workers(ABC):
    """Runs tasks with one model and the settings of one run."""

    def __init__(self, model: FastModel, run: Run) -> None:
        self.model, self.run = model, run

    @abstractmethod
    def shares(self, characters: int) -> int:
        """Returns the number of tasks among which this much text should be shared."""

    @abstractmethod
    def submit(self, task: Callable[..., Item], *arguments: Any) -> Job[Item]: ...


MakeWorkers: TypeAlias = Callable[[FastModel, Run], Workers]


class ThisProcess(Workers):
    """Runs a task when its result is asked for, or earlier if it waits for no other task.

    So a thread cleans the next batch while the encoder reads this one.
    """

    def __init__(self, model: FastModel, run: Run) -> None:
        super().__init__(model, run)
        self._ahead = ThreadPoolExecutor(1)

    def shares(self, characters: int) -> int:
        return 1

    def submit(self, task: Callable[..., Item], *arguments: Any) -> Job[Item]:
        def result() -> Item:
            values = (value.result() if isinstance(value, Job) else value for value in arguments)
            return task(self.model, self.run, *values)

        if any(isinstance(value, Job) for value in arguments):
            return Job(cache(result))
        return Job(self._ahead.submit(result).result)
