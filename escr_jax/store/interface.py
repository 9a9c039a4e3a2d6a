"""An event store is one SQLite file in which events keep their keys from day to day."""

import datetime
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import fields
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from escr_jax.corpus import Mention, Name
from escr_jax.errors import InputError
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.edited_events import column_name, read_edited_events
from escr_jax.formats.inputs.reading import stage_inputs
from escr_jax.formats.inputs.staging import StagedInput
from escr_jax.formats.model_folder import find_model, read_manifest
from escr_jax.formats.records import Record, as_record
from escr_jax.formats.sources import Source
from escr_jax.news.models.fast import FastModel
from escr_jax.news.models.loading import load_for_news
from escr_jax.news.pipeline import find_events
from escr_jax.news.run import Run
from escr_jax.news.workers import MakeWorkers, ThisProcess
from escr_jax.nn.model import Model
from escr_jax.predictor import Predictor
from escr_jax.results import Change, Cluster, Clustering, Event
from escr_jax.store import corrections, keys, labels, models, removal
from escr_jax.store.backup import back_up
from escr_jax.store.corrections import Chosen
from escr_jax.store.database import Database, connect
from escr_jax.store.describing import describe_touched
from escr_jax.store.edits.applying import apply_edits
from escr_jax.store.edits.rows import find_edits, given_edit
from escr_jax.store.selection import Selection, touch_period
from escr_jax.store.upgrading import open_store, read_again

Day: TypeAlias = datetime.date | str | None
AnyModel: TypeAlias = Predictor | Model | str | PathLike[str]


def _day(name: str, value: Day) -> datetime.date | None:
    try:
        return None if value is None else datetime.datetime.fromisoformat(str(value)).date()
    except ValueError:
        raise InputError(f"{name}={value!s:.40}: not a day. Write it as 2024-03-31.") from None


def _loaded(model: AnyModel) -> FastModel:
    inner = model.model if isinstance(model, Predictor) else model
    if isinstance(inner, FastModel):
        return inner
    name = inner.name if isinstance(inner, Model) else inner
    if read_manifest(find_model(name)).config.kind not in ("fast", "accurate", "reader"):
        raise InputError(f"model {name}: it cannot fill a store. Use one like fast or accurate.")
    return load_for_news(name)


def _edited_rows(rows: Any, encoding: str | None) -> list[Record]:
    if isinstance(rows, str | PathLike):
        with Source(Path(rows).expanduser(), encoding).rereadable() as source:
            return read_edited_events(source)
    if hasattr(rows, "to_dict"):  # a pandas table
        rows = (rows.reset_index() if rows.index.name == "key" else rows).to_dict("records")
    listed = enumerate([rows] if isinstance(rows, dict) else rows)
    records = (as_record(f"row {n}", row) for n, row in listed)
    return [
        Record(record.place, {column_name(name): cell for name, cell in record.fields.items()})
        for record in records
    ]


class Store:
    """This is an event store. The first `add` makes its file, and each call is all or nothing.

    Without a `model` the store's own is used, or `fast` for a new one.
    """

    def __init__(self, path: str | PathLike[str], model: AnyModel | None = None) -> None:
        self.path, self._model = Path(path).expanduser(), model

    def add(
        self,
        inputs: Iterable[Any] | PathLike[str],
        *,
        threshold: float | None = None,
        detect: bool = False,
        cache: str | PathLike[str] | None = None,
        keep_furniture: bool = False,
        read_all: bool = False,
        replace: bool = False,
    ) -> Clustering:
        """Adds documents, in any form that `predict` takes. Returns the events that changed.

        A stored article is replaced only by a new version of itself, or with `replace` by any
        article that has its id.
        """
        run = Run(threshold, Path(cache) if cache else None, keep_furniture, read_all)
        reading = Reading(mentions="ignore" if detect else "given")
        with (
            stage_inputs(inputs, reading, True, replace) as staged,
            self._added(staged, run) as selection,
        ):
            return selection.whole()

    def read(self, since: Day = None, until: Day = None) -> Clustering:
        """Returns the whole events that have a report in these days, both included."""
        with self._period(since, until) as selection:
            return selection.whole()

    def event(self, key: str) -> Event:
        """Returns the event that a key names today, also after a merge.

        A cluster's key names the event that holds it. A cluster in none is returned as one.
        """
        with self._open() as db:
            db.execute("BEGIN")
            kind, number = keys.resolve(db, key, keys.EVENT, keys.CLUSTER)
            db.touch(kind.plural, number)
            selection = Selection(db)
            if event := next(chain(selection.events, selection.rejected), None):
                return event
            (cluster,) = selection.clusters
            return Event(**{field.name: getattr(cluster, field.name) for field in fields(Cluster)})

    def apply(
        self,
        rows: str | PathLike[str] | Iterable[Mapping[str, Any]],
        *,
        encoding: str | None = None,
        date_order: str | None = None,
    ) -> list[Change]:
        """Applies what was edited in an events file, in `event_records()` or in a table of them.

        Returns each cell that changed, with its `key`, `column`, `before` and `after`.
        """
        records = _edited_rows(rows, encoding)
        with self._correcting() as db:
            return apply_edits(db, find_edits(db, records, date_order))

    def correct(self, key: str, /, **cells: object) -> Event:
        """Sets an event's facts, `verdict` or `duplicate_of`, as in `correct(key, dead=3)`."""
        edit = given_edit(key, cells)
        with self._correcting() as db:
            apply_edits(db, [edit])
        return self.event(key)

    def revert(self, key: str, *facts: str) -> Event:
        """Takes back these corrected facts, or "verdict". With none named, it takes back all."""
        with self._correcting() as db:
            return _described(db, corrections.revert(db, key, facts))[0]

    def merge(self, *events: str) -> Event:
        """Makes one event of those with these keys. The oldest key lives on."""
        with self._correcting() as db:
            return _described(db, corrections.merge(db, events))[0]

    def split(self, key: str, mentions: Iterable[Chosen]) -> tuple[Event, Event]:
        """Splits mentions off an event. Returns the rest and that part. The larger keeps the key.

        Each is a `Mention`, a pair of a document's id and a start, or an id for all in a document.
        """
        chosen = [mentions] if isinstance(mentions, str | int | Mention) else mentions
        with self._correcting() as db:
            rest, part = _described(db, *corrections.split(db, key, chosen))
            return rest, part

    def retitle(self, key: str, title: str) -> None:
        """Gives an event or a story your own title. "" gives the reports' one back."""
        with self._correcting() as db:
            corrections.retitle(db, key, title)
            describe_touched(db, db.settings())

    def remove(self, *ids: Name) -> None:
        """Removes documents, and leaves none of their text in the file."""
        with self._open() as db:
            removal.remove(db, ids)

    def backup(self, copy: str | PathLike[str]) -> None:
        """Writes a whole copy of the store to a new file, even while other programs use it."""
        with connect(self.path) as db:
            back_up(db, Path(copy).expanduser())

    def export(self) -> Iterator[dict[str, Any]]:
        """Yields the documents of corrected events, labelled, in the form that training takes."""
        with self._open() as db:
            db.execute("BEGIN")
            yield from labels.labelled(db)

    def reencode(self, model: AnyModel) -> None:
        """Changes the store's model. Every key and correction stays.

        With another reader the articles are read again, and the events' facts may change.
        """
        with self._open() as db:
            self._model = loaded = _loaded(model)
            with db.writing("The store has the new model."):
                has_other_reader = models.has_other_reader(db, loaded)
                models.reencode(db, loaded)
                if has_other_reader:
                    read_again(db, loaded)

    def _open(self) -> AbstractContextManager[Database]:
        stand_in = self._model.model if isinstance(self._model, Predictor) else self._model
        return open_store(self.path, stand_in if isinstance(stand_in, FastModel) else None)

    def _added(
        self, staged: StagedInput, run: Run, make_workers: MakeWorkers = ThisProcess
    ) -> AbstractContextManager[Selection]:
        """Adds the input and opens what changed. The command uses it, to stream large outputs."""
        if self._model is None and self.path.is_file() and self.path.stat().st_size:
            with connect(self.path) as db:
                self._model = models.stored_model(db)
        self._model = model = _loaded("fast" if self._model is None else self._model)
        return find_events(staged, make_workers(model, run), self.path)

    @contextmanager
    def _period(self, since: Day, until: Day) -> Iterator[Selection]:
        """Opens the events of these days. The command uses it, to stream large outputs."""
        first, last = _day("since", since), _day("until", until)
        if first and last and first > last:
            raise InputError(f"since={first} is after until={last}. Swap them.")
        with self._open() as db:
            db.execute("BEGIN")
            touch_period(db, first, last)
            yield Selection(db, scope="store")

    @contextmanager
    def _correcting(self) -> Iterator[Database]:
        with self._open() as db, db.writing("The correction is in the store."):
            yield db


def _described(db: Database, *numbers: int) -> list[Event]:
    describe_touched(db, db.settings())
    selection = Selection(db)
    by_key = {event.key: event for event in chain(selection.events, selection.rejected)}
    return [by_key[keys.key_of(db, keys.EVENT, number)] for number in numbers]
