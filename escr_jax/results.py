"""What a model predicts, and its rows."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol

from escr_jax.corpus import Document, Mention, Name, Skipped
from escr_jax.grouping import Item


@dataclass(frozen=True, slots=True)
class Figure:
    """A number that one report gives for an event."""

    kind: str  # dead, injured, missing, displaced, arrested, dollars, pounds or euros
    value: int | float
    text: str  # as the report words it: "at least 12 people died"
    doc: Name
    start: int
    end: int
    source: str | None
    date: datetime.date | None  # of the report
    mention: int  # the one that ties it to the event, by its position in the event's mentions


@dataclass(frozen=True, slots=True)
class Support:
    """The mentions that gave each fact, by their positions in the event's. The surest is first."""

    title: tuple[int, ...] = ()
    sentence: tuple[int, ...] = ()
    date: tuple[int, ...] = ()
    place: tuple[int, ...] = ()
    actors: tuple[tuple[int, ...], ...] = ()  # for each


@dataclass(frozen=True, slots=True)
class Cluster:
    """One event, and every mention of it."""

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
    # From a store.
    change: str | None = None  # in the latest addition: new, grew, merged, split or same
    former_keys: tuple[str, ...] = ()  # of the events that were merged into it


@dataclass(frozen=True)
class Story:
    """The documents on one piece of news and its direct follow-ups. Story 0 is the largest."""

    id: int
    title: str
    documents: int
    first_date: datetime.date | None = None
    last_date: datetime.date | None = None
    # From a store.
    key: str | None = None
    former_keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Again(Generic[Item]):
    """An iterable that starts anew each time."""

    items: Callable[[], Iterator[Item]]

    def __iter__(self) -> Iterator[Item]:
        return self.items()


class Result(Protocol):
    """A clustering that need not be in memory. Each part can be gone through many times."""

    @property
    def clusters(self) -> Iterable[Cluster]: ...
    @property
    def skipped(self) -> Iterable[Skipped]: ...
    @property
    def documents(self) -> Iterable[Document]: ...
    @property
    def stories(self) -> Iterable[Story]: ...


@dataclass(frozen=True)
class Clustering:
    """What a model predicts: each mention is in exactly one cluster."""

    clusters: tuple[Cluster, ...]
    skipped: tuple[Skipped, ...] = ()
    documents: tuple[Document, ...] = field(default=(), repr=False)
    stories: tuple[Story, ...] = field(default=(), repr=False)

    def records(self) -> list[dict[str, Any]]:
        """A row for each mention, as `pandas.DataFrame` takes them."""
        return list(mention_records(self))

    def event_records(self) -> list[dict[str, Any]]:
        """A row for each event, as in the file of `--events`."""
        return list(event_records(self))


SENTENCE_COLUMNS = ("cluster", "doc", "sentence_no", "sentence")
MENTION_COLUMNS = (
    *("cluster", "label", "story", "doc", "start", "end", "text", "sentence"),
    *("title", "date", "source", "url"),
)


def mention_records(result: Clustering) -> Iterator[dict[str, Any]]:
    documents = {document.id: document for document in result.documents}
    for cluster in result.clusters:
        yield from (_record(cluster, m, documents.get(m.doc)) for m in cluster.mentions)


def _record(cluster: Cluster, m: Mention, document: Document | None) -> dict[str, Any]:
    if document is None:
        return dict(zip(SENTENCE_COLUMNS, (cluster.id, m.doc, m.sentence_no, m.text), strict=True))
    sentence = document.text[slice(*m.sentence_span or (m.start, m.end))]
    row = (cluster.id, cluster.label, cluster.story, m.doc, m.start, m.end, m.text, sentence)
    about = (document.title, document.date, document.source, document.url)
    return dict(zip(MENTION_COLUMNS, row + about, strict=True))


_TOLLS = ("dead", "injured", "missing")
_OWN_COLUMNS = (
    *("id", "key", "title", "date", "place", "country", "latitude", "longitude", "actors"),
    *("status", "label", "sentence", "story", "documents", "distinct_documents", "sources"),
    *("source_names", "first_date", "last_date", "first_report"),
)
EVENT_COLUMNS = (
    *(*_OWN_COLUMNS, "first_source", "story_title", "mentions", *_TOLLS, "figures"),
    *("change", "former_keys"),
)


def event_records(result: Clustering) -> Iterator[dict[str, Any]]:
    sources: dict[Name | None, str | None] = {d.id: d.source for d in result.documents}
    titles: dict[int | None, str] = {story.id: story.title for story in result.stories}
    for event in result.clusters:
        row = [getattr(event, name) for name in _OWN_COLUMNS]
        row += [sources.get(event.first_report), titles.get(event.story), len(event.mentions)]
        row += [latest_figure(event, kind) for kind in _TOLLS]
        row += [tuple(dict.fromkeys(map(_cited, event.figures))), event.change, event.former_keys]
        cells = ("; ".join(cell) if isinstance(cell, tuple) else cell for cell in row)
        yield dict(zip(EVENT_COLUMNS, cells, strict=True))


def latest_figure(event: Cluster, kind: str) -> int | float | None:
    """The newest that is well borne out: by a third as many reports as the commonest has."""
    given = {(f.value, f.doc): f.date for f in event.figures if f.kind == kind}
    votes = Counter(value for value, _ in given)
    least = max(votes.values(), default=0) / 3
    since: dict[int | float, str] = {}
    for (value, _), day in given.items():
        since.setdefault(value, str(day or ""))
    borne = (value for value in votes if votes[value] >= least)
    return max(borne, key=lambda value: (since[value], votes[value], value), default=None)


def _cited(figure: Figure) -> str:
    report = ", ".join(str(part) for part in (figure.source or figure.doc, figure.date) if part)
    return f"{figure.value} {figure.kind} ({report or figure.doc})"
