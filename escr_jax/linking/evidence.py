"""All that linking knows about a corpus. Axes: M mentions, S sentences, N documents.

Here a document is an article with all its copies, and a mention stands for its copies too.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from escr_jax.corpus import Floats, Ints
from escr_jax.linking.notices import Figures
from escr_jax.linking.related import Related, Subjects, mirrored, related_documents
from escr_jax.linking.terms import Terms
from escr_jax.linking.vectors import Directions, Sparse, sparse, unit, weighted

VIEWS = ("low", "middle", "top", "left", "right")  # a mention at three depths, and its context
_LEAD = 4  # sentences after which one counts half in the document's lead
_OPENING = 12  # sentences whose figures are compared


@dataclass(frozen=True)
class Evidence:
    days: Floats  # [N], NaN where there is no date
    sentences: Sequence[Sequence[str]]  # the words of each
    sentence_document: Ints  # [S], ascending
    sentence_vectors: Directions  # [S]
    sentence: Ints  # [M], ascending
    spans: Ints  # [M, 3]: the first word, the head, and the word after the last
    views: dict[str, Directions]  # [M] each
    phrases: Sequence[str]  # the distinct wordings, with the head as its lemma
    phrase: Ints  # [M]
    phrase_vectors: Directions  # each wording, encoded alone
    related_count: int
    window: int

    @cached_property
    def document(self) -> Ints:
        """[M], ascending."""
        return self.sentence_document[self.sentence]

    @cached_property
    def position(self) -> Ints:
        """[S]: each sentence's place in its document."""
        own = self.sentence_document
        return np.arange(len(own)) - np.searchsorted(own, own)

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.sentences, self.sentence_document)

    @cached_property
    def head(self) -> Ints:
        """[M], among all words."""
        return self.terms.starts[self.sentence] + self.spans[:, 1]

    @cached_property
    def lemma(self) -> Ints:
        """[M]: the head's term."""
        return self.terms.term[self.head]

    def context(self) -> Sparse:
        """[M, V]: the terms on both sides of the head."""
        return self.terms.around(self.head, np.delete(np.arange(-15, 16), 15), 5)

    @cached_property
    def lead_weights(self) -> Floats:
        return 1 / (1 + (self.position / _LEAD) ** 2)

    @cached_property
    def document_terms(self) -> Sparse:
        """[N, V] unit tf-idf vectors."""
        return unit(weighted(self.terms.in_document, self.terms.idf))

    @cached_property
    def lead_counts(self) -> Sparse:
        """[N, V] log counts, in which the first sentences weigh most."""
        return self.terms.summed(self.sentence_document, self.lead_weights)

    @cached_property
    def lead_terms(self) -> Sparse:
        return unit(weighted(self.lead_counts, self.terms.idf))

    @cached_property
    def document_vectors(self) -> Directions:
        size = len(self.sentences)
        shape = (len(self.days), size)
        mix = sparse(self.sentence_document, np.arange(size), shape, self.lead_weights)
        return self.sentence_vectors.mixed(mix, np.arange(size))

    @cached_property
    def related(self) -> Related:
        both = unit(self.document_terms + self.lead_terms)
        names = weighted(self.lead_counts, self.terms.idf * self.terms.names)
        opening = np.flatnonzero(self.position < _OPENING).tolist()
        sentences = ((int(self.sentence_document[s]), self.sentences[s]) for s in opening)
        subjects = Subjects(names, self.terms.has, Figures(sentences, len(self.days)), self.days)
        return related_documents(both, subjects, self.related_count, self.window)

    @cached_property
    def neighbours(self) -> Sparse:
        """[N, N]: the similarity of related documents."""
        return mirrored(self.related.nearest)
