"""This keeps track of the model that filled a store, and changes over to another."""

import hashlib
import json
import shlex

from escr_jax.errors import InputError
from escr_jax.formats.inputs.cutting import batches
from escr_jax.formats.model_folder import WEIGHTS, find_model, is_bundled
from escr_jax.news.models.fast import FastModel
from escr_jax.news.models.loading import host_of_reader
from escr_jax.news.read.cleaning import split_pages
from escr_jax.news.run import BATCH_CHARACTERS, Run
from escr_jax.progress import progress
from escr_jax.store import articles
from escr_jax.store.database import Database


def stored_model(db: Database) -> str:
    """Returns the name of the store's model."""
    name = db.meta("model") or "fast"
    try:
        find_model(name)
    except InputError:
        raise InputError(
            f"{db.path}: its model was in {name}, and is gone. Name its new place with --model."
        ) from None
    return name


def _weights(name: str) -> str:
    """Returns a hash of a model's weights, which identifies it wherever its folder is."""
    return hashlib.sha256((find_model(name) / WEIGHTS).read_bytes()).hexdigest()


def is_outdated(db: Database) -> bool:
    """Tells whether a bundled model that filled the store has other weights in this release."""
    bundled = json.loads(db.meta("bundled") or "{}")
    return any(is_bundled(name) and _weights(name) != digest for name, digest in bundled.items())


def check_model(db: Database, model: FastModel) -> None:
    """Refuses a model with other weights than the one that filled the store."""
    if db.meta("weights") and db.meta("weights") != _weights(model.name):
        command = ["escr-store", "reencode", f"--store={db.path}", f"--model={model.name}"]
        raise InputError(
            f"{db.path}: it was made with the model {db.meta('model')}, and {model.name} has other "
            f"weights. Use the same model, or change over and keep every key: {shlex.join(command)}"
        )


def note_model(db: Database, model: FastModel) -> None:
    db.note_settings(model.news.config)
    if db.lasting:
        # A reader that is named as the model works inside a bundled one.
        host = host_of_reader(model.name) if model.name == model.config.reader else model.name
        names = filter(is_bundled, (host, model.config.reader))
        bundled = json.dumps({name: _weights(name) for name in names})
        db.set_meta(model=model.name, weights=_weights(model.name), bundled=bundled)
        db.set_meta(reader=_weights(model.config.reader))


def has_other_reader(db: Database, model: FastModel) -> bool:
    return db.meta("reader") != _weights(model.config.reader)


def reencode(db: Database, model: FastModel) -> None:
    """Gives every document the new model's vectors. Mentions, events and keys stay."""
    numbers = db.column("SELECT number FROM stored_documents")
    documents, rest = (articles.read_document(db, number) for number in numbers), iter(numbers)
    with progress("Encoding anew", len(numbers)) as advance:
        for batch in batches(documents, BATCH_CHARACTERS):
            pages = split_pages(batch, model.sentence_encoder.most_words, markup=False)
            for read, number in zip(model.read(pages, Run()), rest, strict=False):
                linked, _ = articles.vector_flags(db, number, len(read.mentions))
                kept = (
                    read if linked.all() else read.linking_only(linked, model.news.config.link_lead)
                )
                articles.replace_vectors(db, number, kept)
            advance(len(batch))
    note_model(db, model)
