"""Long tables, a block of rows at a time on every core. NumPy and SciPy let threads run at once."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from escr_jax.corpus import Item
from escr_jax.progress import progress

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_THREADS = min(_CORES, 4)  # more would mostly wait for the interpreter, each holding a block


def in_blocks(
    work: Callable[[slice], Item], total: int, size: int, stage: str | None = None
) -> Iterator[Item]:
    """`work` on each block of `size` rows, in order. No rows make one empty block."""
    if total <= size:
        yield work(slice(0, total))
        return
    blocks = [slice(start, min(start + size, total)) for start in range(0, total, size)]
    with ThreadPoolExecutor(_THREADS) as pool, progress(stage, total) as advance:
        running: deque[Future[Item]] = deque(pool.submit(work, b) for b in blocks[:_THREADS])
        for n, block in enumerate(blocks, _THREADS):
            if n < len(blocks):
                running.append(pool.submit(work, blocks[n]))
            yield running.popleft().result()
            advance(block.stop - block.start)
