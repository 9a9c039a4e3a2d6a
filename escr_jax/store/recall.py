"""This *recalls* the stored documents that a batch is linked with, by their search keys.

The work does not grow with the store.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from escr_jax.corpus import Document
from escr_jax.news.link.events.geocoding import Setting
from escr_jax.news.vectors.neighbours import largest, ranks
from escr_jax.news.vectors.sparse import sparse, stacked
from escr_jax.store import articles
from escr_jax.store.database import Database
from escr_jax.store.packing import unpack_report
from escr_jax.store.search_keys import SearchKeys

_DOCUMENTS_PER_KEY = 20  # A key finds at most so many documents, the latest ones.
_HITS_PER_QUERY = 5  # An opening, a sentence or a page votes for so many documents.
# A batch recalls up to this multiple of its documents and of its characters, plus the extras.
_RECALLED_PER_NEW = 4.0
_EXTRA_DOCUMENTS = 200
_EXTRA_CHARACTERS = 800_000
_MOST_CHARACTERS = 1_600_000  # No batch recalls more text than this.
_OUTLET_PAGES = 3  # So many stored pages of an outlet show its furniture.
_OUTLET_REPORTS = 20  # So many stored reports of an outlet show where its news is set.


def index(db: Database, numbers: Sequence[int], keys: Sequence[SearchKeys]) -> None:
    """Files the documents under their search keys."""
    rows = sorted(
        (key, number)
        for number, page_keys in zip(numbers, keys, strict=True)
        for key in page_keys.filed
    )
    db.executemany("INSERT INTO postings VALUES (?, ?)", rows)


def _ranked(db: Database, keys: Sequence[SearchKeys]) -> list[int]:
    """Returns the stored documents that share keys with these pages, the best first.

    Each opening, sentence and whole page is a query, and votes for the few documents that share
    most with it. A key counts more the fewer documents it finds.
    """
    queries = [query for page in keys for query in (page.terms, page.all, *page.pairs) if query]
    column = {key: k for k, key in enumerate(sorted(set().union(*queries)))}
    latest = "SELECT document FROM postings WHERE key = ? ORDER BY document DESC LIMIT ?"
    documents_by_key = [db.column(latest, key, _DOCUMENTS_PER_KEY) for key in column]
    counts = np.array([len(documents) for documents in documents_by_key], int)
    if not counts.sum():
        return []
    numbers, document = np.unique(
        [n for documents in documents_by_key for n in documents], return_inverse=True
    )
    key = np.repeat(np.arange(len(column)), counts)
    rarity = np.log(2 * _DOCUMENTS_PER_KEY / counts[key])
    postings = sparse(key, document, (len(column), len(numbers)), rarity)
    sizes = np.array([len(query) for query in queries])
    query = np.repeat(np.arange(len(queries)), sizes)
    asked = np.array([column[key] for query_keys in queries for key in query_keys])
    weights = sparse(query, asked, (len(queries), len(column)), sizes[query] ** -0.5)
    hits = stacked(lambda block: largest(weights[block] @ postings, _HITS_PER_QUERY), len(queries))
    hits = hits.tocoo()
    votes = np.bincount(hits.col, hits.data**2 / (1 + ranks(hits.row, hits.data)))
    return numbers[np.argsort(-votes, kind="stable")[: np.count_nonzero(votes)]].tolist()


def recall(
    db: Database,
    keys: Sequence[SearchKeys],
    characters: int,
    before: int | None = None,
) -> list[int]:
    """Returns the documents, numbered below `before`, for pages with these keys and this size."""
    most = _RECALLED_PER_NEW * len(keys) + _EXTRA_DOCUMENTS
    room = min(_RECALLED_PER_NEW * characters + _EXTRA_CHARACTERS, _MOST_CHARACTERS)
    recalled: list[int] = []
    for number in _ranked(db, keys):
        size = db.value("SELECT characters FROM stored_documents WHERE number = ?", number)
        if size and size <= room and len(recalled) < most and number < (before or number + 1):
            recalled.append(number)
            room -= size
    return recalled


def outlet_pages(db: Database, batch: Sequence[Document]) -> list[Document]:
    """Returns the latest pages of the batch's outlets. What recurs in them is likely furniture."""
    latest = "SELECT * FROM stored_documents WHERE source IS ? ORDER BY number DESC LIMIT ?"
    batch_ids, room, pages = {str(document.id) for document in batch}, _EXTRA_CHARACTERS, []
    for source in dict.fromkeys(document.source for document in batch):
        for row in db.run(latest, source, _OUTLET_PAGES).fetchall():
            if row["id"] not in batch_ids and row["characters"] <= room:
                pages.append(articles.as_document(row, articles.given_text(db, row["number"])))
                room -= row["characters"]
    return pages


def outlet_settings(db: Database, batch: Sequence[Document]) -> Iterator[Setting]:
    """Yields the latest main reports of the same outlets, which tell the geocoder their home."""
    latest = """SELECT report FROM stored_documents JOIN stored_reports ON document = number
        WHERE source = ? AND is_main ORDER BY number DESC LIMIT ?"""
    for source in dict.fromkeys(document.source for document in batch if document.source):
        for report in db.column(latest, source, _OUTLET_REPORTS):
            yield source.casefold(), unpack_report(report)
