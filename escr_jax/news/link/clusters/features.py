"""These features say how alike the profiles of two clusters are. Axes: P pairs, V terms.

The first of a pair is the smaller. As for mentions, no feature says what an event is about.
"""

from collections.abc import Iterator

import numpy as np

from escr_jax.arrays import Floats, Ints
from escr_jax.config.news import ClusterSettings
from escr_jax.news.link.clusters.profiles import TRAITS
from escr_jax.news.link.profiles import Profiles, day_features
from escr_jax.news.read.status import KINDS
from escr_jax.news.vectors.cosines import cosines
from escr_jax.news.vectors.sparse import Sparse, mapped, norms, unit

FEATURES = 153


def cluster_features(profiles: Profiles, first: Ints, second: Ints) -> Floats:
    """Returns the features of each pair of clusters. [P, FEATURES]."""
    parts = (
        features_of(profiles, first, second)
        for features_of in (_scores, _wording, _traits, day_features)
    )
    return np.array([column for part in parts for column in part], np.float32).T


def handicap(
    caution: float, config: ClusterSettings, profiles: Profiles, first: Ints, second: Ints
) -> Floats:
    """Returns log odds against joining look-alike happenings, which labelled news lacks. [P].

    They count against two small clusters that the mentions' scores alone keep apart, or that name
    different places, and more so with different days. They also count against two clusters of any
    size whose mentions keep naming different places.
    """
    apart = cosines(profiles.fields["group"], first, second) == 0
    sizes = profiles.sizes[np.stack([first, second])]
    (placed, same_place), (dated, same_day) = (
        _agreement(profiles.fields[name][first], profiles.fields[name][second])
        for name in ("place", "time")
    )
    elsewhere = placed.min(0).clip(max=1) * (1 - same_place)
    conflict = config.other_place + config.other_day * dated.min(0).clip(max=1) * (1 - same_day)
    often = (placed / np.maximum(config.placed_share * sizes, config.placed_least)).min(0)
    return (
        caution * apart / sizes[1]
        + conflict * elsewhere / (1 + (sizes[1] / config.small) ** 2)
        + config.place_conflict * often.clip(max=1) ** 2 * (1 - same_place)
    )


def _agreement(first_rows: Sparse, second_rows: Sparse) -> tuple[Floats, Floats]:
    """Returns how much each cluster of a pair states [2, P], and their cosine [P]."""
    amounts = np.stack([norms(first_rows), norms(second_rows)])
    return amounts, unit(first_rows).multiply(unit(second_rows)).sum(1)


def _rates(sums: Sparse, sizes: Floats) -> Sparse:
    """Returns the root of each sum per mention, so that what few mentions have still counts."""
    return mapped(sums, lambda data: np.sqrt(data / np.repeat(sizes, np.diff(sums.indptr))))


def _wording(profiles: Profiles, first: Ints, second: Ints) -> Iterator[Floats]:
    """Yields how far the two clusters agree in each field of their profiles."""
    words, ends = profiles.vocabulary, (first, second)
    small, large = (
        {n: _rates(field[end], profiles.sizes[end]) for n, field in profiles.fields.items()}
        for end in ends
    )
    rare = np.square(words.idf / 4)
    # Each row weighs the terms in one way: by rarity, rare names, numbers, all alike, and names.
    kinds = np.array([rare, rare * words.names, words.numbers, rare**0, words.names], np.float32)
    weights = {
        "beside": kinds[:2].T.copy(),
        "arguments": kinds[:3].T.copy(),
        "place": kinds[:1].T.copy(),
        "nearby": kinds[:1].T.copy(),
        "subject": kinds[3:].T.copy(),
    }
    cosine = {}
    for name in profiles.fields:
        first_rows, second_rows = small[name], large[name]
        term_weights = weights.get(name, np.ones((first_rows.shape[1], 1), np.float32))
        lengths = [
            np.sqrt(mapped(field, np.square) @ term_weights) for field in (first_rows, second_rows)
        ]
        both = first_rows.multiply(second_rows)
        dots = both @ term_weights
        cosine[name] = (dots / (lengths[0] * lengths[1] + 1e-6)).T
        yield from cosine[name]
        yield from np.log1p(dots).T
        if name not in ("form", "synonyms", "subject"):  # how much could have matched
            yield from np.log1p(np.hstack(lengths)).T
        if name == "trigger":  # the larger one's share of all mentions with the other's trigger
            share = mapped(both, np.square) @ (1 / np.maximum(words.triggers, 1))
            yield np.sqrt(share * profiles.sizes[second])
    yield (cosine["name parts"][0] > 0) & (cosine["full names"][0] == 0)  # namesakes
    recalled = np.maximum(profiles.mean("recalled", first), profiles.mean("recalled", second))
    yield recalled * cosine["year"][0]
    # These measure how much of one cluster's wording the other has anywhere, and how much it lacks.
    for one, other in ((small, large), (large, small)):
        said = other["arguments"] + other["subject"] + 0.5 * other["nearby"]
        said = mapped(said, lambda rates: np.minimum(3 * rates, 1))
        for name in ("arguments", "beside", "place", "trigger"):
            kinds_used = 2 if name in ("arguments", "beside") else 1
            term_weights = kinds[:kinds_used].T
            squares = mapped(one[name], np.square)
            whole, matched = squares @ term_weights, squares.multiply(said) @ term_weights
            yield from (matched / (whole + 1e-3)).T
            yield np.log1p(np.maximum(whole - matched, 0))[:, -1]


def _scores(profiles: Profiles, first: Ints, second: Ints) -> Iterator[Floats]:
    """Yields summaries of the mentions' scores, between the two clusters and inside each."""
    small, large = profiles.sizes[first], profiles.sizes[second]
    count, total, strong = (
        profiles.links[n][first, second] for n in ("count", "probability", "strong")
    )
    yield total / np.maximum(count, np.minimum(small * large, 4 * small))
    yield np.log1p(count)
    yield count > 0
    yield total / np.maximum(count, 1)
    yield (strong / np.maximum(count, 1)) ** 0.25
    yield np.sqrt(total / (small * large))
    yield np.log1p(total / small)
    for end in (first, second):
        inside = profiles.links["probability"][end, end]
        yield inside / np.maximum(profiles.links["count"][end, end], 1)
        yield total / (np.maximum(profiles.totals["linked"][end] - inside, 0) + 0.3)
        yield np.log1p(profiles.mean("linked", end))


def _traits(profiles: Profiles, first: Ints, second: Ints) -> Iterator[Floats]:
    for end in (first, second):
        yield np.log(profiles.sizes[end])
        yield profiles.sizes[end] == 1
        yield from (profiles.mean(name, end) for name in TRAITS)
    for names in (KINDS, ("plural",)):
        differences = [profiles.mean(name, first) - profiles.mean(name, second) for name in names]
        yield np.abs(differences).sum(0)
