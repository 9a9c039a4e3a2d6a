"""Computes the features that tell page furniture, such as menus and footers, from the article.

They are a sentence's wording, its layout, and where it recurs. Axes: S sentences, W words, N pages.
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

_LEAST_PROSE = 4  # words and marks


@dataclass(frozen=True)
class Page:
    """This is a document with blanks for what was passed over, and its sentences."""

    document: Document
    sentences: list[Words]
    detected: bool = False  # whether the document's mentions are ones that the detector found


@dataclass(frozen=True)
class Layout:
    """This holds the hashed words of some pages, and the traits of each of their sentences."""

    starts: Ints  # [S + 1], among all words
    words: Codes  # [W]
    shapes: Codes  # [W]
    line: Ints  # [S], ascending
    traits: dict[str, tuple[Ints | Flags | Codes, ...]]  # [S] each
    # [S]: whether it is a whole foreign sentence that does not recur in unlike pages. The model
    # knows only English words, and would take some of those for furniture.
    is_foreign_prose: Flags


def _scale(counts: ArrayLike) -> Ints:
    """Returns counts on a coarse logarithmic scale: 0, 1 to 2, 3 to 6, and so on."""
    return np.log2(1 + np.asarray(counts)).astype(np.int8)


def lay_out(pages: Sequence[Page], unseen: int) -> Layout:
    """Returns the layout of the pages. Words weigh as in a corpus with `unseen` more pages."""
    sentences = [words.forms for page in pages for words in page.sentences]
    page_of = np.repeat(np.arange(len(pages)), [len(page.sentences) for page in pages])
    sizes = np.array([len(forms) for forms in sentences], int)
    starts = np.append(0, np.cumsum(sizes))
    words, shapes = (
        codes((word for forms in sentences for word in forms), form_of)
        for form_of in (plain, shape)
    )
    line = np.cumsum([is_start for page in pages for is_start in _line_starts(page)]) - 1
    first, last = starts[:-1], starts[1:] - 1
    second, penult = np.minimum(first + 1, last), np.maximum(last - 1, first)
    ended = np.isin(words[last], [code(mark) for mark in ".!?\"'"])
    capitals = np.add.reduceat(np.isin(shapes, [code("A"), code("Aa")]), first, dtype=int)
    lead_in = np.array([forms.index(":") if ":" in forms[1:6] else 0 for forms in sentences])
    number = np.arange(len(page_of))
    before, after = (
        number - np.searchsorted(page_of, page_of),
        np.searchsorted(page_of, page_of + 1) - number,
    )
    in_line, size = np.bincount(line)[line], _scale(sizes)
    line_first, line_last = np.searchsorted(line, line), np.searchsorted(line, line + 1) - 1
    carriers, alike, outlet, topical = _recurrence(pages, page_of, sentences, unseen)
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
    for name, neighbour, exists in (
        ("above", line_first - 1, before > number - line_first),
        ("below", (line_last + 1) % len(line), after > line_last + 1 - number),
    ):
        traits[name] = (exists, exists * size[neighbour], exists & ended[neighbour], ended)
        traits[f"last {name}"] = (exists * words[last[neighbour]], ended)
        traits[f"first {name}"] = (exists * words[first[neighbour]], ended)
    is_foreign = np.array([words.language != "en" for page in pages for words in page.sentences])
    is_prose = ended & (sizes >= _LEAST_PROSE) & ((carriers <= 1) | (alike >= 2))
    return Layout(starts, words, shapes, line, traits, is_foreign & is_prose)


def _line_starts(page: Page) -> list[bool]:
    """Tells for each sentence whether it starts a line."""
    text, pairs = page.document.text, pairwise(page.sentences)
    gaps = (text[previous.ends[-1] : following.starts[0]] for previous, following in pairs)
    return [True, *("\n" in gap or "\r" in gap for gap in gaps)][: len(page.sentences)]


def _recurrence(
    pages: Sequence[Page], page_of: Ints, sentences: Sequence[tuple[str, ...]], unseen: int
) -> tuple[Ints, Ints, Ints, Ints]:
    """Returns four coarse measures of each sentence, [S] each.

    They are the number of pages that carry it, how alike those are otherwise, whether they are of
    one outlet, and how much it has in common with its own page.

    A footer recurs in pages that are otherwise unlike. A wire story's pages are alike throughout.
    """
    wording, rows = numbered(sentences), np.arange(len(page_of))
    carries = mapped(sparse(wording, page_of, (wording.max() + 1, len(pages))), np.ones_like)
    count = carries.sum(1)
    terms = codes((word for forms in sentences for word in forms), term_of) % COLUMNS
    owner = np.repeat(rows, [len(forms) for forms in sentences])
    bags = sparse(owner[terms > 0], terms[terms > 0], (len(page_of), COLUMNS))
    bodies = sparse(page_of, rows, (len(pages), len(page_of)), 1 / count[wording]) @ bags
    idf = np.log((len(pages) + unseen) / (1 + np.bincount(bodies.indices, minlength=COLUMNS)))
    repeated_terms = mapped(bodies, lambda counts: (counts > 1).astype(np.float32))
    topical = cosines(mapped(unit(weighted(bags, idf)), np.square), rows, page_of, repeated_terms)
    bodies, shared = unit(weighted(mapped(bodies, np.log1p), idf)), np.flatnonzero(count > 1)

    def mean_cosine(vectors: Sparse) -> Floats:
        sums = carries[shared] @ vectors
        mean, self_products = np.zeros(len(count)), carries[shared] @ norms(vectors) ** 2
        mean[shared] = (norms(sums) ** 2 - self_products) / (count[shared] * (count[shared] - 1))
        return mean[wording]

    outlet = numbered(page.document.source for page in pages)
    has_outlet = np.array([bool(page.document.source) for page in pages])
    outlets = sparse(np.arange(len(pages)), outlet, (len(pages), len(pages)))
    return (
        _scale(count[wording]),
        np.digitize(mean_cosine(bodies), [0.04, 0.08, 0.16, 0.32]),
        has_outlet[page_of] * (1 + (mean_cosine(outlets) > 0.5)),
        np.digitize(topical, [0.05, 0.2, 0.4, 0.6]),
    )


def furniture_features(layout: Layout, rows: Ints) -> Sparse:
    """Returns the features [rows, COLUMNS] of these sentences and their neighbours in the line."""
    traits = {name: tuple(part[rows] for part in parts) for name, parts in layout.traits.items()}
    features = 0.5 * one_hot(traits)
    for shift in (-2, -1, 0, 1, 2):
        neighbour = np.clip(rows + shift, 0, len(layout.line) - 1)
        in_same_line = (neighbour == rows + shift) & (layout.line[neighbour] == layout.line[rows])
        sizes = (layout.starts[neighbour + 1] - layout.starts[neighbour]) * in_same_line
        owner = np.repeat(np.arange(len(rows)), sizes)
        positions = (
            np.arange(len(owner)) + (layout.starts[neighbour] - np.cumsum(sizes) + sizes)[owner]
        )
        next_positions = np.minimum(positions + 1, layout.starts[neighbour + 1][owner] - 1)
        words, shapes = layout.words, layout.shapes
        if shift:
            bags = [columns("beside", words[positions], words[next_positions])]
        else:
            bags = [
                columns("word", words[positions]),
                columns("as written", words[positions], shapes[positions]),
                columns("words", words[positions], words[next_positions]),
                columns("shapes", shapes[positions], shapes[next_positions]),
            ]
        for bag in bags:
            features += sparse(owner, bag, features.shape, 2 / np.sqrt(4 + sizes[owner]))
    return features
