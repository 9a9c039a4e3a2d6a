"""Chooses each step's examples by the seed and the step alone, so that a run can resume."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from escr_jax.arrays import Ints

_SORTED_BATCHES = 32


class Sampler:
    """Gives shuffled batches of examples of similar length, so that little padding is computed.

    `draw` picks an epoch's examples, as many each time. Without it every epoch has all of them.
    """

    def __init__(
        self,
        lengths: Ints,
        batch_size: int,
        seed: int,
        draw: Callable[[np.random.Generator], Ints] | None = None,
    ) -> None:
        self._lengths, self._batch_size, self._seed = lengths, batch_size, seed
        self._draw = draw or (lambda _: np.arange(len(lengths)))
        self._epoch = lru_cache(maxsize=1)(self._plan)
        self.steps_per_epoch = len(self._epoch(0))

    def __call__(self, step: int) -> Ints:
        """Returns the indices of the examples in a step, counted from 0."""
        epoch, position = divmod(step, self.steps_per_epoch)
        return self._epoch(epoch)[position]

    def _plan(self, epoch: int) -> list[Ints]:
        """Shuffles the examples, sorts each window of them by length, and shuffles the batches."""
        generator = np.random.default_rng([self._seed, epoch])
        examples = generator.permutation(self._draw(generator))
        window = np.arange(len(examples)) // (_SORTED_BATCHES * self._batch_size)
        examples = examples[np.lexsort((self._lengths[examples], window))]
        starts = generator.permutation(np.arange(0, len(examples), self._batch_size))
        return [examples[start : start + self._batch_size] for start in starts]
