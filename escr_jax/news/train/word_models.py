"""Training a linear model on hashed words, and that for furniture."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import vstack
from sklearn.linear_model import LogisticRegression

from escr_jax.arrays import Floats, Ints
from escr_jax.config import NewsConfig
from escr_jax.errors import InputError
from escr_jax.formats.inputs.labelled_news import LabelledNews
from escr_jax.news.read.cleaning import distinct_pages
from escr_jax.news.read.furniture import Page, furniture_features, lay_out
from escr_jax.news.train.news_scenes import UNKNOWN
from escr_jax.news.vectors.hashing import COLUMNS
from escr_jax.news.vectors.sparse import Sparse

Examples = tuple[Sparse, Ints]

_FURNITURE_C = 3.0  # the inverse of the L2 penalty


def furniture_examples(corpus: LabelledNews, pages: Sequence[Page], config: NewsConfig) -> Examples:
    """The sentences whose labelled stretches agree. What markup removed is in none of them."""
    pages, labels = distinct_pages(pages), []
    for page in pages:
        stretches = corpus.stretches.get(page.document.id, ())
        for words in page.sentences:
            start, end, text = words.starts[0], words.ends[-1], page.document.text
            inside = (s for s in stretches if text[max(s.start, start) : min(s.end, end)].strip())
            said = {stretch.furniture for stretch in inside}
            labels.append(int(said.pop()) if len(said) == 1 else UNKNOWN)
    rows = np.flatnonzero(np.array(labels) != UNKNOWN)
    return furniture_features(lay_out(pages, config.unseen_documents), rows), np.array(labels)[rows]


def fit_furniture(examples: Sequence[Examples], config: NewsConfig) -> Floats:
    """[COLUMNS, 1]."""
    return fit_linear(examples, ("article", "furniture"), _FURNITURE_C, config)


def fit_linear(
    examples: Sequence[Examples], classes: Sequence[str], c: float, config: NewsConfig
) -> Floats:
    """[COLUMNS, classes] of logistic regression, or one column for two classes.

    It needs no bias, as every example has one column of each trait.
    """
    labels = np.concatenate([np.zeros(0, int), *(own for _, own in examples)])
    if absent := [name for n, name in enumerate(classes) if n not in labels]:
        raise InputError(
            f"{config.data}: too few of its files have the label {absent[0]!r}. Label more."
        )
    features = vstack([own for own, _ in examples], format="csr")
    used = np.unique(features.indices)
    model = LogisticRegression(C=c, fit_intercept=False, max_iter=1000)
    found = model.fit(features[:, used], labels).coef_.T
    weights = np.zeros((COLUMNS, found.shape[1]), np.float32)
    weights[used] = found
    return weights
