"""All that needs the store's model: adding an input, and encoding everything anew."""

import hashlib
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace

from escr_jax import pipeline
from escr_jax.corpus import Document, Skipped
from escr_jax.errors import InputError
from escr_jax.events.cleaning import split_pages
from escr_jax.events.encoding import encode
from escr_jax.events.mentions import requests_of
from escr_jax.events.reads import reads_of
from escr_jax.formats.inputs.cutting import batches
from escr_jax.formats.inputs.pile import Pile
from escr_jax.formats.model_folder import WEIGHTS, find_model, read_manifest
from escr_jax.pipeline.documents import Run
from escr_jax.pipeline.fast import FastModel
from escr_jax.pipeline.tasks import Workers
from escr_jax.progress import log, progress
from escr_jax.store import articles
from escr_jax.store.adding import Adder
from escr_jax.store.database import Database
from escr_jax.store.describing import describe_touched

_KNOWN = "already in the store"
_BATCH_DOCUMENTS = 2000
_SURROGATE = re.compile("[\ud800-\udfff]")


def own_model(db: Database) -> str:
    name = db.meta("model") or "fast"
    try:
        find_model(name)
    except InputError:
        raise InputError(
            f"{db.path}: its model was in {name}, and is gone. Name its new place with --model."
        ) from None
    return name


def load_model(name: str) -> FastModel:
    if read_manifest(find_model(name)).config.kind not in ("fast", "accurate"):
        raise InputError(f"model {name}: it cannot fill a store. Use one like fast or accurate.")
    model = pipeline.load(name)
    assert isinstance(model, FastModel)
    return model


def _weights(name: str) -> str:
    """A model is known by these, wherever its folder is and whatever code runs it."""
    return hashlib.sha256((find_model(name) / WEIGHTS).read_bytes()).hexdigest()


def check_model(db: Database, name: str) -> None:
    if db.meta("weights") not in (None, _weights(name)):
        command = ["escr-store", "reencode", f"--store={db.path}", f"--model={name}"]
        raise InputError(
            f"{db.path}: it was made with the model {db.meta('model')}, and {name} has other "
            f"weights. Use the same model, or change over and keep every key: {shlex.join(command)}"
        )


def _note_model(db: Database, model: FastModel) -> None:
    db.set_meta(model=model.name, weights=_weights(model.name))
    db.note_settings(model.describing)


def storable(d: Document) -> Document:
    """JSON can carry half of a character, and SQLite cannot."""
    cells = {name: getattr(d, name) for name in ("id", "text", "title", "source", "url")}
    broken = {n: c for n, c in cells.items() if isinstance(c, str) and _SURROGATE.search(c)}
    if not broken:
        return d
    log.warning("document %a: half of a character is stored as U+FFFD.", d.id)
    d = replace(d, **{name: _SURROGATE.sub("\ufffd", cell) for name, cell in broken.items()})  # type: ignore[arg-type]
    mentions = d.mentions and (replace(m, text=d.text[m.start : m.end]) for m in d.mentions)
    return replace(d, mentions=None if mentions is None else tuple(mentions))


def _changed(
    db: Database, documents: Iterable[Document], skipped: list[Skipped]
) -> Iterator[Document]:
    for document in map(storable, documents):
        stored = db.value("SELECT digest FROM stored_documents WHERE id = ?", str(document.id))
        if stored == articles.digest(document):
            skipped.append(Skipped(document.id, _KNOWN))
        else:
            yield document


def add(db: Database, pile: Pile, workers: Workers, limit: int | None = None) -> list[Skipped]:
    """One addition, in the order of the dates. It leaves what changed touched."""
    model, adder = workers.model, Adder(db, workers)
    skipped, replaced, config = list(pile.skipped), [], model.describing
    total = min(len(pile), limit or len(pile))
    with db.writing(), model.running(Run()), progress("Adding", total) as advance:
        check_model(db, model.name)
        db.set_meta(addition=db.meta("addition") + 1)
        changed = _changed(db, pile.by_date(limit), skipped)
        for batch in batches(changed, config.batch_characters, _BATCH_DOCUMENTS):
            usable, reads = adder.read(batch)
            kept = usable.documents
            skipped += usable.skipped
            replaced += [d.id for d in kept if articles.number_of(db, d.id)]
            if kept:
                adder.add(kept, reads)
            advance(len(batch))
        if db.value("SELECT count(*) FROM touched_documents"):
            _note_model(db, model)
            describe_touched(db, config)
        else:
            db.rollback()
    if replaced:
        log.warning(
            "Replaced %d stored documents that had the same id (first: %r). Where ids only "
            "number a file's rows, leave them out with --id_column=''.",
            *(len(replaced), replaced[0]),
        )
    return skipped


def reencode(db: Database, model: FastModel) -> None:
    """Mentions, events and keys stay. Only the vectors are the new model's."""
    networks = model.networks
    with db.writing(), model.running(Run()):
        numbers = db.column("SELECT number FROM stored_documents")
        documents = (articles.read_document(db, number) for number in numbers)
        rest = iter(numbers)
        with progress("Encoding anew", len(numbers)) as advance:
            for batch in batches(documents, model.describing.batch_characters, _BATCH_DOCUMENTS):
                pages = split_pages(batch, networks.encoder.most_words, markup=False)
                requests = [request for page in pages for request in requests_of(page)]
                for read in reads_of(pages, encode(networks.encoder, requests, networks.config)):
                    articles.replace_vectors(db, next(rest), read)
                advance(len(batch))
        _note_model(db, model)
