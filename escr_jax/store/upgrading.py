"""This opens a store, and first reads it again if a release has changed its format or model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from escr_jax.errors import InputError
from escr_jax.formats.inputs.cutting import batches
from escr_jax.news.models.fast import FastModel
from escr_jax.news.models.loading import load_for_news
from escr_jax.news.run import BATCH_CHARACTERS, Run
from escr_jax.progress import log, progress
from escr_jax.store import articles, models
from escr_jax.store.database import FORMAT, Database, connect
from escr_jax.store.describing import describe_touched
from escr_jax.store.linking import link_batch
from escr_jax.store.migrations import migrate_format_1
from escr_jax.store.versions import in_place
from escr_jax.store.writing import write_batch


@contextmanager
def open_store(
    path: Path, model: FastModel | None = None, *, create: bool = False
) -> Iterator[Database]:
    """Opens a store that is up to date. `model` stands in for its own, if that is gone."""
    with connect(path, create=create) as db:
        if _reason_to_upgrade(db):
            with db.writing():
                if reason := _reason_to_upgrade(db):  # unless another program came first
                    log.warning("%s: %s, so its articles are read again. Keys stay.", path, reason)
                    _upgrade(db, model)
            db.forget_touched()
        yield db


def _reason_to_upgrade(db: Database) -> str | None:
    if (version := db.value("PRAGMA user_version")) < FORMAT:
        return f"it has format {version}, and this release writes format {FORMAT}"
    return "this release has changed its model" if models.is_outdated(db) else None


def _upgrade(db: Database, stand_in: FastModel | None) -> None:
    if db.value("PRAGMA user_version") < FORMAT:
        migrate_format_1(db)
        db.run(f"PRAGMA user_version = {FORMAT}")
    if not db.value("SELECT 1 FROM stored_documents"):
        return
    try:
        name = models.stored_model(db)
    except InputError:
        name = stand_in.name if stand_in else "fast"
        log.warning("%s: its model is gone, and it now has %s.", db.path, name)
    read_again(db, stand_in if stand_in and stand_in.name == name else load_for_news(name))


def read_again(db: Database, model: FastModel) -> None:
    """Gives every article the reports of this model's reader, and describes all anew."""
    numbers = db.column("SELECT number FROM stored_documents ORDER BY number")
    marks = db.run("SELECT change, changed, number FROM stored_events").fetchall()
    with progress("Reading again", len(numbers)) as advance:
        rest = iter(numbers)
        for batch in batches((articles.given_document(db, n) for n in numbers), BATCH_CHARACTERS):
            _read_batch(db, [next(rest) for _ in batch], model)
            advance(len(batch))
    for table in ("clusters", "events", "stories"):
        db.run(f"INSERT OR IGNORE INTO touched_{table} SELECT number FROM stored_{table}")
    describe_touched(db, model.news.config)
    db.run("UPDATE stored_events SET changed = NULL")  # An upgrade is no addition.
    db.executemany("UPDATE stored_events SET change = ?, changed = ? WHERE number = ?", marks)
    models.note_model(db, model)


def _read_batch(db: Database, numbers: list[int], model: FastModel) -> None:
    """Gives the documents new reports and vectors. Their mentions and clusters stay."""
    given, pages = [articles.given_document(db, number) for number in numbers], []
    for number, document in zip(numbers, given, strict=True):
        detected = articles.digest(document) == articles.document_row(db, number)["digest"]
        pages.append(replace(articles.stored_page(db, number), detected=detected))
    reads = zip(numbers, model.read(pages, Run()), strict=True)
    incoming = [in_place(db, number, read) for number, read in reads]
    links = link_batch(db, incoming, model, Run())
    write_batch(db, given, links, model.news.config, recallable=True)
