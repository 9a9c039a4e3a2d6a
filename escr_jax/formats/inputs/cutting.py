"""Cuts a stream of documents into batches of a bounded size."""

from collections.abc import Iterable, Iterator

from escr_jax.corpus import Document

_LEAST_CHARACTERS = 100  # A shorter document still takes about this much text's room in memory.


def weight(document: Document) -> int:
    """Returns the number of characters that a document counts for in a batch."""
    return max(len(document.text), _LEAST_CHARACTERS)


def batches(documents: Iterable[Document], characters: float) -> Iterator[list[Document]]:
    """Yields the documents in order. A batch has at most so many characters, or one document."""
    batch, size = list[Document](), 0
    for document in documents:
        if batch and size + weight(document) > characters:
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += weight(document)
    if batch:
        yield batch
