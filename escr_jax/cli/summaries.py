"""A few readable lines about a prediction, for standard error."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from escr_jax.corpus import Article, Clustering, Ints, group

_SHOWN = 8


def _short(text: str, width: int) -> str:
    """With no control characters, which a terminal would obey."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    return textwrap.shorten(printable, width, placeholder=" ...")


def summarise_articles(articles: Sequence[Article], labels: Sequence[Ints]) -> str:
    sentences, events = sum(map(len, labels)), sum(len(set(own)) for own in labels)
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


def summarise_events(result: Clustering) -> str:
    mentions = sum(len(cluster.mentions) for cluster in result.clusters)
    shared = [cluster for cluster in result.clusters if cluster.distinct_documents > 1]
    lines = [
        f"Documents: {len(result.documents)}. Mentions: {mentions}. "
        f"Events: {len(result.clusters)}, of which {len(shared)} in several articles."
        f" Stories: {len(result.stories)}."
    ]
    for event in (shared or result.clusters)[:_SHOWN]:
        count = f"{event.documents} document{'s' * (event.documents > 1)}"
        lines.append(
            f"  {count:>13}  {event.date or 'no date':10}  {_short(event.title or '', 90)}"
        )
    if cleaned := [document for document in result.documents if document.passed_over]:
        characters = sum(end - start for d in cleaned for start, end in d.passed_over)
        share = characters / sum(len(document.text) for document in result.documents)
        lines.append(
            f"Passed over as page furniture or markup: {characters} characters "
            f"({share:.1%}), in {len(cleaned)} of the documents."
        )
    for reason, count_skipped in Counter(entry.reason for entry in result.skipped).items():
        first = next(entry.doc for entry in result.skipped if entry.reason == reason)
        lines.append(f"Skipped {count_skipped}: {reason} (first: {first!r}).")
    return "\n".join(lines)
