"""From documents to the evidence that linking works on. What copies share is gathered once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.config import FastConfig
from escr_jax.corpus import Document, Ints, Mention, group, numbered
from escr_jax.linking.evidence import VIEWS, Evidence
from escr_jax.linking.vectors import Directions
from escr_jax.pipeline.encoding import EncodedSentence, Forms, Request
from escr_jax.progress import progress
from escr_jax.text.copies import canonical_order, find_originals
from escr_jax.text.lemmas import lemma
from escr_jax.text.sentences import locate, split_sentences, with_sentence
from escr_jax.text.words import Words

_PHRASE_WORDS = 6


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
    mentions: list[Mention]  # those of copies too
    node: Ints  # for each of them, the evidence's mention that stands for it
    originals: Ints  # for each document, the first of its copies
    family: Ints  # for each document, the evidence's document that stands for it


def gather(
    documents: Sequence[Document],
    splits: Sequence[Split],
    encoded: Mapping[Request, EncodedSentence],
    encode_phrases: Callable[[Sequence[Forms]], Ints],
    config: FastConfig,
) -> Gathered:
    """Every document must have a sentence."""
    originals, order = find_originals(documents, config.days), canonical_order(documents)
    families = group(order, originals[order].tolist())
    family = np.zeros(len(documents), int)
    requests: list[Request] = []
    owners, mentions, nodes, count = [], [], [], 0
    for f, members in enumerate(families):
        family[members], first_node = f, dict[Request, int]()
        for d in members:
            for request in splits[d].requests:
                if request not in first_node:
                    first_node[request] = count
                    count += len(encoded[request].spans)
                    requests.append(request)
                    owners.append(f)
            for mention, s, k in _mentions(documents[d], splits[d], encoded):
                mentions.append(mention)
                nodes.append(first_node[splits[d].requests[s]] + k)

    parts = [encoded[request] for request in requests]
    sentence = np.repeat(np.arange(len(parts)), [len(part.spans) for part in parts])
    spans = np.concatenate([part.spans for part in parts])
    wordings = [
        _wording(requests[s][0], *span) for s, span in zip(sentence, spans.tolist(), strict=True)
    ]
    phrases = list(dict.fromkeys(wordings))
    dates = (documents[members[0]].date for members in families)
    evidence = Evidence(
        days=np.array([date.toordinal() if date else np.nan for date in dates]),
        sentences=[forms for forms, _ in requests],
        sentence_document=np.array(owners),
        sentence_vectors=Directions.of(np.stack([part.vector for part in parts])),
        sentence=sentence,
        spans=spans,
        views={
            view: Directions.of(np.concatenate([part.views[:, v] for part in parts]))
            for v, view in enumerate(VIEWS)
        },
        phrases=[" ".join(phrase) for phrase in phrases],
        phrase=numbered(wordings),
        phrase_vectors=Directions.of(encode_phrases(phrases)),
        related_count=config.related,
        window=config.days,
    )
    return Gathered(evidence, mentions, np.array(nodes, int), originals, family)


def _wording(forms: Forms, first: int, head: int, last: int) -> Forms:
    words = range(first, min(last, first + _PHRASE_WORDS))
    return tuple(lemma(forms[w]) if w == head else forms[w].lower() for w in words)


def _mentions(
    document: Document, split: Split, encoded: Mapping[Request, EncodedSentence]
) -> list[tuple[Mention, int, int]]:
    """Each mention, its sentence, and its place among that sentence's mentions."""
    found = []
    for mention, (s, first, last) in zip(document.mentions or (), split.given, strict=True):
        place = (split.requests[s][1] or ()).index((first, last))
        found.append((with_sentence(mention, split.sentences[s]), s, place))
    if document.mentions is None:
        for s, (words, request) in enumerate(zip(split.sentences, split.requests, strict=True)):
            span = words.starts[0], words.ends[-1]
            for k, (first, _, last) in enumerate(encoded[request].spans.tolist()):
                start, end = words.starts[first], words.ends[last - 1]
                text = document.text[start:end]
                found.append((Mention(document.id, start, end, text, sentence_span=span), s, k))
    return found
