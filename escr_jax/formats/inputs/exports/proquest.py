"""Parses an article of ProQuest's text export: a headline, then a paragraph for each field."""

import re
from itertools import groupby
from typing import Any

RULE = re.compile("_{50,}")
ID_LINE = re.compile(r"ProQuest document ID: \d+")
FIELD_LINE = re.compile(r"(?:Publication (?:title|date|info)|Full text): .*")
_FIELD = re.compile(r"(?P<label>[A-Z][A-Za-z /]{1,40}):(?:\s+|$)(?P<value>.*)", re.DOTALL)
# The fields that can come first after the text.
_AFTER_TEXT = (
    *("subject", "business indexing term", "location", "people", "company / organization"),
    *("identifier / keyword", "classification", "ethnicity", "product name", "title", "author"),
    *("publication title", "publication date", "publication year", "proquest document id"),
    *("document url", "copyright", "last updated", "database"),
)
_ANCHORS = ("title", "publication title", "publication date", "proquest document id")
_NUMBER_LINE = re.compile(r"Document \d+ of \d+")
_CREDIT = re.compile(r"(?:CAPTION|CREDIT|Caption|Credit|Word count):|(?:Illustration|Photograph)$")
_ABSENT = ("Not available.", "None available.")


def article(lines: list[str]) -> dict[str, Any] | None:
    kept = (line for line in lines if not (RULE.fullmatch(line) or _NUMBER_LINE.fullmatch(line)))
    paragraphs = ["\n".join(group) for is_filled, group in groupby(kept, bool) if is_filled]
    matches = list(map(_FIELD.fullmatch, paragraphs))
    labels = [field["label"].lower() if field else "" for field in matches]
    fields = {field["label"].lower(): field["value"] for field in matches if field}
    if not fields.keys() & {*_ANCHORS[1:], "full text", "publication info"}:
        return None  # It is the cover, or the notice at the end.
    text = ""
    if "full text" in labels:
        start = labels.index("full text")
        first = paragraphs[start].partition(":")[2].strip()
        whole = "\n".join([first, *paragraphs[start + 1 : _end_of_text(labels, start)]])
        text = "\n".join(line for line in whole.split("\n") if line and not _CREDIT.match(line))
    if text in ("", *_ABSENT):
        text = "" if fields.get("abstract") in _ABSENT else fields.get("abstract", "")
    # The outlet's town follows a semicolon. Without one, the information is only a date.
    info = fields.get("publication info", "")
    outlet = fields.get("publication title", info if ";" in info else "").partition(";")[0]
    return {
        "id": fields.get("proquest document id"),
        "title": fields.get("title") or paragraphs[0],
        "date": fields.get("publication date") or info,
        "source": outlet,
        "url": fields.get("document url"),
        "text": text,
    }


def _end_of_text(labels: list[str], start: int) -> int:
    """Finds where the text ends.

    A paragraph can look like a field, so it works back from a sure one.
    """
    last = {label: n for n, label in enumerate(labels) if n > start}
    anchor = next((last[label] for label in _ANCHORS if label in last), len(labels))
    first = anchor
    while first - 1 > start and labels[first - 1]:
        first -= 1
    return next((n for n in range(first, anchor) if labels[n] in _AFTER_TEXT), anchor)
