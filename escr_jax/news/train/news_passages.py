"""Draws the passages for the cross-encoder's last training, from labelled news and its corpus.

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
from escr_jax.news.read.pooling import with_heads
from escr_jax.news.read.sentence_batches import Forms
from escr_jax.text.lemmas import lemma
from escr_jax.text.sentences import locate, split_sentences

_LONGEST_SENTENCE = 55  # in words
_TRIES = 40  # at adding a sentence to a passage
_LEAST_FILL = 0.61  # A passage that fills less of its length is drawn again, up to `_TRIES` times.
_NEWS_WEIGHT = 2  # the weight of a pair from the news, where one from the corpus has 1
_UNLIKE_WEIGHT = 0.25  # the weight of a corpus pair that differs in both event and lemma


@dataclass(frozen=True)
class _Words:
    """These are the labelled words of all files, with the sentences that hold them."""

    sentences: list[Forms]
    sentence: Ints  # [M], ascending
    spans: Ints  # [M, 3]
    event: Ints  # [M], like the next three. No two files share a number in these four.
    happening: Ints
    lemma: Ints
    story: Ints
    is_news: Flags


def _words(news: Sequence[LabelledNews], corpus: LabelledNews) -> _Words:
    sentences: list[Forms] = []
    sentence_of_word, spans, labels = [], [], list[tuple[Hashable, ...]]()
    for file_number, file in enumerate([*news, corpus]):
        for document in (document for document in file.documents if file.words[document.id]):
            split, previous = split_sentences(document.text), None
            story = file.stories.get(document.id, document.topic)
            for start, end, event, _ in sorted(file.words[document.id], key=lambda word: word[:2]):
                s, first, stop = locate(split, Mention(document.id, start, end, ""))
                if len((words := split[s]).forms) > _LONGEST_SENTENCE or first >= stop:
                    continue
                if words is not previous:
                    sentences.append((previous := words).forms)
                sentence_of_word.append(len(sentences) - 1)
                spans.append(with_heads(words.forms, [(first, stop)])[0])
                names = (event, event.split("/")[0]) if event else (len(labels),) * 2
                labels.append((file_number, *names, lemma(words.forms[spans[-1][1]]), story))
    events, happenings, lemmas, stories = (
        numbered((row[0], row[n]) for row in labels) for n in range(1, 5)
    )
    is_news = np.array([row[0] != len(news) for row in labels])
    return _Words(
        sentences,
        np.array(sentence_of_word),
        np.array(spans),
        events,
        happenings,
        lemmas,
        stories,
        is_news,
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
        """Returns passages, as lists of sentences, each around a happening with three labelled
        words.

        The list is empty if no happening has so many.
        """
        words = self.words
        rows = np.flatnonzero(words.is_news == of_news)
        sizes = np.bincount(words.happening)[words.happening[rows]]
        if not (weights := (sizes > 2) / np.sqrt(sizes)).any():
            return []

        def passage() -> list[int]:
            for _ in range(_TRIES):
                word = generator.choice(rows, p=weights / weights.sum())
                sentences = self._around(word, generator)
                if self.passages.tokens(sentences) > _LEAST_FILL * self.passages.length:
                    break
            return generator.permutation(sentences).tolist()

        return [passage() for _ in range(count)]

    def _around(self, word: int, generator: np.random.Generator) -> list[int]:
        """Returns sentences on the word's event, on the rest of its happening, and on others.

        The others are look-alikes: different happenings that are named by the same lemmas.
        """
        words, sentences = self.words, [self.words.sentence[word]]
        same_happening = np.flatnonzero(words.happening == words.happening[word])
        same_lemma = np.flatnonzero(
            np.isin(words.lemma, words.lemma[same_happening])
            & (words.happening != words.happening[word])
        )
        is_same_event = words.event[same_happening] == words.event[word]
        in_same_story = same_lemma[words.story[same_lemma] == words.story[word]]
        pools = (
            same_happening[is_same_event],
            same_happening,
            in_same_story,
            same_happening[~is_same_event],
            same_lemma,
            in_same_story,
        )
        for pool in (pools[n % len(pools)] for n in range(_TRIES)):
            is_new = (
                len(pool) and (sentence := words.sentence[generator.choice(pool)]) not in sentences
            )
            if is_new and self.passages.tokens([*sentences, sentence]) <= self.passages.length:
                sentences.append(sentence)
        return sentences

    def collate(self, passages: Sequence[list[int]]) -> Batch:
        batch, words = self.passages.collate(passages), self.words
        size = batch["pool"].shape[1]
        targets: Floats = np.zeros((2, len(passages), size, size), np.float32)
        for b, rows in enumerate(map(self.passages.mentions, passages)):
            same, alike = (
                labels[rows, None] == labels[rows] for labels in (words.event, words.lemma)
            )
            weight = np.where(
                words.is_news[rows], _NEWS_WEIGHT, np.where(same | alike, 1, _UNLIKE_WEIGHT)
            )
            targets[:, b, : len(rows), : len(rows)] = same, np.triu(weight, 1)
        return batch | {"label": targets[0], "importance": targets[1]}
