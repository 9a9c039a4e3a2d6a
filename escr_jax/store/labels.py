"""This turns an analyst's corrections into training data, for both linking and reading.

An analyst gives a fact's value, and the reader learns from the words that state it, so those are
looked for in each article of the event.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from escr_jax.corpus import Document
from escr_jax.grouping import group
from escr_jax.kinds import TOLLS
from escr_jax.news.reports import Extent, Report
from escr_jax.places.gazetteer import Place, places_named
from escr_jax.places.spelling import bare
from escr_jax.results import CONFIRM, FACTS, REJECT
from escr_jax.store import articles
from escr_jax.store.database import Database
from escr_jax.store.edits.rows import stored_row
from escr_jax.store.packing import unpack_report
from escr_jax.text.foreign_numbers import foreign_count_at
from escr_jax.text.foreign_times import find_foreign_times, foreign_period_at
from escr_jax.text.numbers import count_at
from escr_jax.text.times import Period, find_times, resolve
from escr_jax.text.words import split_words

_LARGEST_UNSTATED = 5  # A toll up to this is often told without its number.
_NO_COUNT = re.compile(r"[-:/]\w| ?[ap]\.?m\b| years?\b", re.I)  # after an age or an hour
_BEFORE_AGE = re.compile(r"\bage[ds]? $", re.I)


def labelled(db: Database) -> Iterator[dict[str, Any]]:
    """Yields the documents of corrected events.

    Each has all its mentions, or training would take the others for words that name no event.
    """
    numbers = db.column(
        """SELECT DISTINCT document FROM stored_events e
        CROSS JOIN stored_mentions ON event = number WHERE e.corrected ORDER BY document"""
    )
    for number in numbers:
        row = articles.document_row(db, number)
        mentions = db.run(
            f"""SELECT start, end, {articles.MENTION_TEXT} AS text, c.key AS cluster,
            CASE WHEN e.verdict IS NOT 'reject' THEN e.key END AS event, m.corrected
            FROM stored_mentions m JOIN stored_clusters c ON c.number = m.cluster
            LEFT JOIN stored_events e ON e.number = m.event
            WHERE document = ? ORDER BY start, end""",
            number,
        )
        yield {
            "id": articles.name_of(row),
            **{key: row[key] for key in ("title", "date", "source", "url")},
            "text": articles.given_text(db, number),
            "mentions": [
                dict(mention) | {"corrected": bool(mention["corrected"])} for mention in mentions
            ],
            **_report_labels(db, number),
        }


def _report_labels(db: Database, number: int) -> dict[str, list[Any]]:
    """Returns a document's corrected `events`, and the mentions of its `rejected` ones."""
    document, events, rejected = articles.read_document(db, number), [], []
    stored = db.column("SELECT report FROM stored_reports WHERE document = ?", number)
    reports = list(map(unpack_report, stored))
    rows = db.run(
        """SELECT m.*, e.key, e.verdict FROM stored_mentions m
        JOIN stored_events e ON e.number = m.event
        WHERE document = ? AND e.corrected ORDER BY start, end""",
        number,
    ).fetchall()
    for mentions in group(rows, (row["event"] for row in rows)):
        account = _Account(document, mentions, reports)
        if mentions[0]["verdict"] == REJECT:
            rejected += account.shifted((mention["start"], mention["end"]) for mention in mentions)
        elif (
            account.reports
            or any(mention["corrected"] for mention in mentions)
            or _is_unread(db, mentions)
        ):
            events.append(account.label(stored_row(db, mentions[0]["key"])))
    return {"events": events, "rejected": rejected}


def _is_unread(db: Database, mentions: Sequence[sqlite3.Row]) -> bool:
    """Tells whether their event has no report at all, as when an analyst made it of a cluster."""
    query = """SELECT 1 FROM stored_mentions JOIN stored_reports USING (document, start, end)
        WHERE event = ?"""
    return not db.value(query, mentions[0]["event"])


class _Account:
    """This is what one article says of one event.

    Its offsets count through the title, a line break and the text.
    """

    def __init__(
        self, document: Document, mentions: Sequence[sqlite3.Row], reports: Iterable[Report]
    ) -> None:
        self._document, title = document, document.title or ""
        self._language = document.language or "en"
        self._text, self._text_start = f"{title}\n{document.text}", len(title) + 1
        extents = {(mention["start"], mention["end"]): mention for mention in mentions}
        self.reports = [report for report in reports if report.mentions[0] in extents]
        self._is_main = any(report.is_main for report in self.reports)
        # The other mentions only follow their clusters, and are the least sure.
        reported = {extent for report in self.reports for extent in report.mentions}
        kept = [
            mention for span, mention in extents.items() if span in reported or mention["corrected"]
        ] or mentions
        self._mentions = self.shifted((mention["start"], mention["end"]) for mention in kept)
        sentences = self.shifted(
            {(mention["sentence_start"], mention["sentence_end"]) for mention in kept}
        )
        self._sentences = [[0, len(title)]] * self._is_main + sentences

    def shifted(self, extents: Iterable[Extent]) -> list[list[int]]:
        return sorted([start + self._text_start, end + self._text_start] for start, end in extents)

    def label(self, event: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the labelled event. Confirming labels its kind, day, place and tolls."""
        vouched = FACTS if event["verdict"] == CONFIRM else event["corrections"]
        label = {"slug": event["key"], "main": self._is_main, "status": event["status"]}
        label["mentions"] = self._mentions
        if "kind" in vouched:
            label["kind"] = event["kind"]
        # Where no words of this article state a fact, only a correction says that others are wrong.
        for name, fact, label_of in (("day", "date", self._day), ("place", "place", self._place)):
            if fact in vouched and (
                (value := label_of(event))["spans"] or fact in event["corrections"]
            ):
                label[name] = value
        for toll in TOLLS:
            if toll in vouched and (figure := self._toll(event, toll)):
                label[toll] = figure
        for role in ("title", "actors", "victims"):
            names = [event[role]] if role == "title" else event[role]
            if role in event["corrections"] and (spans := self._occurrences(names)):
                label[role] = spans
        return label

    def _occurrences(self, names: Iterable[str | None]) -> list[list[int]]:
        patterns = (r"\s+".join(map(re.escape, name.split())) for name in names if name)
        searches = (
            re.finditer(rf"(?<!\w){pattern}(?!\w)", self._text, re.I) for pattern in patterns
        )
        return sorted(map(list, {match.span() for matches in searches for match in matches}))

    def _day(self, event: Mapping[str, Any]) -> dict[str, Any]:
        """Labels the phrases that mean the event's date, if possible those beside its mentions."""
        date, tense = event["date"], "future" if event["status"] == "planned" else "past"
        spans = [
            span
            for span, period in self._periods(tense)
            if date
            and period
            and all(str(day).startswith(date) for day in (period.first, period.last))
        ]
        near = [
            span for span in spans if any(start <= span[0] < end for start, end in self._sentences)
        ]
        return {"spans": near or spans, "value": date}

    def _periods(self, tense: Any) -> Iterator[tuple[list[int], Period | None]]:
        """Yields each phrase for a day, with the days that it means."""
        text, language, today = self._text, self._language, self._document.date
        if language == "en":
            yield from ((list(p.span()), resolve(p, today, tense)) for p in find_times(text))
            return
        for phrase in find_foreign_times(text, language, {}):
            period = foreign_period_at(
                text[phrase.start : phrase.end], 0, language, {}, today, tense
            )
            yield [phrase.start, phrase.end], period

    def _meanings(self, name: str) -> list[Place]:
        if self._language == "en":
            return [place for place, _ in places_named(name)]
        from escr_jax.places.foreign import places_called  # Its libraries are slow to import.

        return [match.place for match in places_called(name, self._language)]

    def _place(self, event: Mapping[str, Any]) -> dict[str, Any]:
        """Labels the names of the place and of its areas, also as the reports spell them."""
        place, region, country = (event[name] for name in ("place", "region", "country"))
        spellings = [
            claim.value
            for report in self.reports
            for claim in report.names
            for meant in self._meanings(claim.value)
            if meant.country == country
            and bare(meant.name) in ((place,) if meant.level == "town" else (region, country))
        ]
        spans = self._occurrences([place, region, country, *spellings])
        codes = (
            namesake.country_code
            for namesake, _ in places_named(country or "")
            if namesake.level == "country"
        )
        town = place if event["precision"] == "town" or place not in (region, country) else None
        return {
            "spans": [span for span in spans if not self._text[span[0]].islower()],
            "value": [town, region, next(codes, None)],
        }

    def _toll(self, event: Mapping[str, Any], toll: str) -> dict[str, Any] | None:
        """Returns a toll's label, unless the article may have had a truthful figure of its own.

        A toll changes over the days, and so holds for an early article only if that bears it out.
        """
        people = event[toll] or 0
        spans = [span for span, value in self._counts() if people and value == people]
        claims = [claims[0] for report in self.reports if (claims := report.tolls.get(toll))]
        people_read = next((claim.value for claim in claims if claim.weight > 0.5), 0)
        is_latest = articles.day_text(self._document.date) == event["last_date"]
        # Only the dead count here, since the injured can die and so become fewer.
        is_too_high = toll == "dead" and people_read > people
        is_unstated = people <= _LARGEST_UNSTATED and (is_latest or is_too_high)
        if not (spans or people_read == people or is_unstated):
            return None
        if people_read == people or any(event[other] == people for other in TOLLS if other != toll):
            # In "two dead and two hurt", only the reader can tell which number is which.
            figures = (
                figure
                for report in self.reports
                for figure in report.figures
                if figure.kind == toll
            )
            stated = self.shifted((figure.start, figure.end) for figure in figures)
            spans = [span for span in spans if any(start <= span[0] < end for start, end in stated)]
        return {"spans": spans, "value": event[toll]}

    def _counts(self) -> Iterator[tuple[list[int], float]]:
        """Yields the numbers in the event's sentences that could count people."""
        dates = [span for span, _ in self._periods(None)]
        for start, end in self._sentences:
            sentence = self._text[start:end]
            for offset in split_words(sentence).starts:
                if self._language == "en":
                    amount = count_at(sentence, offset)
                else:
                    amount = foreign_count_at(sentence, offset, self._language, {})
                if not amount or amount.start != offset or _NO_COUNT.match(sentence, amount.end):
                    continue
                is_age = _BEFORE_AGE.search(sentence, 0, offset)
                if not is_age and not any(first <= start + offset < last for first, last in dates):
                    yield [start + amount.start, start + amount.end], amount.value
