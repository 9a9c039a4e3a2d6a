"""What the benchmarks share."""

import statistics
import time
from collections.abc import Callable, Mapping


def median_seconds(works: Mapping[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    """After one run that is not timed, in which JAX compiles.

    The works take turns, so that a busy spell of the machine slows them all.
    """
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(1 + repeats):
        for name, work in works.items():
            started = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - started)
    return {name: statistics.median(own[1:]) for name, own in times.items()}
