"""The one encoder pass over each sentence: its mentions, and the vectors that linking needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from escr_jax.corpus import Batch, Floats, Ints
from escr_jax.linking.evidence import VIEWS
from escr_jax.linking.vectors import quantise
from escr_jax.models.detector import DEPTHS, Reader, read, tagged_spans
from escr_jax.models.devices import run_batches
from escr_jax.pipeline.base import EncoderModel
from escr_jax.text.lemmas import head
from escr_jax.text.shapes import SHAPES, word_shapes
from escr_jax.text.tokens import spread

Forms: TypeAlias = tuple[str, ...]
# A sentence's words, and its mentions as (first word, word after the last) or None to detect them.
Request: TypeAlias = tuple[Forms, tuple[tuple[int, int], ...] | None]

_SENTENCES_AT_ONCE = 20_000  # whose tokens are kept in memory
_HALVING = 3  # words, after which a mention's context counts half


@dataclass(frozen=True)
class EncodedSentence:
    """Axes: K mentions, D width. Vectors are quantised."""

    vector: Ints  # [D]
    spans: Ints  # [K, 3]: the first word, the head, and the word after the last
    views: Ints  # [K, VIEWS, D]


def shape_batch(sentences: Sequence[Forms], length: int) -> Batch:
    """The detector's `shapes` and `words`."""
    shapes = np.zeros((len(sentences), length, SHAPES), np.float32)
    for row, forms in zip(shapes, sentences, strict=True):
        row[: len(forms)] = word_shapes(forms)
    sizes = np.array([len(forms) for forms in sentences])
    return {"shapes": shapes, "words": np.arange(length) < sizes[:, None]}


def run_sentences(
    model: EncoderModel, function: Any, network: Any, sentences: Sequence[Forms], stage: str | None
) -> Iterator[tuple[int, tuple[Floats, ...]]]:
    """Yield each sentence's index and its row of every output of `function`."""
    ids, owners = [], []
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        part = sentences[start : start + _SENTENCES_AT_ONCE]
        for forms, tokens in zip(part, model.tokenizer.encode(part), strict=True):
            own = tokens.within(model.budget(1))
            # Words that have no token, being invisible, still need their rows.
            spare = (0, max(0, len(forms) - len(own.ids)))
            ids.append(np.pad(own.ids, spare) if spare[1] else own.ids)
            owners.append(np.pad(own.words, spare, constant_values=-1) if spare[1] else own.words)

    def collate(indices: Ints) -> Batch:
        batch = model.tokenizer.batch([[ids[i]] for i in indices])
        batch["word"] = spread(batch, [owners[i] for i in indices], -1)
        return batch | shape_batch([sentences[i] for i in indices], batch["ids"].shape[1])

    lengths = np.array(list(map(len, ids)), int) + model.tokenizer.specials(1)
    for rows, outputs in run_batches(function, network, lengths, collate, stage):
        yield from zip(rows.tolist(), zip(*outputs, strict=True), strict=True)


def encode(
    model: EncoderModel, reader: Reader, requests: Sequence[Request]
) -> dict[Request, EncodedSentence]:
    """A sentence that several requests share is read once."""
    wanted: dict[Forms, list[Request]] = {}
    for request in dict.fromkeys(requests):
        wanted.setdefault(request[0], []).append(request)
    sentences, encoded = list(wanted), {}
    for i, (words, vector, tags) in run_sentences(model, read, reader, sentences, "Encoding"):
        size = len(sentences[i])
        for forms, given in wanted[sentences[i]]:
            spans = given if given is not None else tagged_spans(forms, tags)
            encoded[forms, given] = _mentions(forms, spans, words[:size], vector)
    return encoded


def _mentions(
    forms: Forms, spans: Sequence[tuple[int, int]], words: Floats, vector: Floats
) -> EncodedSentence:
    places = np.array([(a, a + head(forms[a:b]), b) for a, b in spans], np.int32).reshape(-1, 3)
    first, heads, last = places.T[:, :, None]
    at, layers = np.arange(len(forms)), words.reshape(len(forms), DEPTHS, -1)
    own = ((first <= at) & (at < last)) * (1 + (at == heads))
    left, right = (
        np.where(d > 0, 0.5 ** (np.abs(d) / _HALVING), 0) for d in (first - at, at - last + 1)
    )
    views = np.empty((len(places), len(VIEWS), len(vector)), np.float32)
    views[:, :DEPTHS] = (own.astype(np.float32) @ words).reshape(views[:, :DEPTHS].shape)
    views[:, DEPTHS:] = np.stack([left, right], 1).astype(np.float32) @ layers[:, 1]
    return EncodedSentence(quantise(vector), places, quantise(views))
