"""This finds the groups of reports that may be one event, and says how alike they are.

The first group of a pair is the smaller. Axes: P pairs.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import hstack

from escr_jax.arrays import Floats, Ints
from escr_jax.config import LinkingConfig
from escr_jax.news.link.profiles import Profiles, day_features
from escr_jax.news.link.retrieval import nearest_texts
from escr_jax.news.vectors.sparse import mapped, norms, unit, weighted

FEATURES = 162
# Fields that are searched together, for each of the ways in which reports of one event are alike.
_SEARCHES = (
    ("context", "clusters", "main subject", "titles", "people"),
    ("context", "triggers", "town", "place names", "near day"),
)
# Kinds that differ in how they are reported: once, with a day and a place, or over weeks.
_FAMILIES = (
    ("shooting", "assault", "bombing", "airstrike", "abduction", "fire", "accident", "death"),
    ("battle", "disaster", "outbreak"),
    ("protest", "riot", "walkout"),
    ("arrest",),
    ("court",),
    ("election",),
    ("legislation", "diplomacy", "appointment"),
    ("statement",),
    ("business", "sport", "culture"),
)


def event_candidates(profiles: Profiles, config: LinkingConfig, _: bool) -> tuple[Ints, Ints]:
    """Returns each group with its nearest, by their words and by their days and places."""
    searched = [
        nearest_texts(
            hstack([unit(profiles.fields[name]) for name in names], "csr"), config.candidates
        )
        for names in _SEARCHES
    ]
    return np.concatenate([one for one, _ in searched]), np.concatenate(
        [other for _, other in searched]
    )


def event_features(profiles: Profiles, first: Ints, second: Ints) -> Floats:
    """Returns each pair's features, of which the first is a likeness from 0 to 1. [P, FEATURES]."""
    parts = (_fields, _shares, _scores, _traits, _days, day_features)
    columns = [column for part in parts for column in part(profiles, first, second)]
    return np.array(columns, np.float32).T


def routine_handicap(profiles: Profiles, first: Ints, second: Ints) -> Floats:
    """Returns infinite log odds against joining routine reports that share no cluster. [P].

    No labelled corpus has a series such as daily prices, so the linker cannot learn this.
    """
    is_routine = np.minimum(profiles.mean("routine", first), profiles.mean("routine", second)) > 0.5
    clusters = profiles.fields["clusters"]
    share_none = clusters[first].multiply(clusters[second]).sum(1) == 0
    return np.where(is_routine & share_none, np.inf, 0)


def _fields(profiles: Profiles, first: Ints, second: Ints) -> Iterator[Floats]:
    """Yields for each field how far the two agree, and how much each one says."""
    columns, cosine = [], {}
    for name, sums in profiles.fields.items():
        first_rows, second_rows = sums[first], sums[second]
        lengths = norms(first_rows), norms(second_rows)
        cosine[name] = first_rows.multiply(second_rows).sum(1) / (lengths[0] * lengths[1] + 1e-6)
        # Roots let what a few of many reports say count too.
        damped = (
            unit(mapped(first_rows, np.sqrt)).multiply(unit(mapped(second_rows, np.sqrt))).sum(1)
        )
        said = np.minimum(*lengths).clip(max=1)
        columns += [np.sqrt(cosine[name]) * said, damped, said * (1 - cosine[name]) ** 2]
        columns.append(lengths[1] / profiles.sizes[second])
    likeness = (cosine["context"] + cosine["clusters"] + cosine["main subject"]) / 3
    yield np.sqrt(likeness) * np.sqrt(cosine["kind"])
    yield from columns


def _shares(profiles: Profiles, first: Ints, second: Ints) -> Iterator[Floats]:
    """Yields how much each holds of the other's clusters and words, beside all the other groups.

    A bare "the attack" is like many events, but most of its cluster is in one of them.
    """
    for name in ("clusters", "triggers"):
        sums = profiles.fields[name]
        inverse_totals = 1 / (sums.sum(0) + 1e-6)
        shares = [weighted(sums[end], inverse_totals) for end in (first, second)]
        for end, shares_in_order in ((first, shares), (second, shares[::-1])):
            size = sums[end].sum(1) + 1e-6
            held_by_itself, held_by_other = (
                sums[end].multiply(share).sum(1) / size for share in shares_in_order
            )
            yield held_by_other
            yield held_by_other / (1.05 - held_by_itself)


def _scores(profiles: Profiles, first: Ints, second: Ints) -> Iterator[Floats]:
    """Yields what the scorer of mentions makes of the pairs between the two."""
    count, total = (profiles.links[name][first, second] for name in ("count", "probability"))
    yield total / (count + 1)
    yield np.log1p(total / profiles.sizes[first])
    yield np.log1p(count / profiles.sizes[first])
    for end in (first, second):
        inside = profiles.links["probability"][end, end]
        yield total / (np.maximum(profiles.links["probability"][end].sum(1) - inside, 0) + 0.3)


def _traits(profiles: Profiles, first: Ints, second: Ints) -> Iterator[Floats]:
    """Yields each group's size and mean traits, and how far their kinds and tolls agree."""
    for end in (first, second):
        yield np.log(profiles.sizes[end])
        for name in ("main", "planned", "fresh", "certainty", "mentions", "routine", "particular"):
            yield profiles.mean(name, end)
    for kinds in _FAMILIES:
        kind_shares = [[profiles.mean(kind, end) for kind in kinds] for end in (first, second)]
        yield np.sqrt(np.sum(kind_shares, 1).prod(0))
    for toll in ("dead", "injured"):
        stated = [profiles.totals[f"has {toll}"][end] for end in (first, second)]
        first_toll, second_toll = (
            profiles.totals[f"log {toll}"][end] / (weight + 1e-3)
            for end, weight in zip((first, second), stated, strict=True)
        )
        yield np.abs(first_toll - second_toll) * np.minimum(*stated).clip(max=1)
        yield np.abs(profiles.mean(f"has {toll}", first) - profiles.mean(f"has {toll}", second))


def _days(profiles: Profiles, first: Ints, second: Ints) -> Iterator[Floats]:
    """Yields how far apart the two happened, and whether one was reported before the other had."""
    totals = profiles.totals
    stated = [totals["happened"][end] for end in (first, second)]
    happened = [
        totals["happened day"][end] / (weight + 1e-12)
        for end, weight in zip((first, second), stated, strict=True)
    ]
    both = np.minimum(*stated).clip(max=1)
    yield both
    yield both * np.log1p(np.abs(happened[0] - happened[1]).clip(max=400))
    for end, day, sure in zip((second, first), happened, stated, strict=True):
        reported = totals["day"][end] / np.maximum(totals["dated"][end], 1)
        early = (day - reported).clip(0, 30) * (totals["dated"][end] > 0)
        yield np.log1p(early) * sure.clip(max=1) * (1 - profiles.mean("planned", end))
