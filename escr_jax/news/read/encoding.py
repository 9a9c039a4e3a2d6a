"""Runs the encoder once over each sentence, for its mentions and the vectors that linking needs."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.config import FastConfig
from escr_jax.formats.cache import Cache
from escr_jax.news.networks.detector import DEPTHS, SentencePass, read, tagged_spans
from escr_jax.news.vectors.directions import quantise
from escr_jax.news.vectors.large_array import LargeArray
from escr_jax.nn.batching import batch_rows, pad_rows, run_stream
from escr_jax.progress import log, progress
from escr_jax.text.lemmas import head
from escr_jax.text.packing import pack, packed_batch
from escr_jax.text.sentences import MAX_WORDS
from escr_jax.text.shapes import SHAPES, word_case, word_shapes
from escr_jax.text.tokens import Tokenizer

Forms: TypeAlias = tuple[str, ...]
# A sentence's words, and its mentions as (first word, word after the last) or None to detect them.
Request: TypeAlias = tuple[Forms, tuple[tuple[int, int], ...] | None]
# A sentence's index, its row in a batch, its number in that row, and the slots of its words.
_Place: TypeAlias = tuple[int, int, int, slice]

VIEWS = ("low", "middle", "top", "left", "right")  # a mention at three depths, and its context
_SENTENCES_AT_ONCE = 4_000  # that are tokenised and packed together


@dataclass(frozen=True)
class SentenceEncoder:
    network: SentencePass
    tokenizer: Tokenizer
    budget: int  # tokens of text that fit in one input

    @property
    def most_words(self) -> int:
        return min(MAX_WORDS, self.budget)

    @property
    def widths(self) -> tuple[int, int]:
        """Returns the width of the encoder's vectors, and that of the reader's."""
        return self.network.encoder.width, self.network.words.width if self.network.words else 0


class _Input(NamedTuple):
    number: int
    forms: Forms
    ids: Ints  # with the special tokens
    words: Ints  # the word of each token, apart from the special ones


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


def _batch(
    model: SentenceEncoder, rows: Sequence[Sequence[_Input]], length: int
) -> tuple[list[_Place], Batch]:
    """Returns where each sentence lies, and the batch of these rows of packed sentences.

    A sentence's words are numbered from where its tokens start in the row.
    """
    batch = packed_batch([[sentence.ids for sentence in row] for row in rows], length)
    word, is_word = np.full((len(rows), length), -1), np.zeros((len(rows), length), bool)
    case = np.zeros((len(rows), length), np.int32)
    shapes, places = np.zeros((len(rows), length, SHAPES), np.float32), []
    for b, row in enumerate(rows):
        start = 0
        for n, sentence in enumerate(row):
            words = slice(start, start + len(sentence.forms))
            word[b, start + model.tokenizer.leading :][: len(sentence.words)] = (
                start + sentence.words
            )
            shapes[b, words], is_word[b, words] = word_shapes(sentence.forms), True
            case[b, words] = list(map(word_case, sentence.forms))
            places.append((sentence.number, b, n, words))
            start += len(sentence.ids)
    batch |= {"word": word, "words": is_word, "shapes": shapes, "case": case}
    return places, pad_rows(batch, batch_rows(length))


def _batches(
    model: SentenceEncoder, sentences: Sequence[Forms]
) -> Iterator[tuple[list[_Place], Batch]]:
    for offset in range(0, len(sentences), _SENTENCES_AT_ONCE):
        part, inputs = sentences[offset : offset + _SENTENCES_AT_ONCE], []
        for n, (forms, tokens) in enumerate(zip(part, model.tokenizer.encode(part), strict=True)):
            kept = tokens.within(model.budget)
            spare = [0] * (len(forms) - len(kept.ids))  # an invisible word has a slot and no token
            ids = model.tokenizer.alone(kept.ids.tolist() + spare)
            inputs.append(_Input(offset + n, forms, ids, kept.words))
        for length, indices in pack([len(sentence.ids) for sentence in inputs]).items():
            rows, size = [[inputs[i] for i in row] for row in indices], batch_rows(length)
            for start in range(0, len(rows), size):
                yield _batch(model, rows[start : start + size], length)


def run_sentences(
    model: SentenceEncoder, function: Any, network: Any, sentences: Sequence[Forms], stage: str
) -> Iterator[tuple[int, tuple[Floats, ...]]]:
    """Yields each sentence's index and its part of each output of `word_states` or `read`."""
    with progress(stage, len(sentences)) as advance:
        for places, outputs in run_stream(function, network, _batches(model, sentences)):
            states, vectors, *tags = outputs
            for i, b, n, words in places:
                yield i, (states[b, words], vectors[b, n], *(output[b, words] for output in tags))
            advance(len(places))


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
