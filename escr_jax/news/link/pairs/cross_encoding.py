"""The cross-encoder reads passages, which are related sentences from any documents in a row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Protocol

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from escr_jax.arrays import Batch, Floats, Ints, Pairs
from escr_jax.config import AccurateConfig
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.pairs.passages import choose_passages, sentence_doubt
from escr_jax.news.link.pairs.votes import log_odds
from escr_jax.news.networks.cross_encoder import CrossEncoder, pair_logits
from escr_jax.news.read.pooling import mention_weights
from escr_jax.nn.batching import run_batches
from escr_jax.progress import log
from escr_jax.text.tokens import Tokenizer

_TOKENS_PER_MENTION = 4  # a passage has at most its length over this many mentions
_FREE_PASSAGES = 200  # So many are read whatever the budget.
_SENTENCES_AT_ONCE = 4_000


@dataclass(frozen=True)
class PassageEncoder:
    network: CrossEncoder
    tokenizer: Tokenizer
    config: AccurateConfig


class Placed(Protocol):
    """This is any table of mentions in their sentences, such as `Evidence`."""

    @property
    def sentences(self) -> Sequence[Sequence[str]]: ...
    @property
    def sentence(self) -> Ints: ...
    @property
    def spans(self) -> Ints: ...


class Passages:
    """This makes and reads the passages of a corpus. Axes: P pairs, K mentions in a passage."""

    def __init__(self, encoder: PassageEncoder, evidence: Placed, pairs: Pairs) -> None:
        network, tokenizer, config = encoder.network, encoder.tokenizer, encoder.config
        self.network, self.tokenizer, self.config = network, tokenizer, config
        self.evidence, self.pairs = evidence, pairs
        self.length = min(config.passage_length, network.encoder.architecture.max_length)
        sentences = evidence.sentences
        self._starts = np.searchsorted(evidence.sentence, np.arange(len(sentences) + 1))
        blocks = (
            sentences[n : n + _SENTENCES_AT_ONCE]
            for n in range(0, len(sentences), _SENTENCES_AT_ONCE)
        )
        self._tokens = np.array([len(t.ids) + 1 for b in blocks for t in tokenizer.encode(b)])
        self._sizes = np.maximum(self._tokens, _TOKENS_PER_MENTION * np.diff(self._starts))
        numbers = np.arange(1, len(pairs.first) + 1, dtype=np.int32)
        self._numbers = csr_array((numbers, (pairs.first, pairs.second)), (pairs.size,) * 2)

    def choose(self, generator: np.random.Generator | None = None) -> list[list[int]]:
        """Returns the passages to read, each as a list of sentences.

        Training gives a generator, and gets other passages each time, with shuffled sentences.
        """
        doubt = sentence_doubt(
            self.evidence.sentence, self.pairs, len(self._sizes), self.config.sure
        )
        if generator:
            doubt.data *= generator.uniform(0.25, 0.75, doubt.nnz)
            doubt += doubt.T
        room = self.length - self.tokenizer.leading
        least = 0 if generator else self.config.passage_doubt
        chosen = choose_passages(doubt, self._sizes, room, self.config.readings, least)
        if generator:
            return [generator.permutation(passage).tolist() for passage in chosen]
        affordable = int(self.config.budget * self._tokens.sum() / self.length)
        return list(islice(chosen, max(affordable, _FREE_PASSAGES)))

    def mentions(self, passage: Sequence[int]) -> Ints:
        """Returns the mentions in a passage. [K]."""
        return np.concatenate([np.arange(*self._starts[s : s + 2]) for s in passage])

    def listed(self, passage: Sequence[int]) -> tuple[Ints, Ints, Ints]:
        """Returns a passage's scored pairs: both ends among its K mentions, and rows among P."""
        mentions = self.mentions(passage)
        numbers = self._numbers[mentions][:, mentions].tocoo()
        return numbers.row, numbers.col, numbers.data - 1

    def tokens(self, passage: list[int]) -> int:
        return int(self._sizes[passage].sum()) + self.tokenizer.leading

    def lengths(self, passages: Sequence[list[int]]) -> Ints:
        """Returns the whole length or half for each passage, as each shape is slow to compile."""
        needed = np.array([self.tokens(passage) for passage in passages])
        return np.where(needed > self.length // 2, self.length, self.length // 2)

    def collate(self, passages: Sequence[list[int]]) -> Batch:
        length = self.tokenizer.padded(self.lengths(passages).max())
        ids, types = np.zeros((2, len(passages), length), np.int32)
        mask = np.zeros(ids.shape, bool)
        pool = np.zeros((len(passages), length // _TOKENS_PER_MENTION, length), np.float32)
        for b, passage in enumerate(passages):
            sentences = self.tokenizer.encode([self.evidence.sentences[s] for s in passage])
            row, starts = self.tokenizer.in_a_row(sentences)
            ids[b, : len(row)], mask[b, : len(row)] = row, True
            done = 0
            for s, tokens, start in zip(passage, sentences, starts, strict=True):
                weights = mention_weights(self.evidence.spans[self.mentions([s])], tokens.words)
                pool[b, done : done + len(weights), start : start + len(tokens.ids)] = weights
                done += len(weights)
        pool /= np.maximum(pool.sum(-1, keepdims=True), 1)
        return {"ids": ids, "types": types, "mask": mask, "pool": pool}

    def run(
        self, function: Any, passages: Sequence[list[int]], stage: str | None = None
    ) -> Iterator[tuple[list[int], Floats]]:
        """Yields each passage with its part of `function(network, batch)`."""

        def collate(rows: Ints) -> Batch:
            return self.collate([passages[n] for n in rows])

        lengths = self.lengths(passages)
        for rows, out in run_batches(function, self.network, lengths, collate, stage):
            yield from zip((passages[n] for n in rows), out, strict=True)

    def read(self) -> Floats:
        """Returns each pair's mean logit in the passages that hold it, or NaN if none does. [P]."""
        passages = self.choose()
        total, count = np.zeros((2, len(self.pairs.first)), np.float32)
        for passage, logits in self.run(pair_logits, passages, "Reading"):
            first, second, listed = self.listed(passage)
            total[listed] += logits[first, second]
            count[listed] += 1
        log.info(
            "The cross-encoder read %d of %d pairs, in %d passages.",
            (count > 0).sum(),
            len(count),
            len(passages),
        )
        return total / np.where(count, count, np.nan)


def cross_encode(evidence: Evidence, pairs: Pairs, encoder: PassageEncoder | None) -> Pairs:
    """Returns the pairs with a second opinion on those in doubt, if there is a cross-encoder."""
    if not (encoder and encoder.config.trust and len(pairs.first)):
        return pairs
    return weighed(pairs, Passages(encoder, evidence, pairs).read(), encoder.config.trust)


def weighed(pairs: Pairs, logits: Floats, trust: float) -> Pairs:
    """Returns the pairs with the cross-encoder's `logits` mixed into the log odds that it read."""
    mixed = expit(trust * logits + (1 - trust) * log_odds(pairs.probability))
    return replace(pairs, probability=np.where(np.isnan(logits), pairs.probability, mixed))
