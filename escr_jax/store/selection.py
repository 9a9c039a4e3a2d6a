"""This reads some of a store's events and clusters when needed, with documents and stories."""

import datetime
import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from escr_jax.corpus import Document, Skipped
from escr_jax.kinds import TOLLS
from escr_jax.results import (
    REJECT,
    Cluster,
    Clustering,
    Event,
    Figure,
    Reiterable,
    Scope,
    Story,
    Support,
)
from escr_jax.store import articles, keys
from escr_jax.store.articles import day, day_text
from escr_jax.store.database import Database
from escr_jax.store.edits.checksums import revision_of
from escr_jax.store.keys import CLUSTER, EVENT, STORY, Kind
from escr_jax.store.lone_clusters import LONE_EVIDENCE, lone_cluster
from escr_jax.store.lookalikes import lookalikes

_PART = 2000  # A part of the output has at most so many clusters or events.
_DOCUMENTS_KEPT = 2048  # So many are kept in memory for their lone clusters.
_SHOWN = """key title label sentence status date place country latitude longitude documents
distinct_documents sources""".split()  # noqa: SIM905
_SHOWN_OF_EVENT = ("kind", "region", "precision", *TOLLS, "confidence", "verdict")


def touch_period(db: Database, since: datetime.date | None, until: datetime.date | None) -> None:
    """Touches the documents of these days, and their clusters and events. With neither day, all."""
    within = "WHERE date BETWEEN coalesce(?, '') AND coalesce(?, '~')" if since or until else ""
    days = (day_text(since), day_text(until)) if within else ()
    db.run(f"INSERT INTO touched_documents SELECT number FROM stored_documents {within}", *days)
    articles.touch_contents(db, "touched_documents")


def _support(evidence: str) -> Support:
    *plain, actors, victims = json.loads(evidence)
    title, sentence, date, place = map(tuple, plain)
    return Support(
        title, sentence, date, place, tuple(map(tuple, actors)), tuple(map(tuple, victims))
    )


class Selection:
    """This is a `Result` that holds the touched events and clusters, as the store has them now."""

    def __init__(
        self, db: Database, skipped: Sequence[Skipped] = (), scope: Scope = "addition"
    ) -> None:
        self._db, self.skipped = db, tuple(skipped)
        self.scope: Scope = scope if db.lasting else "run"
        self._addition = db.meta("addition")
        if not db.in_transaction:
            db.execute("BEGIN")
        for touching in (
            """events SELECT event FROM stored_clusters
            WHERE number IN touched_clusters AND event NOT NULL""",
            "clusters SELECT number FROM stored_clusters WHERE event IN touched_events",
            "documents SELECT document FROM stored_mentions WHERE cluster IN touched_clusters",
        ):
            db.run(f"INSERT OR IGNORE INTO touched_{touching}")
        stories = "(SELECT story FROM stored_documents WHERE number IN touched_documents)"
        for kind, chosen in (
            ("clusters", "touched_clusters ORDER BY importance"),
            ("events", "touched_events ORDER BY importance"),
            ("stories", f"{stories} ORDER BY documents"),
        ):
            # Without the type of `number`, SQLite would not use its index in a join.
            columns = "place INTEGER PRIMARY KEY, number INTEGER UNIQUE"
            db.run(f"CREATE TEMP TABLE chosen_{kind} ({columns})")
            db.run(
                f"""INSERT INTO chosen_{kind} (number)
                SELECT number FROM stored_{kind} WHERE number IN {chosen} DESC, number"""
            )
        self.characters: int = db.value(
            """SELECT coalesce(sum(characters), 0) FROM stored_documents
            WHERE number IN touched_documents"""
        )

    @property
    def clusters(self) -> Iterable[Cluster]:
        return Reiterable(lambda: self._clusters(self._cluster_rows()))

    @property
    def events(self) -> Iterable[Event]:
        return Reiterable(lambda: map(self._event, self._event_rows()))

    @property
    def rejected(self) -> Iterable[Event]:
        return Reiterable(lambda: map(self._event, self._event_rows(view="rejected")))

    @property
    def documents(self) -> Iterable[Document]:
        query = """SELECT number FROM stored_documents LEFT JOIN input_order USING (id)
            WHERE number IN touched_documents ORDER BY position, number"""
        return Reiterable(lambda: (self._document(number) for (number,) in self._db.run(query)))

    @property
    def stories(self) -> Iterable[Story]:
        query = "SELECT number FROM chosen_stories ORDER BY place"
        return Reiterable(lambda: (self._story(number) for (number,) in self._db.run(query)))

    @property
    def outlets(self) -> tuple[str, ...]:
        """Returns the sources of all the store's documents, and not only of the selected ones."""
        query = "SELECT DISTINCT source FROM stored_documents WHERE source NOT NULL"
        return tuple(self._db.column(query))

    def whole(self, with_clusters: bool = True) -> Clustering:
        """Reads the whole selection into memory. Its clusters take the most time."""
        return Clustering(
            clusters=tuple(self.clusters) if with_clusters else (),
            skipped=self.skipped,
            documents=tuple(self.documents),
            stories=tuple(self.stories),
            events=tuple(self.events),
            rejected=tuple(self.rejected),
            scope=self.scope,
        )

    def count_events(self, kinds: Collection[str] = ()) -> int:
        return sum(1 for _ in self._event_rows(kinds))

    def count_documents(self) -> int:
        query = "SELECT count(*) FROM stored_documents WHERE number IN touched_documents"
        return self._db.value(query)

    def cluster_parts(self, characters: int) -> Iterator[Clustering]:
        """Yields the clusters in order, a few at a time, with about this much text at most."""
        return self._parts(CLUSTER, self._cluster_rows(), characters)

    def event_parts(self, characters: int, kinds: Collection[str] = ()) -> Iterator[Clustering]:
        """Yields the events of these kinds in the same way."""
        return self._parts(EVENT, self._event_rows(kinds), characters)

    def front(self, mentions: int, characters: int, kinds: Collection[str] = ()) -> Clustering:
        """Returns the events that fit in so many mentions and characters.

        Those that several articles report go first.
        """
        events, sizes = [], dict[int, int]()
        for row in self._event_rows(kinds, "v.distinct_documents = 1, c.place"):
            if mentions <= 0:
                break
            more = {n: size for n, size in self._sizes(EVENT, row).items() if n not in sizes}
            if sum(more.values()) <= characters:
                events.append(row)
                sizes |= more
                characters -= sum(more.values())
                count = "SELECT count(*) FROM stored_mentions WHERE event = ?"
                mentions -= self._db.value(count, row["number"])
        rejected = list(self._event_rows(kinds, view="rejected"))
        for row in rejected:
            sizes |= self._sizes(EVENT, row)
        return replace(
            self._part(EVENT, sorted(events, key=lambda row: row["id"]), sizes),
            skipped=self.skipped,
            stories=tuple(self.stories),
            rejected=tuple(map(self._event, rejected)),
        )

    def _event_rows(
        self, kinds: Collection[str] = (), order: str = "c.place", view: str = "events"
    ) -> Iterator[sqlite3.Row]:
        """Returns the rows of the chosen events of these kinds."""
        rows = self._db.run(
            f"""SELECT v.*, c.place - 1 AS id, s.evidence, s.story AS story_number
            FROM chosen_events c CROSS JOIN {view} v USING (number)
            CROSS JOIN stored_events s USING (number) ORDER BY {order}"""
        )
        return (row for row in rows if not kinds or row["kind"] in kinds)

    def _cluster_rows(self) -> Iterator[sqlite3.Row]:
        """Returns a row for each chosen cluster, whose last cells are those for `lone_cluster`.

        A cluster that needs more than those has no `document`.
        """
        return self._db.run(
            """SELECT s.number, m.document, c.place - 1 AS id, s.key, s.status,
            CASE WHEN NOT ? THEN NULL WHEN changed = ? THEN change ELSE 'same' END,
            title_length, m.start, m.end, m.type, m.sentence_start, m.sentence_end
            FROM chosen_clusters c CROSS JOIN stored_clusters s USING (number)
            LEFT JOIN stored_mentions m ON m.cluster = CASE
                WHEN s.event IS NULL AND s.number NOT IN (SELECT number FROM cluster_descriptions)
                AND NOT EXISTS (SELECT 1 FROM former_keys WHERE cluster = s.number) THEN s.number
            END ORDER BY c.place""",
            self._db.lasting,
            self._addition,
        )

    def _parts(
        self, kind: Kind, rows: Iterable[sqlite3.Row], characters: int
    ) -> Iterator[Clustering]:
        part, sizes = [], dict[int, int]()
        for row in rows:
            part.append(row)
            sizes |= self._sizes(kind, row)
            if len(part) == _PART or sum(sizes.values()) > characters:
                yield self._part(kind, part, sizes)
                part, sizes = [], {}
        yield self._part(kind, part, sizes)

    def _sizes(self, kind: Kind, row: sqlite3.Row) -> dict[int, int]:
        """Returns the length of each document that mentions a cluster or an event, by number."""
        query = f"""SELECT number, characters FROM stored_documents
            WHERE number IN (SELECT document FROM stored_mentions WHERE {kind.name} = ?)"""
        return dict(self._db.run(query, row["number"]))

    def _part(self, kind: Kind, rows: Sequence[sqlite3.Row], numbers: Iterable[int]) -> Clustering:
        documents = tuple(map(self._document, sorted(numbers)))
        if kind == CLUSTER:
            return Clustering(tuple(self._clusters(rows)), (), documents, scope=self.scope)
        stories = tuple(map(self._story, {row["story_number"] for row in rows}))
        return Clustering(
            (), (), documents, stories, tuple(map(self._event, rows)), scope=self.scope
        )

    def _story_id(self, number: int) -> int:
        return self._db.value("SELECT place - 1 FROM chosen_stories WHERE number = ?", number)

    def _cluster_ids(self, event: int) -> list[int]:
        """Returns the ids of an event's clusters. The first is its main one, whose id it has."""
        query = """SELECT place - 1 FROM stored_clusters JOIN chosen_clusters USING (number)
            WHERE event = ? ORDER BY place"""
        return self._db.column(query, event)

    def _event_id(self, event: int | None) -> int | None:
        """Returns the id of an event, unless an analyst has said that it is none."""
        if not event or keys.verdict_of(self._db, event) == REJECT:
            return None
        return next(iter(self._cluster_ids(event)), None)

    def _story(self, number: int) -> Story:
        row = self._db.run("SELECT * FROM stories WHERE number = ?", number).fetchone()
        dates = day(row["first_date"]), day(row["last_date"])
        names = (row["key"], keys.former_keys(self._db, STORY, number)) if self._db.lasting else ()
        return Story(self._story_id(number), row["title"], row["documents"], *dates, *names)

    def _document(self, number: int) -> Document:
        db, row = self._db, articles.document_row(self._db, number)
        first = articles.name_of(articles.document_row(db, row["original"]))
        main_event = db.value(
            """SELECT event FROM stored_reports JOIN stored_mentions USING (document, start, end)
            WHERE document = ? AND is_main""",
            number,
        )
        return replace(
            articles.as_document(row, articles.given_text(db, number)),
            story=self._story_id(row["story"]),
            event=self._event_id(main_event),
            copy_of=None if row["original"] == number else first,
            passed_over=tuple(map(tuple, json.loads(row["passed_over"]))),
        )

    def _clusters(self, rows: Iterable[sqlite3.Row]) -> Iterator[Cluster]:
        document = lru_cache(_DOCUMENTS_KEPT)(self._document)
        for row in rows:
            if (number := row["document"]) is None:
                yield self._cluster(row["number"], row["id"])
            else:
                yield lone_cluster(row[2:], document(number))

    def _cluster(self, number: int, cluster_id: int) -> Cluster:
        row = self._db.run(
            """SELECT v.*, x.evidence, (SELECT number FROM stored_stories WHERE key = v.story)
            AS story_number FROM clusters v LEFT JOIN cluster_descriptions x USING (number)
            WHERE number = ?""",
            number,
        ).fetchone()
        mentions = articles.member_rows(self._db, CLUSTER, number)
        event = self._event_id(mentions[0]["event"])
        return Cluster(id=cluster_id, event=event, **self._cells(CLUSTER, row, mentions))

    def _event(self, row: sqlite3.Row) -> Event:
        mentions = articles.member_rows(self._db, EVENT, row["number"])
        clusters = self._cluster_ids(row["number"])
        cells = self._cells(EVENT, row, mentions) | {name: row[name] for name in _SHOWN_OF_EVENT}
        cells["victims"] = tuple(json.loads(row["victims"]))
        if self._db.lasting:
            gained = (
                articles.name_of(mention)
                for mention in mentions
                if mention["added"] == self._addition
            )
            cells |= {
                "corrected": tuple(json.loads(row["corrections"])),
                "revision": revision_of(cells),
                "gained": tuple(dict.fromkeys(gained)),
                "likely_duplicates": lookalikes(self._db, row),
            }
        holder = None if row["verdict"] == REJECT else clusters[0]
        return Event(id=clusters[0], event=holder, clusters=tuple(clusters), **cells)

    def _cells(
        self, kind: Kind, row: sqlite3.Row, mentions: Sequence[sqlite3.Row]
    ) -> dict[str, Any]:
        """Returns what a cluster and an event both have."""
        first = (
            articles.name_of(mention)
            for mention in mentions
            if mention["id"] == row["first_report"]
        )
        cells = {name: row[name] for name in _SHOWN} | {
            "mentions": tuple(
                articles.as_mention(mention, articles.name_of(mention)) for mention in mentions
            ),
            "story": self._story_id(row["story_number"]),
            "first_date": day(row["first_date"]),
            "last_date": day(row["last_date"]),
            "actors": tuple(json.loads(row["actors"])),
            "source_names": tuple(json.loads(row["source_names"])),
            "first_report": next(first, None),
            "figures": self._figures(mentions),
            "evidence": _support(row["evidence"]) if row["evidence"] else LONE_EVIDENCE,
        }
        if self._db.lasting:
            cells |= {
                "change": row["change"],
                "former_keys": keys.former_keys(self._db, kind, row["number"]),
            }
        return cells

    def _figures(self, mentions: Sequence[sqlite3.Row]) -> tuple[Figure, ...]:
        """Returns the figures that are tied to these mentions, by the day of their report."""
        query = """SELECT kind, value, text, start, end FROM stored_figures
            WHERE (document, mention_start, mention_end) = (?, ?, ?)"""
        figures = []
        for k, row in enumerate(mentions):
            for kind, value, text, start, end in (
                self._db.run(query, *row[:3]) if row["event"] else ()
            ):
                place = articles.name_of(row), start, end, row["source"], day(row["date"]), k
                order = (
                    row["date"] is None,
                    row["date"],
                    row["source"] or "",
                    row["number"],
                    start,
                    kind,
                )
                figures.append((order, Figure(kind, value, text, *place)))
        return tuple(figure for _, figure in sorted(figures, key=lambda pair: pair[0]))
