"""The events as one HTML page that works offline.

The page gets the data as JSON, and its script puts users' text into text nodes only. Its content
security policy lets nothing but that script run, and nothing load.
"""

import base64
import hashlib
import json
import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from escr_jax.corpus import Clustering, Document, Name

# What a browser opens in about two seconds.
MOST_CHARACTERS, MOST_MENTIONS = 16_000_000, 250_000
_FIRST_DOCUMENTS = 10  # of each event, before any event gets more
_SKIPPED_SHOWN = 200
_ASSETS = Path(__file__).parent / "page"
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>&"}


def report_page(result: Clustering) -> str:
    page, style, script = (
        (_ASSETS / f"report.{ending}").read_text(encoding="utf-8")
        for ending in ("html", "css", "js")
    )
    data = json.dumps(_data(result), ensure_ascii=False, separators=(",", ":"), default=str)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return Template(page).substitute(
        style=style, script=script, digest=digest, data=data.translate(_ESCAPES)
    )


def _shown_documents(result: Clustering) -> list[Document]:
    """As many as fit, those of the largest events first. Equal texts take room once."""
    named = {document.id: document for document in result.documents}
    by_event = [list(dict.fromkeys(m.doc for m in event.mentions)) for event in result.clusters]
    first = (name for names in by_event for name in names[:_FIRST_DOCUMENTS])
    texts, room, shown = set[str](), MOST_CHARACTERS, []
    for name in dict.fromkeys([*first, *(name for names in by_event for name in names)]):
        text = named[name].text
        if text in texts or len(text) <= room:
            room -= 0 if text in texts else len(text)
            texts.add(text)
            shown.append(named[name])
    return shown


def _utf16(text: str) -> Callable[[int], int]:
    """JavaScript counts a character beyond U+FFFF as two."""
    wide = [match.start() for match in _ASTRAL.finditer(text)]
    return lambda offset: offset + bisect_left(wide, offset)


def _data(result: Clustering) -> dict[str, Any]:
    documents = _shown_documents(result)
    position = {document.id: n for n, document in enumerate(documents)}
    texts = {text: n for n, text in enumerate(dict.fromkeys(d.text for d in documents))}
    offsets = cache(lambda n: _utf16(documents[n].text))
    events, room = [], MOST_MENTIONS
    stories: dict[int | None, set[Name]] = {}
    for event in result.clusters:
        stories.setdefault(event.story, set()).update(m.doc for m in event.mentions)
        mentions = [
            [n, *map(offsets(n), (m.start, m.end, *(m.sentence_span or (m.start, m.end))))]
            for m in event.mentions
            if (n := position.get(m.doc)) is not None
        ][:room]
        if mentions:
            room -= len(mentions)
            # The page cuts a lone mention's sentence out of its article.
            sentence = event.sentence if len(event.mentions) > 1 else None
            counts = (event.documents, event.distinct_documents, event.sources, len(event.mentions))
            dates = (event.first_date, event.last_date)
            events.append([event.id, event.story, event.label, sentence, *counts, *dates, mentions])
    return {
        "texts": list(texts),
        "documents": [
            [str(d.id), texts[d.text], d.title, d.date, d.source, d.url] for d in documents
        ],
        "events": events,
        "storySizes": {story: len(names) for story, names in stories.items()},
        "totals": {
            "documents": len(result.documents),
            "eventless": len(result.documents) - len(set().union(*stories.values())),
            "events": len(result.clusters),
            "mentions": sum(len(event.mentions) for event in result.clusters),
            "skipped": len(result.skipped),
        },
        "skipped": [[str(entry.doc), entry.reason] for entry in result.skipped[:_SKIPPED_SHOWN]],
    }
