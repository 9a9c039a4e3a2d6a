"""Parses an article of Nexis Uni, or of the text files that LexisNexis gave before it.

Nexis Uni writes the headline, the outlet, the date, a copyright and labelled fields. The text
follows `Body`. Captions and index terms come after it, under headings of their own.
"""

import re
from itertools import dropwhile, groupby, takewhile
from typing import Any

LAST_LINE, BODY = re.compile("End of Document"), re.compile("Body")
NUMBER_LINE = re.compile(r"\d+ of \d+ DOCUMENTS?")
LENGTH = re.compile(r"LENGTH: [\d,]+ words")
_COVER = re.compile(r"(?:Job Number|Client/Matter|Search Terms|Search Type|Narrowed by):")
_HEAD_FIELD = re.compile(r"(?:Section|Length|Byline|Dateline|Highlight):|Copyright\b|©|\(c\) ")
_YEAR = re.compile(r"\b(?:1[89]|20)\d\d\b")
_DAY_AND_YEAR = re.compile(rf"\b\d\d?(?:,|\.? \w+) {_YEAR.pattern}")
# From the last to the first. The latest line of each kind counts, as a text may have such a line.
_AFTER_TEXT = [
    re.compile(pattern)
    for pattern in (
        *("End of Document$", "Load-Date:", "Correction-Date:", r"Language:\s[A-Z]{4}"),
        *("Classification$", "Graphic$", "Correction$", "Notes$"),
    )
]
_HEADINGS = ("ABSTRACT", "FULL TEXT")
_NO_HEADLINE = "No Headline In Original"
_CAPITAL_FIELD = re.compile(r"(?:BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|SERIES):")
_CAPITAL_FIELD_AFTER = re.compile(
    r"(?:LOAD-DATE|LANGUAGE|GRAPHIC|URL|NOTES|CORRECTION(?:-DATE)?|(?:PUBLICATION|DOCUMENT)-TYPE):"
)


def article(lines: list[str]) -> dict[str, Any] | None:
    filled = [line for line in lines if line]
    if "Body" not in filled:  # An article with no text is listed as skipped.
        return {"title": filled[0]} if len(filled) > 1 and filled[-1] == LAST_LINE.pattern else None
    head, text = filled[: filled.index("Body")], filled[filled.index("Body") + 1 :]
    for pattern in _AFTER_TEXT:
        matching_lines = [n for n, line in enumerate(text) if pattern.match(line)]
        text = text[: matching_lines[-1]] if matching_lines else text
    return _head(head) | {"text": "\n".join(line for line in text if line not in _HEADINGS)}


def _head(lines: list[str]) -> dict[str, Any]:
    """Returns the last date before the fields, and the headline and the outlet above it."""
    cover = max((n + 1 for n, line in enumerate(lines) if _COVER.match(line)), default=0)
    lines = [" ".join(line.split()) for line in lines[cover:]]
    # A headline may start with "Copyright", and a field cannot be among the first two lines.
    lines = lines[:2] + list(takewhile(lambda line: not _HEAD_FIELD.match(line), lines[2:]))
    dated = [n for n, line in enumerate(lines) if n and _YEAR.search(line)]
    dated = [n for n in dated if _DAY_AND_YEAR.search(lines[n])] or dated
    end = dated[-1] if dated else 2
    above = lines[:end]
    if len(above) > 2 and above[-1].startswith("("):  # A blog's name follows its outlet's.
        above.pop()
    fields = dict(zip(("source", "title"), reversed(above), strict=False))
    if fields.get("title") == _NO_HEADLINE:
        del fields["title"]
    return fields | {"date": lines[end] if dated else None}


def text_article(lines: list[str]) -> dict[str, Any] | None:
    """Parses the older layout, whose paragraphs are outlet, date, headline, fields and text."""
    if not any(map(LENGTH.fullmatch, lines)):
        return None
    kept = (line for line in lines if not NUMBER_LINE.fullmatch(line))
    paragraphs = [" ".join(group) for is_filled, group in groupby(kept, bool) if is_filled]
    head = list(takewhile(lambda line: not _CAPITAL_FIELD.match(line), paragraphs))
    rest = dropwhile(_CAPITAL_FIELD.match, paragraphs[len(head) :])
    text = takewhile(lambda line: not _CAPITAL_FIELD_AFTER.match(line), rest)
    fields = dict(zip(("source", "date", "title"), head, strict=False))
    return fields | {"text": "\n".join(text)}
