"""Packs sentences into batches, and runs the encoder and the networks on its states over them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.news.networks.detector import SentencePass
from escr_jax.nn.batching import batch_rows, pad_rows, run_stream
from escr_jax.progress import progress
from escr_jax.text.packing import pack, packed_batch
from escr_jax.text.sentences import MAX_WORDS
from escr_jax.text.shapes import SHAPES, word_case, word_shapes
from escr_jax.text.tokens import Tokenizer

Forms: TypeAlias = tuple[str, ...]  # a sentence's words

_SENTENCES_AT_ONCE = 4_000  # that are tokenised and packed together


@dataclass(frozen=True)
class SentenceEncoder:
    network: SentencePass
    tokenizer: Tokenizer
    budget: int  # tokens of text that fit in one input

    @property
    def most_words(self) -> int:
        return min(MAX_WORDS, self.budget)


class SentenceInput(NamedTuple):
    """This is a sentence with its tokens."""

    forms: Forms
    ids: Ints  # with the special tokens
    words: Ints  # the word of each token, apart from the special ones


# A sentence, its row in a batch, its number in that row, and the slots of its words.
Place: TypeAlias = tuple[SentenceInput, int, int, slice]


def sentence_inputs(
    tokenizer: Tokenizer, budget: int, sentences: Sequence[Forms]
) -> list[SentenceInput]:
    """Tokenises the sentences, each to at most `budget` tokens."""
    inputs = []
    for forms, tokens in zip(sentences, tokenizer.encode(sentences), strict=True):
        kept = tokens.within(budget)
        spare = [0] * (len(forms) - len(kept.ids))  # An invisible word has a slot and no token.
        ids = tokenizer.alone(kept.ids.tolist() + spare)
        inputs.append(SentenceInput(forms, ids, kept.words))
    return inputs


def sentence_batch(
    tokenizer: Tokenizer, rows: Sequence[Sequence[SentenceInput]], length: int
) -> tuple[list[Place], Batch]:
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
            word[b, start + tokenizer.leading :][: len(sentence.words)] = start + sentence.words
            shapes[b, words], is_word[b, words] = word_shapes(sentence.forms), True
            case[b, words] = list(map(word_case, sentence.forms))
            places.append((sentence, b, n, words))
            start += len(sentence.ids)
    return places, batch | {"word": word, "words": is_word, "shapes": shapes, "case": case}


def run_inputs(
    tokenizer: Tokenizer, function: Any, network: Any, inputs: Iterable[Sequence[SentenceInput]]
) -> Iterator[tuple[SentenceInput, tuple[Floats, ...]]]:
    """Yields each sentence with its part of each output of `word_states` or `read`.

    The sentences come in lists, each of which is packed on its own.
    """

    def batches() -> Iterator[tuple[list[Place], Batch]]:
        for part in inputs:
            for length, indices in pack([len(sentence.ids) for sentence in part]).items():
                rows, size = [[part[i] for i in row] for row in indices], batch_rows(length)
                for start in range(0, len(rows), size):
                    places, batch = sentence_batch(tokenizer, rows[start : start + size], length)
                    yield places, pad_rows(batch, size)

    for places, (states, vectors, *others) in run_stream(function, network, batches()):
        for sentence, b, n, words in places:
            of_words = (output[b, words] for output in others)
            yield sentence, (states[b, words], vectors[b, n], *of_words)


def run_sentences(
    model: SentenceEncoder, function: Any, network: Any, sentences: Sequence[Forms], stage: str
) -> Iterator[tuple[int, tuple[Floats, ...]]]:
    """Yields the index of each of any number of sentences with its outputs, and shows progress."""
    indices = defaultdict(list)
    for n, forms in enumerate(sentences):
        indices[forms].append(n)
    distinct = list(indices)
    inputs = (
        sentence_inputs(model.tokenizer, model.budget, distinct[n : n + _SENTENCES_AT_ONCE])
        for n in range(0, len(distinct), _SENTENCES_AT_ONCE)
    )
    with progress(stage, len(distinct)) as advance:
        for sentence, outputs in run_inputs(model.tokenizer, function, network, inputs):
            yield from ((n, outputs) for n in indices[sentence.forms])
            advance(1)
