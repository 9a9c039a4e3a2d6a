"""Runs the first stages of the pipeline, to give the tests of later stages their input."""

from escr_jax.formats.inputs.reading import stage_inputs
from escr_jax.news.link.retrieval import retrieve
from escr_jax.news.link.table import encode_pages, tabulate
from escr_jax.news.read.cleaning import split_pages


def evidence_of(model, documents):
    encoder, config = model.sentence_encoder, model.config
    pages = split_pages(documents, encoder.most_words)
    return retrieve(tabulate(pages, encode_pages(pages, encoder, config), config)[0], config)


def python_documents(inputs, reading):
    with stage_inputs(inputs, reading) as staged:
        return staged.corpus()
