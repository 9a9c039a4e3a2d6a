"""Train and dev parts of a user's own labelled file."""

import random
from collections.abc import Sequence

from escr_jax.corpus import Document, Name
from escr_jax.errors import InputError
from escr_jax.grouping import Item, group

DEV_SHARE = 0.2


def take_split(items: Sequence[Item], split: str) -> list[Item]:
    """80/20, as in Örs et al. It is the same for every seed and command."""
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
    """The documents of each topic or, without topics, those that gold clusters connect."""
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
    """By story, so that no gold cluster is on both sides."""
    kept = sorted(i for story in take_split(gold_stories(documents), split) for i in story)
    return [documents[i] for i in kept]


def split_fold(
    documents: Sequence[Document], fold: int, folds: int
) -> tuple[list[Document], list[Document]]:
    """The other documents, and those of this fold, from 1. The stories are dealt out in turn."""
    stories = gold_stories(documents)
    if not fold <= folds <= len(stories):
        raise InputError(
            f"config keys cv_fold and cv_folds: {len(stories)} stories have no fold {fold} of "
            f"{folds}. Lower them."
        )
    held = {i for story in stories[fold - 1 :: folds] for i in story}
    rest = [document for i, document in enumerate(documents) if i not in held]
    return rest, [documents[i] for i in sorted(held)]
