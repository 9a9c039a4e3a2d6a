"""Converts a result to the compact form that the report's script reads in page/data.js."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from escr_jax.corpus import Name
from escr_jax.formats.outputs.base_map import base_map
from escr_jax.kinds import KINDS, TOLLS
from escr_jax.results import Clustering, Event, event_columns, event_records
from escr_jax.text.lemmas import word_families
from escr_jax.text.words import LONGEST_TITLE

MOST_CHARACTERS = 16_000_000  # of articles' texts
_FIRST_DOCUMENTS = 10  # of each event, before any event gets more
_SKIPPED_SHOWN = 200
_LANGUAGE_CODE = re.compile("[a-z]{2,3}")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Whole:
    """These are the totals of a result of which the page shows only a part."""

    events: int
    documents: int
    outlets: Sequence[str] = ()  # of the store, with those whose articles the page lacks


def page_data(result: Clustering, whole: Whole) -> dict[str, Any]:
    """Returns the page's parts. Its script parses only `data` and `rows` before it first draws."""
    events, texts = (*result.events, *result.rejected), _shown_texts(result)
    places, is_store = _Places(result, texts), result.scope != "run"
    spellings: dict[str, str] = {}
    outlet_names = (*(document.source for document in result.documents), *whole.outlets)
    for outlet in filter(None, outlet_names):
        spellings.setdefault(outlet.casefold(), outlet)
    articles = [
        (
            *(str(document.id), texts.get(document.text), document.title, document.date),
            *(
                spellings.get((document.source or "").casefold()),
                document.url,
                document.story,
                document.event,
                _language_code(document.language),
            ),
        )
        for document in result.documents
    ]
    # The script fills in each row's story_title, which would take much room.
    records = event_records(replace(result, events=events, stories=()))
    rows = [
        (list(record.values()), places.articles(event), len(event.gained))
        for event, record in zip(events, records, strict=True)
    ]
    data = {
        "scope": result.scope,
        "columns": event_columns(result),
        "tolls": TOLLS,
        "articles": articles,
        "outlets": list(spellings.values()),
        "stories": [
            (story.id, story.title, story.key, story.former_keys) for story in result.stories
        ],
        "skipped": [(str(entry.doc), entry.reason) for entry in result.skipped[:_SKIPPED_SHOWN]],
        "totals": {
            "events": whole.events,
            "articles": whole.documents,
            "eventsLeftOut": whole.events - len(result.events),
            "textsLeftOut": sum(document.text not in texts for document in result.documents),
            "skipped": len(result.skipped),
        },
        "limits": {"kinds": KINDS, "title": LONGEST_TITLE} if is_store else None,
        "duplicates": [
            (n, other.key, other.title, other.date, other.place)
            for n, event in enumerate(result.events)
            for other in event.likely_duplicates
        ],
    }
    return {
        "data": data,
        "rows": rows,
        "details": [places.details(event) for event in events],
        "texts": list(texts),
        "words": _families(chain(texts, _descriptions(result, events))),
        "world": base_map(events),
    }


def _language_code(language: str | None) -> str | None:
    """Returns the language if it is an ISO 639 code. A browser raises an error on other text."""
    return language if language and _LANGUAGE_CODE.fullmatch(language) else None


def _shown_texts(result: Clustering) -> dict[str, int]:
    """Numbers the texts that fit, those of the first events first. Equal ones take room once."""
    texts_by_id = {document.id: document.text for document in result.documents}

    def first_documents(event: Event) -> list[Name]:
        quoted = (event.mentions[n] for n in event.evidence.sentence)
        document_ids = dict.fromkeys(mention.doc for mention in (*quoted, *event.mentions))
        return list(document_ids)[:_FIRST_DOCUMENTS]

    shown, room = dict[str, int](), MOST_CHARACTERS
    for name in dict.fromkeys(chain(*map(first_documents, result.events), texts_by_id)):
        if (text := texts_by_id[name]) not in shown and len(text) <= room:
            shown[text], room = len(shown), room - len(text)
    return shown


class _Places:
    """This locates an event's words for the script, by article index and JavaScript offset."""

    def __init__(self, result: Clustering, texts: Mapping[str, int]) -> None:
        self._position = {document.id: n for n, document in enumerate(result.documents)}
        # JavaScript counts a character beyond U+FFFF as two.
        self._wide = {
            document.id: [match.start() for match in _ASTRAL.finditer(document.text)]
            for document in result.documents
            if document.text in texts
        }

    def articles(self, event: Event) -> list[int]:
        return list(dict.fromkeys(self._position[mention.doc] for mention in event.mentions))

    def details(self, event: Event) -> tuple[object, ...]:
        mentions = [
            self._span(
                mention.doc,
                mention.start,
                mention.end,
                *(mention.sentence_span or (mention.start, mention.end)),
            )
            for mention in event.mentions
        ]
        figures = [
            (
                figure.kind,
                figure.value,
                figure.text,
                self._span(figure.doc, figure.start, figure.end),
            )
            for figure in event.figures
        ]
        evidence = event.evidence
        people = [
            list(dict.fromkeys(chain(*supports)))
            for supports in (evidence.actors, evidence.victims)
        ]
        return (
            mentions,
            figures,
            (evidence.title, evidence.sentence, evidence.date, evidence.place, *people),
        )

    def _span(self, name: Name, *offsets: int) -> list[int]:
        """Returns an article's position and, where the page has its text, the offsets in it."""
        if (wide := self._wide.get(name)) is None:
            return [self._position[name]]
        return [self._position[name], *(n + bisect_left(wide, n) for n in offsets)]


def _descriptions(result: Clustering, events: Iterable[Event]) -> Iterator[str]:
    """Yields what a search reads besides the articles' texts."""
    yield from (titled.title or "" for titled in result.documents)
    yield from (story.title for story in result.stories)
    for event in events:
        yield " ".join(
            filter(
                None,
                (
                    event.title,
                    event.sentence,
                    event.kind,
                    event.place,
                    *event.actors,
                    *event.victims,
                ),
            )
        )


def _families(texts: Iterable[str]) -> list[str]:
    """Returns the forms of each word that the texts have in any form, with spaces between them."""
    tokens: set[str] = set()
    for text in texts:
        tokens.update(text.split())
    words = set(re.findall("[a-z]+", " ".join(tokens).lower()))
    return [" ".join(family) for family in word_families() if not words.isdisjoint(family)]
