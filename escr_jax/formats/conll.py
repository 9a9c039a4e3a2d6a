"""Reads and writes CoNLL-2012 files: a token on each line, its mentions in the last column."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from pathlib import Path

from escr_jax.corpus import Document, Span
from escr_jax.errors import InputError

_BEGIN = re.compile(r"#\s*begin document(.*)")
_BRACKET = re.compile(r"\((\d+)\)|\((\d+)|(?<!\d)(\d+)\)")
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
        # As in the reference scorer, brackets open before any closes, however they are written.
        for single, opening, closing in sorted(_BRACKET.findall(column), key=lambda b: bool(b[2])):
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
    """Returns the clusters, which never cross a `#begin document`, and each document's length.

    A span is its document, its first token and its last.
    """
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
        elif line and (line[0] != "#" or (current and _COLUMN.fullmatch(line.split()[-1]))):
            if current is None:
                raise InputError(f"{place}: a token outside any document. Add #begin document.")
            current.add_token(line.split()[-1], place)
    clusters = [cluster for document in documents.values() for cluster in document.clusters()]
    return clusters, {name: document.tokens for name, document in documents.items()}


def conll_files(documents: Sequence[Document], *sides: Sequence[Sequence[Span]]) -> list[str]:
    """Returns a file for each side's clusters, all over the same tokens.

    A file is one CoNLL document, so that clusters can cross articles.

    Tokens end at white space, and wherever a mention of any side starts or ends.
    """
    mentions_by_document: dict[str, list[tuple[int, int, int, int]]] = defaultdict(list)
    for side, clusters in enumerate(sides):
        for cluster, spans in enumerate(clusters):
            for doc, start, end in spans:
                mentions_by_document[doc].append((start, end, side, cluster))
    files = [["#begin document (corpus); part 000"] for _ in sides]
    for document in documents:
        text, mentions = document.text, sorted(mentions_by_document[str(document.id)])
        _refuse_crossing(document, mentions)
        starts, ends = {mention[0] for mention in mentions}, {mention[1] for mention in mentions}
        cuts = {cut for word in re.finditer(r"\S+", text) for cut in word.span()} | starts | ends
        tokens = [
            (start, end)
            for start, end in pairwise(sorted(cuts))
            if not text[start:end].isspace() or start in starts or end in ends
        ]
        opens, closes = ({token[k]: i for i, token in enumerate(tokens)} for k in (0, 1))
        brackets: dict[tuple[int, int], list[str]] = defaultdict(list)
        for start, end, side, cluster in mentions:
            first, last = opens[start], closes[end]
            brackets[side, first].append(f"({cluster})" if first == last else f"({cluster}")
            if first != last:
                brackets[side, last].append(f"{cluster})")
        for side, lines in enumerate(files):
            for i, (start, end) in enumerate(tokens):
                word, column = text[start:end].strip() or "_", "|".join(brackets[side, i]) or "-"
                lines.append(f"corpus\t0\t{i}\t{word}\t{column}")
            lines.append("")
    return ["\n".join([*lines, "#end document", ""]) for lines in files]


def _refuse_crossing(document: Document, mentions: Sequence[tuple[int, int, int, int]]) -> None:
    for a, b in combinations(mentions, 2):
        if a[2:] == b[2:] and a[0] < b[0] < a[1] < b[1]:
            raise InputError(
                f"document {document.id!r}: the mentions {a[0]}-{a[1]} and {b[0]}-{b[1]} of one "
                "cluster cross, which CoNLL's brackets cannot say. Merge or shorten them."
            )
