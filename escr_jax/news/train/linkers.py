"""Trains the heads that join events and stories, on the pairs that their own linking meets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from escr_jax.arrays import UNKNOWN, Batch, Floats, Ints
from escr_jax.config import LinkingConfig, NewsConfig
from escr_jax.errors import InputError
from escr_jax.news.link.agglomeration import Linker, rounds, smaller_first
from escr_jax.news.link.profiles import Profiles, day_totals, sum_by_label
from escr_jax.news.networks.linker import FoldHeads
from escr_jax.news.train.heads import fit_heads
from escr_jax.news.vectors.cosines import cosines
from escr_jax.news.vectors.sparse import sparse
from escr_jax.progress import log, progress

_FIRST_PASS_STRIDE = 3  # The first pass only starts the heads off, so it links every third corpus.
_WRONG_DATE_SHARE = 0.2  # This share of a thinned corpus's documents gets a wrong date.
_DATE_ERROR_DAYS = 365  # the standard deviation of a wrong date's error


@dataclass(frozen=True)
class LabelledProfiles:
    """These are the profiles of one corpus, which are to be linked, and their members' labels.

    A member is a mention, a report or a document. Only labelled members are listed.
    """

    profiles: Profiles
    profile: Ints  # the profile of each labelled member
    label: Ints
    wider: Ints  # a label that the parts of one happening share
    weight: float


def thinned(
    corpus: LabelledProfiles, generator: np.random.Generator, config: NewsConfig
) -> LabelledProfiles:
    """Returns a few of the corpus's stories with some wrong dates, as a search would collect."""
    sizes = np.bincount(corpus.label)
    chosen = np.argsort(generator.exponential(size=len(sizes)) * np.maximum(sizes, 0.01) ** -0.5)
    kept = np.isin(corpus.label, chosen[: config.thinned_stories])
    labels, rows = np.full(len(corpus.profiles.sizes), UNKNOWN), np.arange(kept.sum())
    labels[corpus.profile[kept]] = rows
    profiles = sum_by_label(corpus.profiles, labels, config.profile_size)
    errors = generator.normal(0, _DATE_ERROR_DAYS, len(rows)) * (
        generator.random(len(rows)) < _WRONG_DATE_SHARE
    )
    days = np.where(profiles.totals["dated"], profiles.totals["day"] + errors, np.nan)
    profiles = replace(profiles, totals=profiles.totals | day_totals(days))
    return LabelledProfiles(profiles, rows, corpus.label[kept], corpus.label[kept], corpus.weight)


def _examples(corpus: LabelledProfiles, linker: Linker, config: LinkingConfig) -> Iterator[Batch]:
    """Yields the features and targets of the pairs of labelled clusters that each round judges.

    The target is the share of their pairs of members that have one label. Two members that are
    different parts of one happening count as `aspect_target`.
    """
    for number, state in enumerate(rounds(corpus.profiles, linker, config)):
        cluster, size = state.labels[corpus.profile], len(state.profiles.sizes)
        labelled_count = np.bincount(cluster, minlength=size)
        first, second = state.first, state.second
        if number % config.extra_every == 0 and 0 < (labelled_count > 0).mean() < 0.5:
            # Where labels are sparse, a labelled cluster's neighbours seldom have any, so
            # the labelled clusters also search among themselves.
            rows = np.flatnonzero(labelled_count)
            renumbered = np.where(labelled_count, np.cumsum(labelled_count > 0) - 1, UNKNOWN)
            extra_pairs = linker.candidates(
                sum_by_label(state.profiles, renumbered, config.profile_size), config, True
            )
            ends = np.append(first, rows[extra_pairs[0]]), np.append(second, rows[extra_pairs[1]])
            first, second = smaller_first(state.profiles, *ends)
        if not (both := (labelled_count[first] > 0) & (labelled_count[second] > 0)).any():
            continue
        first, second = first[both], second[both]
        same, same_happening = (
            cosines(sparse(cluster, labels, (size, labels.max() + 1)), first, second)
            for labels in (corpus.label, corpus.wider)
        )
        pairs = labelled_count[first] * labelled_count[second]
        # What a right or wrong merge does to the scores grows with both sizes.
        smaller, larger = np.sort([labelled_count[first], labelled_count[second]], 0)
        yield {
            "features": linker.features(state.profiles, first, second).astype(np.float16),
            "label": ((same + config.aspect_target * (same_happening - same)) / pairs).astype(
                np.float32
            ),
            "importance": corpus.weight * smaller * np.sqrt(larger),
        }


def _first_guess(features: Floats) -> Floats:
    """Returns rough log odds from the first feature, which is a likeness from 0 to 1."""
    return 8 * (features[:, 0] - 0.4)


def train_linker(
    heads: FoldHeads,
    corpora: Sequence[LabelledProfiles],
    linker: Linker,
    config: LinkingConfig,
    folder: Path,
) -> None:
    """Trains the heads in passes, each of which links the corpora and adds to the examples.

    The first pass links by a rough guess, and later ones with the heads as trained so far.
    """
    parts: list[Batch] = []
    for number in range(config.passes):
        current_linker = linker if number else replace(linker, log_odds=_first_guess)
        linked = corpora if number else corpora[::_FIRST_PASS_STRIDE]
        with progress("Linking", len(linked)) as advance:
            for corpus in linked:
                parts += _examples(corpus, current_linker, config)
                advance(1)
        if not parts:
            raise InputError(f"{config.data}: no two labelled {folder.name} are alike. Label more.")
        data = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
        data["importance"] = (data["importance"] / data["importance"].mean()).astype(np.float32)
        data["folds"] = np.full((len(data["label"]), 1), UNKNOWN, np.int32)  # all heads see all
        log.info("Pass %d, on %d pairs of %s.", number + 1, len(data["label"]), folder.name)
        fit_heads(heads, data, None, config, folder / f"pass-{number + 1}")
