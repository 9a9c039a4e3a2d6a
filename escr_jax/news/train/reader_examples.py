"""Turns labelled articles into the reader's training examples. Axes: W word slots, E events."""

import datetime
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.arrays import Batch
from escr_jax.formats.inputs.labelled_reports import Extent, LabelledArticle, LabelledEvent
from escr_jax.kinds import KINDS, TOLLS
from escr_jax.news.networks.reader import COUNTED, COUNTS, ROLES, TAGS
from escr_jax.news.read.cleaning import split_pages
from escr_jax.news.read.judging import title_words
from escr_jax.news.read.layout import lay_out, sentence_starts
from escr_jax.text.foreign_times import find_foreign_times
from escr_jax.text.sentences import MAX_WORDS
from escr_jax.text.shapes import word_case, word_shapes
from escr_jax.text.times import find_times
from escr_jax.text.words import Words

_LENGTH_STEP, _LONGEST = 128, 640  # slots; there are few lengths, as each one is compiled
_MOST_EVENTS = 14


@dataclass(frozen=True)
class Example:
    sentences: list[Words]  # The first is the title, which may be empty.
    arrays: Batch  # all that the network and the loss take, but for the encoder's states
    slots: "_Slots"


class _Slots:
    """Finds the slots of the words at some offsets."""

    def __init__(self, sentences: Sequence[Words], text_start: int) -> None:
        starts = sentence_starts([words.forms for words in sentences])
        self._slots: list[int] = []
        self._starts: list[int] = []
        self._ends: list[int] = []
        for n, words in enumerate(sentences):
            shift = text_start if n else 0
            self._slots += range(starts[n], starts[n] + len(words.forms))
            self._starts += [start + shift for start in words.starts]
            self._ends += [end + shift for end in words.ends]

    def of(self, extents: Sequence[Extent]) -> list[list[int]]:
        """Returns the slots of each span that has any."""
        slots = (
            self._slots[bisect_right(self._ends, start) : bisect_left(self._starts, end)]
            for start, end in extents
        )
        return list(filter(None, slots))


def example_of(article: LabelledArticle) -> Example:
    document = article.document
    (page,) = split_pages([document], MAX_WORDS)
    sentences = [title_words(page.document, MAX_WORDS)]
    sentences += [
        words for words in page.sentences if article.text_start + words.starts[0] < article.read_to
    ]
    starts = sentence_starts([words.forms for words in sentences])
    sentences = sentences[: np.searchsorted(starts, _LONGEST, "right") - 1]
    forms = [words.forms for words in sentences]
    length = -(-starts[len(sentences)] // _LENGTH_STEP) * _LENGTH_STEP
    arrays = lay_out(sentences, length)
    every_word = [word for sentence in forms for word in sentence]
    shapes = word_shapes(every_word)
    arrays["shapes"] = np.zeros((length, shapes.shape[1]), np.float32)
    arrays["case"] = np.zeros(length, np.int32)
    arrays["shapes"][arrays["words"]] = shapes
    arrays["case"][arrays["words"]] = list(map(word_case, every_word))
    slots = _Slots(sentences, article.text_start)
    return Example(sentences, arrays | _labels(article, sentences, slots, length), slots)


def events_in_order(article: LabelledArticle) -> list[LabelledEvent]:
    """Returns the events with the main one last, so that it gets any word that names two."""
    return sorted(article.events, key=lambda event: event.main)[-_MOST_EVENTS:]


def _labels(
    article: LabelledArticle, sentences: Sequence[Words], slots: _Slots, length: int
) -> Batch:
    text = f"{article.document.title or ''}\n{article.document.text}"
    tags, event_of = np.zeros((length, len(TAGS)), bool), np.full(length, -1, np.int32)
    roles = np.zeros((length, _MOST_EVENTS, len(ROLES)), bool)
    traits = np.zeros((_MOST_EVENTS, 3), np.float32)
    kinds = np.zeros(_MOST_EVENTS, np.int32)
    counts = np.zeros((_MOST_EVENTS, len(COUNTED)), np.int32)
    titles = np.full((_MOST_EVENTS, 2), -1, np.int32)

    names = [*article.names, *(span for event in article.events for span in event.spans["place"])]
    for first, *rest in slots.of(names):
        tags[rest, TAGS.index("name rest")] = tags[first, TAGS.index("name start")] = True
    tags[:, TAGS.index("name start")] &= ~tags[:, TAGS.index("name rest")]
    times = _day_phrases(article, text, sentences)

    for event_number, event in enumerate(events_in_order(article)):
        event_of[[span[0] for span in slots.of(event.spans["mentions"])]] = event_number
        # The labels quote a place's name a few times, and its other occurrences mean the same.
        quoted = {text[start:end].casefold() for start, end in event.spans["place"]}
        places = [(start, end) for start, end in names if text[start:end].casefold() in quoted]
        fillers = {
            "day": [
                span[-1] for span in slots.of([_widened(day, times) for day in event.spans["day"]])
            ],
            "place": [
                span[0] for span in slots.of(places) if tags[span[0], TAGS.index("name start")]
            ],
        }
        fillers |= {toll: [span[0] for span in slots.of(event.spans[toll])] for toll in TOLLS}
        for tag in ("day", *TOLLS):
            tags[fillers[tag], TAGS.index(tag)] = True
        for role in ("actors", "victims"):
            people = slots.of(event.spans[role])
            fillers[role] = [span[-1] for span in people]
            for *rest, last in people:
                tags[rest, TAGS.index("person rest")] = tags[last, TAGS.index("person end")] = True
        for role, filler_slots in fillers.items():
            roles[filler_slots, event_number, ROLES.index(role)] = True
        traits[event_number] = event.planned, event.main, _is_fresh(event, article.document.date)
        kinds[event_number] = KINDS.index(event.kind or "other")
        counts[event_number] = [min(event.values.get(toll) or 0, COUNTS - 1) for toll in COUNTED]
        for span in slots.of(event.spans["title"][:1]):
            titles[event_number] = span[0], span[-1]
    tags[:, TAGS.index("mention")] = event_of >= 0
    return {
        "tags": tags,  # [W, TAGS]
        "event": event_of,  # [W]
        "roles": roles,  # [W, E, ROLES]
        "traits": traits,  # [E, 3]: planned, main and fresh
        "kind": kinds,  # [E]
        "count": counts,  # [E, COUNTED]
        "title": titles,  # [E, 2]: the first and the last slot, or -1
    }


def _day_phrases(article: LabelledArticle, text: str, sentences: Sequence[Words]) -> list[Extent]:
    """Returns the phrases that the rules for dates find, with those not in English first."""
    phrases = []
    for n, words in enumerate(sentences):
        if words.forms and words.language != "en":
            shift = article.text_start if n else 0
            start, end = shift + words.starts[0], shift + words.ends[-1]
            found = find_foreign_times(text[start:end], words.language, {})
            # In "la mañana del martes", the day is the second phrase.
            for phrase in sorted(found, key=lambda phrase: phrase.is_doubtful):
                phrases.append((start + phrase.start, start + phrase.end))
    return phrases + [match.span() for match in find_times(text[: article.read_to])]


def _widened(span: Extent, times: Sequence[Extent]) -> Extent:
    """Returns the phrase that the rules for dates find there, as labels differ in its ends."""
    return next((time for time in times if time[0] < span[1] and span[0] < time[1]), span)


def _is_fresh(event: LabelledEvent, published: datetime.date | None) -> bool:
    day = event.values.get("day") or ""
    is_day = len(day) == len("YYYY-MM-DD") and published is not None
    return is_day and 0 <= (published - datetime.date.fromisoformat(day)).days <= 1  # type: ignore[operator]
