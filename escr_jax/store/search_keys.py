"""A store finds a page again by its search keys: its terms, and pairs of terms at a mention.

A key is a hash of the terms' spelling, so it does not depend on the corpus.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.config.news import CleaningSettings
from escr_jax.news.read.encoding import with_heads
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.reads import requests_of
from escr_jax.news.vectors.hashing import code
from escr_jax.news.vectors.neighbours import largest
from escr_jax.news.vectors.sparse import weighted
from escr_jax.news.vectors.terms import context, index_terms
from escr_jax.text.en import REPORTING_WORDS

_NEAR_TERMS = 3  # So many terms near a mention are paired with it and with each other.
_NAME_BONUS = 1.0  # In choosing those terms, a name weighs this much more than 1.
_OPENING_SENTENCES = 8  # The terms of so many first sentences are keys by themselves.


@dataclass(frozen=True)
class SearchKeys:
    terms: set[int]  # of the page's opening
    pairs: list[set[int]]  # for each sentence

    @property
    def all(self) -> set[int]:
        return self.terms.union(*self.pairs)


def _key(text: str) -> int:
    return code(text) - 2**31  # four bytes in SQLite


def search_keys(pages: Sequence[Page], config: CleaningSettings) -> list[SearchKeys]:
    """Returns the keys of each page. The pages' documents must have their mentions."""
    requests = [request for page in pages for request in requests_of(page)]
    sizes = [len(page.sentences) for page in pages]
    owner, starts = np.repeat(np.arange(len(pages)), sizes), np.cumsum([0, *sizes])
    terms = index_terms([forms for forms, _ in requests], owner, config.unseen_documents)
    heads: Ints = np.fromiter(
        (
            terms.starts[sentence] + head
            for sentence, (forms, spans) in enumerate(requests)
            for head in with_heads(forms, spans or ())[:, 1]
            if forms[head].lower() not in REPORTING_WORDS
        ),
        int,
    )
    pairs: list[set[int]] = [set() for _ in requests]
    if len(heads):
        weights = terms.idf * (1 + _NAME_BONUS * terms.names) * ~terms.times
        near = largest(weighted(context(terms, heads), weights), _NEAR_TERMS)
        for head, near_terms in zip(heads, np.split(near.indices, near.indptr[1:-1]), strict=True):
            words = sorted(
                {terms.spelled[term] for term in (terms.term[head], *near_terms) if term}
            )
            pairs[terms.sentence[head]].update(
                _key(" ".join(pair)) for pair in combinations(words, 2)
            )
    keys = []
    for first, last in pairwise(starts):
        opening = terms.in_sentence[first : min(last, first + _OPENING_SENTENCES)]
        keys.append(
            SearchKeys({_key(terms.spelled[term]) for term in opening.indices}, pairs[first:last])
        )
    return keys
