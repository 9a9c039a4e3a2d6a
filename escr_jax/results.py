"""Defines what a model predicts, and turns it into the rows of tables."""

import datetime
import html
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeAlias

from escr_jax.corpus import Document, Mention, Name, Skipped
from escr_jax.grouping import Item
from escr_jax.kinds import TOLLS

# The columns that an analyst can correct.
PLACE_FACTS = ("place", "region", "country", "latitude", "longitude", "precision")
FACTS = ("title", "kind", "status", "date", *PLACE_FACTS, *TOLLS, "actors", "victims")
CONFIRM, REJECT = "confirm", "reject"
# A result is of a run with no store, of what an addition changed, or of a store as it stands.
Scope: TypeAlias = Literal["run", "addition", "store"]

_NOTEBOOK_ROWS = 20
_NOTEBOOK_COLUMNS = ("title", "kind", "date", "place", "country", "dead", "injured", "documents")
_NOTEBOOK_MARKS = ("corrected", "verdict")


@dataclass(frozen=True, slots=True)
class Figure:
    """This is a number that one report gives for an event."""

    kind: str  # a toll, such as dead, or dollars, pounds or euros
    value: int | float
    text: str  # as the report words it: "at least 12 people died"
    doc: Name
    start: int
    end: int
    source: str | None
    date: datetime.date | None  # of the report
    mention: int  # the index in the event's mentions of the one that ties it to the event


@dataclass(frozen=True, slots=True)
class Support:
    """These are the mentions that gave each fact, as indices in the event's, surest first."""

    title: tuple[int, ...] = ()
    sentence: tuple[int, ...] = ()
    date: tuple[int, ...] = ()
    place: tuple[int, ...] = ()
    actors: tuple[tuple[int, ...], ...] = ()  # for each actor
    victims: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True, slots=True)
class Lookalike:
    """This is another event of a store that is likely to be the same happening."""

    key: str
    title: str
    date: str | None
    place: str | None


@dataclass(frozen=True, slots=True, repr=False)
class Cluster:
    """These are mentions that could stand in for each other.

    Its title, date, place and actors are its event's.
    """

    id: int
    label: str
    sentence: str
    mentions: tuple[Mention, ...]
    documents: int = 1
    distinct_documents: int = 1  # copies of one article count once
    sources: int = 0
    first_date: datetime.date | None = None
    last_date: datetime.date | None = None
    story: int | None = None  # that of most of its documents
    status: str | None = None  # happened, planned, reported speech or not actual
    key: str | None = None
    title: str | None = None
    date: str | None = None  # when it happened: YYYY-MM-DD, YYYY-MM or YYYY
    place: str | None = None
    country: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    actors: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()  # by the day of their report
    source_names: tuple[str, ...] = ()  # by the day of their first report
    first_report: Name | None = None
    evidence: Support = Support()
    # Only a store fills these in.
    change: str | None = None  # in the latest addition: new, grew, merged, split or same
    former_keys: tuple[str, ...] = ()  # of those that were merged into it
    event: int | None = None  # the id of the event that holds it

    def __repr__(self) -> str:
        facts = "".join(f", {fact}" for fact in (self.date, self.place) if fact)
        size = f"{len(self.mentions)} mentions in {self.documents} documents"
        return f"<{type(self).__name__} {self.id}: {self.title or self.label!r}{facts}; {size}>"


@dataclass(frozen=True, slots=True, repr=False)
class Event(Cluster):
    """This is one row of a dataset: a happening with its own day, place and people.

    It holds one or more clusters, and has the id of its main one. A toll of None is not reported.
    """

    clusters: tuple[int, ...] = ()
    kind: str | None = None
    region: str | None = None
    precision: str | None = None  # what the coordinates are of: town, region or country
    dead: int | None = None
    injured: int | None = None
    missing: int | None = None
    displaced: int | None = None
    arrested: int | None = None
    participants: int | None = None
    victims: tuple[str, ...] = ()
    confidence: float | None = None  # the probability that the row is one real event
    # Only a store fills these in.
    corrected: tuple[str, ...] = ()  # the facts that an analyst set, and "mentions" if any moved
    verdict: str | None = None  # an analyst's: confirm or reject
    revision: str | None = None  # by which `Store.apply` tells which cells were edited
    gained: tuple[Name, ...] = ()  # the ids of its documents that the latest addition brought
    likely_duplicates: tuple[Lookalike, ...] = ()  # The likeliest is first.


@dataclass(frozen=True)
class Change:
    """This is one cell of an event that a correction has changed."""

    key: str
    title: str
    column: str  # a fact, verdict or duplicate_of
    before: Any
    after: Any


@dataclass(frozen=True)
class Story:
    """These are the documents on one piece of news and its follow-ups. Story 0 is the largest."""

    id: int
    title: str
    documents: int
    first_date: datetime.date | None = None
    last_date: datetime.date | None = None
    # From a store.
    key: str | None = None
    former_keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reiterable(Generic[Item]):
    """This iterable can be read many times, because it calls `items` for each pass."""

    items: Callable[[], Iterator[Item]]

    def __iter__(self) -> Iterator[Item]:
        return self.items()


class Result(Protocol):
    """This is a clustering that need not be in memory. Each part can be read many times."""

    @property
    def clusters(self) -> Iterable[Cluster]: ...
    @property
    def events(self) -> Iterable[Event]: ...
    @property
    def skipped(self) -> Iterable[Skipped]: ...
    @property
    def documents(self) -> Iterable[Document]: ...
    @property
    def stories(self) -> Iterable[Story]: ...
    @property
    def rejected(self) -> Iterable[Event]: ...
    @property
    def scope(self) -> Scope: ...


@dataclass(frozen=True, repr=False)
class Clustering:
    """This is what a model predicts.

    A mention is in exactly one cluster, and a cluster is in at most one event.
    """

    clusters: tuple[Cluster, ...]
    skipped: tuple[Skipped, ...] = ()
    documents: tuple[Document, ...] = ()
    stories: tuple[Story, ...] = ()
    events: tuple[Event, ...] = ()  # The most important is first.
    rejected: tuple[Event, ...] = ()  # by an analyst, and so not among the events
    scope: Scope = "run"

    def __repr__(self) -> str:
        parts = ("events", "clusters", "documents", "stories", "skipped")
        return f"<Clustering: {', '.join(f'{len(getattr(self, name))} {name}' for name in parts)}>"

    def _repr_html_(self) -> str:
        """Returns the first events as a table, which a notebook shows."""

        def row(tag: str, cells: Iterable[object]) -> str:
            texts = (html.escape("" if cell is None else str(_joined(cell))) for cell in cells)
            return f"<tr>{''.join(f'<{tag}>{text}</{tag}>' for text in texts)}</tr>"

        shown = self.events[:_NOTEBOOK_ROWS]
        columns = _NOTEBOOK_COLUMNS + _NOTEBOOK_MARKS * (self.scope != "run")
        rows = (row("td", (getattr(event, name) for name in columns)) for event in shown)
        caption = f"<caption>{html.escape(repr(self).strip('<>'))}</caption>"
        # The classes keep a notebook from setting what lies between two dollar signs as a formula.
        table = '<table class="tex2jax_ignore mathjax_ignore">'
        return f"{table}{caption}{row('th', columns)}{''.join(rows)}</table>"

    def records(self) -> list[dict[str, Any]]:
        """Returns a row for each mention, as `pandas.DataFrame` takes them."""
        return list(mention_records(self))

    def event_records(self) -> list[dict[str, Any]]:
        """Returns a row for each event, as in the file of `--events`."""
        return list(event_records(self))


SENTENCE_COLUMNS = ("cluster", "doc", "sentence_no", "sentence")
MENTION_COLUMNS = (
    *("cluster", "label", "story", "doc", "start", "end", "text", "sentence"),
    *("title", "date", "source", "url"),
)


def mention_records(result: Clustering) -> Iterator[dict[str, Any]]:
    documents = {document.id: document for document in result.documents}
    for cluster in result.clusters:
        yield from (
            _record(cluster, mention, documents.get(mention.doc)) for mention in cluster.mentions
        )


def _record(cluster: Cluster, mention: Mention, document: Document | None) -> dict[str, Any]:
    if document is None:
        return dict(
            zip(
                SENTENCE_COLUMNS,
                (cluster.id, mention.doc, mention.sentence_no, mention.text),
                strict=True,
            )
        )
    sentence = document.text[slice(*mention.sentence_span or (mention.start, mention.end))]
    row = (
        cluster.id,
        cluster.label,
        cluster.story,
        mention.doc,
        mention.start,
        mention.end,
        mention.text,
        sentence,
    )
    document_cells = (document.title, document.date, document.source, document.url)
    return dict(zip(MENTION_COLUMNS, row + document_cells, strict=True))


EVENT_COLUMNS = (
    *("id", "key", "title", "date", "place", "country", "latitude", "longitude", "actors"),
    *("status", "label", "sentence", "story", "documents", "distinct_documents", "sources"),
    *("source_names", "first_date", "last_date", "first_report", "first_source", "story_title"),
    *("mentions", "dead", "injured", "missing", "figures", "change", "former_keys"),
    *("kind", "region", "precision", "displaced", "arrested", "participants", "victims"),
    *("confidence", "clusters", "corrected"),
)
STORE_COLUMNS = ("revision", "verdict", "duplicate_of")


def event_columns(result: Result) -> tuple[str, ...]:
    """Returns the columns of the events file. A store's has those that corrections need."""
    return EVENT_COLUMNS if result.scope == "run" else EVENT_COLUMNS + STORE_COLUMNS


def event_records(result: Clustering) -> Iterator[dict[str, Any]]:
    sources: dict[Name | None, str | None] = {
        document.id: document.source for document in result.documents
    }
    titles: dict[int | None, str] = {story.id: story.title for story in result.stories}
    columns = event_columns(result)
    for event in result.events:
        derived = {
            "first_source": sources.get(event.first_report),
            "story_title": titles.get(event.story),
            "mentions": len(event.mentions),
            "figures": tuple(dict.fromkeys(map(_cited, event.figures))),
            "duplicate_of": None,
        }
        cells = (derived[name] if name in derived else getattr(event, name) for name in columns)
        yield dict(zip(columns, map(_joined, cells), strict=True))


def _joined(cell: object) -> object:
    return "; ".join(map(str, cell)) if isinstance(cell, tuple) else cell


def _cited(figure: Figure) -> str:
    report = ", ".join(str(part) for part in (figure.source or figure.doc, figure.date) if part)
    return f"{figure.value} {figure.kind} ({report or figure.doc})"
