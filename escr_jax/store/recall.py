"""Which stored documents a batch is linked with. The work does not grow with the store."""

from collections.abc import Iterator, Sequence

import numpy as np

from escr_jax.config import NewsConfig
from escr_jax.corpus import Document
from escr_jax.news.link.events.geocoding import Setting
from escr_jax.news.reports import Report
from escr_jax.news.vectors.neighbours import largest, ranks
from escr_jax.news.vectors.sparse import sparse, stacked
from escr_jax.store import articles
from escr_jax.store.database import Database
from escr_jax.store.search_keys import SearchKeys

_RECALL_POSTINGS = 20  # the latest documents that a key finds
_RECALL_EACH = 5  # documents that a sentence or an opening picks
_RECALL_RATIO = 4.0  # recalled documents, and their characters, to the new
_RECALL_DOCUMENTS = 200  # beside that
_RECALL_CHARACTERS = 800_000
_RECALL_MOST = 1_600_000  # characters
_OUTLET_PAGES = 3  # stored ones of each outlet, which show its furniture
_OUTLET_REPORTS = 20  # stored ones of each outlet, which show where it is set


def index(db: Database, numbers: Sequence[int], keys: Sequence[SearchKeys]) -> None:
    rows = sorted((key, n) for n, own in zip(numbers, keys, strict=True) for key in own.all)
    db.executemany("INSERT INTO postings VALUES (?, ?)", rows)


def _ranked(db: Database, keys: Sequence[SearchKeys], config: NewsConfig) -> list[int]:
    """Each opening, each sentence and each whole page votes for the few that share most with it.

    A key counts more the fewer documents it finds.
    """
    queries = [query for own in keys for query in (own.terms, own.all, *own.pairs) if query]
    column = {key: k for k, key in enumerate(sorted(set().union(*queries)))}
    latest = "SELECT document FROM postings WHERE key = ? ORDER BY document DESC LIMIT ?"
    found = [db.column(latest, key, _RECALL_POSTINGS) for key in column]
    counts = np.array([len(own) for own in found], int)
    if not counts.sum():
        return []
    numbers, document = np.unique([n for own in found for n in own], return_inverse=True)
    key = np.repeat(np.arange(len(column)), counts)
    rarity = np.log(2 * _RECALL_POSTINGS / counts[key])
    postings = sparse(key, document, (len(column), len(numbers)), rarity)
    sizes = np.array([len(query) for query in queries])
    query = np.repeat(np.arange(len(queries)), sizes)
    asked = np.array([column[key] for own in queries for key in own])
    weights = sparse(query, asked, (len(queries), len(column)), sizes[query] ** -0.5)
    hits = stacked(lambda b: largest(weights[b] @ postings, _RECALL_EACH), len(queries))
    hits = hits.tocoo()
    votes = np.bincount(hits.col, hits.data**2 / (1 + ranks(hits.row, hits.data)))
    return numbers[np.argsort(-votes, kind="stable")[: np.count_nonzero(votes)]].tolist()


def recall(
    db: Database,
    keys: Sequence[SearchKeys],
    characters: int,
    config: NewsConfig,
    before: int | None = None,
) -> list[int]:
    """Returns the documents, numbered below `before`, for pages with these keys and this size."""
    most = _RECALL_RATIO * len(keys) + _RECALL_DOCUMENTS
    room = min(_RECALL_RATIO * characters + _RECALL_CHARACTERS, _RECALL_MOST)
    recalled: list[int] = []
    for number in _ranked(db, keys, config):
        size = db.value("SELECT characters FROM stored_documents WHERE number = ?", number)
        if size and size <= room and len(recalled) < most and number < (before or number + 1):
            recalled.append(number)
            room -= size
    return recalled


def outlet_pages(db: Database, batch: Sequence[Document], config: NewsConfig) -> list[Document]:
    """The latest of the same outlets. What recurs in them is likely to be furniture."""
    latest = "SELECT * FROM stored_documents WHERE source IS ? ORDER BY number DESC LIMIT ?"
    names, room, found = {str(d.id) for d in batch}, _RECALL_CHARACTERS, []
    for source in dict.fromkeys(document.source for document in batch):
        for row in db.run(latest, source, _OUTLET_PAGES).fetchall():
            if row["id"] not in names and row["characters"] <= room:
                found.append(articles.as_document(row, articles.given_text(db, row["number"])))
                room -= row["characters"]
    return found


def outlet_settings(
    db: Database, batch: Sequence[Document], config: NewsConfig
) -> Iterator[Setting]:
    """Yields the latest main reports of the same outlets, which tell the geocoder their home."""
    latest = """SELECT report FROM stored_documents JOIN stored_reports ON document = number
        WHERE source = ? AND is_main ORDER BY number DESC LIMIT ?"""
    for source in dict.fromkeys(document.source for document in batch if document.source):
        for report in db.column(latest, source, _OUTLET_REPORTS):
            yield source.casefold(), Report.from_json(report)
