"""A corpus of any size: linked in parts by date, which are then joined two by two.

The parts gather in a temporary database with a store's tables, and the outputs stream from it.
"""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from escr_jax.archive import gathering
from escr_jax.archive.parts import join_parts, link_part
from escr_jax.corpus import Corpus, Document, Skipped
from escr_jax.pipeline.tasks import Workers, prepare
from escr_jax.progress import log, progress
from escr_jax.store.additions import storable
from escr_jax.store.database import Database, scratch
from escr_jax.store.selection import Selection

__all__ = ["linked_in_parts"]


@contextmanager
def linked_in_parts(
    workers: Workers, parts: Iterable[list[Document]], count: int, skipped: Iterable[Skipped]
) -> Iterator[Selection]:
    """`count` is how many parts there are."""
    log.info("The input is linked in %d parts, by date. --part_size sets their size.", count)
    skipped = list(skipped)
    shares, config = -(-workers.count // count), workers.model.describing
    jobs = (
        workers.submit(link_part, n, *prepare(workers, Corpus(tuple(map(storable, own))), shares))
        for n, own in enumerate(parts)
    )
    with scratch(config) as db:
        db.run("CREATE TABLE digests (number INTEGER PRIMARY KEY, digest)")
        with progress("Parts", count) as advance:
            for part in workers.in_order(jobs):
                skipped += part.skipped
                gathering.add_part(db, part.rows)
                if part.digest:
                    db.insert("digests", digest=pickle.dumps(part.digest))
                advance(1)
        _join(db, workers)
        yield gathering.finished(db, skipped)


def _join(db: Database, workers: Workers) -> None:
    """Neighbours first. A level waits on disk, as Dask would keep all that a result came from."""

    def taken(number: int) -> object:
        digest = pickle.loads(db.value("SELECT digest FROM digests WHERE number = ?", number))
        db.run("UPDATE digests SET digest = NULL WHERE number = ?", number)
        return digest

    level = db.column("SELECT number FROM digests")
    with progress("Joining", max(len(level) - 1, 0)) as advance:
        while len(level) > 1:
            pairs = zip(level[::2], level[1::2], strict=False)
            jobs = (workers.submit(join_parts, taken(a), taken(b)) for a, b in pairs)
            above = []
            for joined in workers.in_order(jobs):
                gathering.merge(db, joined)
                above.append(db.insert("digests", digest=pickle.dumps(joined.digest)))
                advance(1)
            level = above + level[2 * len(above) :]
