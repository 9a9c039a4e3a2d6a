"""Keeps scores as sums for each unit, so that a bootstrap can resample them quickly.

A unit is what the bootstrap draws, such as an incident with all its articles. Each unit is judged
once, against the whole prediction, and a resample only weighs those judgements anew.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import mean

import numpy as np

from escr_jax.arrays import Floats, Ints
from escr_jax.bootstrap import interval

NO_VALUE = "-"


@dataclass(frozen=True)
class Tally:
    """This is one score: the terms that each unit adds, and a formula over their sums."""

    units: Sequence[Hashable]
    terms: Floats  # [units, terms]
    formula: Callable[..., float]

    @property
    def value(self) -> float:
        return self.formula(*self.terms.sum(axis=0).tolist())


def _percentage(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def _f1(recall_sum: float, recalls: float, precision_sum: float, precisions: float) -> float:
    recall, precision = _percentage(recall_sum, recalls), _percentage(precision_sum, precisions)
    return 2 * recall * precision / (recall + precision or 1)


def _tally(
    rows: Iterable[tuple[Hashable, Sequence[float]]], width: int, formula: Callable[..., float]
) -> Tally:
    """Sums for each unit the `width` terms that are each given after their unit."""
    sums: dict[Hashable, Floats] = defaultdict(lambda: np.zeros(width))
    for unit, terms in rows:
        sums[unit] += np.array(terms)
    return Tally(list(sums), np.array(list(sums.values())).reshape(-1, width), formula)


def ratio(amounts: Iterable[tuple[Hashable, float, float]]) -> Tally:
    """Returns the tally of 100 times the parts over the wholes, given as (unit, part, whole)."""
    rows = ((unit, (part, whole)) for unit, part, whole in amounts)
    return _tally(rows, 2, _percentage)


def share(judgements: Iterable[tuple[Hashable, float]]) -> Tally:
    """Returns the tally of a mean in percent. Each value is from 0 to 1, and follows its unit."""
    return ratio((unit, value, 1) for unit, value in judgements)


def f1(
    recalls: Iterable[tuple[Hashable, float]], precisions: Iterable[tuple[Hashable, float]]
) -> Tally:
    """Returns the tally of the harmonic mean of two shares, whose units are resampled together."""
    rows = [(unit, (value, 1.0, 0.0, 0.0)) for unit, value in recalls]
    rows += [(unit, (0.0, 0.0, value, 1.0)) for unit, value in precisions]
    return _tally(rows, 4, _f1)


def pooled(tallies: Sequence[Tally]) -> Tally:
    """Returns one tally with the units of several tallies of the same score."""
    units = [(n, unit) for n, tally in enumerate(tallies) for unit in tally.units]
    return Tally(units, np.concatenate([tally.terms for tally in tallies]), tallies[0].formula)


def difference(before: Tally, after: Tally) -> Tally:
    """Returns the tally of a change in a score, with each unit resampled on both sides at once."""
    width = before.terms.shape[1]
    rows = [
        *zip(before.units, np.pad(before.terms, [(0, 0), (0, width)]).tolist(), strict=True),
        *zip(after.units, np.pad(after.terms, [(0, 0), (width, 0)]).tolist(), strict=True),
    ]
    return _tally(
        rows, 2 * width, lambda *sums: after.formula(*sums[width:]) - before.formula(*sums[:width])
    )


def with_interval(*tallies: Tally) -> str:
    """Returns a score and its 95% interval as `71.2 [66.5, 75.7]`, or the mean of several so.

    A tally with no units has no score, and is left out of the mean.
    """
    scored = [tally for tally in tallies if len(tally.terms)]
    if not scored:
        return NO_VALUE
    ends = np.cumsum([len(tally.terms) for tally in scored])

    def resampled(counts: Ints) -> float:
        scores = [
            tally.formula(*(weights @ tally.terms).tolist())
            for tally, weights in zip(scored, np.split(counts, ends[:-1]), strict=True)
            if weights.any()
        ]
        return sum(scores) / len(scores)

    low, high = interval(resampled, int(ends[-1]))
    return f"{mean(tally.value for tally in scored):.1f} [{low:.1f}, {high:.1f}]"
