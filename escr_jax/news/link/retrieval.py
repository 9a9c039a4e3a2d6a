"""This finds the documents that may report the same events, without comparing all pairs."""

import numpy as np

from escr_jax.arrays import Flags, Floats, Ints, Pairs
from escr_jax.config import FastConfig
from escr_jax.news.link.evidence import Evidence, Mentions
from escr_jax.news.link.routine_reports import find_figures, judge_routine
from escr_jax.news.vectors.cosines import cosines, distinct, shares
from escr_jax.news.vectors.neighbours import largest, nearest, ranks
from escr_jax.news.vectors.sparse import Sparse, norms, sparse, unit, weighted
from escr_jax.news.vectors.terms import log_counts, term_of

_TERMS, _POSTINGS = 40, 200  # a document's heaviest terms, and a term's heaviest documents
_ROWS_AT_ONCE = 250


def nearest_texts(vectors: Sparse, count: int) -> tuple[Ints, Ints]:
    """Returns the pairs of each row with its `count` nearest rows."""
    return nearest_documents(vectors, np.zeros(vectors.shape[0]), count, np.inf)


def nearest_documents(
    vectors: Sparse, days: Floats, count: int, window: float
) -> tuple[Ints, Ints]:
    """Returns each document with its `count` nearest within `window` days."""

    def in_window(one: Ints, other: Ints, _: Floats) -> Flags:
        return ~(np.abs(days[one] - days[other]) > window)

    queries, postings = largest(vectors, _TERMS), largest(vectors.T.tocsr(), _POSTINGS)
    return nearest(queries, postings, count, in_window, _ROWS_AT_ONCE, "Relating")


def _title_terms(mentions: Mentions) -> Sparse:
    number = {term: n for n, term in enumerate(mentions.terms.spelled) if term}
    titles = ({number.get(term_of(word)) for word in title} - {None} for title in mentions.titles)
    entries = [(document, term) for document, title in enumerate(titles) for term in title]
    rows, columns = np.array(entries, int).reshape(-1, 2).T
    return sparse(rows, columns, mentions.terms.has.shape)


def retrieve(mentions: Mentions, config: FastConfig) -> Evidence:
    """Returns the evidence, which names the documents in which each mention seeks partners."""
    terms, days, owner = mentions.terms, mentions.days, mentions.sentence_document
    lead = 1 / (1 + (mentions.position / config.lead) ** 2)
    lead_counts = log_counts(terms.in_sentence, owner, lead)
    whole, opening = (
        unit(weighted(counts, terms.idf)) for counts in (terms.in_document, lead_counts)
    )
    vectors = unit(whole + opening)
    one, other = nearest_documents(vectors, days, 2 * config.related, config.days)
    similarity = cosines(vectors, one, other)

    names = weighted(lead_counts, terms.idf * terms.names)
    shared, nameless = shares(names, terms.has, one, other), norms(names) == 0
    routine, agree = judge_routine(find_figures(mentions, config), one, other, similarity, config)
    similarity *= np.where(
        routine[one] | routine[other],
        (agree | (days[one] == days[other])) & (shared.min(0) >= config.routine_names),
        (shared.max(0) >= config.related_names) | nameless[one] | nameless[other],
    )
    kept = (ranks(one, similarity) < config.related) & (similarity >= config.related_similarity)
    first, second, _ = distinct(np.minimum(one, other)[kept], np.maximum(one, other)[kept])

    sentences, titles = np.arange(len(owner)), _title_terms(mentions)
    mix = sparse(owner, sentences, (len(days), len(owner)), lead)
    return Evidence(
        **vars(mentions),
        document_terms=whole,
        lead_counts=lead_counts,
        lead_terms=opening,
        title_terms=titles,
        subjects=unit(whole + opening + config.title_weight * unit(weighted(titles, terms.idf))),
        document_vectors=mentions.sentence_vectors.mixed(mix, sentences),
        related=Pairs(len(days), first, second, cosines(vectors, first, second)),
        routine=routine,
    )
