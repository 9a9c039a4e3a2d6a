"""From labelled mentions to events and stories that can be read: named, counted and in order."""

import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from escr_jax.corpus import Cluster, Clustering, Document, Floats, Ints, Mention, Story, group
from escr_jax.text.duplicates import canonical_order
from escr_jax.text.keywords import FUNCTION_WORDS, REPORTING_WORDS
from escr_jax.text.sentences import split_sentences

_COMPARED = 50  # sentences or titles, of which the most typical one is shown
_READABLE_WORDS = range(6, 46)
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


def describe(given: Sequence[Document], linked: Linked) -> Clustering:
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
    stories = (_story(n, [read[i] for i in own]) for n, own in enumerate(members))
    return Clustering(_events(replace(linked, stories=story)), (), tuple(documents), tuple(stories))


def _story(number: int, documents: Sequence[Document]) -> Story:
    dates = [document.date for document in documents if document.date]
    titles = [d.title for d in documents if d.title] or map(_opening, documents[:_COMPARED])
    distinct = list(dict.fromkeys(" ".join(title.split()) for title in titles))
    title = _most_typical(distinct, distinct)
    return Story(number, title, len(documents), min(dates, default=None), max(dates, default=None))


def _opening(document: Document) -> str:
    text = document.text.lstrip()[:_OPENING]
    first = next((text[s.starts[0] : s.ends[-1]] for s in split_sentences(text)), text)
    return textwrap.shorten(first, _TITLE, placeholder=" ...")


def _events(linked: Linked) -> tuple[Cluster, ...]:
    """The most important comes first or, where that is not judged, the one in most documents."""
    documents, labels = linked.documents, linked.labels.tolist()
    position = {document.id: i for i, document in enumerate(documents)}
    originals, stories = linked.originals.tolist(), linked.stories.tolist()
    events = []
    for n, mentions in zip(dict.fromkeys(labels), group(linked.mentions, labels), strict=True):
        mentions.sort(key=lambda m: (position[m.doc], m.start, m.end))
        members = {position[m.doc] for m in mentions}
        texts = [documents[position[m.doc]].text[slice(*m.sentence_span or ())] for m in mentions]
        dates = [date for i in members if (date := documents[i].date)]
        sources = {source.casefold() for i in members if (source := documents[i].source)}
        votes = Counter(stories[i] for i in {originals[i] for i in members})
        event = Cluster(
            *(n, *_label_and_sentence(mentions, texts), tuple(mentions)),
            documents=len(members),
            distinct_documents=votes.total(),
            sources=len(sources),
            first_date=min(dates, default=None),
            last_date=max(dates, default=None),
            story=max(votes, key=lambda story: (votes[story], -story)),
            status=linked.statuses[n] if linked.statuses else None,
        )
        events.append(event)
    events.sort(
        key=lambda e: (
            -e.distinct_documents if linked.importance is None else -float(linked.importance[e.id]),
            e.label.lower() in REPORTING_WORDS,
            -len(e.mentions) / e.documents,
            *(e.sentence, e.label, str(e.first_date)),
            sorted(m.start - (m.sentence_span or (0,))[0] for m in e.mentions),
        )
    )
    for n, event in enumerate(events):
        events[n] = replace(event, id=n)
    return tuple(events)


def _label_and_sentence(mentions: Sequence[Mention], texts: Sequence[str]) -> tuple[str, str]:
    """The commonest wording, and the sentence with it that has most in common with the others."""
    wordings = [" ".join(mention.text.split()) for mention in mentions]
    if len(mentions) == 1:
        return sys.intern(wordings[0]), sys.intern(_tidy(texts[0]))
    counts = Counter(wording.lower() for wording, _ in set(zip(wordings, texts, strict=True)))
    commonest = min(counts, key=lambda w: (w in FUNCTION_WORDS, -counts[w], w))
    label = max(w for w in wordings if w.lower() == commonest)  # lower case, if it occurs so
    choices = sorted({t for w, t in zip(wordings, texts, strict=True) if w.lower() == commonest})
    return label, _tidy(_most_typical(choices, set(texts)))


def _tidy(text: str) -> str:
    """On one line, with no gap before a mark where something was passed over."""
    return " ".join(re.sub(r"(?<=\S)\s{3,}(?=[,.;:]|['’]s\b)", "", text).split())


def _most_typical(choices: Sequence[str], texts: Iterable[str]) -> str:
    words = {text: set(text.lower().split()) - FUNCTION_WORDS for text in texts}
    frequency = Counter(word for own in words.values() for word in own)

    def typical(text: str) -> tuple[bool, float]:
        shared = sum(frequency[word] - 1 for word in words[text])
        return len(text.split()) in _READABLE_WORDS, shared / (len(words[text]) + 10)

    return max(choices[:: -(-len(choices) // _COMPARED)], key=typical)
