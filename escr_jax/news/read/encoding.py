"""A table of encoded sentences, each with its mentions and the vectors that linking needs."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from escr_jax.arrays import Floats, Ints
from escr_jax.config import FastConfig
from escr_jax.news.networks.detector import read, tagged_spans
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.pooling import VIEWS, mention_vectors, with_heads
from escr_jax.news.read.sentence_batches import Forms, SentenceEncoder, run_sentences
from escr_jax.news.vectors.directions import quantise
from escr_jax.news.vectors.large_array import LargeArray
from escr_jax.text.sentences import locate

# A sentence's words, and its mentions as (first word, word after the last) or None to detect them.
Request: TypeAlias = tuple[Forms, tuple[tuple[int, int], ...] | None]


@dataclass(frozen=True)
class EncodedSentence:
    """This is a sentence's mentions and quantised vectors. Axes: K mentions, D width."""

    spans: Ints  # [K, 3]: the first word, the head, and the word after the last
    vectors: Ints  # [1 + K × VIEWS, D]: the sentence's, and each mention's


@dataclass(frozen=True)
class Encodings:
    """This is a table of encoded sentences. Axes: R requests, K all their mentions."""

    number: dict[Request, int]
    starts: Ints  # [R + 1], among K
    spans: Ints  # [K, 3]
    vectors: LargeArray  # those of each EncodedSentence in turn
    gains: Floats | None = None  # for each of those, where some were restored from sketches

    def sentence_rows(self, requests: Ints) -> Ints:
        """Returns the row in `vectors` of each numbered sentence. Its mentions' rows follow it."""
        return requests + len(VIEWS) * self.starts[requests]


def requests_of(page: Page) -> list[Request]:
    """Returns what to ask of the encoder for each sentence."""
    if page.document.mentions is None:
        return [(words.forms, None) for words in page.sentences]
    spans: list[set[tuple[int, int]]] = [set() for _ in page.sentences]
    for sentence, first, last in (locate(page.sentences, m) for m in page.document.mentions):
        spans[sentence].add((first, last))
    return [
        (words.forms, tuple(sorted(in_sentence)))
        for words, in_sentence in zip(page.sentences, spans, strict=True)
    ]


def collect(sentences: Iterable[tuple[Request, EncodedSentence]], width: int) -> Encodings:
    """Gathers encoded sentences into one table, as they are yielded."""
    number: dict[Request, int] = {}
    starts, spans = [0], array("i")

    def vectors() -> Iterator[Ints]:
        for request, sentence in sentences:
            number[request] = len(number)
            starts.append(starts[-1] + len(sentence.spans))
            spans.extend(sentence.spans.ravel().tolist())
            yield sentence.vectors

    table = LargeArray(vectors(), width, np.int8)
    return Encodings(number, np.array(starts), np.array(spans, np.int32).reshape(-1, 3), table)


def encode(
    model: SentenceEncoder, requests: Sequence[Request], config: FastConfig, noun: str = "sentences"
) -> Encodings:
    """Encodes each distinct sentence once, with all its mentions."""
    wanted: dict[Forms, list[Request]] = {}
    for request in dict.fromkeys(requests):
        wanted.setdefault(request[0], []).append(request)
    sentences = sorted(wanted)  # so that the input's order cannot change a batch

    def encoded() -> Iterator[tuple[Request, EncodedSentence]]:
        outputs = run_sentences(model, read, model.network, sentences, f"Encoding {noun}")
        for i, (states, vector, tags, _) in outputs:
            for forms, spans in wanted[sentences[i]]:
                request, vectors = (forms, spans), quantise(vector[None])
                if spans is None:
                    spans = tuple(tagged_spans(forms, tags, config.detector_threshold))
                headed, owner = with_heads(forms, spans), np.zeros(len(spans), int)
                if spans:
                    views = mention_vectors([states], owner, headed, config.context_halving)
                    vectors = np.vstack([vectors, *views])
                yield request, EncodedSentence(headed, vectors)

    return collect(encoded(), model.network.encoder.width)
