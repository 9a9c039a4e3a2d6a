"""Subword tokens, in batches of a few fixed shapes so that little is compiled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import tokenizers

from escr_jax.arrays import Batch, Ints
from escr_jax.text.words import join_words

BUCKETS = np.array([16, 32, 48, 64, 80, 96, 128, 192, 256, 384, 512])


def bucket(length: int) -> int:
    """The padded length of an input."""
    if length > BUCKETS[-1]:
        return int(-(-length // BUCKETS[-1]) * BUCKETS[-1])
    return int(BUCKETS[np.searchsorted(BUCKETS, length)])


@dataclass(frozen=True)
class Tokens:
    """A sentence's tokens, without special ones."""

    ids: Ints
    words: Ints  # the word that each token belongs to

    def within(self, budget: int) -> "Tokens":
        """At most `budget` tokens, if there are no more words. Long words lose their endings."""
        if len(self.ids) <= budget:
            return self
        place_in_word = np.arange(len(self.ids)) - np.searchsorted(self.words, self.words)
        kept = np.sort(np.argsort(place_in_word, kind="stable")[:budget])
        return Tokens(self.ids[kept], self.words[kept])

    def firsts(self, words: int) -> Ints:
        """[words]: each word's first token. An invisible word has none, and gets the next."""
        return np.minimum(np.searchsorted(self.words, np.arange(words)), max(len(self.ids) - 1, 0))


def _owners(offsets: Sequence[tuple[int, int]], ends: Sequence[int]) -> Ints:
    """The word in which each token starts. One may reach into the next, as `couldn` does."""
    starts = [min(start, end - 1) for start, end in offsets]
    return np.searchsorted(ends, starts, side="right").astype(np.int32)


class Tokenizer:
    """A checkpoint's tokenizer that never truncates and reads `[SEP]` in a text as plain text."""

    def __init__(
        self, backend: tokenizers.Tokenizer, padded: Callable[[int], int] = bucket
    ) -> None:
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True
        self._backend, self.padded = backend, padded
        self._templates = {1: self._template("a"), 2: self._template("a", "a")}
        # How many special tokens stand before the first sentence.
        self.leading = [sentence for sentence, _, _ in self._templates[1]].index(0)

    def _template(self, first: str, second: str | None = None) -> list[tuple[int | None, int, int]]:
        """The layout of an input: (sentence, or None for a special token; its id; its type)."""
        probe = self._backend.encode(first, second)
        slots = list(zip(probe.sequence_ids, probe.ids, probe.type_ids, strict=True))
        return [s for i, s in enumerate(slots) if s[0] is None or not i or s[0] != slots[i - 1][0]]

    def specials(self, sentences: int) -> int:
        """How many special tokens an input of one or two sentences has."""
        return len(self._templates[sentences]) - sentences

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[Tokens]:
        """The tokens of each list of words."""
        joined = [join_words(forms) for forms in sentences]
        encodings = self._backend.encode_batch([t for t, _ in joined], add_special_tokens=False)
        return [
            Tokens(
                np.array(encoding.ids, np.int32),
                _owners(encoding.offsets, ends),
            )
            for encoding, (_, ends) in zip(encodings, joined, strict=True)
        ]

    def alone(self, ids: list[int]) -> Ints:
        """One sentence's ids with the special tokens around them."""
        parts = (ids if own == 0 else [special] for own, special, _ in self._templates[1])
        return np.array([i for part in parts for i in part], np.int32)

    def in_a_row(self, sentences: Sequence[Tokens]) -> tuple[Ints, Ints]:
        """Any number of sentences' ids, with a separator after each, and where each one starts."""
        specials = self.alone([])
        parts = [specials[: self.leading], *(np.append(s.ids, specials[-1]) for s in sentences)]
        return np.concatenate(parts), np.cumsum([len(part) for part in parts[:-1]])

    def spell(self, ids: Ints) -> list[str]:
        return [self._backend.id_to_token(i) or "" for i in ids.tolist()]

    def batch(self, rows: Sequence[Sequence[Ints]]) -> Batch:
        """Rows of one or two sentences' ids -> ids, types, mask and sides, each [B, T].

        `sides` is 1 in the first sentence, 2 in the second, and 0 for special tokens and padding.
        """
        length = self.padded(max(sum(map(len, row)) + self.specials(len(row)) for row in rows))
        ids, types, sides = np.zeros((3, len(rows), length), np.int32)
        mask = np.zeros((len(rows), length), bool)
        for b, row in enumerate(rows):
            start = 0
            for sentence, special, token_type in self._templates[len(row)]:
                piece = np.array([special]) if sentence is None else row[sentence]
                span = np.s_[b, start : start + len(piece)]
                ids[span], types[span], mask[span] = piece, token_type, True
                sides[span] = 0 if sentence is None else sentence + 1
                start += len(piece)
        return {"ids": ids, "types": types, "mask": mask, "sides": sides}


def spread(batch: Batch, values: Sequence[Ints], fill: int = 0) -> Ints:
    """[B, T]: a value for each token of each sentence, in order, put where `batch` has them."""
    laid = np.full(batch["sides"].shape, fill, np.int32)
    laid[batch["sides"] > 0] = np.concatenate(values)
    return laid


def share_budget(first: int, second: int, budget: int) -> tuple[int, int]:
    """How many tokens each of two sentences keeps. The longer one gives way first."""
    first = min(first, max(budget - second, -(-budget // 2)))
    return first, min(second, budget - first)
