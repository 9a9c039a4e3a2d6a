"""These are the two algorithms of Örs et al. as printed. Tests and benchmarks compare with them."""

from collections.abc import Mapping, Sequence
from typing import Any


def algorithm_1(
    predictions: Sequence[Sequence[int]], reward: Any, penalty: Any
) -> dict[tuple[int, int], Any]:
    """Returns the score of each pair of sentences, after re-scoring by every third sentence.

    `predictions` holds 1 or -1. Each pair is scored once, which halves the paper's work.
    """
    n, scores = len(predictions), {}
    for i in range(n):
        for j in range(i + 1, n):
            score = predictions[i][j]
            for k in range(n):
                if k == i or k == j:  # noqa: SIM109  (a tuple would slow the peer down)
                    continue
                if predictions[i][k] == 1 and predictions[j][k] == 1:
                    score += reward
                elif predictions[i][k] != predictions[j][k]:
                    score -= penalty
            scores[i, j] = score
    return scores


def algorithm_2(n: int, scores: Mapping[tuple[int, int], Any]) -> list[int]:
    """Returns the group of each of `n` sentences, by joining the best-scored pairs first."""
    groups, count = [0] * n, 0
    for _, i, j in sorted((-score, i, j) for (i, j), score in scores.items() if score > 0):
        if groups[i] == 0 and groups[j] == 0:
            count += 1
            groups[i] = groups[j] = count
        elif groups[i] == 0:
            groups[i] = groups[j]
        elif groups[j] == 0:
            groups[j] = groups[i]
    for i in range(n):
        if groups[i] == 0:
            count += 1
            groups[i] = count
    return groups
