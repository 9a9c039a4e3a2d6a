"""Several sentences to a row, so that almost no padding is computed and few shapes are compiled."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from escr_jax.arrays import Batch, Ints

_SHORTEST_ROW = 64  # attention costs with a row's length, and most sentences are shorter than this
TOKENS_PER_SENTENCE = 4  # a row has at most its length over this many sentences


def pack(lengths: Sequence[int]) -> dict[int, list[list[int]]]:
    """Row length -> rows of indices. A row takes the longest input that fits, until none does."""
    waiting = defaultdict(list)
    for index, length in enumerate(lengths):
        waiting[length].append(index)
    packed = defaultdict(list)
    while waiting:
        size = room = max(_SHORTEST_ROW, 1 << (max(waiting) - 1).bit_length())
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
    """Rows of ids -> [B, T] each. `sentence` counts a row's inputs, and is -1 after them."""
    ids, types, position = np.zeros((3, len(rows), length), np.int32)
    sentence = np.full_like(ids, -1)
    for b, row in enumerate(rows):
        start = 0
        for n, own in enumerate(row):
            span = np.s_[b, start : start + len(own)]
            ids[span], position[span], sentence[span] = own, np.arange(len(own)), n
            start += len(own)
    return {"ids": ids, "types": types, "position": position, "sentence": sentence}
