"""Turns words into subword tokens, in batches of a few shapes so that little is compiled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import tokenizers

from escr_jax.arrays import Batch, Ints
from escr_jax.text.words import join_words

BUCKETS = np.array([16, 32, 48, 64, 80, 96, 128, 192, 256, 384, 512])


def bucket(length: int) -> int:
    """Returns the length to which an input is padded."""
    if length > BUCKETS[-1]:
        return int(-(-length // BUCKETS[-1]) * BUCKETS[-1])
    return int(BUCKETS[np.searchsorted(BUCKETS, length)])


@dataclass(frozen=True)
class Tokens:
    """These are a sentence's tokens, without the special ones."""

    ids: Ints
    words: Ints  # the word that each token belongs to

    def within(self, budget: int) -> "Tokens":
        """Returns at most `budget` tokens.

        Long words lose their endings first, so every word keeps a token if the budget allows.
        """
        if len(self.ids) <= budget:
            return self
        place_in_word = np.arange(len(self.ids)) - np.searchsorted(self.words, self.words)
        kept = np.sort(np.argsort(place_in_word, kind="stable")[:budget])
        return Tokens(self.ids[kept], self.words[kept])

    def firsts(self, words: int) -> Ints:
        """Returns each word's first token: [words]. An invisible word gets the next word's."""
        return np.minimum(np.searchsorted(self.words, np.arange(words)), max(len(self.ids) - 1, 0))


def _owners(offsets: Sequence[tuple[int, int]], ends: Sequence[int]) -> Ints:
    """Returns the word in which each token starts. A token such as `couldn` spans two words."""
    starts = [min(start, end - 1) for start, end in offsets]
    return np.searchsorted(ends, starts, side="right").astype(np.int32)


class Tokenizer:
    """This wraps a checkpoint's tokenizer. It never truncates, and reads `[SEP]` as plain text."""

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
        """Returns the slots of an input as (sentence index or None if special, token id, type)."""
        probe = self._backend.encode(first, second)
        slots = list(zip(probe.sequence_ids, probe.ids, probe.type_ids, strict=True))
        return [
            slot
            for i, slot in enumerate(slots)
            if slot[0] is None or not i or slot[0] != slots[i - 1][0]
        ]

    def specials(self, sentences: int) -> int:
        """Returns how many special tokens an input of one or two sentences has."""
        return len(self._templates[sentences]) - sentences

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[Tokens]:
        """Returns the tokens of each list of words."""
        joined = [join_words(forms) for forms in sentences]
        encodings = self._backend.encode_batch(
            [text for text, _ in joined], add_special_tokens=False
        )
        return [
            Tokens(
                np.array(encoding.ids, np.int32),
                _owners(encoding.offsets, ends),
            )
            for encoding, (_, ends) in zip(encodings, joined, strict=True)
        ]

    def alone(self, ids: list[int]) -> Ints:
        """Returns one sentence's ids with the special tokens around them."""
        parts = (ids if sentence == 0 else [special] for sentence, special, _ in self._templates[1])
        return np.array([i for part in parts for i in part], np.int32)

    def in_a_row(self, sentences: Sequence[Tokens]) -> tuple[Ints, Ints]:
        """Returns the sentences' ids with a separator after each, and where each one starts."""
        specials = self.alone([])
        parts = [specials[: self.leading], *(np.append(s.ids, specials[-1]) for s in sentences)]
        return np.concatenate(parts), np.cumsum([len(part) for part in parts[:-1]])

    def spell(self, ids: Ints) -> list[str]:
        return [self._backend.id_to_token(i) or "" for i in ids.tolist()]

    def batch(self, rows: Sequence[Sequence[Ints]]) -> Batch:
        """Returns ids, types, mask and sides, each [B, T], for rows of one or two sentences.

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
    """Lays out a value for each token of each sentence where `batch` has that token: [B, T]."""
    laid = np.full(batch["sides"].shape, fill, np.int32)
    laid[batch["sides"] > 0] = np.concatenate(values)
    return laid


def share_budget(first: int, second: int, budget: int) -> tuple[int, int]:
    """Returns how many tokens each of two sentences keeps. The longer one is cut first."""
    first = min(first, max(budget - second, -(-budget // 2)))
    return first, min(second, budget - first)
