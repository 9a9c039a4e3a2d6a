"""What tells a page's furniture from its article: wording, layout, and where a sentence recurs.

Axes: S sentences, W words, N pages.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.corpus import Document
from escr_jax.grouping import numbered
from escr_jax.news.vectors.cosines import cosines
from escr_jax.news.vectors.hashing import (
    COLUMNS,
    Codes,
    code,
    codes,
    columns,
    one_hot,
    plain,
    shape,
)
from escr_jax.news.vectors.sparse import Sparse, mapped, norms, sparse, unit, weighted
from escr_jax.news.vectors.terms import term_of
from escr_jax.text.words import Words


@dataclass(frozen=True)
class Page:
    """A document with blanks for what was passed over, and its sentences."""

    document: Document
    sentences: list[Words]
    detected: bool = False  # whether the document's mentions are ones that the detector found


@dataclass(frozen=True)
class Layout:
    starts: Ints  # [S + 1], among all words
    words: Codes  # [W]
    shapes: Codes  # [W]
    line: Ints  # [S], ascending
    traits: dict[str, tuple[Ints | Flags | Codes, ...]]  # [S] each


def _scale(counts: ArrayLike) -> Ints:
    return np.log2(1 + np.asarray(counts)).astype(np.int8)


def lay_out(pages: Sequence[Page], unseen: int) -> Layout:
    """Words weigh as in a corpus with `unseen` more pages."""
    sentences = [words.forms for page in pages for words in page.sentences]
    page = np.repeat(np.arange(len(pages)), [len(own.sentences) for own in pages])
    sizes = np.array([len(forms) for forms in sentences], int)
    starts = np.append(0, np.cumsum(sizes))
    words, shapes = (codes((w for s in sentences for w in s), own) for own in (plain, shape))
    line = np.cumsum([new for own in pages for new in _line_starts(own)]) - 1
    first, last = starts[:-1], starts[1:] - 1
    second, penult = np.minimum(first + 1, last), np.maximum(last - 1, first)
    ended = np.isin(words[last], [code(mark) for mark in ".!?\"'"])
    capitals = np.add.reduceat(np.isin(shapes, [code("A"), code("Aa")]), first, dtype=int)
    lead_in = np.array([forms.index(":") if ":" in forms[1:6] else 0 for forms in sentences])
    number = np.arange(len(page))
    before, after = number - np.searchsorted(page, page), np.searchsorted(page, page + 1) - number
    in_line, size = np.bincount(line)[line], _scale(sizes)
    line_first, line_last = np.searchsorted(line, line), np.searchsorted(line, line + 1) - 1
    carriers, alike, outlet, topical = _recurrence(pages, page, sentences, unseen)
    traits: dict[str, tuple[Ints | Flags | Codes, ...]] = {
        "first": (words[first],),
        "first two": (words[first], words[second]),
        "first shapes": (shapes[first], shapes[second], ended),
        "last": (words[last],),
        "last two": (words[penult], words[last]),
        "last shapes": (shapes[penult], shapes[last]),
        "lead-in": (np.where(lead_in, words[first + lead_in - 1], 0), ended),
        "lead-in's first": (np.where(lead_in, words[first], 0),),
        "first three": (words[first], words[second], words[np.minimum(first + 2, last)]),
        "size": (size, ended, in_line == 1, before == 0),
        "capitals": (4 * capitals // sizes, ended, before == 0),
        "headline": (before == 0, ended, after > 1, 4 * capitals // sizes > 1, size > 2),
        "from the top": (_scale(before), ended),
        "from the end": (_scale(after), ended, before == 0),
        "line": (_scale(in_line), before + after == in_line),
        "line's first": (words[first[line_first]], words[second[line_first]]),
        "line's last": (words[last[line_last]], words[penult[line_last]]),
        "topical": (topical, ended, before == 0),
        "recurs": (np.minimum(carriers, 4), alike),
        "recurs, where": (carriers > 1, alike < 2, np.minimum(_scale(after), 3), before == 0),
        "recurs, outlet": (np.minimum(carriers, 3), alike < 2, outlet),
    }
    for name, other, there in (
        ("above", line_first - 1, before > number - line_first),
        ("below", (line_last + 1) % len(line), after > line_last + 1 - number),
    ):
        traits[name] = (there, there * size[other], there & ended[other], ended)
        traits[f"last {name}"] = (there * words[last[other]], ended)
        traits[f"first {name}"] = (there * words[first[other]], ended)
    return Layout(starts, words, shapes, line, traits)


def _line_starts(page: Page) -> list[bool]:
    text, pairs = page.document.text, pairwise(page.sentences)
    gaps = (text[a.ends[-1] : b.starts[0]] for a, b in pairs)
    return [True, *("\n" in gap or "\r" in gap for gap in gaps)][: len(page.sentences)]


def _recurrence(
    pages: Sequence[Page], page: Ints, sentences: Sequence[tuple[str, ...]], unseen: int
) -> tuple[Ints, Ints, Ints, Ints]:
    """[S] each, in steps: the pages that carry it, how alike they are otherwise, whether they are
    of one outlet, and how much it has in common with its own page.

    A footer recurs in pages that are otherwise unlike. A wire story's pages are alike throughout.
    """
    wording, rows = numbered(sentences), np.arange(len(page))
    carries = mapped(sparse(wording, page, (wording.max() + 1, len(pages))), np.ones_like)
    count = carries.sum(1)
    terms = codes((word for forms in sentences for word in forms), term_of) % COLUMNS
    owner = np.repeat(rows, [len(forms) for forms in sentences])
    bags = sparse(owner[terms > 0], terms[terms > 0], (len(page), COLUMNS))
    bodies = sparse(page, rows, (len(pages), len(page)), 1 / count[wording]) @ bags
    idf = np.log((len(pages) + unseen) / (1 + np.bincount(bodies.indices, minlength=COLUMNS)))
    once = mapped(bodies, lambda counts: (counts > 1).astype(np.float32))
    topical = cosines(mapped(unit(weighted(bags, idf)), np.square), rows, page, once)
    bodies, shared = unit(weighted(mapped(bodies, np.log1p), idf)), np.flatnonzero(count > 1)

    def mean_cosine(vectors: Sparse) -> Floats:
        sums = carries[shared] @ vectors
        mean, own = np.zeros(len(count)), carries[shared] @ norms(vectors) ** 2
        mean[shared] = (norms(sums) ** 2 - own) / (count[shared] * (count[shared] - 1))
        return mean[wording]

    outlet = numbered(own.document.source for own in pages)
    known = np.array([bool(own.document.source) for own in pages])
    outlets = sparse(np.arange(len(pages)), outlet, (len(pages), len(pages)))
    return (
        _scale(count[wording]),
        np.digitize(mean_cosine(bodies), [0.04, 0.08, 0.16, 0.32]),
        known[page] * (1 + (mean_cosine(outlets) > 0.5)),
        np.digitize(topical, [0.05, 0.2, 0.4, 0.6]),
    )


def furniture_features(layout: Layout, rows: Ints) -> Sparse:
    """[rows, COLUMNS] for these sentences."""
    traits = {name: tuple(x[rows] for x in parts) for name, parts in layout.traits.items()}
    features = 0.5 * one_hot(traits)
    for shift in (-2, -1, 0, 1, 2):
        other = np.clip(rows + shift, 0, len(layout.line) - 1)
        there = (other == rows + shift) & (layout.line[other] == layout.line[rows])
        sizes = (layout.starts[other + 1] - layout.starts[other]) * there
        owner = np.repeat(np.arange(len(rows)), sizes)
        at = np.arange(len(owner)) + (layout.starts[other] - np.cumsum(sizes) + sizes)[owner]
        after = np.minimum(at + 1, layout.starts[other + 1][owner] - 1)
        words, shapes = layout.words, layout.shapes
        if shift:
            bags = [columns("beside", words[at], words[after])]
        else:
            bags = [
                columns("word", words[at]),
                columns("as written", words[at], shapes[at]),
                columns("words", words[at], words[after]),
                columns("shapes", shapes[at], shapes[after]),
            ]
        for bag in bags:
            features += sparse(owner, bag, features.shape, 2 / np.sqrt(4 + sizes[owner]))
    return features
