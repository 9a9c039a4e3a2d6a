"""Joining the events and stories of two parts of an archive, from their profiles alone.

Axes: E events, S stories, V terms.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy.sparse import block_diag, vstack

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.config import NewsConfig
from escr_jax.events.agglomeration import Linker, agglomerate
from escr_jax.events.event_profiles import FIXED_FIELDS, OWN_FIELDS
from escr_jax.events.neighbours import ranks
from escr_jax.events.profiles import Profiles, Vocabulary, added, membership
from escr_jax.events.stories import with_links_across
from escr_jax.events.terms import Terms
from escr_jax.events.vectors import Sparse, sparse
from escr_jax.grouping import numbered

_EVENTS = "events"  # the field of a story whose columns are the digest's events


@dataclass(frozen=True)
class Digest:
    """The main events and stories of a part. Its size is bounded, and two digests add."""

    events: Profiles
    stories: Profiles
    event_numbers: Ints  # [E], in the archive
    story_numbers: Ints  # [S]
    terms: Sequence[str]  # [V]
    carriers: Floats  # [V]: documents that have the term
    documents: int


@dataclass(frozen=True)
class Joined:
    digest: Digest
    # [2, merges] each: the numbers that end, and those that take their members.
    events: Ints
    stories: Ints


def _is_of_terms(field: str) -> bool:
    return field not in (*FIXED_FIELDS, *OWN_FIELDS, _EVENTS)


def _recolumned(p: Profiles, which: Callable[[str], bool], columns: Ints) -> Profiles:
    """Column n of those fields becomes `columns[n]`, or goes where that is -1."""
    moved = membership(columns).T.tocsr()
    fields = {name: own @ moved if which(name) else own for name, own in p.fields.items()}
    return replace(p, fields=fields)


def _renumbered(kept: Flags) -> Ints:
    return np.where(kept, np.cumsum(kept) - 1, -1)


def _largest(sizes: Floats, count: int) -> Flags:
    return ranks(np.zeros(len(sizes), int), sizes) < count


def _compact(matrix: Sparse) -> Sparse:
    own = matrix.tocoo()
    used, column = np.unique(own.col, return_inverse=True)
    return sparse(own.row, column, (own.shape[0], max(len(used), 1)), own.data)


def _bounded(d: Digest, config: NewsConfig) -> Digest:
    """With the largest happenings and stories alone, and the terms that they have."""
    particular = d.events.totals["happened"] + d.events.totals["planned"]
    kept = (
        _largest(particular, config.digest_events),
        _largest(d.stories.sizes, config.digest_stories),
    )
    events, stories = (
        added(own, _renumbered(rows), config.profile_size)
        for own, rows in zip((d.events, d.stories), kept, strict=True)
    )
    events = replace(
        events, fields=events.fields | {n: _compact(events.fields[n]) for n in OWN_FIELDS}
    )
    stories = _recolumned(stories, _EVENTS.__eq__, _renumbered(kept[0]))
    used = np.zeros(len(d.terms), bool)
    for name, own in (*events.fields.items(), *stories.fields.items()):
        if _is_of_terms(name):
            used[own.indices] = True
    words = Vocabulary(*(own[used] for own in vars(events.vocabulary).values()))
    events, stories = (
        replace(_recolumned(own, _is_of_terms, _renumbered(used)), vocabulary=words)
        for own in (events, stories)
    )
    numbers = d.event_numbers[kept[0]], d.story_numbers[kept[1]]
    terms = list(compress(d.terms, used))
    return Digest(events, stories, *numbers, terms, d.carriers[used], d.documents)


def digest(
    events: Profiles, stories: Profiles, terms: Terms, first: int, config: NewsConfig
) -> Digest:
    """Of one part, whose events and stories are both numbered from `first`."""
    profiled = stories.fields[_EVENTS][:, : len(events.sizes)]
    stories = replace(stories, fields=stories.fields | {_EVENTS: profiled})
    numbers = first + np.arange(len(events.sizes)), first + np.arange(len(stories.sizes))
    whole = Digest(events, stories, *numbers, terms.spelled, terms.has.sum(0), terms.has.shape[0])
    return _bounded(whole, config)


def _side_by_side(a: Profiles, b: Profiles, term: Ints, words: Vocabulary) -> Profiles:
    """`term` is the common column for each of a's terms, and then for each of b's."""
    fields = {
        name: (vstack if name in FIXED_FIELDS else block_diag)([own, b.fields[name]], "csr")
        for name, own in a.fields.items()
    }
    # Either may have the "later" of its own join.
    totals = {
        name: np.append(a.totals[name], b.totals[name]) for name in a.totals if name != "later"
    }
    totals["later"] = np.append(np.zeros_like(a.sizes), b.sizes)
    links = {name: block_diag([own, b.links[name]], "csr") for name, own in a.links.items()}
    return _recolumned(Profiles(fields, totals, links, words), _is_of_terms, term)


def _both(a: Digest, b: Digest, config: NewsConfig) -> Digest:
    """Words weigh as in the two parts together."""
    term, documents = numbered([*a.terms, *b.terms]), a.documents + b.documents
    carriers = np.append(a.carriers, b.carriers)
    total = np.bincount(term, carriers)
    names, numbers, triggers = (
        np.append(getattr(a.events.vocabulary, name), getattr(b.events.vocabulary, name))
        for name in ("names", "numbers", "triggers")
    )
    words = Vocabulary(
        idf=np.log((documents + config.unseen_documents) / (total + 1)),
        names=np.bincount(term, carriers * names) > total / 2,
        numbers=np.bincount(term, numbers) > 0,
        triggers=np.bincount(term, triggers).astype(int),
    )
    return Digest(
        _side_by_side(a.events, b.events, term, words),
        _side_by_side(a.stories, b.stories, term, words),
        np.append(a.event_numbers, b.event_numbers),
        np.append(a.story_numbers, b.story_numbers),
        list(dict.fromkeys([*a.terms, *b.terms])),
        total.astype(float),
        documents,
    )


def _survivors(numbers: Ints, labels: Ints) -> tuple[Ints, Ints]:
    """Each label's first number, and the merges into those."""
    kept = numbers[np.unique(labels, return_index=True)[1]]
    merges = np.stack([numbers, kept[labels]])
    return kept, merges[:, merges[0] != merges[1]]


def join(a: Digest, b: Digest, events: Linker, stories: Linker, config: NewsConfig) -> Joined:
    both = _both(a, b, config)
    linked = agglomerate(both.events, events, config, "Joining events")
    profiles = _recolumned(both.stories, _EVENTS.__eq__, linked.labels)
    told = agglomerate(with_links_across(profiles, config), stories, config, "Joining stories")
    event_numbers, event_merges = _survivors(both.event_numbers, linked.labels)
    story_numbers, story_merges = _survivors(both.story_numbers, told.labels)
    whole = replace(
        both,
        events=linked.profiles,
        stories=told.profiles,
        event_numbers=event_numbers,
        story_numbers=story_numbers,
    )
    return Joined(_bounded(whole, config), event_merges, story_merges)
