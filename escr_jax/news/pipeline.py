"""This is the one path from articles to events: read, link, describe.

Every run takes it, from Python or the command, with Dask or without. A run that names no store
is a run into a temporary one. The store notes what a run changes as *touched*. Only that is
described again, and a `Selection` reads it from the store for the outputs.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from escr_jax.config import NewsConfig
from escr_jax.corpus import Document, Linked
from escr_jax.formats.inputs.cutting import batches
from escr_jax.formats.inputs.staging import StagedInput
from escr_jax.news.read.unread import Unread
from escr_jax.news.reading import ReadBatch, start_reading
from escr_jax.news.workers import Workers
from escr_jax.progress import log, progress
from escr_jax.store import recall
from escr_jax.store.admission import Admission
from escr_jax.store.database import Database, temporary_store
from escr_jax.store.delivery import ADDED, delivering, note_undelivered
from escr_jax.store.describing import describe_touched
from escr_jax.store.linking import link_batch
from escr_jax.store.models import check_model, note_model
from escr_jax.store.selection import Selection
from escr_jax.store.upgrading import open_store
from escr_jax.store.versions import replace_earlier_version
from escr_jax.store.writing import write_batch, write_linked
from escr_jax.text.language import text_language


@contextmanager
def find_events(
    staged: StagedInput, workers: Workers, store: Path | None = None
) -> Iterator[Selection]:
    """Adds the articles to a store, all or nothing, and yields the events that changed.

    `staged` is the checked input, kept on disk. The selection can be read only inside the block.
    """
    model, config = workers.model, workers.model.news.config
    # The result is not needed: this call refuses a bad threshold before any work.
    model.with_threshold(workers.run.threshold)
    with open_store(store, model, create=True) if store else temporary_store() as db:
        # If a fault comes after the commit, its message adds `ADDED`: the articles are stored.
        with db.writing(done=ADDED), model.running():
            check_model(db, model)
            admission = Admission(db, staged)  # It leaves out the articles that are stored already.
            db.set_meta(addition=db.meta("addition") + 1)
            unread = Unread()
            for batch, is_last in _read_batches(db, admission.documents(), staged, workers):
                admission.note_read(batch.documents, batch.skipped)
                unread += batch.unread
                if batch.reads:
                    incoming = [replace_earlier_version(db, read, model) for read in batch.reads]
                    links = link_batch(db, incoming, model, workers.run)
                    # No later batch will need the vectors of a temporary store's last one.
                    is_temporary = not db.lasting
                    recallable = not (is_temporary and is_last)
                    write_batch(db, batch.documents, links, config, recallable)
            if db.value("SELECT count(*) FROM touched_documents"):
                describe_touched(db, config)
                note_model(db, model)
                note_undelivered(db)
            else:
                db.rollback()
        admission.report()
        unread.warn()
        # The changes are "undelivered" until the caller has written its outputs. If that fails,
        # the same command yields them again.
        with delivering(db):
            yield Selection(db, admission.skipped())


@contextmanager
def describe_linked(
    staged: StagedInput, link: Callable[[Sequence[Document]], Linked]
) -> Iterator[Selection]:
    """Yields the events that `link` finds, for the papers' models, which link in their own way."""
    with temporary_store() as db:
        with db.writing():
            admission = Admission(db, staged)
            if documents := list(admission.documents()):
                judged = [replace(d, language=text_language(d.text)) for d in documents]
                write_linked(db, judged, link(documents))
            describe_touched(db, NewsConfig())
        yield Selection(db, admission.skipped())


def _read_batches(
    db: Database, documents: Iterable[Document], staged: StagedInput, workers: Workers
) -> Iterator[tuple[ReadBatch, bool]]:
    """Yields each batch as it was read, and whether it is the last.

    Dask reads one batch while the one before it is linked. Cleaning, the first step of reading,
    finds page furniture by comparing a batch with stored pages of its outlets. The batch just
    before is not stored yet, so it is not among them. A run without Dask fetches those pages at
    the same moment, and so gives the same result.
    """
    size = workers.run.batch_characters
    if several := staged.characters > size:
        log.info("The input is linked in batches of %d characters, by date (--part_size).", size)
    with progress("Articles" if several else None, len(staged)) as advance:
        waiting, count = None, 0
        for batch in batches(documents, size):
            following = start_reading(workers, batch, recall.outlet_pages(db, batch))
            if waiting:
                yield waiting.result(), False
                advance(count)
            waiting, count = following, len(batch)
        if waiting:
            yield waiting.result(), True
