"""The first stages, for the tests of later ones."""

from escr_jax.events.cleaning import split_pages
from escr_jax.events.mentions import encode_pages, tabulate
from escr_jax.events.retrieval import retrieve


def evidence_of(model, documents):
    encoder, config = model.sentence_encoder, model.config
    pages = split_pages(documents, encoder.most_words)
    return retrieve(tabulate(pages, encode_pages(pages, encoder, config), config)[0], config)
