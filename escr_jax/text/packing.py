"""Packs several sentences into a row, so that little is padding and few shapes are compiled."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from escr_jax.arrays import Batch, Ints

_SHORTEST_ROW = 64  # attention costs with a row's length, and most sentences are shorter than this
TOKENS_PER_SENTENCE = 4  # a row has at most its length over this many sentences


def pack(lengths: Sequence[int], shortest_row: int = _SHORTEST_ROW) -> dict[int, list[list[int]]]:
    """Returns rows of input indices, grouped by the length of the row.

    A row takes the longest input that still fits, until none does.
    """
    waiting = defaultdict(list)
    for index, length in enumerate(lengths):
        waiting[length].append(index)
    packed = defaultdict(list)
    while waiting:
        size = room = max(shortest_row, 1 << (max(waiting) - 1).bit_length())
        row: list[int] = []
        while len(row) < size // TOKENS_PER_SENTENCE and (
            length := max((n for n in waiting if n <= room), default=0)
        ):
            row.append(waiting[length].pop())
            room -= length
            if not waiting[length]:
                del waiting[length]
        packed[size].append(row)
    return packed


def packed_batch(rows: Sequence[Sequence[Ints]], length: int) -> Batch:
    """Returns rows of token ids as a batch of [B, T] arrays.

    `sentence` numbers the inputs within a row, and is -1 in the padding.
    """
    ids, types, position = np.zeros((3, len(rows), length), np.int32)
    sentence = np.full_like(ids, -1)
    for b, row in enumerate(rows):
        start = 0
        for n, input_ids in enumerate(row):
            span = np.s_[b, start : start + len(input_ids)]
            ids[span], position[span], sentence[span] = input_ids, np.arange(len(input_ids)), n
            start += len(input_ids)
    return {"ids": ids, "types": types, "position": position, "sentence": sentence}
