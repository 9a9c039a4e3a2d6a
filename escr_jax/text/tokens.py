"""Subword tokens, in batches of a few fixed shapes so that little is compiled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import tokenizers

from escr_jax.corpus import Batch, Ints
from escr_jax.text.words import Words, join_words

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


class Tokenizer:
    """A checkpoint's tokenizer that never truncates and reads `[SEP]` in a text as plain text."""

    def __init__(self, backend: tokenizers.Tokenizer) -> None:
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True
        self._backend = backend
        self._templates = {1: self._template("a"), 2: self._template("a", "a")}

    def _template(self, first: str, second: str | None = None) -> list[tuple[int | None, int, int]]:
        """The layout of an input: (sentence, or None for a special token; its id; its type)."""
        probe = self._backend.encode(first, second)
        slots = list(zip(probe.sequence_ids, probe.ids, probe.type_ids, strict=True))
        return [s for i, s in enumerate(slots) if s[0] is None or not i or s[0] != slots[i - 1][0]]

    def specials(self, sentences: int) -> int:
        """How many special tokens an input of one or two sentences has."""
        return len(self._templates[sentences]) - sentences

    def encode(self, sentences: Sequence[Words]) -> list[Tokens]:
        joined = [join_words(words.forms) for words in sentences]
        encodings = self._backend.encode_batch([t for t, _ in joined], add_special_tokens=False)
        return [
            Tokens(
                np.array(encoding.ids, np.int32),
                np.searchsorted(ends, [end for _, end in encoding.offsets]).astype(np.int32),
            )
            for encoding, (_, ends) in zip(encodings, joined, strict=True)
        ]

    def batch(self, rows: Sequence[Sequence[Ints]]) -> Batch:
        """Rows of one or two sentences' ids -> ids, types, mask and sides, each [B, T].

        `sides` is 1 in the first sentence, 2 in the second, and 0 for special tokens and padding.
        """
        length = bucket(max(sum(map(len, row)) + self.specials(len(row)) for row in rows))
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


def share_budget(first: int, second: int, budget: int) -> tuple[int, int]:
    """How many tokens each of two sentences keeps. The longer one gives way first."""
    first = min(first, max(budget - second, -(-budget // 2)))
    return first, min(second, budget - first)
