"""This makes a whole copy of a store, whatever other programs are doing with it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from escr_jax.errors import InputError
from escr_jax.formats.files import check_not_database, draft_beside
from escr_jax.store.database import Database, check_place


def back_up(db: Database, copy: Path) -> None:
    """Writes the copy in one step. It never replaces a file, as that could be the newer store."""
    if copy.exists():
        raise InputError(f"{copy}: this file exists, and a backup replaces none. Name a new one.")
    check_not_database(copy)
    check_place(copy)
    draft = draft_beside(copy)
    try:
        with closing(sqlite3.connect(draft)) as target:
            shutil.copymode(db.path, draft)
            db.backup(target)
        draft.replace(copy)
    except sqlite3.OperationalError as error:
        raise InputError(
            f"{copy}: cannot be written ({error}). Make room, or choose another place."
        ) from None
    finally:
        draft.unlink(missing_ok=True)
