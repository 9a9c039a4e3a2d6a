"""The geocoder chooses among the places that a report's names can mean.

It judges twice. The first time an article stands alone. The second time it is also told where its
outlet's other articles are set, as local news seldom names its own state.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from scipy.special import softmax

from escr_jax.arrays import Floats, Ints
from escr_jax.news.link.events.place_features import Candidates, Surroundings
from escr_jax.news.read.reads import Read
from escr_jax.news.reports import Claim, Report
from escr_jax.places.gazetteer import Place

Judge: TypeAlias = Callable[[Floats], Floats]  # from features to log odds against "no such place"
Setting: TypeAlias = tuple[str | None, Report]  # an article's outlet, and its main report
_PLACES_KEPT, _FAINT, _READS_AT_ONCE = 4, 0.03, 200
_NEGLIGIBLE = 0.0005  # Such a probability is lost in rounding.


def _outlet(read: Read) -> str | None:
    return read.page.document.source and read.page.document.source.casefold()


class Context:
    """This knows where a batch's articles are set, and the stored ones of the same outlets."""

    def __init__(self, settings: Iterable[Setting] = ()) -> None:
        self._batch = Surroundings()
        self._outlets = defaultdict[str | None, Surroundings](Surroundings)
        for outlet, report in settings:
            self._note(outlet, report, 1)

    def _note(self, outlet: str | None, report: Report, sign: int) -> None:
        for place, weight, _ in report.places:
            for surroundings in (self._batch, self._outlets[outlet]) if outlet else (self._batch,):
                surroundings.add(place, sign * weight**2)

    def choices(self, read: Read, candidates: Candidates) -> list[tuple[Ints, Floats]]:
        """Returns each report's candidates and their features, with its own article left out."""
        outlet, noted = _outlet(read), [report for report in read.reports if report.is_main]
        for report in noted:
            self._note(outlet, report, -1)
        surroundings = candidates.in_surroundings(self._outlets[outlet], self._batch)
        for report in noted:
            self._note(outlet, report, 1)
        return [candidates.features(report, surroundings) for report in read.reports]


def settings_of(reads: Iterable[Read]) -> Iterator[Setting]:
    """Yields the outlet and the main report of each article."""
    return ((_outlet(read), report) for read in reads for report in read.reports if report.is_main)


def _placed(
    articles: Sequence[tuple[Read, Candidates]], context: Context, judge: Judge
) -> Iterator[Read]:
    """Yields the reads with the likeliest places of each report."""
    for start in range(0, len(articles), _READS_AT_ONCE):
        part = articles[start : start + _READS_AT_ONCE]
        choices = [context.choices(read, candidates) for read, candidates in part]
        tables = [features for reports in choices for _, features in reports]
        sizes = [len(features) for features in tables]
        logits = judge(np.concatenate(tables)) if any(sizes) else np.zeros(0)
        report_logits = iter(np.split(logits, np.cumsum(sizes)))
        for (read, candidates), reports in zip(part, choices, strict=True):
            located = (
                replace(report, places=_likeliest(report, candidates, rows, next(report_logits)))
                for report, (rows, _) in zip(read.reports, reports, strict=True)
            )
            yield replace(read, reports=tuple(located))


def placed_alone(articles: Sequence[tuple[Read, Candidates]], judge: Judge) -> list[Read]:
    """Returns the reads with their main reports placed, each as its own article suggests."""
    mains = [
        (replace(read, reports=tuple(r for r in read.reports if r.is_main)), candidates)
        for read, candidates in articles
    ]
    placed = []
    for (read, _), main_only in zip(articles, _placed(mains, Context(), judge), strict=True):
        reports = (main_only.reports[0] if r.is_main else r for r in read.reports)
        placed.append(replace(read, reports=tuple(reports)))
    return placed


def _likeliest(
    report: Report, candidates: Candidates, rows: Ints, logits: Floats
) -> tuple[Claim, ...]:
    if not len(rows):
        return ()
    mentions = {candidates.name_of(claim.value): claim.mention for claim in report.names}
    claims: dict[Place, Claim] = {}
    probabilities = softmax(np.append(logits, 0)).tolist()
    for row, probability in zip(rows.tolist(), probabilities, strict=False):
        if probability < _NEGLIGIBLE:
            continue
        place, name = candidates.places[row], candidates.names[candidates.name[row]]
        before = claims.get(place, Claim(place, 0, mentions.get(name, report.mentions[0])))
        claims[place] = before._replace(weight=round(before.weight + probability, 3))
    ranked = sorted(claims.values(), key=lambda claim: -claim.weight)[:_PLACES_KEPT]
    return tuple(claim for claim in ranked if claim.weight > _FAINT)


def geocode(reads: Sequence[Read], stored: Iterable[Setting], judge: Judge) -> list[Read]:
    """Returns the reads with their places. `stored` are earlier articles of the same outlets."""
    candidates = list(map(Candidates, reads))
    alone = placed_alone(list(zip(reads, candidates, strict=True)), judge)
    context = Context([*stored, *settings_of(alone)])
    return list(_placed(list(zip(alone, candidates, strict=True)), context, judge))
