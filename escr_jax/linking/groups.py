"""Document groups by tf-idf and K-Means (Zeng et al., §3.1.1), and the pairs inside them."""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer

from escr_jax.corpus import Document, Ints, group, pairs_within
from escr_jax.progress import log
from escr_jax.text.duplicates import canonical_order
from escr_jax.text.sentences import without_urls

_DOCUMENTS_PER_GROUP = 10  # as in ECB+


def document_groups(documents: Sequence[Document], k: int) -> Ints:
    """A group for each document, the same in any order of them."""
    most = max(1, len(documents) // _DOCUMENTS_PER_GROUP)
    if k > most:
        log.warning("K is %d, not %d, as there are only %d documents.", most, k, len(documents))
    groups = np.zeros(len(documents), int)
    if min(k, most) == 1:
        return groups
    order = canonical_order(documents)
    texts = [without_urls(documents[i].text) for i in order]
    vectorizer = TfidfVectorizer(ngram_range=(1, 3), stop_words="english", min_df=3, max_df=0.5)
    try:
        vectors = vectorizer.fit_transform(texts)
    except ValueError:
        log.warning("No words tell the documents apart, so they are one group.")
        return groups
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # copies
        groups[order] = KMeans(min(k, most), n_init=20, random_state=0).fit_predict(vectors)
    return groups


def all_pairs(groups: Ints) -> tuple[Ints, Ints]:
    """Given each mention's group, both ends of every pair i < j inside one."""
    return pairs_within(map(np.array, group(range(len(groups)), groups.tolist())))
