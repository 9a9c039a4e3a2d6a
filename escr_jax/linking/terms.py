"""The content words of a corpus, as sparse vectors. Axes: S sentences, V terms, W all words."""

from collections.abc import Sequence

import numpy as np

from escr_jax.corpus import Ints, numbered
from escr_jax.linking.vectors import Sparse, mapped, sparse, stacked
from escr_jax.text.keywords import DAY, DIGITS, FUNCTION_WORDS, MONTH
from escr_jax.text.lemmas import lemma, word_classes

# Weights are those of a corpus with this many more documents, on other matters. Without them, the
# words that the three articles of a small input share would count for nothing.
_UNSEEN_DOCUMENTS = 100


def _term(form: str) -> str:
    lower = form.lower()
    if lower in FUNCTION_WORDS or not form.isalnum() or (len(form) == 1 and form.isalpha()):
        return ""
    return DIGITS.get(lower) or lemma(form)


class Terms:
    """A term is a content word's lemma, or a number. Term 0 stands for all other words."""

    def __init__(self, sentences: Sequence[Sequence[str]], document: Ints) -> None:
        sizes = np.array([len(forms) for forms in sentences], int)
        self.starts = np.concatenate([[0], np.cumsum(sizes)])  # [S + 1], among all words
        self.sentence = np.repeat(np.arange(len(sentences), dtype=np.int32), sizes)  # [W]
        form = numbered(form for forms in sentences for form in forms)
        forms = list(dict.fromkeys(form for forms in sentences for form in forms))
        spelled = ["", *map(_term, forms)]
        terms = list(dict.fromkeys(spelled))
        self.term = numbered(spelled).astype(np.int32)[1:][form]  # [W]
        self.form = numbered(map(str.lower, forms)).astype(np.int32)[form]  # [W], ignoring case
        self.size, content = len(terms), self.term > 0

        capital = np.array([f[0].isupper() for f in forms])[form] & content
        counts = [np.bincount(self.sentence[x], minlength=len(sizes)) for x in (capital, content)]
        self.headline = counts[0] > 0.7 * counts[1]  # [S]
        telling = np.repeat(~self.headline, sizes) & content
        telling[self.starts[:-1]] = False
        # A capital in a table's row says nothing either.
        prose = np.array([forms[-1] in ".!?\"'" for forms in sentences])[self.sentence]
        upper, lower = (
            np.bincount(self.term[telling & x], minlength=self.size)
            for x in (capital & prose, ~capital)
        )
        # A rare word that the dictionary lacks is a name. A common name would show its capital.
        unknown = np.array([t.isalpha() and not word_classes(t) for t in terms])
        counted = np.bincount(self.term, minlength=self.size)
        self.times = np.array([bool(DAY.fullmatch(t) or MONTH.fullmatch(t)) for t in terms])
        self.names = (upper + 0.5 * unknown > np.maximum(lower, counted / 20)) & ~self.times  # [V]
        self.numbers = np.array([t[:1].isdigit() for t in terms])

        self.in_sentence = sparse(
            self.sentence[content], self.term[content], (len(sentences), self.size)
        )
        self.documents = int(document.max()) + 1
        self.in_document = self.summed(document, np.ones(len(document)))
        self.has = mapped(self.in_document, np.ones_like)
        frequency = self.has.sum(0)
        self.idf = np.log((self.documents + _UNSEEN_DOCUMENTS) / (frequency + 1))

    def summed(self, document: Ints, weights: np.ndarray) -> Sparse:
        """[documents, V]: log counts, with these weights for the sentences."""
        shape = (self.documents, len(document))
        counts = sparse(document, np.arange(len(document)), shape, weights) @ self.in_sentence
        counts.sort_indices()
        return mapped(counts, np.log1p)

    def around(self, words: Ints, offsets: Ints, halving: float) -> Sparse:
        """[words, V]: the terms at these offsets in the sentence. Nearer ones count more."""
        weights = 0.5 ** (np.abs(offsets) / halving)

        def near(block: slice) -> Sparse:
            places, sentence = words[block, None] + offsets, self.sentence[words[block, None]]
            inside = (self.starts[sentence] <= places) & (places < self.starts[sentence + 1])
            terms = self.term[np.where(inside, places, 0)] * inside
            rows, columns = terms.nonzero()
            return sparse(rows, terms[rows, columns], (len(terms), self.size), weights[columns])

        return stacked(near, len(words))
