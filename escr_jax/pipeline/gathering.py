"""From documents to the evidence that linking works on. What copies share is gathered once."""

import sys
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.config import FastConfig
from escr_jax.corpus import Document, Ints, Mention, group
from escr_jax.linking.evidence import VIEWS, Evidence
from escr_jax.linking.vectors import Collector
from escr_jax.pipeline.encoding import Encodings, Forms, Request
from escr_jax.progress import progress
from escr_jax.text.copies import canonical_order, find_originals
from escr_jax.text.lemmas import lemma
from escr_jax.text.sentences import locate, split_sentences, with_sentence
from escr_jax.text.words import Words

_PHRASE_WORDS = 6
_SENTENCES_AT_ONCE = 1000


@dataclass(frozen=True)
class Split:
    """A document's sentences, what to ask of each, and where its given mentions are."""

    sentences: list[Words]
    requests: list[Request]
    given: list[tuple[int, int, int]]  # sentence, first word, word after the last


def split_texts(documents: Sequence[Document], most: int) -> list[Split]:
    """Into sentences of at most `most` words."""
    done: dict[object, Split] = {}
    splits = []
    with progress("Splitting", len(documents)) as advance:
        for document in documents:
            given = document.mentions
            key = (document.text, None if given is None else tuple((m.start, m.end) for m in given))
            if key not in done:
                done[key] = _split(document, most)
            splits.append(done[key])
            advance(1)
    return splits


def _split(document: Document, most: int) -> Split:
    given = document.mentions
    sentences = split_sentences(document.text, given or (), most)
    places = [locate(sentences, mention) for mention in given or ()]
    spans = {own[0][0]: own for own in group(places, (place[0] for place in places))}
    requests: list[Request] = [
        (w.forms, None if given is None else tuple(sorted({p[1:] for p in spans.get(s, ())})))
        for s, w in enumerate(sentences)
    ]
    return Split(sentences, requests, places)


@dataclass(frozen=True)
class Gathered:
    evidence: Evidence
    originals: Ints  # for each document, the first of its copies
    family: Ints  # for each document, the evidence's document that stands for it
    sources: list[tuple[Document, Split, Ints]]  # with the evidence's sentence for each of its own

    def mentions(self) -> tuple[list[Mention], Ints]:
        """All of them, those of copies too, and the evidence's mention that stands for each."""
        e, mentions, nodes = self.evidence, [], array("q")
        starts = np.searchsorted(e.sentence, np.arange(len(e.sentences) + 1))
        for document, split, rows in self.sources:
            bounds = list(zip(starts[rows].tolist(), starts[rows + 1].tolist(), strict=True))
            for mention, node in _mentions(document, split, bounds, e.spans):
                mentions.append(mention)
                nodes.append(node)
        return mentions, np.array(nodes, int)


def gather(
    documents: Sequence[Document],
    splits: Sequence[Split],
    encoded: Encodings,
    encode_phrases: Callable[[Sequence[Forms]], Ints],
    config: FastConfig,
) -> Gathered:
    """Every document must have a sentence."""
    order = canonical_order(documents)
    originals = find_originals(documents, config.days, order)
    families = group(order, originals[order].tolist())
    family = np.zeros(len(documents), int)
    requests: list[Request] = []
    owners, sources = [], []
    for f, members in enumerate(families):
        own = dict.fromkeys(request for d in members for request in splits[d].requests)
        row = {request: n for n, request in enumerate(own, len(requests))}
        for d in members:
            sources.append(
                (documents[d], splits[d], np.array([row[r] for r in splits[d].requests]))
            )
        family[members] = f
        requests += own
        owners += [f] * len(own)

    sentence_vectors, views = Collector(encoded.width), [Collector(encoded.width) for _ in VIEWS]
    phrases: dict[Forms, int] = {}
    spans, counts, phrase = [], [], []
    for start in range(0, len(requests), _SENTENCES_AT_ONCE):
        block = requests[start : start + _SENTENCES_AT_ONCE]
        parts = [encoded[request] for request in block]
        sentence_vectors.add(np.stack([part.vector for part in parts]))
        for v, view in enumerate(views):
            view.add(np.concatenate([part.views[:, v] for part in parts]))
        spans.append(np.concatenate([part.spans for part in parts]))
        for (forms, _), part in zip(block, parts, strict=True):
            counts.append(len(part.spans))
            for span in part.spans.tolist():
                phrase.append(phrases.setdefault(_wording(forms, *span), len(phrases)))
    phrase_vectors = Collector(encoded.width)
    phrase_vectors.add(encode_phrases(list(phrases)))

    dates = (documents[members[0]].date for members in families)
    evidence = Evidence(
        days=np.array([date.toordinal() if date else np.nan for date in dates]),
        sentences=[forms for forms, _ in requests],
        sentence_document=np.array(owners, np.int32),
        sentence_vectors=sentence_vectors.directions(),
        sentence=np.repeat(np.arange(len(requests), dtype=np.int32), counts),
        spans=np.concatenate(spans),
        views={name: view.directions() for name, view in zip(VIEWS, views, strict=True)},
        phrases=[" ".join(wording) for wording in phrases],
        phrase=np.array(phrase, np.int32),
        phrase_vectors=phrase_vectors.directions(),
        related_count=config.related,
        window=config.days,
    )
    return Gathered(evidence, originals, family, sources)


def _wording(forms: Forms, first: int, head: int, last: int) -> Forms:
    words = range(first, min(last, first + _PHRASE_WORDS))
    return tuple(lemma(forms[w]) if w == head else forms[w].lower() for w in words)


def _mentions(
    document: Document, split: Split, bounds: Sequence[tuple[int, int]], spans: Ints
) -> Iterator[tuple[Mention, int]]:
    """Each mention and its row in `spans`. `bounds` are the rows of each sentence."""
    for mention, (s, first, last) in zip(document.mentions or (), split.given, strict=True):
        place = (split.requests[s][1] or ()).index((first, last))
        yield with_sentence(mention, split.sentences[s]), bounds[s][0] + place
    if document.mentions is None:
        for words, (low, high) in zip(split.sentences, bounds, strict=True):
            span = words.starts[0], words.ends[-1]
            for node, (first, _, last) in enumerate(spans[low:high].tolist(), low):
                start, end = words.starts[first], words.ends[last - 1]
                text = sys.intern(document.text[start:end])
                yield Mention(document.id, start, end, text, sentence_span=span), node
