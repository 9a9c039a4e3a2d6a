"""Runs the encoder once over each sentence, for its mentions and the vectors that linking needs."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from escr_jax.arrays import Floats, Ints
from escr_jax.config import FastConfig
from escr_jax.formats.cache import Cache
from escr_jax.news.networks.detector import DEPTHS, read, tagged_spans
from escr_jax.news.read.sentence_batches import Forms, SentenceEncoder, run_sentences
from escr_jax.news.vectors.directions import quantise
from escr_jax.news.vectors.large_array import LargeArray
from escr_jax.progress import log
from escr_jax.text.lemmas import head

# A sentence's words, and its mentions as (first word, word after the last) or None to detect them.
Request: TypeAlias = tuple[Forms, tuple[tuple[int, int], ...] | None]

VIEWS = ("low", "middle", "top", "left", "right")  # a mention at three depths, and its context


@dataclass(frozen=True)
class EncodedSentence:
    """This is a sentence's mentions and quantised vectors. Axes: K mentions, D width."""

    spans: Ints  # [K, 3]: the first word, the head, and the word after the last
    vectors: Ints  # [1 + K × VIEWS, D]: the sentence's, and each mention's
    words: Ints | None = None  # [words, width]: the reader's vectors

    def to_bytes(self) -> bytes:
        words = b"" if self.words is None else self.words.tobytes()
        return words + self.vectors.tobytes() + self.spans.astype("<i4").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes, size: int, widths: tuple[int, int]) -> "EncodedSentence":
        """Reads what `to_bytes` wrote. `size` is the number of the sentence's words."""
        width, word_width = widths
        words = np.frombuffer(data, np.int8, size * word_width).reshape(size, word_width)
        data = data[words.size :]
        count = (len(data) - width) // (len(VIEWS) * width + 3 * 4)
        vectors = np.frombuffer(data, np.int8, (1 + count * len(VIEWS)) * width).reshape(-1, width)
        return cls(np.frombuffer(data[vectors.size :], "<i4").reshape(count, 3), vectors, words)


@dataclass(frozen=True)
class Encodings:
    """This is a table of encoded sentences. Axes: R requests, K all their mentions."""

    number: dict[Request, int]
    starts: Ints  # [R + 1], among K
    spans: Ints  # [K, 3]
    vectors: LargeArray  # those of each EncodedSentence in turn
    gains: Floats | None = None  # for each of those, where some were restored from sketches

    def spans_of(self, request: Request) -> list[tuple[int, int]]:
        """Returns the first word, and the word after the last, of each mention in a sentence."""
        n = self.number[request]
        return [
            (first, last) for first, _, last in self.spans[slice(*self.starts[n : n + 2])].tolist()
        ]

    def sentence_rows(self, requests: Ints) -> Ints:
        """Returns the row in `vectors` of each numbered sentence. Its mentions' rows follow it."""
        return requests + len(VIEWS) * self.starts[requests]

    def items(self) -> Iterator[tuple[Request, EncodedSentence]]:
        rows = self.sentence_rows(np.arange(len(self.starts)))
        for request, n in self.number.items():
            spans = self.spans[slice(*self.starts[n : n + 2])]
            yield request, EncodedSentence(spans, self.vectors[slice(*rows[n : n + 2])])


def encode(
    model: SentenceEncoder,
    requests: Sequence[Request],
    config: FastConfig,
    cache: Cache | None = None,
    noun: str = "sentences",
) -> Encodings:
    return collect(
        encoded_sentences(model, requests, config, cache, noun), model.network.encoder.width
    )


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


def encoded_sentences(
    model: SentenceEncoder,
    requests: Sequence[Request],
    config: FastConfig,
    cache: Cache | None,
    noun: str,
) -> Iterator[tuple[Request, EncodedSentence]]:
    """Yields each distinct request with its encoding, from the cache where it is there.

    A sentence that several requests share is encoded once.
    """
    wanted: dict[Forms, list[Request]] = {}
    cached = 0
    for request in dict.fromkeys(requests):
        if cache and (stored := cache.get(request)):
            cached += 1
            yield request, EncodedSentence.from_bytes(stored, len(request[0]), model.widths)
        else:
            wanted.setdefault(request[0], []).append(request)
    if cache:
        log.info("The cache has %d of the %s; %d are new.", cached, noun, len(wanted))
    sentences = sorted(wanted)  # so that the input's order cannot change a batch
    outputs = run_sentences(model, read, model.network, sentences, f"Encoding {noun}")
    for i, (words, vector, tags, reader_vectors) in outputs:
        for forms, given in wanted[sentences[i]]:
            spans = tagged_spans(forms, tags, config.detector_threshold) if given is None else given
            sentence = _sentence(forms, spans, words, vector, config.context_halving)
            sentence = replace(sentence, words=np.asarray(reader_vectors, np.int8))
            if cache:
                cache.put((forms, given), sentence.to_bytes())
            yield (forms, given), sentence


def mention_weights(spans: Ints, words: Ints) -> Ints:
    """Returns weights [K, N] for N word positions: 1 inside a mention, and 2 at its head."""
    first, heads, last = spans.T[:, :, None]
    return ((first <= words) & (words < last)) * (1 + (words == heads))


def with_heads(forms: Forms, spans: Sequence[tuple[int, int]]) -> Ints:
    """Returns each span's first word, its head, and the word after its last: [K, 3]."""
    return np.array(
        [(first, first + head(forms[first:last]), last) for first, last in spans], np.int32
    ).reshape(-1, 3)


def _sentence(
    forms: Forms, spans: Sequence[tuple[int, int]], words: Floats, vector: Floats, halving: float
) -> EncodedSentence:
    """Pools the words' states into each mention's VIEWS.

    A context word's weight halves with every `halving` words of distance from the mention.
    """
    headed_spans = with_heads(forms, spans)
    if not spans:
        return EncodedSentence(headed_spans, quantise(vector[None]))
    first, _, last = headed_spans.T[:, :, None]
    positions, layers = np.arange(len(forms)), words.reshape(len(forms), DEPTHS, -1)
    inside = mention_weights(headed_spans, positions)
    left, right = (
        np.where(distance > 0, 0.5 ** (np.abs(distance) / halving), 0)
        for distance in (first - positions, positions - last + 1)
    )
    views = np.empty((len(headed_spans), len(VIEWS), len(vector)), np.float32)
    views[:, :DEPTHS] = (inside.astype(np.float32) @ words).reshape(views[:, :DEPTHS].shape)
    views[:, DEPTHS:] = np.stack([left, right], 1).astype(np.float32) @ layers[:, 1]
    return EncodedSentence(
        headed_spans, quantise(np.vstack([vector, views.reshape(-1, len(vector))]))
    )
