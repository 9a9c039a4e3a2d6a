"""Summarises a prediction in a few readable lines, for standard error."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence

from escr_jax.arrays import Ints
from escr_jax.corpus import Article
from escr_jax.grouping import group
from escr_jax.kinds import TOLLS
from escr_jax.results import Change, Event, Result

_SHOWN = 8
_CHANGES = ("new", "grew", "merged", "split")


def _short(text: str, width: int) -> str:
    """Shortens a text, and removes its control characters, which a terminal would obey."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return textwrap.shorten(printable, width, placeholder=" ...")


def summarise_articles(articles: Sequence[Article], labels: Sequence[Ints]) -> str:
    sentences = sum(map(len, labels))
    events = sum(len(set(article_labels)) for article_labels in labels)
    lines = [f"Articles: {len(articles)}. Sentences: {sentences}. Events: {events}."]
    if articles:
        lines.append(f"In the first article ({articles[0].name!r}):")
        shown = group(articles[0].mentions()[:_SHOWN], labels[0][:_SHOWN])
        for event, mentions in enumerate(shown, 1):
            for i, mention in enumerate(mentions):
                text = _short(mention.text, 84)
                lines.append(f"  {'' if i else f'event {event}':8}[{mention.sentence_no}] {text}")
        if len(labels[0]) > _SHOWN:
            lines.append(f"  and {len(labels[0]) - _SHOWN} more sentences")
    return "\n".join(lines)


def _tolls(event: Event) -> list[str]:
    return [f"{count} {toll}" for toll in TOLLS if (count := getattr(event, toll))]


def _marks(event: Event) -> str:
    """Returns what an analyst has done to an event."""
    corrected = event.corrected and f"corrected: {', '.join(event.corrected)}"
    return "; ".join(mark for mark in (event.verdict and f"{event.verdict}ed", corrected) if mark)


def change_lines(changes: Sequence[Change]) -> list[str]:
    """Returns a line for each event, one under it for each of its changed cells, and the totals."""

    def shown(value: object) -> str:
        text = "; ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
        return _short(text, 200) or "(empty)"

    lines, by_event = [], group(changes, (change.key for change in changes))
    for cells in by_event:
        lines.append(f"{cells[0].key}  {_short(cells[0].title, 90)}")
        lines += [f"  {cell.column}: {shown(cell.before)} -> {shown(cell.after)}" for cell in cells]
    if not changes:
        return ["No cell changed: the file has no edit that the store lacks."]
    return [*lines, f"Changed cells: {len(changes)}. Events: {len(by_event)}."]


def event_line(event: Event) -> str:
    count = f"{event.documents} document{'s' * (event.documents > 1)}"
    stored = f"{event.key}  {event.change:6}  " if event.change else ""
    kind = f"{event.kind:11}  " if event.kind else ""
    facts = ", ".join(filter(None, [event.place, *_tolls(event)]))
    title = _short(event.title or "", 90) + f" ({_short(facts, 70)})" * bool(facts)
    marks = f" [{_marks(event)}]" if _marks(event) else ""
    return f"{count:>13}  {event.date or 'no date':10}  {stored}{kind}{title}{marks}"


def describe_event(event: Event) -> list[str]:
    facts = {
        "Key": event.key,
        "Former keys": ", ".join(event.former_keys),
        "Title": event.title,
        "Kind": event.kind,
        "Date": event.date,
        "Place": ", ".join(dict.fromkeys(filter(None, (event.place, event.region, event.country)))),
        "Tolls": ", ".join(_tolls(event)),
        "Actors": ", ".join(event.actors),
        "Victims": ", ".join(event.victims),
        "Status": event.status,
        "By an analyst": _marks(event),
        "Likely duplicates": "; ".join(
            f"{duplicate.key} {duplicate.title}" for duplicate in event.likely_duplicates
        ),
        "Sentence": event.sentence,
        "Outlets": ", ".join(event.source_names),
    }
    lines = [f"{name}: {_short(fact, 1000)}" for name, fact in facts.items() if fact]
    return [
        *lines,
        "Mentions:",
        *(
            f"  {_short(f'{mention.doc}:{mention.start} {mention.text}', 1000)}"
            for mention in event.mentions
        ),
    ]


def _event_lines(events: Iterable[Event]) -> tuple[str, list[str]]:
    """Returns the counts, and a line for each of the first events."""
    changes, shared, lines = Counter[str | None](), 0, list[str]()
    for event in events:
        changes[event.change] += 1
        shared += event.distinct_documents > 1
        if len(lines) < _SHOWN:
            lines.append(f"  {event_line(event)}")
    if changed := [f"{changes[name]} {name}" for name in _CHANGES if changes[name]]:
        lines.append(f"In the latest addition: {', '.join(changed)}.")
    return f"Events: {changes.total()}, of which {shared} in several articles.", lines


def summarise_events(result: Result, kinds: Sequence[str] = ()) -> str:
    documents = characters = cleaned = passed = 0
    for document in result.documents:
        documents, characters = documents + 1, characters + len(document.text)
        cleaned += bool(document.passed_over)
        passed += sum(end - start for start, end in document.passed_over)
    counts, events = _event_lines(
        event for event in result.events if not kinds or event.kind in kinds
    )
    stories = sum(1 for _ in result.stories)
    lines = [f"Documents: {documents}. {counts} Stories: {stories}.", *events]
    if rejected := [event.key for event in result.rejected if not kinds or event.kind in kinds]:
        lines.append(f"Rejected, and left out: {len(rejected)} (first: {rejected[0]}).")
    if cleaned:
        lines.append(
            f"Passed over as page furniture, markup or another language: {passed} characters "
            f"({passed / characters:.1%}), in {cleaned} of the documents."
        )
    for reason, count_skipped in Counter(entry.reason for entry in result.skipped).items():
        first = next(entry.doc for entry in result.skipped if entry.reason == reason)
        lines.append(f"Skipped {count_skipped}: {reason} (first: {first!r}).")
    return "\n".join(lines)
