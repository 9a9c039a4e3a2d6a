"""Bring the rows of touched events, documents and stories up to date, a few at a time."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple
from functools import lru_cache, partial
from operator import itemgetter

from escr_jax.config import NewsConfig
from escr_jax.grouping import Item, numbered
from escr_jax.news.describe.figures import Named, attached, standing
from escr_jax.news.describe.ranking import event_statuses, importance, mean_statuses
from escr_jax.news.describe.statements import Reader, Report
from escr_jax.news.describe.stories import story_title
from escr_jax.news.describe.summary import Bare, Keys, described
from escr_jax.progress import progress
from escr_jax.results import Cluster
from escr_jax.store import articles, keys
from escr_jax.store.articles import day_text
from escr_jax.store.database import Database
from escr_jax.store.keys import EVENT, STORY
from escr_jax.text.keywords import REPORTING_WORDS

_MENTIONS_AT_ONCE, _TEXTS_KEPT = 5000, 128
_LONG_TEXT = 50_000  # characters. SQLite takes too long to cut each sentence out of more.
_FACTS = """status title label date place country latitude longitude documents distinct_documents
sources""".split()  # noqa: SIM905
_Rows = Sequence[sqlite3.Row]
_dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def describe_touched(db: Database, config: NewsConfig) -> None:
    """One that has no member left ends."""
    text = lru_cache(_TEXTS_KEPT)(partial(articles.read_text, db))
    reader = Reader()
    for events in _touched_events(db):
        _describe_events(db, events, text, reader, config)
    for (number,) in db.run("SELECT number FROM touched_documents"):
        _attach_figures(db, number, config)
    for (number,) in db.run("SELECT number FROM touched_stories"):
        _describe_story(db, number, config)


def _touched_events(db: Database) -> Iterator[dict[int, _Rows]]:
    events, mentions = dict[int, _Rows](), 0
    with progress("Describing", db.value("SELECT count(*) FROM touched_events")) as advance:
        for (number,) in db.run("SELECT number FROM touched_events"):
            if rows := articles.event_rows(db, number):
                events[number], mentions = rows, mentions + len(rows)
            else:
                keys.end(db, EVENT, number)
            if mentions > _MENTIONS_AT_ONCE:
                yield events
                events, mentions = {}, 0
            advance(1)
    if events:
        yield events


def _by_date(row: sqlite3.Row) -> tuple[object, ...]:
    """Within a day the numbers decide, which were given in an order that is not the input's."""
    return row["date"] is None, row["date"], row["number"]


def _spread(items: Sequence[Item], most: int) -> Sequence[Item]:
    """The first ones, and others at even steps."""
    half = (most + 1) // 2
    return items if len(items) <= most else [*items[:half], *items[half :: -(-len(items) // half)]]


def _describe_events(
    db: Database,
    events: dict[int, _Rows],
    text: Callable[[int], str],
    reader: Reader,
    config: NewsConfig,
) -> None:
    names = Keys()
    standings = _standings(db, list(events.values()), config)
    for (number, rows), (weight, status) in zip(events.items(), standings, strict=True):
        event = described(_bare(number, rows, status, text, config), reader, names, config)
        _write_event(db, event, rows, weight)


def _standings(
    db: Database, events: Sequence[_Rows], config: NewsConfig
) -> Iterable[tuple[float, str | None]]:
    """Returns each event's importance and status. The papers' models judge neither."""
    if not events[0][0]["judged"]:
        return ((_unjudged_importance(rows), None) for rows in events)
    # They are summed in the store's order, as the input's could change the last bit.
    rows = [row for mentions in events for row in sorted(mentions, key=itemgetter("number"))]
    labels, (status, prominence) = numbered(row["event"] for row in rows), articles.judged(rows)
    originals = dict.fromkeys(row["original"] for row in rows)
    outlets = numbered(
        (articles.document_row(db, n)["source"] or "").casefold() or n for n in originals
    )
    means, reports = mean_statuses(status, labels), numbered(row["original"] for row in rows)
    weights = importance(labels, reports, outlets, prominence, means, config).tolist()
    return zip(weights, event_statuses(means), strict=True)


def _unjudged_importance(rows: _Rows) -> float:
    """Counts the distinct reports. Between equals, a mere "said" comes last."""
    is_speech = all(row["text"].lower() in REPORTING_WORDS for row in rows)
    return len({row["original"] for row in rows}) - 0.5 * is_speech


def _bare(
    number: int, rows: _Rows, status: str | None, text: Callable[[int], str], config: NewsConfig
) -> Bare:
    documents = sorted({row["number"]: row for row in rows}.values(), key=_by_date)
    voters = {row["number"] for row in _spread(documents, config.voters)}
    reports = {}
    for rank, row in enumerate(documents):
        document = articles.as_document(row, text(row["number"]) if row["number"] in voters else "")
        reports[row["number"]] = Report(document, rank, row["original"])
    votes = Counter({row["original"]: row["story"] for row in documents}.values())
    story = max(votes, key=lambda story: (votes[story], -story))
    sources = [reports[row["number"]] for row in rows]
    mentions = tuple(
        articles.as_mention(row, report.document.id, report.document.text)
        for row, report in zip(rows, sources, strict=True)
    )
    return Bare(number, mentions, sources, story, status)


def _write_event(db: Database, event: Cluster, rows: _Rows, weight: float) -> None:
    shown = rows[event.evidence.sentence[0]]
    start, end = shown["sentence_start"], shown["sentence_end"]
    cut = "SELECT substr(text, ?, ?) FROM stored_texts WHERE document = ?"
    plain = shown["characters"] < _LONG_TEXT and event.sentence == db.value(
        cut, start + 1, end - start, shown["number"]
    )
    first = next((r["number"] for r in rows if articles.name_of(r) == event.first_report), None)
    cells = {name: getattr(event, name) for name in _FACTS} | {
        "key": keys.key_of(db, EVENT, event.id) or keys.unused(db, event.key or ""),
        "story": event.story,
        "importance": weight,
        "sentence": None if plain else event.sentence,
        "sentence_document": shown["number"],
        "sentence_start": start,
        "sentence_end": end,
        "first_date": day_text(event.first_date),
        "last_date": day_text(event.last_date),
        "first_report": first,
        "actors": _dump(event.actors),
        "source_names": _dump(event.source_names),
        "evidence": _dump(astuple(event.evidence)),
    }
    keys.touch_story_of(db, event.id)
    db.update("stored_events", event.id, cells)
    db.touch("stories", event.story or 0)


def _attach_figures(db: Database, number: int, config: NewsConfig) -> None:
    document = articles.read_document(db, number)
    mentions = document.mentions or ()
    events = db.run(
        """SELECT event, distinct_documents, status, place
        FROM stored_mentions JOIN stored_events ON number = event
        WHERE document = ? ORDER BY start, end""",
        number,
    )
    named = [
        Named(mentions[k], event, k, standing(reports, status), place)
        for k, (event, reports, status, place) in enumerate(events)
    ]
    for _, f in attached(document, named, config.figure_halving):
        m = mentions[f.mention]
        cells = number, m.start, m.end, f.kind, float(f.value), f.text, f.start, f.end
        db.run("INSERT INTO stored_figures VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *cells)


def _describe_story(db: Database, number: int, config: NewsConfig) -> None:
    rows = sorted(db.run("SELECT * FROM stored_documents WHERE story = ?", number), key=_by_date)
    if not rows:
        keys.end(db, STORY, number)
        return
    main = db.run(
        """SELECT coalesce(own_title, title), distinct_documents, (
            SELECT count(DISTINCT document)
            FROM stored_mentions JOIN stored_documents d ON d.number = document
            WHERE event = e.number AND d.story = e.story
        ) FROM stored_events e WHERE number = (
            SELECT number FROM stored_events
            WHERE story = ? AND coalesce(status, 'happened') IN ('happened', 'planned')
            ORDER BY importance DESC LIMIT 1
        )""",
        number,
    ).fetchone()
    wide = main and main[1] > 1 and main[2] >= config.story_title_share * len(rows)
    voters = [
        articles.as_document(row, "" if row["title"] else articles.read_text(db, row["number"]))
        for row in _spread(rows, config.voters)
    ]
    dates = [row["date"] for row in rows if row["date"]]
    cells = {
        "key": keys.key_of(db, STORY, number)
        or keys.unused(db, f"s-{rows[0]['digest'][:6].hex()}"),
        "title": story_title(voters, main[0] if wide else None),
        "documents": len(rows),
        "first_date": min(dates, default=None),
        "last_date": max(dates, default=None),
    }
    db.update("stored_stories", number, cells)
