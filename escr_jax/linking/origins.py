"""The documents that a cluster comes from, which may forbid a merge that the scores allow."""

import numpy as np

from escr_jax.corpus import Floats, Ints, Pairs

# Between two clusters: a share of the pairs of like documents, and a number that means nothing.
_MOST_CLASHES, _STRAY_CLASHES = 0.2, 2


class Origins:
    def __init__(self, document: Ints, days: Floats, window: float, clashes: Pairs) -> None:
        """`days` are NaN where unknown. `clashes` has 1 or 0 for pairs of like documents."""
        self._document, self._window = document, window
        self._merged: dict[int, set[int]] = {}
        self._first, self._last = (np.nan_to_num(days[document], nan=x) for x in (np.inf, -np.inf))
        self._clash: list[dict[int, float]] = [{} for _ in days]
        ends = (clashes.first.tolist(), clashes.second.tolist())
        for i, j, clash in zip(*ends, clashes.probability.tolist(), strict=True):
            self._clash[i][j] = self._clash[j][i] = clash

    def merge(self, a: int, b: int) -> bool:
        """Put cluster b into a, unless their days lie too far apart or their documents clash."""
        first, last = min(self._first[a], self._first[b]), max(self._last[a], self._last[b])
        if last - first > self._window:
            return False
        origins = (self._merged.get(c) or {int(self._document[c])} for c in (a, b))
        fewer, more = sorted(origins, key=len)
        known = (self._clash[d] for d in fewer - more)
        verdicts = [own[other] for own in known for other in own.keys() & more]
        if sum(verdicts) > max(_STRAY_CLASHES, _MOST_CLASHES * len(verdicts)):
            return False
        more |= fewer
        self._merged.pop(b, None)
        self._merged[a], self._first[a], self._last[a] = more, first, last
        return True
