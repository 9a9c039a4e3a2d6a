"""Trains linear models on hashed words, among them the one that recognises page furniture."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import vstack
from sklearn.linear_model import LogisticRegression

from escr_jax.arrays import UNKNOWN, Floats, Ints
from escr_jax.config import Config
from escr_jax.config.news import CleaningSettings
from escr_jax.errors import InputError
from escr_jax.formats.inputs.labelled_news import LabelledNews
from escr_jax.news.read.cleaning import distinct_pages
from escr_jax.news.read.furniture import Page, furniture_features, lay_out
from escr_jax.news.vectors.hashing import COLUMNS
from escr_jax.news.vectors.sparse import Sparse

Examples = tuple[Sparse, Ints]

_FURNITURE_INVERSE_PENALTY = 3.0  # the inverse of the furniture model's L2 penalty


def furniture_examples(
    corpus: LabelledNews, pages: Sequence[Page], config: CleaningSettings
) -> Examples:
    """Returns the features and labels of the sentences whose labelled stretches all agree.

    A stretch that was blanked as markup counts for no sentence.
    """
    pages, labels = distinct_pages(pages), []
    for page in pages:
        stretches = corpus.stretches.get(page.document.id, ())
        for words in page.sentences:
            start, end, text = words.starts[0], words.ends[-1], page.document.text
            inside = (
                stretch
                for stretch in stretches
                if text[max(stretch.start, start) : min(stretch.end, end)].strip()
            )
            verdicts = {stretch.furniture for stretch in inside}
            labels.append(int(verdicts.pop()) if len(verdicts) == 1 else UNKNOWN)
    rows = np.flatnonzero(np.array(labels) != UNKNOWN)
    return furniture_features(lay_out(pages, config.unseen_documents), rows), np.array(labels)[rows]


def fit_furniture(examples: Sequence[Examples], config: Config) -> Floats:
    """Returns the weights [COLUMNS, 1] that give the log odds that a sentence is furniture."""
    return fit_linear(examples, ("article", "furniture"), _FURNITURE_INVERSE_PENALTY, config)


def fit_linear(
    examples: Sequence[Examples], classes: Sequence[str], inverse_penalty: float, config: Config
) -> Floats:
    """Returns the weights of a logistic regression: [COLUMNS, classes], or one column for two.

    It needs no bias, as every example has one column of each trait.
    """
    labels = np.concatenate([np.zeros(0, int), *(targets for _, targets in examples)])
    if absent := [name for n, name in enumerate(classes) if n not in labels]:
        raise InputError(
            f"{config.data}: too few of its files have the label {absent[0]!r}. Label more."
        )
    features = vstack([rows for rows, _ in examples], format="csr")
    used = np.unique(features.indices)
    model = LogisticRegression(C=inverse_penalty, fit_intercept=False, max_iter=1000)
    coefficients = model.fit(features[:, used], labels).coef_.T
    weights = np.zeros((COLUMNS, coefficients.shape[1]), np.float32)
    weights[used] = coefficients
    return weights
