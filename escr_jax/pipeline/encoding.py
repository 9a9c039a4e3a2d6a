"""The one encoder pass over each sentence: its mentions, and the vectors that linking needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from escr_jax.corpus import Batch, Floats, Ints
from escr_jax.formats.cache import Cache
from escr_jax.linking.evidence import VIEWS
from escr_jax.linking.shelf import Shelf
from escr_jax.linking.vectors import quantise
from escr_jax.models.detector import DEPTHS, Reader, read, tagged_spans
from escr_jax.models.devices import batch_rows, pad_rows, run_stream
from escr_jax.pipeline.base import EncoderModel
from escr_jax.progress import log, progress
from escr_jax.text.lemmas import head
from escr_jax.text.packing import pack, packed_batch
from escr_jax.text.shapes import SHAPES, word_shapes

Forms: TypeAlias = tuple[str, ...]
# A sentence's words, and its mentions as (first word, word after the last) or None to detect them.
Request: TypeAlias = tuple[Forms, tuple[tuple[int, int], ...] | None]
_Place: TypeAlias = tuple[int, int, int, slice]  # a sentence, its row, its number there, its words

_SENTENCES_AT_ONCE = 4_000  # that are tokenised and packed together
_HALVING = 3  # words, after which a mention's context counts half


class _Input(NamedTuple):
    number: int
    forms: Forms
    ids: Ints  # with the special tokens
    words: Ints  # of each of the other tokens


@dataclass(frozen=True)
class EncodedSentence:
    """Axes: K mentions, D width. Vectors are quantised."""

    vector: Ints  # [D]
    spans: Ints  # [K, 3]: the first word, the head, and the word after the last
    views: Ints  # [K, VIEWS, D]

    def to_bytes(self) -> bytes:
        return self.vector.tobytes() + self.views.tobytes() + self.spans.astype("<i4").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes, width: int) -> "EncodedSentence":
        count = (len(data) - width) // (len(VIEWS) * width + 3 * 4)
        vectors = np.frombuffer(data, np.int8, (1 + count * len(VIEWS)) * width).reshape(-1, width)
        spans = np.frombuffer(data[vectors.size :], "<i4").reshape(count, 3)
        return cls(vectors[0], spans, vectors[1:].reshape(count, len(VIEWS), width))


class Encodings:
    """Encoded sentences by request. Those of a large corpus would not fit in memory."""

    def __init__(self, width: int) -> None:
        self.width, self._shelf, self._places = width, Shelf(), dict[Request, slice]()

    def add(self, request: Request, data: bytes) -> None:
        self._places[request] = self._shelf.add(data)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, request: Request) -> EncodedSentence:
        return EncodedSentence.from_bytes(self._shelf.read(self._places[request]), self.width)


def _batch(
    model: EncoderModel, rows: Sequence[Sequence[_Input]], length: int
) -> tuple[list[_Place], Batch]:
    """A sentence's words are numbered from where its tokens start in the row."""
    batch = packed_batch([[own.ids for own in row] for row in rows], length)
    word, is_word = np.full((len(rows), length), -1), np.zeros((len(rows), length), bool)
    shapes, places = np.zeros((len(rows), length, SHAPES), np.float32), []
    for b, row in enumerate(rows):
        start = 0
        for n, own in enumerate(row):
            words = slice(start, start + len(own.forms))
            word[b, start + model.tokenizer.leading :][: len(own.words)] = start + own.words
            shapes[b, words], is_word[b, words] = word_shapes(own.forms), True
            places.append((own.number, b, n, words))
            start += len(own.ids)
    batch |= {"word": word, "words": is_word, "shapes": shapes}
    return places, pad_rows(batch, batch_rows(length))


def _batches(
    model: EncoderModel, sentences: Sequence[Forms]
) -> Iterator[tuple[list[_Place], Batch]]:
    for done in range(0, len(sentences), _SENTENCES_AT_ONCE):
        part, inputs = sentences[done : done + _SENTENCES_AT_ONCE], []
        for n, (forms, tokens) in enumerate(zip(part, model.tokenizer.encode(part), strict=True)):
            kept = tokens.within(model.budget(1))
            spare = [0] * (len(forms) - len(kept.ids))  # an invisible word has a slot and no token
            ids = model.tokenizer.alone(kept.ids.tolist() + spare)
            inputs.append(_Input(done + n, forms, ids, kept.words))
        for length, indices in pack([len(own.ids) for own in inputs]).items():
            rows, size = [[inputs[i] for i in row] for row in indices], batch_rows(length)
            for start in range(0, len(rows), size):
                yield _batch(model, rows[start : start + size], length)


def run_sentences(
    model: EncoderModel, function: Any, network: Any, sentences: Sequence[Forms], stage: str
) -> Iterator[tuple[int, tuple[Floats, ...]]]:
    """Yield each sentence's index and its part of each output of `word_states` or `read`."""
    with progress(stage, len(sentences)) as advance:
        for places, outputs in run_stream(function, network, _batches(model, sentences)):
            states, vectors, *tags = outputs
            for i, b, n, words in places:
                yield i, (states[b, words], vectors[b, n], *(own[b, words] for own in tags))
            advance(len(places))


def encode(
    model: EncoderModel,
    reader: Reader,
    requests: Sequence[Request],
    cache: Cache | None = None,
    noun: str = "sentences",
) -> Encodings:
    """A sentence that several requests share is read once."""
    wanted: dict[Forms, list[Request]] = {}
    encoded = Encodings(model.encoder.width)
    for request in dict.fromkeys(requests):
        if cache and (kept := cache.get(request)):
            encoded.add(request, kept)
        else:
            wanted.setdefault(request[0], []).append(request)
    if cache:
        log.info("The cache has %d of the %s; %d are new.", len(encoded), noun, len(wanted))
    sentences = sorted(wanted)  # so that the input's order cannot change a batch
    found = run_sentences(model, read, reader, sentences, f"Encoding {noun}")
    for i, (words, vector, tags) in found:
        for forms, given in wanted[sentences[i]]:
            spans = given if given is not None else tagged_spans(forms, tags)
            data = _mentions(forms, spans, words, vector).to_bytes()
            encoded.add((forms, given), data)
            if cache:
                cache.put((forms, given), data)
    return encoded


def encode_phrases(
    model: EncoderModel, reader: Reader, phrases: Sequence[Forms], cache: Cache | None = None
) -> Ints:
    """[phrases, D], quantised."""
    encoded = encode(model, reader, [(phrase, ()) for phrase in phrases], cache, "wordings")
    vectors = [encoded[phrase, ()].vector for phrase in phrases]
    return np.array(vectors, np.int8).reshape(-1, model.encoder.width)


def mention_weights(spans: Ints, words: Ints) -> Ints:
    """[K, 3], [N] -> [K, N]: 1 for each of a mention's words, and 2 for its head."""
    first, heads, last = spans.T[:, :, None]
    return ((first <= words) & (words < last)) * (1 + (words == heads))


def _mentions(
    forms: Forms, spans: Sequence[tuple[int, int]], words: Floats, vector: Floats
) -> EncodedSentence:
    if not spans:
        none = np.zeros((0, len(VIEWS), len(vector)), np.int8)
        return EncodedSentence(quantise(vector), np.zeros((0, 3), np.int32), none)
    places = np.array([(a, a + head(forms[a:b]), b) for a, b in spans], np.int32)
    first, _, last = places.T[:, :, None]
    at, layers = np.arange(len(forms)), words.reshape(len(forms), DEPTHS, -1)
    own = mention_weights(places, at)
    left, right = (
        np.where(d > 0, 0.5 ** (np.abs(d) / _HALVING), 0) for d in (first - at, at - last + 1)
    )
    views = np.empty((len(places), len(VIEWS), len(vector)), np.float32)
    views[:, :DEPTHS] = (own.astype(np.float32) @ words).reshape(views[:, :DEPTHS].shape)
    views[:, DEPTHS:] = np.stack([left, right], 1).astype(np.float32) @ layers[:, 1]
    return EncodedSentence(quantise(vector), places, quantise(views))
