"""This indexes a corpus's content words as sparse vectors. Axes: S sentences, V terms, W words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.grouping import numbered
from escr_jax.news.vectors.sparse import Sparse, mapped, sparse, stacked
from escr_jax.text.en import DAY, DIGITS, FUNCTION_WORDS, MONTH
from escr_jax.text.lemmas import lemma, word_classes
from escr_jax.text.words import is_word, is_word_or_number


@dataclass(frozen=True)
class Terms:
    """A term is a content word's lemma, or a number. Term 0 stands for all other words."""

    spelled: Sequence[str]  # [V]
    names: Flags  # [V]
    numbers: Flags  # [V]
    times: Flags  # [V]: weekdays and months
    idf: Floats  # [V]
    term: Ints  # [W]
    form: Ints  # [W], ignoring case
    sentence: Ints  # [W]
    starts: Ints  # [S + 1], among all words
    headline: Flags  # [S]
    in_sentence: Sparse  # [S, V] counts
    in_document: Sparse  # [documents, V] log counts
    has: Sparse  # [documents, V] 1 for each term of a document

    @property
    def size(self) -> int:
        return len(self.spelled)


@lru_cache(maxsize=2**16)
def term_of(form: str) -> str:
    """Returns a word's term, or "" if it is not a content word."""
    lower = form.lower()
    if (
        lower in FUNCTION_WORDS
        or not is_word_or_number(form)
        or (len(form) == 1 and form.isalpha())
    ):
        return ""
    return DIGITS.get(lower) or lemma(form)


@lru_cache(maxsize=2**16)
def _traits(term: str) -> tuple[bool, bool, bool]:
    """Tells whether a term is missing from the dictionary, is a number, and is a time."""
    is_time = bool(DAY.fullmatch(term) or MONTH.fullmatch(term))
    return is_word(term) and not word_classes(term), term[:1].isdigit(), is_time


def index_terms(sentences: Sequence[Sequence[str]], document: Ints, unseen: int) -> Terms:
    """Returns the terms of the sentences. `document` holds each sentence's document.

    Terms are weighed as in a corpus with `unseen` more documents.
    """
    sizes = np.array([len(forms) for forms in sentences], int)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    sentence = np.repeat(np.arange(len(sentences), dtype=np.int32), sizes)
    form = numbered(chain.from_iterable(sentences))
    forms = list(dict.fromkeys(chain.from_iterable(sentences)))
    of_form = ["", *map(term_of, forms)]
    spelled, term = list(dict.fromkeys(of_form)), numbered(of_form).astype(np.int32)[1:][form]
    size, content = len(spelled), term > 0

    capital = np.array([f[0].isupper() for f in forms])[form] & content
    counts = [np.bincount(sentence[chosen], minlength=len(sizes)) for chosen in (capital, content)]
    headline = counts[0] > 0.7 * counts[1]
    telling = np.repeat(~headline, sizes) & content
    telling[starts[:-1]] = False
    # A capital in a table's row says nothing either.
    prose = np.array([forms[-1] in ".!?\"'" for forms in sentences])[sentence]
    upper, lower = (
        np.bincount(term[telling & chosen], minlength=size)
        for chosen in (capital & prose, ~capital)
    )
    # A rare word that the dictionary lacks is a name. A common name would show its capital.
    unknown, numbers, times = np.array(list(map(_traits, spelled))).T
    counted = np.bincount(term, minlength=size)

    in_sentence = sparse(sentence[content], term[content], (len(sentences), size))
    in_document = log_counts(in_sentence, document, np.ones(len(document)))
    has = mapped(in_document, np.ones_like)
    return Terms(
        spelled=spelled,
        names=(upper + 0.5 * unknown > np.maximum(lower, counted / 20)) & ~times,
        numbers=numbers,
        times=times,
        idf=np.log((has.shape[0] + unseen) / (has.sum(0) + 1)),
        term=term,
        form=numbered(map(str.lower, forms)).astype(np.int32)[form],
        sentence=sentence,
        starts=starts,
        headline=headline,
        in_sentence=in_sentence,
        in_document=in_document,
        has=has,
    )


def log_counts(in_sentence: Sparse, document: Ints, weights: Floats) -> Sparse:
    """Returns the log counts of terms, with these weights for the sentences. [documents, V]."""
    shape = (int(document.max()) + 1, len(document))
    counts = sparse(document, np.arange(len(document)), shape, weights) @ in_sentence
    counts.sort_indices()
    return mapped(counts, np.log1p)


def around(
    terms: Terms,
    words: Ints,
    offsets: Ints,
    halving: float,
    word_columns: Ints | None = None,
    width: int = 0,
) -> Sparse:
    """Returns the terms at these offsets from each word, within its sentence. [words, V].

    A term's weight halves with every `halving` words of distance.

    `word_columns` [W] gives each word another column than its term's, below `width`, or 0 for none.
    """
    weights = 0.5 ** (np.abs(offsets) / halving)
    column = terms.term if word_columns is None else word_columns

    def near(block: slice) -> Sparse:
        places, sentence = words[block, None] + offsets, terms.sentence[words[block, None]]
        inside = (terms.starts[sentence] <= places) & (places < terms.starts[sentence + 1])
        near_columns = column[np.where(inside, places, 0)] * inside
        rows, columns = near_columns.nonzero()
        return sparse(
            rows,
            near_columns[rows, columns],
            (len(near_columns), width or terms.size),
            weights[columns],
        )

    return stacked(near, len(words))


def context(terms: Terms, words: Ints) -> Sparse:
    """Returns the terms on both sides of each word, where nearer ones count more. [words, V]."""
    return around(terms, words, np.delete(np.arange(-15, 16), 15), 5)
