"""This chooses the sentences to read together, so that few tokens settle most of the doubt.

A pair's doubt is how far its first score is from the nearer of 0 and 1.
"""

import heapq
from collections.abc import Iterator

import numpy as np

from escr_jax.arrays import Ints, Pairs
from escr_jax.news.vectors.neighbours import largest
from escr_jax.news.vectors.sparse import Sparse, mirrored, stacked

_PARTNERS = 40  # sentences that each one may be read with


def sentence_doubt(sentence: Ints, pairs: Pairs, size: int, sure: float) -> Sparse:
    """Returns the summed doubt between sentences. [size, size].

    `sentence` holds each mention's sentence. A probability within `sure` of 0 or 1 is not in doubt.
    """
    doubt = np.minimum(pairs.probability, 1 - pairs.probability)
    first, second = sentence[pairs.first], sentence[pairs.second]
    between = mirrored(Pairs(size, first, second, doubt).where((doubt > sure) & (first != second)))
    kept = stacked(lambda block: largest(between[block], _PARTNERS), size)
    return kept.maximum(kept.T).tocsr()


def choose_passages(
    doubt: Sparse, sizes: Ints, room: int, readings: int, least: float
) -> Iterator[list[int]]:
    """Yields sets of sentences whose `sizes` fit in `room`, using each at most `readings` times.

    Each grows from the sentence with the most doubt left, by whichever settles most for its size.
    They end when no sentence has more than the `least` doubt left.
    """
    ends = zip(doubt.indptr[:-1].tolist(), doubt.indptr[1:].tolist(), strict=True)
    doubt_left = [
        dict(zip(doubt.indices[a:b].tolist(), doubt.data[a:b].tolist(), strict=True))
        for a, b in ends
    ]
    heap = [(-sum(partners.values()), s) for s, partners in enumerate(doubt_left)]
    heapq.heapify(heap)
    read, size = [0] * len(doubt_left), sizes.tolist()
    while heap and -heap[0][0] > least:
        noted, first = heapq.heappop(heap)
        if (remaining := sum(doubt_left[first].values())) < -noted:
            heapq.heappush(heap, (-remaining, first))
        elif len(passage := _grown(first, doubt_left, size, room)) > 1:
            for s in passage:
                read[s] += 1
                for other in list(doubt_left[s]) if read[s] == readings else passage:
                    doubt_left[s].pop(other, None)
                    doubt_left[other].pop(s, None)
            heapq.heappush(heap, (noted, first))
            yield sorted(passage)


def _grown(first: int, doubt_left: list[dict[int, float]], size: list[int], room: int) -> list[int]:
    passage, gains = [first], dict(doubt_left[first])
    room -= size[first]
    while fitting := [s for s in gains if size[s] <= room and s not in passage]:
        best = max(fitting, key=lambda s: gains[s] ** 2 / size[s])
        passage.append(best)
        room -= size[best]
        for s, doubt in doubt_left[best].items():
            gains[s] = gains.get(s, 0) + doubt
    return passage
