"""This brings the rows of touched clusters, events and stories up to date, a few at a time."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from operator import attrgetter, itemgetter
from typing import Any

from escr_jax.config import NewsConfig
from escr_jax.config.news import RankingSettings
from escr_jax.grouping import Item, numbered
from escr_jax.news.describe.coverage import Source, coverage, first_key
from escr_jax.news.describe.facts import NO_FACTS, event_facts
from escr_jax.news.describe.ranking import (
    cluster_statuses,
    event_importance,
    importance,
    mean_statuses,
)
from escr_jax.news.describe.stories import headline, story_title
from escr_jax.news.describe.votes import Voter
from escr_jax.news.reports import Extent
from escr_jax.progress import progress
from escr_jax.results import Support
from escr_jax.store import articles, keys
from escr_jax.store.corrected_facts import corrected_facts, overruled
from escr_jax.store.database import Database
from escr_jax.store.keys import CLUSTER, CLUSTER_DESCRIPTIONS, EVENT, STORY, Kind
from escr_jax.store.lone_clusters import describe_lone
from escr_jax.store.membership import settle_touched
from escr_jax.store.packing import unpack_report
from escr_jax.text.en import REPORTING_WORDS
from escr_jax.text.words import shortened, title_length

_MENTIONS_AT_ONCE, _TEXTS_KEPT = 5000, 128
_Rows = Sequence[sqlite3.Row]
_dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

_MOST_VOTERS = 100  # At most so many reports or documents are read to describe an event or a story.
_STORY_TITLE_SHARE = 0.5  # An event can name a story if it is in this share of the documents.


def describe_touched(db: Database, config: NewsConfig) -> None:
    """Describes all touched clusters, events and stories, and deletes those that are empty."""
    settle_touched(db, config)
    texts = lru_cache(_TEXTS_KEPT)(partial(articles.read_text, db))
    # A touched cluster may have become lone, or ceased to be.
    db.run(f"DELETE FROM {CLUSTER_DESCRIPTIONS} WHERE number IN touched_clusters")
    db.run(
        """UPDATE stored_clusters SET title_length = NULL
        WHERE number IN touched_clusters AND title_length"""
    )
    describe_lone(db, config)
    for clusters in _touched(db, CLUSTER, "title_length IS NULL"):
        standings = _standings(db, list(clusters.values()), config)
        for (number, rows), (weight, status) in zip(clusters.items(), standings, strict=True):
            key, cells = _description(db, CLUSTER, number, rows, {}, Support(), texts)
            _write_cluster(db, number, {"key": key, "importance": weight, "status": status}, cells)
    for events in _touched(db, EVENT):
        for number, rows in events.items():
            keys.touch_story_of(db, number)
            facts = _facts(db, number, rows, config)
            key, cells = _description(db, EVENT, number, rows, *facts, texts)
            db.update(EVENT.table, number, {"key": key, **cells})
            keys.touch_story_of(db, number)
    for (number,) in db.run("SELECT number FROM touched_stories"):
        _describe_story(db, number)


def _touched(db: Database, kind: Kind, condition: str = "TRUE") -> Iterator[dict[int, _Rows]]:
    """Yields the mentions of touched clusters or events that meet a condition, a few at a time."""
    members, mention_count = dict[int, _Rows](), 0
    numbers = db.column(
        f"""SELECT number FROM touched_{kind.plural} CROSS JOIN {kind.table} USING (number)
        WHERE {condition}"""
    )
    with progress(f"Describing {kind.plural}", len(numbers)) as advance:
        for number in numbers:
            if rows := articles.member_rows(db, kind, number):
                members[number], mention_count = rows, mention_count + len(rows)
            else:
                keys.end(db, kind, number)
            if mention_count > _MENTIONS_AT_ONCE:
                yield members
                members, mention_count = {}, 0
            advance(1)
    if members:
        yield members


def _by_date(row: sqlite3.Row) -> tuple[object, ...]:
    """Returns a sort key by date and then by number, which does not depend on the input's order."""
    return row["date"] is None, row["date"], row["number"]


def _spread(items: Sequence[Item], most: int) -> Sequence[Item]:
    """Returns at most about `most` items: the first ones, and others at even steps."""
    half = (most + 1) // 2
    return items if len(items) <= most else [*items[:half], *items[half :: -(-len(items) // half)]]


def _sample(items: Sequence[Item], language_of: Callable[[Item], str | None]) -> Sequence[Item]:
    """Returns the reports or documents to read, in order, with an English one if there is any."""
    chosen = _spread(range(len(items)), _MOST_VOTERS)
    english = next((n for n, item in enumerate(items) if language_of(item) == "en"), 0)
    return [items[n] for n in sorted({*chosen, english})]


def _standings(
    db: Database, clusters: Sequence[_Rows], config: RankingSettings
) -> Iterable[tuple[float, int | None]]:
    """Returns each cluster's importance and status. The papers' models judge neither."""
    if not clusters[0][0]["judged"]:
        return ((_unjudged_importance(rows), None) for rows in clusters)
    # They are summed in the store's order, as the input's could change the last bit.
    rows = [row for mentions in clusters for row in sorted(mentions, key=itemgetter("number"))]
    labels, (status, prominence) = numbered(row["cluster"] for row in rows), articles.judged(rows)
    originals = dict.fromkeys(row["original"] for row in rows)
    outlets = numbered(
        (articles.document_row(db, original)["source"] or "").casefold() or original
        for original in originals
    )
    means, reports = mean_statuses(status, labels), numbered(row["original"] for row in rows)
    weights = importance(labels, reports, outlets, prominence, means, config).tolist()
    return zip(weights, cluster_statuses(means), strict=True)


def _unjudged_importance(rows: _Rows) -> float:
    """Counts the distinct reports. Between equals, a mere "said" comes last."""
    is_speech = all(row["text"].lower() in REPORTING_WORDS for row in rows)
    return len({row["original"] for row in rows}) - 0.5 * is_speech


def _facts(
    db: Database, event: int, rows: _Rows, config: NewsConfig
) -> tuple[dict[str, Any], Support]:
    """Returns what an event's reports say of it.

    An event from one of the papers' models, or one that an analyst made, may have no report.
    """
    positions: dict[int, dict[Extent, int]] = defaultdict(dict)
    for n, row in enumerate(rows):
        positions[row["document"]][row["start"], row["end"]] = n
    reports = db.run(
        """SELECT report, d.* FROM stored_mentions
        CROSS JOIN stored_reports USING (document, start, end)
        CROSS JOIN stored_documents d ON d.number = document
        WHERE event = ? ORDER BY document, start""",
        event,
    ).fetchall()
    # Of an article's copies, only the earliest votes.
    first_copies: dict[int, int] = {}
    reports = [
        report_row
        for report_row in sorted(reports, key=_by_date)
        if first_copies.setdefault(report_row["original"], report_row["number"])
        == report_row["number"]
    ]
    voters = [
        Voter(
            unpack_report(report_row["report"]),
            report_row["original"],
            articles.day(report_row["date"]),
            positions[report_row["number"]],
            report_row["language"],
        )
        for report_row in reports
    ]
    if not voters:
        judged = {"kind": "other", "status": "happened"} if rows[0]["judged"] else {}
        return NO_FACTS | judged | {"importance": _unjudged_importance(rows)}, Support()
    cells, support = event_facts(_sample(voters, attrgetter("language")), config)
    outlets = [(report["source"] or "").casefold() or report["original"] for report in reports]
    final = cells | corrected_facts(db, event)
    cells["importance"] = event_importance(voters, outlets, final["kind"], final["status"], config)
    return cells, support


def _description(
    db: Database,
    kind: Kind,
    number: int,
    rows: _Rows,
    cells: dict[str, Any],
    support: Support,
    texts: Callable[[int], str],
) -> tuple[str, dict[str, Any]]:
    """Returns the key of a cluster or an event, and its cells with those that its mentions give."""
    documents = sorted({row["number"]: row for row in rows}.values(), key=_by_date)
    with_text = {
        row["number"]
        for row in (*_sample(documents, itemgetter("language")), *(rows[n] for n in support.title))
    }
    by_number = {
        row["number"]: Source(
            articles.as_document(row, texts(row["number"]) if row["number"] in with_text else ""),
            rank,
            row["original"],
        )
        for rank, row in enumerate(documents)
    }
    sources = [by_number[row["number"]] for row in rows]
    mentions = [
        articles.as_mention(row, source.document.id, source.document.text)
        for row, source in zip(rows, sources, strict=True)
    ]
    shown_cells, first, shown = coverage(mentions, sources, support.title)
    salt = "" if kind == CLUSTER else kind.name
    if not (key := keys.key_of(db, kind, number)):
        start, end = mentions[first].start, mentions[first].end
        key = keys.unused(db, first_key(sources[first].document, start, end, salt))
    story_votes = Counter({row["original"]: row["story"] for row in documents}.values())
    support = replace(support, title=support.title or (shown,), sentence=(shown,))
    if kind == EVENT:
        decided, support = overruled(db, number, rows, support)
        cells = cells | decided
    cells = {"title": shortened(shown_cells["sentence"]), **shown_cells, **cells} | {
        "story": max(story_votes, key=lambda story: (story_votes[story], -story)),
        "first_report": documents[0]["number"]
        if documents[0]["date"] or not documents[1:]
        else None,
        "evidence": [getattr(support, name) for name in support.__slots__],
        **_sentence_cells(db, rows[shown], shown_cells["sentence"]),
    }
    return key, {
        name: _dump(cell) if isinstance(cell, tuple | list) else cell
        for name, cell in cells.items()
    }


def _write_cluster(
    db: Database, number: int, cells: dict[str, Any], description: dict[str, Any]
) -> None:
    """Writes a cluster that is not lone. If the view can cut out its title, that is not stored."""
    length = None
    if description["sentence"] is None:
        text = articles.given_text(db, description["sentence_document"])
        length = title_length(text[description["sentence_start"] : description["sentence_end"]])
    db.update(CLUSTER.table, number, cells | {"title_length": length})
    title = None if length else description["title"]
    db.insert(CLUSTER_DESCRIPTIONS, number=number, **description | {"title": title})


def _sentence_cells(db: Database, mention: sqlite3.Row, sentence: str) -> dict[str, object]:
    """Returns where the sentence is, and the sentence itself if it differs from that stretch."""
    document, start, end = mention["number"], mention["sentence_start"], mention["sentence_end"]
    text = articles.given_text(db, document) if mention["characters"] < articles.LONG_TEXT else None
    is_plain = text and articles.sql_can_cut(text) and sentence == text[start:end]
    return {
        "sentence": None if is_plain else sentence,
        "sentence_document": document,
        "sentence_start": start,
        "sentence_end": end,
    }


def _describe_story(db: Database, number: int) -> None:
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
            AND verdict IS NOT 'reject'
            ORDER BY importance DESC LIMIT 1
        )""",
        number,
    ).fetchone()
    event_title, distinct_documents, in_story = main or (None, 0, 0)
    names_story = main and distinct_documents > 1 and in_story >= _STORY_TITLE_SHARE * len(rows)
    voters = []
    for row in _sample(rows, itemgetter("language")):
        has_headline = headline(articles.as_document(row))
        text = "" if has_headline else articles.read_text(db, row["number"])
        voters.append(articles.as_document(row, text))
    dates = [row["date"] for row in rows if row["date"]]
    cells = {
        "key": keys.key_of(db, STORY, number)
        or keys.unused(db, f"s-{rows[0]['digest'][:6].hex()}"),
        "title": story_title(voters, event_title if names_story else None),
        "documents": len(rows),
        "first_date": min(dates, default=None),
        "last_date": max(dates, default=None),
    }
    db.update("stored_stories", number, cells)
