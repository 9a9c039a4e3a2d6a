"""This describes *lone* clusters, many at a time, and reads them back.

A lone cluster has one mention, whose words are its label and whose sentence needs no tidying. Most
clusters are lone. They have no row in `cluster_descriptions`, since the mention and its document
give all that it would hold. The view `clusters` derives those cells in SQL, and `lone_cluster`
does so in Python, which is faster.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from escr_jax.config.news import RankingSettings
from escr_jax.corpus import Document, Mention
from escr_jax.news.describe.coverage import first_key, wording
from escr_jax.news.describe.ranking import STATUSES, cluster_statuses, importance, mean_statuses
from escr_jax.results import Cluster, Support
from escr_jax.store import articles, keys
from escr_jax.store.database import Database
from escr_jax.text.words import cut_to, tidy, title_length

_AT_ONCE = 5000
LONE_EVIDENCE = Support(title=(0,), sentence=(0,))


def describe_lone(db: Database, config: RankingSettings) -> None:
    """Gives each touched cluster that is lone its key, importance, status and title length."""
    # The papers' models judge no mention, and their clusters are ranked in another way.
    mentions = db.run(
        """SELECT number, key, document, start, end, sentence_start, sentence_end, judged
        FROM touched_clusters CROSS JOIN stored_clusters USING (number)
        CROSS JOIN stored_mentions ON cluster = number
        GROUP BY touched_clusters.number HAVING count(*) = 1 AND length(judged)
        ORDER BY document, number"""
    )
    while rows := mentions.fetchmany(_AT_ONCE):
        named = [
            cells
            for document, of_document in groupby(rows, itemgetter("document"))
            for cells in _keys_and_titles(db, document, of_document)
        ]
        # A new cluster whose key is taken is left to be described like a larger one.
        taken, updates = keys.used(db, [key for _, key, _ in named]), []
        standings = _standings(rows, config)
        for (number, key, length), row, standing in zip(named, rows, standings, strict=True):
            if length and (row["key"] or key not in taken):
                taken.add(key)
                updates.append((key, length, *standing, number))
        db.executemany(
            """UPDATE stored_clusters SET key = ?, title_length = ?, importance = ?, status = ?
            WHERE number = ?""",
            updates,
        )


def _keys_and_titles(
    db: Database, number: int, rows: Iterator[sqlite3.Row]
) -> Iterator[tuple[int, str, int | None]]:
    """Yields the number, key and title length of each mention's cluster, for one document.

    A cluster that is not lone after all has no title length.
    """
    given, read = articles.given_text(db, number), articles.read_text(db, number)
    document = articles.as_document(articles.document_row(db, number), read)
    can_cut = articles.sql_can_cut(given)
    lengths: dict[tuple[int, int], int | None] = {}  # for each sentence
    for cluster, key, _, start, end, first, last, _ in rows:
        if (first, last) not in lengths:
            sentence = tidy(read[first:last])
            is_plain = can_cut and sentence == given[first:last]
            lengths[first, last] = title_length(sentence) if is_plain else None
        length = lengths[first, last] if wording(read[start:end]) == given[start:end] else None
        yield cluster, key or first_key(document, start, end), length


def _standings(rows: Sequence[sqlite3.Row], config: RankingSettings) -> Iterator[tuple[float, int]]:
    """Returns the importance of each mention's cluster, and its status's position in STATUSES."""
    status, prominence = articles.judged(rows)
    alone = np.arange(len(rows))  # Each has a cluster, a report and an outlet to itself.
    means = mean_statuses(status, alone)
    weights = importance(alone, alone, alone, prominence, means, config).tolist()
    return zip(weights, cluster_statuses(means), strict=True)


def lone_cluster(row: Sequence[Any], document: Document) -> Cluster:
    """Returns a lone cluster that is in no event. The row has its cells, then its mention's."""
    cluster_id, key, status, change, length, start, end, mention_type, first, last = row
    text, sentence = document.text[start:end], document.text[first:last]
    name, date = document.id, document.date
    return Cluster(
        cluster_id,
        text,
        sentence,
        (Mention(name, start, end, text, mention_type, None, None, (first, last)),),
        sources=1 if document.source else 0,
        first_date=date,
        last_date=date,
        story=document.story,
        status=STATUSES[status],
        key=key,
        title=cut_to(sentence, length),
        source_names=(document.source,) if document.source else (),
        first_report=name,
        evidence=LONE_EVIDENCE,
        change=change,
    )
