"""Checks a row's `confidence`, which claims to be the probability that it is one real event."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from benchmarks.coded_events.scores import incident_of_articles, main_events
from benchmarks.coded_events.tallies import NO_VALUE, share, with_interval
from benchmarks.real_news.articles import Row
from benchmarks.real_news.scores import happenings_by_row
from escr_jax.formats.outputs.tables import markdown_table

_BIN_EDGES = (0.5, 0.7, 0.9)
_BIN_NAMES = ("<0.5", "0.5-0.7", "0.7-0.9", ">=0.9")
_LEAST_PURITY = 0.8


@dataclass(frozen=True)
class JudgedRow:
    """This is a row of which the labels can tell whether it is one real event."""

    confidence: float
    is_one_event: bool


def judge_by_incidents(incidents: Sequence[Row], prediction: Row) -> list[JudgedRow]:
    """Judges each row that is some article's main event.

    The row is one real event if all those articles are of one incident.
    """
    incident_of = incident_of_articles(incidents)
    incidents_in_row = defaultdict(set)
    for doc, event_id in main_events(prediction).items():
        incidents_in_row[event_id].add(incident_of[doc])
    return [
        JudgedRow(row["confidence"], len(incidents_in_row[row["id"]]) == 1)
        for row in prediction["events"]
        if row["id"] in incidents_in_row and row["confidence"] is not None
    ]


def judge_by_words(period: Row, prediction: Row) -> list[JudgedRow]:
    """Judges each row that holds a labelled word of national news.

    The row is one real event if at least 80% of those words are of one happening.
    """
    judged = []
    for position, happenings in sorted(happenings_by_row(period, prediction).items()):
        confidence = prediction["events"][position]["confidence"]
        counts = Counter(happening for happening in happenings if happening)
        purity = max(counts.values(), default=0) / len(happenings)
        if confidence is not None:
            judged.append(JudgedRow(confidence, purity >= _LEAST_PURITY))
    return judged


def calibration_table(title: str, judged: Sequence[JudgedRow]) -> str:
    """Returns a table that sets the mean confidence in each bin beside the share that is right.

    Both are in percent. The interval resamples the rows of the bin.
    """
    lines = []
    for number, name in enumerate(_BIN_NAMES):
        rows = [row for row in judged if bisect_right(_BIN_EDGES, row.confidence) == number]
        confidence = f"{100 * mean(row.confidence for row in rows):.1f}" if rows else NO_VALUE
        one_event = share(enumerate(row.is_one_event for row in rows))
        lines.append([name, str(len(rows)), confidence, with_interval(one_event)])
    return markdown_table([title, "rows", "mean confidence", "one real event"], lines)
