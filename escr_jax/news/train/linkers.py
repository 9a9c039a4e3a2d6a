"""Training the heads that join events and stories, on the choices that they themselves lead to.

Axes: C clusters, P pairs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.config import LinkingConfig, NewsConfig
from escr_jax.errors import InputError
from escr_jax.news.link.agglomeration import Linker, rounds, smaller_first
from escr_jax.news.link.profiles import Profiles, added, day_totals
from escr_jax.news.networks.linker import FoldHeads
from escr_jax.news.train.heads import fit_heads
from escr_jax.news.train.news_scenes import UNKNOWN
from escr_jax.news.vectors.cosines import cosines
from escr_jax.news.vectors.sparse import sparse
from escr_jax.progress import log, progress

_GUESSED = 3  # the first pass, which only starts the heads off, takes one exercise in so many
_MISDATED = 0.2  # the share of their documents that get a wrong date


@dataclass(frozen=True)
class Exercise:
    """Profiles to link, and the labels of some of their members."""

    profiles: Profiles
    profile: Ints  # for each labelled member
    label: Ints
    wider: Ints  # a label that the parts of one happening share
    weight: float


def thinned(exercise: Exercise, generator: np.random.Generator, config: NewsConfig) -> Exercise:
    """A few of its stories, some of their dates wrong: as in a collection made by search."""
    sizes = np.bincount(exercise.label)
    chosen = np.argsort(generator.exponential(size=len(sizes)) * np.maximum(sizes, 0.01) ** -0.5)
    kept = np.isin(exercise.label, chosen[: config.thinned_stories])
    labels, rows = np.full(len(exercise.profiles.sizes), UNKNOWN), np.arange(kept.sum())
    labels[exercise.profile[kept]] = rows
    profiles = added(exercise.profiles, labels, config.profile_size)
    errors = generator.normal(0, 365, len(rows)) * (generator.random(len(rows)) < _MISDATED)
    days = np.where(profiles.totals["dated"], profiles.totals["day"] + errors, np.nan)
    profiles = replace(profiles, totals=profiles.totals | day_totals(days))
    return Exercise(profiles, rows, exercise.label[kept], exercise.label[kept], exercise.weight)


def _examples(exercise: Exercise, linker: Linker, config: LinkingConfig) -> Iterator[Batch]:
    """The pairs of labelled clusters that each round judges. The target is their share of pairs
    of members with one label. A pair of two parts of one happening counts as `aspect_target`.
    """
    for number, now in enumerate(rounds(exercise.profiles, linker, config)):
        cluster, size = now.labels[exercise.profile], len(now.profiles.sizes)
        known = np.bincount(cluster, minlength=size)
        first, second = now.first, now.second
        if number % config.extra_every == 0 and 0 < (known > 0).mean() < 0.5:
            # Where labels are sparse, a labelled cluster's nearest seldom have any.
            rows, own = np.flatnonzero(known), np.where(known, np.cumsum(known > 0) - 1, UNKNOWN)
            more = linker.candidates(added(now.profiles, own, config.profile_size), config, True)
            ends = np.append(first, rows[more[0]]), np.append(second, rows[more[1]])
            first, second = smaller_first(now.profiles, *ends)
        if not (both := (known[first] > 0) & (known[second] > 0)).any():
            continue
        first, second = first[both], second[both]
        same, akin = (
            cosines(sparse(cluster, own, (size, own.max() + 1)), first, second)
            for own in (exercise.label, exercise.wider)
        )
        pairs = known[first] * known[second]
        # What a right or wrong merge does to the scores grows with both sizes.
        fewer, most = np.sort([known[first], known[second]], 0)
        yield {
            "features": linker.features(now.profiles, first, second).astype(np.float16),
            "label": ((same + config.aspect_target * (akin - same)) / pairs).astype(np.float32),
            "importance": exercise.weight * fewer * np.sqrt(most),
        }


def _first_guess(features: Floats) -> Floats:
    """The first feature of events and of stories is a likeness from 0 to 1."""
    return 8 * (features[:, 0] - 0.4)


def train_linker(
    heads: FoldHeads,
    exercises: Sequence[Exercise],
    linker: Linker,
    config: LinkingConfig,
    folder: Path,
) -> None:
    """Each pass links with the heads so far, or by a first guess, and adds to the examples."""
    parts: list[Batch] = []
    for number in range(config.passes):
        now = linker if number else replace(linker, log_odds=_first_guess)
        linked = exercises if number else exercises[::_GUESSED]
        with progress("Linking", len(linked)) as advance:
            for exercise in linked:
                parts += _examples(exercise, now, config)
                advance(1)
        if not parts:
            raise InputError(f"{config.data}: no two labelled {folder.name} are alike. Label more.")
        data = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
        data["importance"] = (data["importance"] / data["importance"].mean()).astype(np.float32)
        data["folds"] = np.full((len(data["label"]), 1), UNKNOWN, np.int32)  # all heads see all
        log.info("Pass %d, on %d pairs of %s.", number + 1, len(data["label"]), folder.name)
        fit_heads(heads, data, None, config, folder / f"pass-{number + 1}")
