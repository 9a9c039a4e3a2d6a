import numpy as np

from escr_jax.arrays import Pairs
from escr_jax.papers.ors.features import context_features
from escr_jax.text.keywords import keywords
from escr_jax.text.words import split_words


def test_keywords():
    found = keywords(split_words("Three quakes hit the Orsa valley on Friday, leaving 1,200 cold."))
    assert (found.names, found.numbers, found.days) == ({"orsa"}, {"3", "1200"}, {"friday"})
    headline = keywords(split_words("Quake Hits Orsa Valley"))
    assert (headline.headline, headline.names) == (True, set())
    assert headline.stems & found.stems == {"quake", "orsa", "valle"}


def test_features_do_not_depend_on_the_order_of_sentences():
    texts = ["Quake Hits Orsa", "It hit Orsa on Friday, hurting 30.", "", "Kelm lost 30 on Monday."]
    vectors = np.linalg.qr(np.random.default_rng(0).normal(size=(8, 8)))[0][:4] + 0.2
    sentences = [keywords(split_words(text)) for text in texts]
    forward = context_features(vectors, sentences)
    backward = context_features(vectors[::-1], sentences[::-1])
    assert np.isfinite(forward).all()
    for one, other in zip(forward.T, backward.T, strict=True):
        first, second = (Pairs(4, *np.triu_indices(4, 1), x).matrix() for x in (one, other))
        np.testing.assert_allclose(first, second[::-1, ::-1], atol=1e-5)
