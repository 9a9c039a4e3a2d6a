"""Splits a user's labelled file into train and dev."""

import random
from collections.abc import Sequence

from escr_jax.corpus import Document, Name
from escr_jax.errors import InputError
from escr_jax.grouping import Item, group

DEV_SHARE = 0.2


def take_split(items: Sequence[Item], split: str) -> list[Item]:
    """Returns one side of an 80/20 split, as in Örs et al. No seed or command changes it."""
    if split == "test":
        raise InputError(
            "--split=test: a labelled file splits into train and dev only. "
            "Leave --split out to use all of it."
        )
    generator = random.Random(0)  # its random(), unlike its shuffle, is fixed across versions
    order = sorted(range(len(items)), key=lambda _: generator.random())
    size = max(1, round(DEV_SHARE * len(items))) if len(items) > 1 else 0
    dev = set(order[:size])
    return [item for i, item in enumerate(items) if (i in dev) == (split == "dev")]


def gold_stories(documents: Sequence[Document]) -> list[list[int]]:
    """Groups the documents' indices by topic or, without topics, by shared gold clusters."""
    from scipy.cluster.hierarchy import DisjointSet  # slow to import, and seldom needed to score

    positions = range(len(documents))
    if all(document.topic for document in documents):
        return group(positions, (document.topic for document in documents))
    stories = DisjointSet(positions)
    first: dict[Name | None, int] = {}
    for i, document in enumerate(documents):
        for mention in document.mentions or ():
            stories.merge(first.setdefault(mention.cluster, i), i)
    return group(positions, (stories[i] for i in positions))


def split_documents(documents: Sequence[Document], split: str) -> list[Document]:
    """Returns one split's documents. Stories stay whole, so no gold cluster is on both sides."""
    kept = sorted(i for story in take_split(gold_stories(documents), split) for i in story)
    return [documents[i] for i in kept]


def split_fold(
    documents: Sequence[Document], fold: int, folds: int
) -> tuple[list[Document], list[Document]]:
    """Returns the documents outside a fold and those in it.

    Folds count from 1, and the stories are dealt out to them in turn.
    """
    stories = gold_stories(documents)
    if not fold <= folds <= len(stories):
        raise InputError(
            f"config keys cv_fold and cv_folds: {len(stories)} stories have no fold {fold} of "
            f"{folds}. Lower them."
        )
    held = {i for story in stories[fold - 1 :: folds] for i in story}
    rest = [document for i, document in enumerate(documents) if i not in held]
    return rest, [documents[i] for i in sorted(held)]
