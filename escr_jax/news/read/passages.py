"""Reads passages: one encoder pass gives their mentions, statuses, vectors and reports.

Axes: S sentences, K mentions, D width.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import vstack

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.config import FastConfig, ReaderConfig
from escr_jax.news.networks.detector import read, tagged_spans
from escr_jax.news.networks.reader import ArticleNetwork
from escr_jax.news.read.claims import JudgedPassage, report_of
from escr_jax.news.read.glossing import Glossary, glossed
from escr_jax.news.read.judging import Passage, grouped_mentions, judge_passages
from escr_jax.news.read.pooling import VIEWS, mention_vectors, with_heads
from escr_jax.news.read.sentence_batches import (
    Forms,
    SentenceEncoder,
    SentenceInput,
    run_inputs,
    sentence_inputs,
)
from escr_jax.news.read.skimming import Skimmer
from escr_jax.news.read.status import MentionsInText, StatusJudge, status_features, status_vectors
from escr_jax.news.reports import Extent, PlaceName, Report
from escr_jax.news.vectors.directions import quantise
from escr_jax.news.vectors.sparse import Sparse
from escr_jax.news.vectors.terms import index_terms
from escr_jax.text.words import is_word

# A mention's sentence in its page, its first word, and the word after its last.
WordSpan = tuple[int, int, int]


@dataclass(frozen=True)
class Readers:
    """These are the networks that read an article."""

    config: FastConfig
    encoder: SentenceEncoder
    host: SentenceEncoder  # The reader was trained on this one. If it is not `encoder`, both run.
    skimmer: Skimmer | None  # It reads the host's tokens.
    # This stands in for the encoder after the lead of a long article. It has the host's tokens.
    student: SentenceEncoder | None
    network: ArticleNetwork
    reader_config: ReaderConfig
    status: StatusJudge
    glossary: Glossary | None  # It takes the states that `read` gives on `encoder`.


@dataclass(frozen=True)
class ReadPassage:
    """This is all that a passage holds."""

    page: int
    sentences: Ints  # [S]: the positions in the page of those that were read
    sentence_vectors: Ints  # [S, D]
    spans: Ints  # [K, 3]: each mention's WordSpan, in order
    mention_vectors: Ints  # [K, VIEWS, D]
    reports: list[Report]
    place_names: list[PlaceName]
    glosses: dict[str, str]
    status: Floats  # [K, KINDS]


class PageNotes(NamedTuple):
    """This is what reading a passage needs to know of its page."""

    given: Mapping[WordSpan, Extent] | None  # its mentions, if they are given
    for_student: Set[Forms]  # the sentences that do not need the whole encoder


class _Sentence(NamedTuple):
    """These are the outputs of `read` for one sentence."""

    states: Floats
    vector: Floats
    tags: Floats
    reader_vectors: Any


class _Mentions:
    """Holds a passage's mentions, and adds those that the reader finds and the detector missed."""

    def __init__(
        self,
        passage: Passage,
        given: Mapping[WordSpan, Extent] | None,
        encoded: Mapping[Forms, _Sentence],
        threshold: float,
    ) -> None:
        self._given, self._claimed = given, set[Extent]()
        numbered = enumerate(passage.sentences[1:], passage.first)
        self.words = {position: words for position, words in numbered if words.forms}
        self.spans = {
            position: tagged_spans(words.forms, encoded[words.forms].tags, threshold)
            if given is None
            else []
            for position, words in self.words.items()
        }
        for position, first, last in given or ():
            if position in self.spans:
                self.spans[position].append((first, last))

    def claim(self, judged: JudgedPassage, members: Ints) -> dict[int, Extent]:
        """Returns the mention over each of an event's candidates. No two events share one."""
        extents = {}
        for k in members.tolist():
            sentence, word = judged.words[k]
            extent = sentence and self._mention_over(judged.passage.first + sentence - 1, word)
            if extent and extent not in self._claimed:
                extents[k] = extent
        self._claimed.update(extents.values())
        return extents

    def _mention_over(self, position: int, word: int) -> Extent | None:
        """Returns the shortest mention over a word, adding one if mentions were not given."""
        words, spans = self.words[position], self.spans[position]
        covering = [(last - first, first, last) for first, last in spans if first <= word < last]
        if self._given is not None:
            return self._given[position, *min(covering)[1:]] if covering else None
        if not covering and not is_word(words.forms[word]):
            return None
        if not covering:
            spans.append((word, word + 1))
        _, first, last = min(covering, default=(1, word, word + 1))
        return words.starts[first], words.ends[last - 1]

    def in_text(self, glosses: Mapping[str, str]) -> MentionsInText:
        """Returns them with the passage's words, which alone decide what counts as a name."""
        sentences = [glossed(words.forms, glosses) for words in self.words.values()]
        headed = list(map(with_heads, sentences, map(sorted, self.spans.values())))
        sentence = np.repeat(np.arange(len(headed)), [len(spans) for spans in headed])
        spans, terms = np.concatenate(headed), index_terms(sentences, np.zeros(len(headed), int), 1)
        head, position = terms.starts[sentence] + spans[:, 1], np.array(list(self.words))
        document = np.zeros_like(sentence)
        return MentionsInText(
            sentences, position, terms, sentence, document, spans, head, terms.term[head]
        )


def read_passages(
    passages: Sequence[Passage],
    notes: Sequence[PageNotes],
    inputs: Mapping[Forms, SentenceInput],
    readers: Readers,
) -> list[ReadPassage]:
    """Reads passages whose states fit in memory together.

    `notes` are those of each page, and `inputs` has the host's tokens of each sentence.
    """
    sentences = [{words.forms for words in passage.sentences} - {()} for passage in passages]
    for_student = [
        forms & notes[passage.page].for_student
        for forms, passage in zip(sentences, passages, strict=True)
    ]
    for_encoder = sorted(set[Forms]().union(*map(set.difference, sentences, for_student)))
    encoded = hosted = _encoded(readers.host, map(inputs.__getitem__, for_encoder))
    if (encoder := readers.encoder) is not readers.host:
        encoded = _encoded(encoder, sentence_inputs(encoder.tokenizer, encoder.budget, for_encoder))
    by_student = {}
    if readers.student and any(for_student):
        student_sentences = sorted(set[Forms]().union(*for_student))
        by_student = _encoded(readers.student, map(inputs.__getitem__, student_sentences))

    def outputs(n: int, by_encoder: Mapping[Forms, _Sentence], forms: Forms) -> _Sentence:
        return (by_student if forms in for_student[n] else by_encoder)[forms]

    found = {}
    for n, logits in judge_passages(
        readers.network, passages, lambda n, forms: outputs(n, hosted, forms).reader_vectors
    ):
        of_passage = {forms: outputs(n, encoded, forms) for forms in sentences[n]}
        given = notes[passages[n].page].given
        found[n] = _read_passage(passages[n], logits, given, of_passage, readers)
    return list(_with_status([found[n] for n in range(len(passages))], readers.status))


def _encoded(encoder: SentenceEncoder, inputs: Iterable[SentenceInput]) -> dict[Forms, _Sentence]:
    outputs = run_inputs(encoder.tokenizer, read, encoder.network, [list(inputs)])
    return {sentence.forms: _Sentence(*arrays) for sentence, arrays in outputs}


class _Unjudged(NamedTuple):
    """These are what a passage's statuses are judged by, and what makes it whole with them."""

    with_status: Callable[[Floats], ReadPassage]
    features: Sparse
    vectors: Floats


def _read_passage(
    passage: Passage,
    logits: Batch,
    given: Mapping[WordSpan, Extent] | None,
    encoded: Mapping[Forms, _Sentence],
    readers: Readers,
) -> _Unjudged:
    sentences, glosses = [words for words in passage.sentences if words.forms], {}
    if readers.glossary:
        glosses = readers.glossary.glosses(sentences, [encoded[s.forms].states for s in sentences])
    judged = JudgedPassage(passage, logits, readers.reader_config, glosses)
    mentions = _Mentions(passage, given, encoded, readers.config.detector_threshold)
    reports = [
        report_of(judged, members, extents)
        for members in grouped_mentions(logits, readers.reader_config)
        if (extents := mentions.claim(judged, members))
    ]
    text = mentions.in_text(glosses)
    outputs = [encoded[words.forms] for words in mentions.words.values()]
    sentence_vectors = quantise(np.stack([output.vector for output in outputs]))
    states, halving = [output.states for output in outputs], readers.config.context_halving
    vectors = mention_vectors(states, text.sentence, text.spans, halving)
    spans = np.column_stack([text.position[text.sentence], text.spans[:, ::2]])
    of_words = reports, list(judged.place_names()), glosses
    found = partial(
        ReadPassage, passage.page, text.position, sentence_vectors, spans, vectors, *of_words
    )
    views = dict(zip(VIEWS, vectors.swapaxes(0, 1), strict=True))
    features = status_features(text, np.arange(len(spans)))
    return _Unjudged(found, features, status_vectors(views, sentence_vectors[text.sentence]))


def _with_status(unjudged: Sequence[_Unjudged], judge: StatusJudge) -> Iterator[ReadPassage]:
    """Judges all the passages' mentions at once, which is much quicker than in turn."""
    status = judge(
        vstack([passage.features for passage in unjudged], format="csr"),
        np.concatenate([passage.vectors for passage in unjudged]),
    )
    parts = np.split(status, np.cumsum([len(passage.vectors) for passage in unjudged]))
    return (passage.with_status(part) for passage, part in zip(unjudged, parts, strict=False))
