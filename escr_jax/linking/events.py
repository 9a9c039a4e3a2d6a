"""From labelled mentions to events that can be read: named, dated, counted and in order."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from escr_jax.corpus import Cluster, Document, Ints, Mention, group
from escr_jax.text.keywords import FUNCTION_WORDS, REPORTING_WORDS

_COMPARED = 50  # sentences, of which the most typical one is shown
_READABLE_WORDS = range(6, 46)


@dataclass(frozen=True)
class Linked:
    """What a model makes of documents."""

    mentions: Sequence[Mention]  # each with its `sentence_span`
    labels: Ints  # for each mention
    originals: Ints  # for each document, the first of its copies
    stories: Ints  # for each document


def describe_events(documents: Sequence[Document], linked: Linked) -> tuple[Cluster, ...]:
    """The event in most documents comes first. The order owes nothing to the input's."""
    position = {document.id: i for i, document in enumerate(documents)}
    originals, stories = linked.originals.tolist(), linked.stories.tolist()
    distinct = Counter(stories[i] for i in set(originals))
    events = []
    for mentions in group(linked.mentions, linked.labels.tolist()):
        mentions.sort(key=lambda m: (position[m.doc], m.start, m.end))
        members = {position[m.doc] for m in mentions}
        texts = [documents[position[m.doc]].text[slice(*m.sentence_span or ())] for m in mentions]
        label, sentence = _label_and_sentence(mentions, texts)
        dates = [date for i in members if (date := documents[i].date)]
        sources = {source.casefold() for i in members if (source := documents[i].source)}
        votes = Counter(stories[i] for i in {originals[i] for i in members})
        events.append(
            Cluster(
                *(0, label, sentence, tuple(mentions)),
                documents=len(members),
                distinct_documents=votes.total(),
                sources=len(sources),
                first_date=min(dates, default=None),
                last_date=max(dates, default=None),
                story=max(votes, key=lambda story: (votes[story], distinct[story], -story)),
            )
        )
    events.sort(
        key=lambda e: (
            -e.distinct_documents,
            e.label.lower() in REPORTING_WORDS,
            -len(e.mentions) / e.documents,
            *(e.sentence, e.label, str(e.first_date)),
            sorted(m.start - (m.sentence_span or (0,))[0] for m in e.mentions),
        )
    )
    by_size = sorted(dict.fromkeys(e.story for e in events), key=lambda story: -distinct[story])
    rank = {story: n for n, story in enumerate(by_size)}
    for n, event in enumerate(events):
        events[n] = replace(event, id=n, story=rank[event.story])
    return tuple(events)


def _label_and_sentence(mentions: Sequence[Mention], texts: Sequence[str]) -> tuple[str, str]:
    """The commonest wording, and the sentence with it that has most in common with the others."""
    wordings = [" ".join(mention.text.split()) for mention in mentions]
    if len(mentions) == 1:
        return sys.intern(wordings[0]), sys.intern(" ".join(texts[0].split()))
    counts = Counter(wording.lower() for wording, _ in set(zip(wordings, texts, strict=True)))
    commonest = min(counts, key=lambda w: (w in FUNCTION_WORDS, -counts[w], w))
    label = max(w for w in wordings if w.lower() == commonest)  # lower case, if it occurs so
    words = {text: set(text.lower().split()) - FUNCTION_WORDS for text in sorted(set(texts))}
    frequency = Counter(word for own in words.values() for word in own)
    choices = sorted({t for w, t in zip(wordings, texts, strict=True) if w.lower() == commonest})

    def typical(text: str) -> tuple[bool, float]:
        shared = sum(frequency[word] - 1 for word in words[text])
        return len(text.split()) in _READABLE_WORDS, shared / (len(words[text]) + 10)

    return label, " ".join(max(choices[:_COMPARED], key=typical).split())
