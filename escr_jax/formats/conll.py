"""CoNLL-2012 coreference files: a token on each line, its mentions in the last column."""

import re
from collections import defaultdict
from pathlib import Path
from typing import TypeAlias

from escr_jax.errors import InputError

Span: TypeAlias = tuple[str, int, int]  # document, first token, last token
_BEGIN = re.compile(r"#\s*begin document(.*)")
_BRACKET = re.compile(r"\((\d+)\)|\((\d+)|(\d+)\)")
_COLUMN = re.compile(rf"[-_]|(?:(?:{_BRACKET.pattern})\|?)+")


def is_conll(text: str) -> bool:
    return bool(_BEGIN.match(text.lstrip()))


class _Document:
    def __init__(self, name: str) -> None:
        self.name, self.tokens = name, 0
        self.open: dict[int, list[tuple[int, str]]] = defaultdict(list)  # first token, place
        self.cluster_of: dict[Span, int] = {}

    def add_token(self, column: str, place: str) -> None:
        if not _COLUMN.fullmatch(column):
            raise InputError(
                f"{place}: the last column is {column!r:.40}. "
                "It must be - or brackets such as (3, 3) or (3)."
            )
        for single, opening, closing in _BRACKET.findall(column):
            cluster = int(single or opening or closing)
            if not closing:
                self.open[cluster].append((self.tokens, place))
            if not opening:
                self._close(cluster, place)
        self.tokens += 1

    def _close(self, cluster: int, place: str) -> None:
        if not self.open[cluster]:
            raise InputError(f"{place}: {cluster}) closes no mention. Add its ({cluster}.")
        span = (self.name, self.open[cluster].pop()[0], self.tokens)
        if span in self.cluster_of:
            raise InputError(
                f"{place}: the span of tokens {span[1]} to {span[2]} is repeated, in cluster "
                f"{self.cluster_of[span]} and in cluster {cluster}. Keep it in one cluster, once."
            )
        self.cluster_of[span] = cluster

    def clusters(self) -> list[list[Span]]:
        for cluster, unclosed in self.open.items():
            if unclosed:
                raise InputError(f"{unclosed[0][1]}: ({cluster} is never closed. Add {cluster}).")
        clusters = defaultdict(list)
        for span, cluster in self.cluster_of.items():
            clusters[cluster].append(span)
        return list(clusters.values())


def parse_conll(text: str, path: Path) -> tuple[list[list[Span]], dict[str, int]]:
    """The clusters, which never cross a `#begin document`, and each document's length."""
    documents: dict[str, _Document] = {}
    current = None
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        place = f"{path}, line {number}"
        if begin := _BEGIN.match(line):
            name = " ".join(begin[1].split())
            if name in documents:
                raise InputError(f"{place}: document {name} begins twice. Rename one.")
            current = documents[name] = _Document(name)
        elif re.match(r"#\s*end document", line):
            current = None
        elif line and not line.startswith("#"):
            if current is None:
                raise InputError(f"{place}: a token outside any document. Add #begin document.")
            current.add_token(line.split()[-1], place)
    clusters = [cluster for document in documents.values() for cluster in document.clusters()]
    return clusters, {name: document.tokens for name, document in documents.items()}
