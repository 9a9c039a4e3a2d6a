"""Which event each figure in a report belongs to."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import log1p
from typing import NamedTuple

from escr_jax.config import NewsConfig
from escr_jax.corpus import Document, Mention
from escr_jax.results import Figure
from escr_jax.text.figures import CURRENCIES, Stated, find_figures, is_cue
from escr_jax.text.gazetteer import locate
from escr_jax.text.words import given_offset, visible

_REACH, _NEAR = 500, 60  # characters from a figure to its event's mention
_WHERE = re.compile(r"\bin ([A-Z]\w+(?: [A-Z]\w+)?)")


class Named(NamedTuple):
    """A mention, as one of its event's."""

    mention: Mention
    event: int
    position: int  # among the event's mentions
    standing: float  # the event's reports; 0 for speech and for what is not actual
    place: str | None


def standing(reports: int, status: str | None) -> int:
    return reports * (status in ("happened", "planned", None))


def _owners(figure: Stated, sentence: range, named: Sequence[Named], halving: float) -> list[Named]:
    """The event of the figure's own word, as in "killed", and the likeliest one that caused it.

    A sentence with no other event goes on from those before it, as in "The toll rose to 40."
    """
    start, end = sentence.start + figure.start, sentence.start + figure.end

    def gap(own: Named) -> int:
        return max(own.mention.start - end, start - own.mention.end, 0)

    inside = [own for own in named if own.mention.start in sentence and own.standing]
    if figure.kind in CURRENCIES.values():
        return sorted((own for own in inside if gap(own) < _NEAR), key=gap)[:1]
    cue = sentence.start + figure.cue
    word = [own for own in named if own.mention.start <= cue < own.mention.end]
    if word and not word[0].standing:  # "could kill 1,000"
        return []
    causes = [own for own in named if own.standing and not is_cue(own.mention.text)]
    others = [own for own in causes if own in inside and (figure.toll or gap(own))]
    if figure.toll or not others:
        others += [own for own in causes if own.mention.start < sentence.start]
    cause = max(others, key=lambda o: log1p(o.standing) * 0.5 ** (gap(o) / halving), default=None)
    return list({own.event: own for own in [*filter(None, [cause]), *word]}.values())


def _is_elsewhere(words: str, place: str | None) -> bool:
    """Whether they go on to name a place that is not the event's, as in "nine died in Kelm"."""
    if not (place and (named := _WHERE.search(words))):
        return False
    here, there = locate(place, {}), locate(named[1], {})
    return bool(here and there and here != there and here.kind == there.kind)


def _stretches(text: str, named: Sequence[Named]) -> Iterator[tuple[int, int]]:
    """The sentences with a mention, and what lies between them."""
    cuts = {edge for own in named for edge in own.mention.sentence_span or ()}
    return pairwise(sorted({*cuts, len(text)}))


def attached(
    document: Document, named: Sequence[Named], halving: float
) -> Iterator[tuple[int, Figure]]:
    """Each with its event. `named` are the document's mentions, in the order of the text."""
    starts, text = [own.mention.start for own in named], document.text
    for first, last in _stretches(text, named):
        for seen in find_figures(visible(stretch := text[first:last])):
            edges = (given_offset(stretch, edge) for edge in (seen.start, seen.end, seen.cue))
            figure = Stated(seen.kind, seen.value, next(edges), next(edges), next(edges), seen.toll)
            near = named[bisect_left(starts, first - _REACH) : bisect_left(starts, last)]
            start, end = first + figure.start, first + figure.end
            wording = " ".join(visible(text[start:end]).split())
            ahead = visible(text[start : min(last, end + _NEAR)])
            stated = partial(Figure, figure.kind, figure.value, wording, document.id, start, end)
            for own in _owners(figure, range(first, last), near, halving):
                if not _is_elsewhere(ahead, own.place):
                    yield own.event, stated(document.source, document.date, own.position)


def borne_out(figures: Sequence[Figure], total: int, config: NewsConfig) -> tuple[Figure, ...]:
    """A kind that very few of an event's `total` reports give has strayed from another event."""
    reports = Counter(kind for kind, _ in {(figure.kind, figure.doc) for figure in figures})
    least = config.figure_share * total
    return tuple(figure for figure in figures if reports[figure.kind] >= least)
