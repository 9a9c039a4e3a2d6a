"""The types that cross stages."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Name: TypeAlias = str | int
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Batch: TypeAlias = dict[str, Any]  # arrays that share their first axis
Item = TypeVar("Item")


@dataclass(frozen=True)
class Mention:
    """A stretch of text that refers to an event. Offsets count code points, end excluded."""

    doc: Name
    start: int
    end: int
    text: str
    type: str | None = None
    cluster: Name | None = None  # the gold answer, where the input has one
    sentence_no: int | None = None  # where the mention is a sentence of an article


@dataclass(frozen=True)
class Document:
    """A text and, where they are given, its mentions."""

    id: Name
    text: str
    mentions: tuple[Mention, ...] | None = None
    # Known to a corpus and never to a model: they serve to build training data and to score.
    topic: str | None = None
    annotated: tuple[tuple[int, int], ...] | None = None  # the spans with complete labels


@dataclass(frozen=True)
class Article:
    """The event sentences of one news article. Each is a mention that covers the sentence."""

    name: Name
    sentences: tuple[str, ...]
    numbers: tuple[int, ...]  # ascending
    labels: tuple[int, ...] | None = None  # the gold cluster of each sentence
    name_key: str = "id"

    def mentions(self) -> list[Mention]:
        """The sentences, with their offsets in the text that has one of them on each line."""
        mentions, start = [], 0
        for number, text in zip(self.numbers, self.sentences, strict=True):
            mentions.append(Mention(self.name, start, start + len(text), text, sentence_no=number))
            start += len(text) + 1
        return mentions


@dataclass(frozen=True)
class Pairs:
    """A sparse list of scored pairs among `size` mentions, with first < second."""

    size: int
    first: Ints
    second: Ints
    probability: Floats

    def matrix(self) -> Floats:
        """[size, size] probabilities, mirrored; zero on the diagonal and for absent pairs."""
        matrix = np.zeros((self.size, self.size))
        matrix[self.first, self.second] = matrix[self.second, self.first] = self.probability
        return matrix


@dataclass(frozen=True)
class Cluster:
    """One event, and every mention of it."""

    id: int
    label: str
    sentence: str
    mentions: tuple[Mention, ...]


@dataclass(frozen=True)
class Clustering:
    """What a model predicts: each mention is in exactly one cluster."""

    clusters: tuple[Cluster, ...]


def group(items: Iterable[Item], labels: Iterable[Hashable]) -> list[list[Item]]:
    """The items of each label, in order of first appearance."""
    groups: dict[Hashable, list[Item]] = {}
    for item, label in zip(items, labels, strict=True):
        groups.setdefault(label, []).append(item)
    return list(groups.values())
