"""These features say how alike two mentions, their sentences and their documents are.

No feature says what a mention is about. On a small corpus, whatever can learn that learns the
training stories by heart. Every feature is the same for (i, j) and (j, i). Axes: P pairs, M
mentions.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import eye_array

from escr_jax.arrays import Floats, Ints
from escr_jax.grouping import numbered
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.read.pooling import VIEWS
from escr_jax.news.vectors.cosines import cosines, distinct
from escr_jax.news.vectors.neighbours import largest
from escr_jax.news.vectors.sparse import (
    Sparse,
    mapped,
    mirrored,
    norms,
    sparse,
    stacked,
    unit,
    weighted,
)
from escr_jax.news.vectors.terms import around, context
from escr_jax.text.en import REPORTING_WORDS

FEATURES, DOCUMENT_FEATURES = 72, 15


def both_ends(a: ArrayLike, b: ArrayLike) -> tuple[Floats, Floats]:
    """Returns the lesser and the greater value, so that a pair's order does not matter."""
    return np.minimum(a, b), np.maximum(a, b)


class _Overlap:
    """This gives two sparse rows' cosine, and how much the lighter one could have matched."""

    def __init__(self, rows: Sparse) -> None:
        self.rows, self.weight = unit(rows), np.log1p(norms(rows))

    def __call__(self, i: Ints, j: Ints) -> tuple[Floats, Floats]:
        return cosines(self.rows, i, j), np.minimum(self.weight[i], self.weight[j])


class PairFeatures:
    """This prepares a corpus once, and then computes the features of any pairs of mentions."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, terms = evidence, evidence.terms
        right = np.arange(1, 9)
        self.sides = [
            unit(weighted(around(terms, evidence.head, side, 3), terms.idf))
            for side in (-right, right)
        ]
        near = context(terms, evidence.head)
        kinds = (terms.idf, terms.idf * terms.names, terms.numbers, terms.times)
        self.near = [_Overlap(weighted(near, kind)) for kind in kinds]
        self.in_sentence = [_Overlap(weighted(terms.in_sentence, kind)) for kind in kinds]
        self.in_lead = [_Overlap(weighted(evidence.lead_counts, kind)) for kind in kinds[1:]]
        self.names = unit(weighted(terms.in_document, kinds[1]))
        self.shares = [mapped(self.near[k].rows, np.square) for k in (0, 1)]
        self.lemma = evidence.lemma
        self.graph = graph = mirrored(evidence.related)
        self.best = np.maximum(graph.max(1).toarray().ravel(), 0.05)
        itself = eye_array(len(self.best), format="csr", dtype=np.float32) * self.best[:, None]
        self.circle = unit(mapped((graph + itself).tocsr(), np.square))
        closest, lead = largest(self.circle, 8), largest(evidence.lead_terms, 60)
        self.story_terms = unit(stacked(lambda b: largest(closest[b] @ lead, 100), len(self.best)))
        self.story_terms.sort_indices()
        self._letters, self._mention_traits = self._trigrams(), self._traits()

    def _trigrams(self) -> Sparse:
        """Returns unit vectors of the three-letter sequences in each wording."""
        grams = [
            (n, f" {phrase} "[k : k + 3])
            for n, phrase in enumerate(self.evidence.phrases)
            for k in range(len(phrase))
        ]
        columns = numbered(gram for _, gram in grams)
        shape = (len(self.evidence.phrases), columns.max() + 1)
        return unit(sparse(np.array([n for n, _ in grams], int), columns, shape))

    def _traits(self) -> Floats:
        """Returns how each mention stands in its document and story. [traits, M]."""
        evidence, terms = self.evidence, self.evidence.terms
        heads = zip(evidence.sentence.tolist(), evidence.spans[:, 1].tolist(), strict=True)
        lemmas = sparse(np.arange(len(self.lemma)), self.lemma, (len(self.lemma), terms.size))
        rows = np.arange(len(self.lemma))
        return np.array(
            [
                [evidence.sentences[s][head].lower() in REPORTING_WORDS for s, head in heads],
                np.log1p(np.minimum(evidence.position[evidence.sentence], 12)),
                cosines(lemmas, rows, evidence.document, terms.in_document),
                np.sqrt(cosines(lemmas, rows, evidence.document, self.story_terms)),
                cosines(
                    evidence.phrase_vectors,
                    evidence.phrase,
                    evidence.document,
                    evidence.document_vectors,
                ),
                cosines(
                    evidence.sentence_vectors,
                    evidence.sentence,
                    evidence.document,
                    evidence.document_vectors,
                ),
            ],
            np.float32,
        )

    def __call__(self, first: Ints, second: Ints) -> Floats:
        """Returns the features of each pair. [P, FEATURES]."""
        evidence = self.evidence
        columns = list(self._mentions(first, second))
        for owner, features in (
            (evidence.phrase, self._phrases),
            (evidence.sentence, self._sentences),
            (evidence.document, self._documents),
        ):
            i, j, inverse = distinct(owner[first], owner[second])
            columns += [column[inverse] for column in features(i, j)]
        return np.array(columns, np.float32).T

    def of_documents(self, first: Ints, second: Ints) -> Iterator[Floats]:
        """Yields the last DOCUMENT_FEATURES, which compare the two documents. [P] each."""
        i, j, inverse = distinct(self.evidence.document[first], self.evidence.document[second])
        return (column[inverse] for column in self._documents(i, j))

    def _mentions(self, i: Ints, j: Ints) -> Iterator[Floats]:
        evidence, terms, views = self.evidence, self.evidence.terms, self.evidence.views
        same = (self.lemma[i] == self.lemma[j]) & (self.lemma[i] > 0)
        yield same
        for offset in (-1, 0, 1):
            forms = (terms.form.take(evidence.head[end] + offset, mode="clip") for end in (i, j))
            yield np.equal(*forms)
        yield from (cosines(views[view], i, j) for view in VIEWS)
        yield np.maximum(
            *(cosines(views["left"], a, b, views["right"]) for a, b in ((i, j), (j, i)))
        )
        yield from (cosines(side, i, j) for side in self.sides)
        for overlap in self.near:
            yield from overlap(i, j)
        for shares in self.shares:  # of one's context, what the other's document has anywhere
            yield from both_ends(
                *(cosines(shares, a, evidence.document[b], terms.has) for a, b in ((i, j), (j, i)))
            )
        # Where one's word stands elsewhere in the other's sentence, that is the better partner.
        for counts, owner in (
            (terms.in_sentence, evidence.sentence),
            (terms.has, evidence.document),
        ):
            elsewhere = (counts[owner[a], self.lemma[b]] > same for a, b in ((i, j), (j, i)))
            yield from both_ends(*elsewhere)
        for trait in self._mention_traits:
            yield from both_ends(trait[i], trait[j])

    def _phrases(self, i: Ints, j: Ints) -> Iterator[Floats]:
        yield i == j
        yield cosines(self.evidence.phrase_vectors, i, j)
        yield cosines(self._letters, i, j)

    def _sentences(self, i: Ints, j: Ints) -> Iterator[Floats]:
        evidence = self.evidence
        yield i == j
        yield cosines(evidence.sentence_vectors, i, j)
        for overlap in self.in_sentence:
            yield from overlap(i, j)
        yield from both_ends(evidence.terms.headline[i], evidence.terms.headline[j])
        owner = evidence.sentence_document
        across = (
            cosines(evidence.sentence_vectors, a, owner[b], evidence.document_vectors)
            for a, b in ((i, j), (j, i))
        )
        yield from both_ends(*across)

    def _documents(self, i: Ints, j: Ints) -> Iterator[Floats]:
        evidence = self.evidence
        yield i == j
        yield cosines(evidence.document_vectors, i, j)
        for rows in (
            evidence.document_terms,
            evidence.lead_terms,
            self.names,
            self.circle,
            self.story_terms,
        ):
            yield cosines(rows, i, j)
        for overlap in self.in_lead:
            yield from overlap(i, j)
        similarity = self.graph[i, j]
        yield from both_ends(*(np.where(i == j, 1, similarity / self.best[end]) for end in (i, j)))
