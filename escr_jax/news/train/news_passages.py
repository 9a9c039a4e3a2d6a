"""The cross-encoder's last training: passages drawn from labelled news, and some from its corpus.

Few words of that news have a label, so the labels choose the passages. Axes: M labelled words.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.arrays import Batch, Flags, Floats, Ints, Pairs
from escr_jax.corpus import Mention
from escr_jax.formats.inputs.labelled_news import LabelledNews
from escr_jax.grouping import numbered
from escr_jax.news.link.pairs.cross_encoding import PassageEncoder, Passages
from escr_jax.news.read.encoding import Forms, with_heads
from escr_jax.text.lemmas import lemma
from escr_jax.text.sentences import locate, split_sentences

_LONGEST = 55  # words of a sentence
_TRIES = 40  # at adding a sentence to a passage
_FULL = 0.61  # of its length. A shorter passage is drawn again, at most `_TRIES` times.
_NEWS_WEIGHT, _UNLIKE_WEIGHT = 2, 0.25  # the latter for two events in other words, in the corpus


@dataclass(frozen=True)
class _Words:
    sentences: list[Forms]
    sentence: Ints  # [M], ascending
    spans: Ints  # [M, 3]
    event: Ints  # [M], like the next three, which no two files share
    happening: Ints
    lemma: Ints
    story: Ints
    is_news: Flags


def _words(news: Sequence[LabelledNews], corpus: LabelledNews) -> _Words:
    sentences: list[Forms] = []
    places, spans, labels = [], [], list[tuple[Hashable, ...]]()
    for c, own in enumerate([*news, corpus]):
        for document in (d for d in own.documents if own.words[d.id]):
            split, last = split_sentences(document.text), None
            story = own.stories.get(document.id, document.topic)
            for start, end, event, _ in sorted(own.words[document.id], key=lambda word: word[:2]):
                s, first, stop = locate(split, Mention(document.id, start, end, ""))
                if len((words := split[s]).forms) > _LONGEST or first >= stop:
                    continue
                if words is not last:
                    sentences.append((last := words).forms)
                places.append(len(sentences) - 1)
                spans.append(with_heads(words.forms, [(first, stop)])[0])
                names = (event, event.split("/")[0]) if event else (len(labels),) * 2
                labels.append((c, *names, lemma(words.forms[spans[-1][1]]), story))
    events, happenings, lemmas, stories = (
        numbered((row[0], row[n]) for row in labels) for n in range(1, 5)
    )
    is_news = np.array([row[0] != len(news) for row in labels])
    return _Words(
        sentences, np.array(places), np.array(spans), events, happenings, lemmas, stories, is_news
    )


class NewsPassages:
    def __init__(
        self, encoder: PassageEncoder, news: Sequence[LabelledNews], corpus: LabelledNews
    ) -> None:
        self.words, none = _words(news, corpus), np.zeros(0, int)
        self.passages = Passages(
            encoder, self.words, Pairs(len(self.words.event), none, none, none)
        )

    def draw(self, count: int, of_news: bool, generator: np.random.Generator) -> list[list[int]]:
        """Each is around a happening of three words or more. There are none without such a one."""
        w = self.words
        rows = np.flatnonzero(w.is_news == of_news)
        sizes = np.bincount(w.happening)[w.happening[rows]]
        if not (weights := (sizes > 2) / np.sqrt(sizes)).any():
            return []

        def passage() -> list[int]:
            for _ in range(_TRIES):
                word = generator.choice(rows, p=weights / weights.sum())
                found = self._around(word, generator)
                if self.passages.tokens(found) > _FULL * self.passages.length:
                    break
            return generator.permutation(found).tolist()

        return [passage() for _ in range(count)]

    def _around(self, word: int, generator: np.random.Generator) -> list[int]:
        """Sentences on its event, on other parts of its happening, and on others in like words."""
        w, found = self.words, [self.words.sentence[word]]
        same = np.flatnonzero(w.happening == w.happening[word])
        like = np.flatnonzero(np.isin(w.lemma, w.lemma[same]) & (w.happening != w.happening[word]))
        equal, near = w.event[same] == w.event[word], like[w.story[like] == w.story[word]]
        pools = (same[equal], same, near, same[~equal], like, near)
        for pool in (pools[n % len(pools)] for n in range(_TRIES)):
            new = len(pool) and (sentence := w.sentence[generator.choice(pool)]) not in found
            if new and self.passages.tokens([*found, sentence]) <= self.passages.length:
                found.append(sentence)
        return found

    def collate(self, passages: Sequence[list[int]]) -> Batch:
        batch, w = self.passages.collate(passages), self.words
        size = batch["pool"].shape[1]
        targets: Floats = np.zeros((2, len(passages), size, size), np.float32)
        for b, own in enumerate(map(self.passages.mentions, passages)):
            same, alike = (labels[own, None] == labels[own] for labels in (w.event, w.lemma))
            weight = np.where(
                w.is_news[own], _NEWS_WEIGHT, np.where(same | alike, 1, _UNLIKE_WEIGHT)
            )
            targets[:, b, : len(own), : len(own)] = same, np.triu(weight, 1)
        return batch | {"label": targets[0], "importance": targets[1]}
