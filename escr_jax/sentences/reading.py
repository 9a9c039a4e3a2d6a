"""Runs the reader over lists of sentences. Axes: N sentences, K candidates, D width.

A candidate is a word that may name an event or one of its facts (`news/networks/reader.py`).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import jax.numpy as jnp
import numpy as np
from jax import Array
from scipy.special import expit, softmax

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.corpus import Document
from escr_jax.news.networks.detector import word_states
from escr_jax.news.networks.reader import (
    GAP,
    TAGS,
    TRAITS,
    WORD_SCALE,
    ArticleNetwork,
    ReaderNetwork,
    WordEncoder,
)
from escr_jax.news.read.judging import PASSAGE_SLOTS, Passage, judge_passages
from escr_jax.news.read.layout import lay_out
from escr_jax.news.read.sentence_batches import Forms, run_inputs, sentence_inputs
from escr_jax.nn.encoder import Encoder
from escr_jax.progress import progress
from escr_jax.text.tokens import Tokenizer
from escr_jax.text.words import Words, split_words

_BLOCK_SENTENCES = 32
_BLOCK_SLOTS = (PASSAGE_SLOTS - GAP) // 2


@dataclass(frozen=True)
class LoadedReader:
    """This is the reader's network, with the encoder and tokenizer that it was trained on."""

    encoder: Encoder
    network: ReaderNetwork
    tokenizer: Tokenizer
    budget: int  # tokens of text that fit in one input


@dataclass(frozen=True)
class Judgement:
    """This is what the reader makes of some sentences that it reads together, in probabilities."""

    size: int  # N
    sentence: Ints  # [K]: the sentence that each candidate is in
    vectors: Floats  # [K, D]: each candidate's word in its sentence
    mention: Floats  # [K]: that it names an event
    possible_mention: Floats  # [K]: the same, or more if it looks like one in its sentence alone
    kinds: Floats  # [K, KINDS]
    same_word: Floats  # [K, K]: 1 where both are forms of one word
    same_event: Floats  # [K, K]
    roles: Floats  # [K, K, ROLES]: what the second is to the first one's event

    @cached_property
    def alike_words(self) -> Floats:
        """This is the similarity [K, K] of the candidates' vectors, from 0 to 1."""
        return cosines(self.vectors).clip(0)

    @cached_property
    def alike_mentions(self) -> Floats:
        """This is `alike_words`, lowered for candidates that are unlikely to name events."""
        return self.alike_words * np.sqrt(np.outer(self.possible_mention, self.possible_mention))


def cosines(vectors: Floats) -> Floats:
    """Returns the cosine of each two rows, which is 0 for a row of zeros."""
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
    return units @ units.T


def _encode(networks: tuple[Encoder, WordEncoder], batch: Batch) -> tuple[Array, Array]:
    """Returns the reader's vectors of words, in eight bits, and the unit vectors of sentences."""
    encoder, word_encoder = networks
    states, sentences = word_states(encoder, batch)
    lengths = jnp.linalg.norm(sentences, axis=-1, keepdims=True)
    words = jnp.round(WORD_SCALE * word_encoder(batch | {"states": states}))
    return words.clip(-127, 127).astype(jnp.int8), sentences / lengths.clip(1e-9)


def encode_sentences(
    reader: LoadedReader, sentences: Sequence[Forms]
) -> tuple[dict[Forms, Ints], Floats]:
    """Returns the reader's vectors of each sentence's words, and each sentence's unit vector."""
    distinct = sorted(set(sentences))  # The order of the input must not change a batch.
    networks = reader.encoder, reader.network.words
    word_vectors: dict[Forms, Ints] = {}
    sentence_vectors: dict[Forms, Floats] = {}
    inputs = sentence_inputs(reader.tokenizer, reader.budget, distinct)
    with progress("Encoding", len(distinct)) as advance:
        for sentence, (words, vector) in run_inputs(reader.tokenizer, _encode, networks, [inputs]):
            word_vectors[sentence.forms] = words.astype(np.int8)  # Copies let the batch be freed.
            sentence_vectors[sentence.forms] = vector.copy()
            advance(1)
    return word_vectors, np.array([sentence_vectors[forms] for forms in sentences])


def excerpts_of(word_counts: Sequence[int]) -> list[Ints]:
    """Returns the lists of an article's sentences to read together. Each pair is in one at least.

    Most articles are read whole. A longer one is cut into blocks, and each two blocks are read.
    """
    slots = [count + GAP for count in word_counts]
    if len(slots) <= 2 * _BLOCK_SENTENCES and sum(slots) <= 2 * _BLOCK_SLOTS:
        return [np.arange(len(slots))] if len(slots) > 1 else []
    blocks: list[list[int]] = [[]]
    for n, size in enumerate(slots):
        filled = sum(slots[earlier] for earlier in blocks[-1])
        if len(blocks[-1]) == _BLOCK_SENTENCES or filled + size > _BLOCK_SLOTS:
            blocks.append([])
        blocks[-1].append(n)
    return [np.array(first + second) for first, second in combinations(blocks, 2)]


def judge_excerpts(
    network: ArticleNetwork, excerpts: Sequence[Sequence[Words]], word_vectors: dict[Forms, Ints]
) -> Iterator[tuple[int, Judgement]]:
    """Yields each excerpt's index with its judgement. No sentence may be without words."""
    no_title, document = split_words(""), Document("", "")
    passages = [Passage(0, document, [no_title, *sentences], 0) for sentences in excerpts]
    for n, logits in judge_passages(network, passages, lambda _, forms: word_vectors[forms]):
        sentences = [words.forms for words in passages[n].sentences]
        layout = lay_out(passages[n].sentences, passages[n].starts[-1])
        present = np.flatnonzero(logits["present"])
        slots, pairs = logits["slots"][present], np.ix_(present, present)
        lemmas = layout["lemma"][slots]
        mention = expit(logits["traits"][present, TRAITS.index("mention")])
        tagged_as_mention = expit(logits["tags"][slots, TAGS.index("mention")])
        vectors = np.concatenate([word_vectors[forms] for forms in sentences[1:]])
        judgement = Judgement(
            size=len(excerpts[n]),
            sentence=layout["sentence"][slots] - 1,
            vectors=vectors[np.cumsum(layout["words"])[slots] - 1].astype(np.float32),
            mention=mention,
            possible_mention=np.maximum(mention, tagged_as_mention),
            kinds=softmax(logits["kinds"][present], -1),
            same_word=np.equal.outer(lemmas, lemmas).astype(np.float32),
            same_event=expit(logits["same event"][pairs]),
            roles=expit(logits["roles"][pairs]),
        )
        yield n, judgement
