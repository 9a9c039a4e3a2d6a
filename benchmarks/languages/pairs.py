"""Names articles so that nothing shows which belong together, and tells what a pair shares."""

import hashlib
from collections.abc import Mapping

from benchmarks.real_news.articles import Row

ENGLISH = "en"
Pair = tuple[str, str]  # These are the ids of two articles. Any original comes first.


def article_id(key: str, language: str) -> str:
    """Returns an id that shows neither an article's language nor its original."""
    return hashlib.sha256(f"{language}/{key}".encode()).hexdigest()[:12]


def groups_of(prediction: Row, column: str) -> dict[str, int]:
    """Returns the `story` or the main `event` of each article that has one."""
    return {doc["id"]: doc[column] for doc in prediction["documents"] if doc[column] is not None}


def are_together(pair: Pair, groups: Mapping[str, int]) -> bool:
    """Returns whether two articles share a group. Two that have none do not."""
    first, second = pair
    return first in groups and groups[first] == groups.get(second)
