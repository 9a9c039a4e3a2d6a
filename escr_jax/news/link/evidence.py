"""This is what linking knows about a corpus. Axes: M mentions, S sentences, N documents, V terms.

Here a document is an article with all its copies, and a mention stands for its copies too.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from escr_jax.arrays import Flags, Floats, Ints, Pairs
from escr_jax.news.read.status import MentionsInText
from escr_jax.news.vectors.directions import Directions
from escr_jax.news.vectors.sparse import Sparse


@dataclass(frozen=True)
class Mentions(MentionsInText):
    """This table adds to the mentions their documents and their vectors."""

    days: Floats  # [N], NaN where there is no date
    outlets: Ints  # [N]. An unknown outlet gets a number of its own.
    languages: Ints  # [N], numbered
    titles: Sequence[Sequence[str]]  # [N], the words of each
    sentence_document: Ints  # [S], ascending
    detected: Flags  # [M]: whether a model found the mention, and the user did not give it
    phrases: Sequence[str]  # the distinct wordings, with the head as its lemma
    phrase: Ints  # [M]
    sentence_vectors: Directions  # [S]
    views: dict[str, Directions]  # [M] each
    phrase_vectors: Directions  # each wording, encoded alone


@dataclass(frozen=True)
class Evidence(Mentions):
    """This adds to the mentions what each document is about, and which documents are related."""

    document_terms: Sparse  # [N, V] unit tf-idf vectors
    lead_counts: Sparse  # [N, V] log counts, in which the first sentences weigh most
    lead_terms: Sparse  # [N, V] their unit tf-idf vectors
    title_terms: Sparse  # [N, V] 1 for each term of the title
    subjects: Sparse  # [N, V] unit vectors of text, lead and title together
    document_vectors: Directions  # [N]
    related: Pairs  # with their similarity
    routine: Flags  # [N], see routine_reports.py
