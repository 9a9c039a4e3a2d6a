"""The clusters that are worth comparing: linked by mentions, or alike in trigger and arguments."""

import numpy as np
from scipy.sparse import csr_array

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.config import NewsConfig
from escr_jax.news.link.profiles import Profiles
from escr_jax.news.vectors.neighbours import largest, nearest, ranks
from escr_jax.news.vectors.sparse import Sparse, sparse, stacked, unit, weighted

_KEYS = 2**31 - 1
_ROWS_AT_ONCE = 4096
_SEARCH_STATUS = 0.15  # least probability of a happening or plan
_SEARCH_TRIGGERS = 2  # a key is one of these
_SEARCH_TERMS = 10  # with one of these
_SEARCH_POSTINGS = 20  # clusters that are found under one key
_SEARCH_SIZE_POWER = 0.2  # by which a large cluster is nearer
_SEARCH_LIKENESS = 0.1  # the least product of two clusters' keys
_CANDIDATE_LINK = 0.15  # the least sum of scores between the two


def _keys(profiles: Profiles, rows: Ints, config: NewsConfig) -> Sparse:
    """[rows, keys] unit vectors: each of the main triggers with each of the main arguments."""
    fields, words = profiles.fields, profiles.vocabulary
    triggers = largest(unit(fields["synonyms"][rows]), _SEARCH_TRIGGERS).tocoo()
    near = unit(weighted(fields["arguments"][rows], words.idf * (1 + words.names)))
    terms = largest(near + unit(fields["subject"][rows]), _SEARCH_TERMS)
    terms = terms[triggers.row].tocoo()
    keys = (triggers.col[terms.row].astype(np.int64) * len(words.idf) + terms.col) % _KEYS
    values = triggers.data[terms.row] * terms.data
    return unit(sparse(triggers.row[terms.row], keys, (len(rows), _KEYS), values))


def search(profiles: Profiles, config: NewsConfig) -> tuple[Ints, Ints]:
    """Each particular happening with its nearest, at any distance in time.

    A routine report has no search: all of its series would be found, and look the same.
    """
    particular = profiles.mean("happened") + profiles.mean("planned") > _SEARCH_STATUS
    rows = np.flatnonzero(particular & (profiles.mean("routine") < 0.5))
    keys = stacked(lambda block: _keys(profiles, rows[block], config), len(rows))
    used, column = np.unique(keys.indices, return_inverse=True)
    keys = csr_array((keys.data, column, keys.indptr), (len(rows), len(used)))
    boosted = weighted(keys.T.tocsr(), profiles.sizes[rows] ** _SEARCH_SIZE_POWER)
    postings = largest(boosted, _SEARCH_POSTINGS)

    def alike(one: Ints, other: Ints, products: Floats) -> Flags:
        return products > _SEARCH_LIKENESS

    one, other = nearest(keys, postings, config.candidates, alike, _ROWS_AT_ONCE)
    return rows[one], rows[other]


def cluster_candidates(profiles: Profiles, config: NewsConfig, widely: bool) -> tuple[Ints, Ints]:
    linked = profiles.links["probability"].tocoo()
    kept = (linked.row != linked.col) & (linked.data > _CANDIDATE_LINK)
    kept[kept] = ranks(linked.row[kept], linked.data[kept]) < config.candidates
    one, other = linked.row[kept], linked.col[kept]
    if not widely:
        return one, other
    found = search(profiles, config)
    return np.append(one, found[0]), np.append(other, found[1])
