"""Runs work on several cores, with results in order. NumPy, SciPy and XLA release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from escr_jax.grouping import Item
from escr_jax.progress import progress

_Task = TypeVar("_Task")
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_THREADS = min(_CORES, 4)  # more would mostly wait for the interpreter, each holding a block


def in_threads(
    work: Callable[[_Task], Item], tasks: Iterable[_Task], most: int = _THREADS
) -> Generator[Item, None, None]:
    """Works like `map`, but in threads. It runs only a few tasks ahead of its reader."""
    threads = min(most, _THREADS)
    running: deque[Future[Item]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for task in tasks:
            running.append(pool.submit(work, task))
            if len(running) > threads:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def in_blocks(
    work: Callable[[slice], Item], total: int, size: int, stage: str | None = None
) -> Iterator[Item]:
    """Yields the result of `work` on each block of `size` rows. No rows make one empty block."""
    if total <= size:
        yield work(slice(0, total))
        return
    blocks = [slice(start, min(start + size, total)) for start in range(0, total, size)]
    with progress(stage, total) as advance:
        for block, result in zip(blocks, in_threads(work, blocks), strict=True):
            yield result
            advance(block.stop - block.start)
