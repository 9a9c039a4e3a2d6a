"""This removes documents so that none of their words stay in the store's file."""

import hashlib
import json
from collections.abc import Iterable

from escr_jax.corpus import Name
from escr_jax.errors import InputError
from escr_jax.progress import log
from escr_jax.store import articles
from escr_jax.store.database import Database
from escr_jax.store.describing import describe_touched

_UNSCRUBBED = "unscrubbed"  # in `meta`: digests of the ids whose text may linger in the file
_HALF_DONE = (
    "The articles are removed, but their text may still be in the file. "
    "Run the same command again to wipe it."
)


def _digest(name: str) -> str:
    """Returns a hash of an id, which is not kept as it is since it can hold a headline's words."""
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]


def remove(db: Database, names: Iterable[Name]) -> None:
    """Removes the documents and rewrites the file. After a fault, a retry finishes the job."""
    with db.writing(_HALF_DONE):
        unscrubbed = set(json.loads(db.meta(_UNSCRUBBED) or "[]"))
        for name in dict.fromkeys(map(str, names)):
            if number := articles.number_of(db, name):
                articles.delete(db, number)
            elif _digest(name) not in unscrubbed:
                raise InputError(
                    f"{db.path}: no document has the id {name!r:.60}, so none was removed. "
                    "The ids are in the store's outputs, and in its view `documents`."
                )
            unscrubbed.add(_digest(name))
        db.run("DELETE FROM postings WHERE document NOT IN (SELECT number FROM stored_documents)")
        _touch_stories_with_borrowed_titles(db)
        describe_touched(db, db.settings())
        db.set_meta(**{_UNSCRUBBED: json.dumps(sorted(unscrubbed))})
    if db.scrub():
        db.done = "The articles are removed, with all their text."
        with db.writing():
            db.drop_meta(_UNSCRUBBED)
    else:
        log.warning("%s: another program is reading it. %s", db.path, _HALF_DONE)


def _touch_stories_with_borrowed_titles(db: Database) -> None:
    """Touches the stories whose title may have come, through an event, from another's article."""
    db.run(
        """INSERT OR IGNORE INTO touched_stories SELECT number FROM stored_stories s
        WHERE NOT EXISTS (SELECT 1 FROM stored_documents WHERE story = s.number AND title = s.title)
        AND NOT EXISTS (SELECT 1 FROM stored_events WHERE story = s.number AND title = s.title)"""
    )
