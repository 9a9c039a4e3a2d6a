"""This picks the clusters to compare, by their mentions' links or their triggers and arguments."""

import numpy as np
from scipy.sparse import csr_array

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.config import LinkingConfig
from escr_jax.news.link.profiles import Profiles
from escr_jax.news.vectors.neighbours import largest, nearest, ranks
from escr_jax.news.vectors.sparse import Sparse, sparse, stacked, unit, weighted

_KEYS = 2**31 - 1
_ROWS_AT_ONCE = 4096
_LEAST_HAPPENING = 0.15  # A cluster that is less likely a happening or plan is not searched.
# A search key pairs one of a cluster's main triggers with one of its main terms.
_MAIN_TRIGGERS = 2
_MAIN_TERMS = 10
_CLUSTERS_PER_KEY = 20  # A search finds at most so many clusters under one key.
_SIZE_POWER = 0.2  # A match counts by its size to this power, which favours large clusters.
_LEAST_KEY_PRODUCT = 0.1  # The product of two clusters' keys must exceed this.
_LEAST_SCORE_SUM = 0.15  # The scores between two clusters' mentions must sum to more.


def _keys(profiles: Profiles, rows: Ints) -> Sparse:
    """Returns unit vectors that pair each main trigger with each main term. [rows, keys]."""
    fields, words = profiles.fields, profiles.vocabulary
    triggers = largest(unit(fields["synonyms"][rows]), _MAIN_TRIGGERS).tocoo()
    near = unit(weighted(fields["arguments"][rows], words.idf * (1 + words.names)))
    terms = largest(near + unit(fields["subject"][rows]), _MAIN_TERMS)
    terms = terms[triggers.row].tocoo()
    keys = (triggers.col[terms.row].astype(np.int64) * len(words.idf) + terms.col) % _KEYS
    values = triggers.data[terms.row] * terms.data
    return unit(sparse(triggers.row[terms.row], keys, (len(rows), _KEYS), values))


def search(profiles: Profiles, config: LinkingConfig) -> tuple[Ints, Ints]:
    """Pairs each cluster of a happening or plan with its nearest, at any distance in time.

    Routine reports are left out, because a whole series would be found and would look the same.
    """
    is_happening = profiles.mean("happened") + profiles.mean("planned") > _LEAST_HAPPENING
    rows = np.flatnonzero(is_happening & (profiles.mean("routine") < 0.5))
    keys = stacked(lambda block: _keys(profiles, rows[block]), len(rows))
    used, column = np.unique(keys.indices, return_inverse=True)
    keys = csr_array((keys.data, column, keys.indptr), (len(rows), len(used)))
    boosted = weighted(keys.T.tocsr(), profiles.sizes[rows] ** _SIZE_POWER)
    postings = largest(boosted, _CLUSTERS_PER_KEY)

    def alike(one: Ints, other: Ints, products: Floats) -> Flags:
        return products > _LEAST_KEY_PRODUCT

    one, other = nearest(keys, postings, config.candidates, alike, _ROWS_AT_ONCE)
    return rows[one], rows[other]


def cluster_candidates(
    profiles: Profiles, config: LinkingConfig, widely: bool
) -> tuple[Ints, Ints]:
    """Pairs each cluster with those that its mentions link to most, and searches if `widely`."""
    linked = profiles.links["probability"].tocoo()
    kept = (linked.row != linked.col) & (linked.data > _LEAST_SCORE_SUM)
    kept[kept] = ranks(linked.row[kept], linked.data[kept]) < config.candidates
    one, other = linked.row[kept], linked.col[kept]
    if not widely:
        return one, other
    searched = search(profiles, config)
    return np.append(one, searched[0]), np.append(other, searched[1])
