"""Times several pieces of work side by side."""

import statistics
import time
from collections.abc import Callable, Mapping


def median_seconds(works: Mapping[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    """Returns each work's median time, leaving out a first run in which JAX compiles.

    The works take turns, so that a busy spell of the machine slows them all.
    """
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(1 + repeats):
        for name, work in works.items():
            started = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - started)
    return {name: statistics.median(seconds[1:]) for name, seconds in times.items()}
