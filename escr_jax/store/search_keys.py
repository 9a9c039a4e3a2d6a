"""A store finds a page again by its search keys: its terms, and pairs of terms at a mention.

A key is a hash of the terms' spelling, so it does not depend on the corpus.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, compress, pairwise

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.config.news import CleaningSettings
from escr_jax.news.read.reads import Read
from escr_jax.news.vectors.hashing import code
from escr_jax.news.vectors.neighbours import largest
from escr_jax.news.vectors.sparse import weighted
from escr_jax.news.vectors.terms import context, index_terms
from escr_jax.text.en import REPORTING_WORDS
from escr_jax.text.lemmas import head

_NEAR_TERMS = 3  # So many terms near a mention are paired with it and with each other.
_NAME_BONUS = 1.0  # In choosing those terms, a name weighs this much more than 1.
_OPENING_SENTENCES = 8  # The terms of so many first sentences are keys by themselves.


@dataclass(frozen=True)
class SearchKeys:
    terms: set[int]  # of the page's opening
    pairs: list[set[int]]  # for each sentence
    # A page searches with all its keys, but is filed only under its terms and the pairs at the
    # mentions of its reports. The other pairs would double the index, and find little more.
    filed: set[int]

    @property
    def all(self) -> set[int]:
        return self.terms.union(*self.pairs)


def _key(text: str) -> int:
    return code(text) - 2**31  # four bytes in SQLite


def _heads(read: Read) -> Iterator[tuple[int, int, bool]]:
    """Yields the sentence and head word of each linked mention, and whether it is in a report.

    A mere "said" is left out.
    """
    reported = {extent for report in read.reports for extent in report.mentions}
    mentions = compress(read.mentions, read.linked)
    spans, sentences = read.spans[read.linked].tolist(), read.glossed_sentences
    for mention, (sentence, first, last) in zip(mentions, spans, strict=True):
        forms = sentences[sentence]
        if forms[word := first + head(forms[first:last])].lower() not in REPORTING_WORDS:
            yield sentence, word, (mention.start, mention.end) in reported


def search_keys(reads: Sequence[Read], config: CleaningSettings) -> list[SearchKeys]:
    """Returns the keys of each article."""
    sentences = [forms for read in reads for forms in read.glossed_sentences]
    sizes = [len(read.page.sentences) for read in reads]
    owner, starts = np.repeat(np.arange(len(reads)), sizes), np.cumsum([0, *sizes])
    terms = index_terms(sentences, owner, config.unseen_documents)
    words_at_mentions = [
        (terms.starts[first + sentence] + word, is_reported)
        for read, first in zip(reads, starts, strict=False)
        for sentence, word, is_reported in _heads(read)
    ]
    heads: Ints = np.array([word for word, _ in words_at_mentions], int)
    pairs: list[set[int]] = [set() for _ in sentences]
    reported_pairs: list[set[int]] = [set() for _ in sentences]
    if len(heads):
        weights = terms.idf * (1 + _NAME_BONUS * terms.names) * ~terms.times
        near = largest(weighted(context(terms, heads), weights), _NEAR_TERMS)
        for (head_word, is_reported), near_terms in zip(
            words_at_mentions, np.split(near.indices, near.indptr[1:-1]), strict=True
        ):
            words = sorted(
                {terms.spelled[term] for term in (terms.term[head_word], *near_terms) if term}
            )
            pair_keys = {_key(" ".join(pair)) for pair in combinations(words, 2)}
            pairs[terms.sentence[head_word]] |= pair_keys
            if is_reported:
                reported_pairs[terms.sentence[head_word]] |= pair_keys
    keys = []
    for first, last in pairwise(starts):
        opening = terms.in_sentence[first : min(last, first + _OPENING_SENTENCES)]
        term_keys = {_key(terms.spelled[term]) for term in opening.indices}
        filed = term_keys.union(*reported_pairs[first:last])
        keys.append(SearchKeys(term_keys, pairs[first:last], filed))
    return keys
