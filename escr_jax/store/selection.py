"""Some of a store's events, with their documents and stories, read as they are needed."""

import datetime
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from escr_jax.corpus import Document, Skipped
from escr_jax.news.describe.figures import borne_out
from escr_jax.results import Again, Cluster, Clustering, Figure, Story, Support
from escr_jax.store import articles, keys
from escr_jax.store.articles import day, day_text
from escr_jax.store.database import Database
from escr_jax.store.keys import EVENT, STORY

_PART = 2000  # events
_SHOWN = """key title label sentence status date place country latitude longitude documents
distinct_documents sources""".split()  # noqa: SIM905


def touch_period(db: Database, since: datetime.date | None, until: datetime.date | None) -> None:
    """The documents of these days, and their events. With neither day, all."""
    within = "WHERE date BETWEEN coalesce(?, '') AND coalesce(?, '~')" if since or until else ""
    days = (day_text(since), day_text(until)) if within else ()
    db.run(f"INSERT INTO touched_documents SELECT number FROM stored_documents {within}", *days)
    touch_events_of_documents(db)


def touch_events_of_documents(db: Database) -> None:
    db.run(
        """INSERT OR IGNORE INTO touched_events
        SELECT event FROM stored_mentions WHERE document IN touched_documents"""
    )


class Selection:
    """The touched events, whole, as the store stands when this is made. It is a `Result`."""

    def __init__(self, db: Database, skipped: Sequence[Skipped] = ()) -> None:
        self._db, self.skipped = db, tuple(skipped)
        if not db.in_transaction:
            db.execute("BEGIN")
        self._config = db.settings()
        db.run(
            """INSERT OR IGNORE INTO touched_documents
            SELECT document FROM stored_mentions WHERE event IN touched_events"""
        )
        stories = "(SELECT story FROM stored_documents WHERE number IN touched_documents)"
        for kind, chosen in (
            ("events", "touched_events ORDER BY importance"),
            ("stories", f"{stories} ORDER BY documents"),
        ):
            db.run(f"CREATE TEMP TABLE chosen_{kind} (place INTEGER PRIMARY KEY, number UNIQUE)")
            db.run(
                f"""INSERT INTO chosen_{kind} (number)
                SELECT number FROM stored_{kind} WHERE number IN {chosen} DESC, number"""
            )
        self.size: int = db.value("SELECT count(*) FROM chosen_events")
        self.characters: int = db.value(
            """SELECT coalesce(sum(characters), 0) FROM stored_documents
            WHERE number IN touched_documents"""
        )

    @property
    def clusters(self) -> Iterable[Cluster]:
        return Again(lambda: map(self._cluster, self._events()))

    @property
    def documents(self) -> Iterable[Document]:
        query = """SELECT number FROM stored_documents LEFT JOIN input_order USING (id)
            WHERE number IN touched_documents ORDER BY position, number"""
        return Again(lambda: (self._document(number) for (number,) in self._db.run(query)))

    @property
    def stories(self) -> Iterable[Story]:
        query = "SELECT number FROM chosen_stories ORDER BY place"
        return Again(lambda: (self._story(number) for (number,) in self._db.run(query)))

    def whole(self) -> Clustering:
        parts = self.clusters, self.skipped, self.documents, self.stories
        return Clustering(*map(tuple, parts))  # type: ignore[arg-type]

    def parts(self, characters: int) -> Iterator[Clustering]:
        """The events in order, a few at a time, with about this much text at most."""
        events, sizes = [], dict[int, int]()
        for row in self._events():
            events.append(row)
            sizes |= self._sizes(row)
            if len(events) == _PART or sum(sizes.values()) > characters:
                yield self._part(events, sizes)
                events, sizes = [], {}
        yield self._part(events, sizes)

    def front(self, mentions: int, characters: int) -> Clustering:
        """As many as fit in so many mentions and characters, first those in several articles."""
        events, sizes = [], dict[int, int]()
        for row in self._events("e.distinct_documents = 1, c.place"):
            if mentions <= 0:
                break
            more = {n: size for n, size in self._sizes(row).items() if n not in sizes}
            if sum(more.values()) <= characters:
                events.append(row)
                sizes |= more
                characters -= sum(more.values())
                count = "SELECT count(*) FROM stored_mentions WHERE event = ?"
                mentions -= self._db.value(count, row["number"])
        if len(events) == self.size:
            return self.whole()
        part = self._part(sorted(events, key=lambda row: row["id"]), sizes)
        return replace(part, skipped=self.skipped, stories=tuple(self.stories))

    def _events(self, order: str = "c.place") -> sqlite3.Cursor:
        return self._db.run(
            f"""SELECT e.*, c.place - 1 AS id, s.evidence, s.story AS story_number
            FROM chosen_events c CROSS JOIN events e USING (number)
            CROSS JOIN stored_events s USING (number) ORDER BY {order}"""
        )

    def _sizes(self, event: sqlite3.Row) -> dict[int, int]:
        query = """SELECT number, characters FROM stored_documents
            WHERE number IN (SELECT document FROM stored_mentions WHERE event = ?)"""
        return dict(self._db.run(query, event["number"]))

    def _part(self, events: Iterable[sqlite3.Row], numbers: Iterable[int]) -> Clustering:
        events = list(events)
        stories = map(self._story, {row["story_number"] for row in events})
        documents = map(self._document, sorted(numbers))
        return Clustering(tuple(map(self._cluster, events)), (), tuple(documents), tuple(stories))

    def _story_id(self, number: int) -> int:
        return self._db.value("SELECT place - 1 FROM chosen_stories WHERE number = ?", number)

    def _story(self, number: int) -> Story:
        row = self._db.run("SELECT * FROM stories WHERE number = ?", number).fetchone()
        dates = day(row["first_date"]), day(row["last_date"])
        names = (row["key"], keys.former_keys(self._db, STORY, number)) if self._db.lasting else ()
        return Story(self._story_id(number), row["title"], row["documents"], *dates, *names)

    def _document(self, number: int) -> Document:
        db, row = self._db, articles.document_row(self._db, number)
        first = articles.name_of(articles.document_row(db, row["original"]))
        return replace(
            articles.as_document(row, articles.given_text(db, number)),
            story=self._story_id(row["story"]),
            copy_of=None if row["original"] == number else first,
            passed_over=tuple(map(tuple, json.loads(row["passed_over"]))),
        )

    def _cluster(self, event: sqlite3.Row) -> Cluster:
        rows, lasting = articles.event_rows(self._db, event["number"]), self._db.lasting
        *own, actors = json.loads(event["evidence"])
        title, sentence, date, place = map(tuple, own)
        first = (articles.name_of(row) for row in rows if row["id"] == event["first_report"])
        return Cluster(
            id=event["id"],
            mentions=tuple(articles.as_mention(row, articles.name_of(row)) for row in rows),
            story=self._story_id(event["story_number"]),
            first_date=day(event["first_date"]),
            last_date=day(event["last_date"]),
            actors=tuple(json.loads(event["actors"])),
            source_names=tuple(json.loads(event["source_names"])),
            first_report=next(first, None),
            figures=self._figures(event, rows),
            evidence=Support(title, sentence, date, place, tuple(map(tuple, actors))),
            change=event["change"] if lasting else None,
            former_keys=keys.former_keys(self._db, EVENT, event["number"]) if lasting else (),
            **{name: event[name] for name in _SHOWN},
        )

    def _figures(self, event: sqlite3.Row, rows: Sequence[sqlite3.Row]) -> tuple[Figure, ...]:
        query = """SELECT kind, value, text, start, end FROM stored_figures
            WHERE (document, mention_start, mention_end) = (?, ?, ?)"""
        found: dict[tuple[int, int], Figure] = {}
        for k, row in enumerate(rows):
            for kind, value, text, start, end in self._db.run(query, *row[:3]):
                place = articles.name_of(row), start, end, row["source"], day(row["date"]), k
                found.setdefault((row["number"], start), Figure(kind, value, text, *place))
        figures = sorted(
            (found[place] for place in sorted(found)),
            key=lambda f: (f.date is None, f.date, f.source or ""),
        )
        return borne_out(figures, event["distinct_documents"], self._config)
