"""From labelled mentions to events and stories that can be read: named, counted and in order."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from escr_jax.arrays import Floats, Ints
from escr_jax.config import NewsConfig
from escr_jax.corpus import Document, Mention
from escr_jax.events.facts.figures import event_figures
from escr_jax.events.facts.statements import Reader, Report
from escr_jax.events.facts.summary import READABLE_WORDS, Bare, Keys, described
from escr_jax.grouping import group
from escr_jax.progress import progress
from escr_jax.results import Cluster, Clustering, Story
from escr_jax.text.duplicates import canonical_order
from escr_jax.text.keywords import FUNCTION_WORDS, REPORTING_WORDS
from escr_jax.text.sentences import split_sentences
from escr_jax.text.words import visible

_COMPARED = 50  # titles, of which the most typical one is shown
_ABOUT = 0.6
_OPENING, _TITLE = 2000, 120  # characters in which a first sentence is sought, and that it keeps


@dataclass(frozen=True)
class Linked:
    """What a model makes of documents."""

    documents: Sequence[Document]  # as it read them, with blanks for what it passed over
    mentions: Sequence[Mention]  # each with its `sentence_span`
    labels: Ints  # for each mention
    originals: Ints  # for each document, the first of its copies
    stories: Ints  # for each document
    # For each label, where the model judges them.
    importance: Floats | None = None
    statuses: Sequence[str] | None = None


def describe(given: Sequence[Document], linked: Linked, config: NewsConfig) -> Clustering:
    """`given` are the documents with their whole texts. No order owes anything to theirs."""
    order, read = canonical_order(linked.documents), linked.documents
    members = group(order, linked.stories[order].tolist())
    members.sort(key=lambda own: -len(set(linked.originals[own].tolist())))
    story = np.zeros(len(read), int)
    for n, own in enumerate(members):
        story[own] = n
    texts = {document.id: document.text for document in given}
    documents = (
        replace(d, text=texts[d.id], story=n, copy_of=None if first == i else read[first].id)
        for i, (d, n, first) in enumerate(
            zip(read, story.tolist(), linked.originals.tolist(), strict=True)
        )
    )
    events = _events(replace(linked, stories=story), order, config)
    named: dict[int | None, str | None] = {}
    for event in events:
        if event.story not in named and event.status in ("happened", "planned", None):
            own = members[event.story or 0]
            ids = {read[i].id for i in own}
            covers = len({m.doc for m in event.mentions} & ids) / len(own)
            wide = event.distinct_documents > 1 and covers >= config.story_title_share
            named[event.story] = event.title if wide else None
    stories = (_story(n, [read[i] for i in own], named.get(n)) for n, own in enumerate(members))
    return Clustering(events, (), tuple(documents), tuple(stories))


def _story(number: int, documents: Sequence[Document], event_title: str | None) -> Story:
    dates = [document.date for document in documents if document.date]
    title = story_title(documents, event_title)
    return Story(number, title, len(documents), min(dates, default=None), max(dates, default=None))


def story_title(documents: Sequence[Document], event_title: str | None) -> str:
    """That of its main event, which outlasts a day's headline, where it has one."""
    titles = [d.title for d in documents if d.title] or map(_opening, documents[:_COMPARED])
    return _most_typical(
        list(dict.fromkeys(" ".join(visible(own).split()) for own in titles)), event_title
    )


def _opening(document: Document) -> str:
    text = document.text.lstrip()[:_OPENING]
    first = next((text[s.starts[0] : s.ends[-1]] for s in split_sentences(text)), text)
    return textwrap.shorten(first, _TITLE, placeholder=" ...")


def _most_typical(titles: Sequence[str], preferred: str | None) -> str:
    """That one is chosen where it has about as much of the others' words as any."""
    words = {
        t: set(re.findall(r"\w+", t.lower())) - FUNCTION_WORDS for t in (*titles, preferred) if t
    }
    frequency = Counter(word for title in titles for word in words.get(title, ()))

    def typical(title: str) -> float:
        own = words.get(title, set())
        return sum(max(frequency[word] - 1, 0) for word in own) / (len(own) + 10)

    choices = titles[:: -(-len(titles) // _COMPARED)]
    best = max(choices, key=lambda title: (len(title.split()) in READABLE_WORDS, typical(title)))
    return preferred if preferred and typical(preferred) >= _ABOUT * typical(best) else best


def _events(linked: Linked, order: Sequence[int], config: NewsConfig) -> tuple[Cluster, ...]:
    """The most important comes first or, where that is not judged, the one in most documents."""
    documents, labels = linked.documents, linked.labels.tolist()
    position = {document.id: i for i, document in enumerate(documents)}
    rank, stories = np.argsort(order).tolist(), linked.stories.tolist()
    originals, reader, keys = linked.originals.tolist(), Reader(), Keys()
    events = []
    with progress("Describing", len(labels)) as advance:
        for n, mentions in zip(dict.fromkeys(labels), group(linked.mentions, labels), strict=True):
            mentions.sort(key=lambda m: (position[m.doc], m.start, m.end))
            own = [position[m.doc] for m in mentions]
            reports = [Report(documents[i], rank[i], originals[i]) for i in own]
            votes = Counter(stories[i] for i in {originals[i] for i in own})
            story = max(votes, key=lambda story: (votes[story], -story))
            status = linked.statuses[n] if linked.statuses else None
            bare = Bare(n, tuple(mentions), reports, story, status)
            events.append(described(bare, reader, keys, config))
            advance(len(mentions))
    events.sort(
        key=lambda e: (
            -e.distinct_documents if linked.importance is None else -float(linked.importance[e.id]),
            e.label.lower() in REPORTING_WORDS,
            -len(e.mentions) / e.documents,
            *(e.sentence, e.label, str(e.first_date)),
            sorted(m.start - (m.sentence_span or (0,))[0] for m in e.mentions),
        )
    )
    figures = event_figures(events, documents, config)
    for n, event in enumerate(events):
        events[n] = replace(event, id=n, figures=figures.get(n, ()))
    return tuple(events)
