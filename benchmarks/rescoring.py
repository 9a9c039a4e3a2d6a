"""Times re-scoring and clustering beside the paper's loops: python -m benchmarks.rescoring"""

import resource
import sys
import time

import numpy as np

from benchmarks.paper_loops import algorithm_1, algorithm_2
from benchmarks.timing import median_seconds
from escr_jax.arrays import Pairs
from escr_jax.config import SentenceConfig
from escr_jax.grouping import group
from escr_jax.papers.ors.clusters import cluster_articles

CONFIG = SentenceConfig(reward=0.8, penalty=0.8)


def noisy_article(n: int) -> Pairs:
    """Returns the pairs of `n` sentences on four events, with one pair in twenty judged wrongly."""
    generator = np.random.default_rng(0)
    events, (first, second) = generator.integers(4, size=n), np.triu_indices(n, 1)
    predicted_same = (events[first] == events[second]) ^ (generator.random(len(first)) < 0.05)
    return Pairs(n, first, second, predicted_same.astype(np.float32))


def main() -> None:
    pairs = noisy_article(200)
    predictions = np.where(pairs.matrix() > 0.5, 1, -1).tolist()

    def loops() -> list[int]:
        return algorithm_2(200, algorithm_1(predictions, CONFIG.reward, CONFIG.penalty))

    works = {"theirs": loops, "ours": lambda: cluster_articles([pairs], CONFIG)}
    their_seconds, our_seconds = median_seconds(works, 9).values()
    same_clusters = group(range(200), loops()) == group(
        range(200), cluster_articles([pairs], CONFIG)[0]
    )
    print(
        f"200 sentences: the paper's loops {1e3 * their_seconds:.0f} ms, "
        f"ours {1e3 * our_seconds:.2f} ms, "
        f"{their_seconds / our_seconds:.0f} times faster; same clusters: {same_clusters}"
    )

    pairs, started = noisy_article(2000), time.perf_counter()
    cluster_articles([pairs], CONFIG)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    print(f"2,000 sentences: {seconds:.2f} s, process peak {peak / 1e6:.0f} MB")
    if not same_clusters or their_seconds / our_seconds < 100 or peak > 1e9:
        raise SystemExit("Missed: the bars are the same clusters, 100 times, and 1 GB.")


if __name__ == "__main__":
    main()
