"""Cutting documents that come by date into runs of a bounded size."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from escr_jax.corpus import Document

_CHARACTERS_A_DOCUMENT = 1000  # a part has at most its characters over this many documents


def batches(documents: Iterable[Document], characters: int, most: int) -> Iterator[list[Document]]:
    """Each has at most so many characters and documents, or else one document."""
    batch, size = list[Document](), 0
    for document in documents:
        if batch and (size + len(document.text) > characters or len(batch) >= most):
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += len(document.text)
    if batch:
        yield batch


def parts(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    """A day that fits in one is not cut, so that the order of its documents does not matter."""
    part, size, most = list[Document](), 0, characters // _CHARACTERS_A_DOCUMENT
    for _, day in groupby(documents, lambda document: document.date):
        for batch in batches(day, characters, most):
            more = sum(len(document.text) for document in batch)
            if part and (size + more > characters or len(part) + len(batch) > most):
                yield part
                part, size = [], 0
            part += batch
            size += more
    if part:
        yield part
