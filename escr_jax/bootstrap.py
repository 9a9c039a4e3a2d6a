"""Computes percentile bootstrap intervals."""

from collections.abc import Callable

import numpy as np

from escr_jax.arrays import Ints


def interval(
    statistic: Callable[[Ints], float], units: int, draws: int = 2000
) -> tuple[float, float]:
    """Returns the 95% interval of `statistic`.

    That function is given how many times a resample holds each unit.
    """
    counts = np.random.default_rng(0).multinomial(units, np.full(units, 1 / units), size=draws)
    low, high = np.percentile([statistic(row) for row in counts], [2.5, 97.5])
    return float(low), float(high)
