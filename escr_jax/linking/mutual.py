"""EPASE's inference (§3.4): a link needs both y_ij and y_ji above δ; clusters are components."""

from collections.abc import Callable

import numpy as np

from escr_jax.corpus import Floats, Ints, Pairs, components
from escr_jax.progress import progress


def mutual_links(
    size: int,
    first: Ints,
    second: Ints,
    score: Callable[[Ints, Ints], Floats],
    thresholds: tuple[float, float],
    round_size: int = 2000,
) -> Pairs:
    """Enough links, each with its lower direction, for the components at any δ in `thresholds`.

    Two savings are exact. A pair needs no second direction once the first fails, and no score
    once its ends are connected. The second saves most where the likeliest pairs come first.
    """
    lowest, highest = thresholds
    links = Pairs(size, first[:0], second[:0], np.zeros(0, np.float32))
    with progress("Linking", len(first)) as advance:
        for start in range(0, len(first), round_size):
            i, j = first[start : start + round_size], second[start : start + round_size]
            count, labels = len(i), components(links, highest)
            i, j = i[labels[i] != labels[j]], j[labels[i] != labels[j]]
            forward = score(i, j)
            passed = forward > lowest
            i, j = i[passed], j[passed]
            links = Pairs(
                size,
                np.append(links.first, i),
                np.append(links.second, j),
                np.append(links.probability, np.minimum(forward[passed], score(j, i))),
            )
            advance(count)
    return links
