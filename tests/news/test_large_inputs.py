"""These tests force the code that only large inputs need to run on a small input."""

import pickle
import time
import tracemalloc
from itertools import count, islice

import numpy as np
import pytest

from escr_jax.news.link import agglomeration, retrieval, table
from escr_jax.news.link.clusters import average_linkage
from escr_jax.news.link.clusters import candidates as cluster_candidates
from escr_jax.news.link.pairs import candidates, scoring, votes
from escr_jax.news.read import articles, cleaning
from escr_jax.news.vectors import cosines, directions, large_array, sparse
from escr_jax.threads import in_threads


def test_temporary_files_and_small_blocks_change_nothing(fast, root, monkeypatch):
    path = root / "examples" / "articles.csv"
    expected = fast.predict(path)
    for module, name, value in [
        (large_array, "IN_MEMORY", 1000),
        (cleaning, "_SENTENCES_AT_ONCE", 7),
        (table, "_ROWS_AT_ONCE", 5),
        (articles, "_WORDS_AT_ONCE", 50),
        (cluster_candidates, "_ROWS_AT_ONCE", 13),
        (agglomeration, "_PAIRS_AT_ONCE", 70),
        (retrieval, "_ROWS_AT_ONCE", 3),
        (candidates, "_DOCUMENTS_AT_ONCE", 2),
        (scoring, "PAIRS_AT_ONCE", 200),
        (cosines, "PAIRS_AT_ONCE", 90),
        (directions, "_DENSE_PAIRS", 20),
        (sparse, "_ROWS_AT_ONCE", 7),
        (votes, "_MENTIONS_AT_ONCE", 9),
        (average_linkage, "_PAIRS_AT_ONCE", 10),
    ]:
        monkeypatch.setattr(module, name, value)
    assert fast.predict(path) == expected
    assert expected.clusters[0].documents == 5


@pytest.mark.parametrize("room", [10, 1000])
def test_a_large_array_reads_and_pickles_alike_in_memory_and_on_disk(room, monkeypatch):
    monkeypatch.setattr(large_array, "IN_MEMORY", room)
    values = np.arange(60, dtype=np.float16).reshape(20, 3)
    array = large_array.LargeArray(np.split(values, 4), 3, np.float16)
    for version in (array, pickle.loads(pickle.dumps(array))):
        for index in (np.array([7, 0, 7]), np.s_[:, 1:], np.s_[18:]):
            np.testing.assert_array_equal(version[index], values[index])


def test_a_full_temporary_folder_is_named_in_one_line(python, jsonl, tmp_path):
    code = """
import sys
from escr_jax.cli.predict import main
from escr_jax.news.vectors import large_array
large_array.IN_MEMORY = 1000
sys.exit(main())
"""
    path = jsonl("input.jsonl", {"id": 1, "text": "A ferry sank, and a search was started."})
    done = python("-c", code, f"--input={path}", limits={"fsize": 1500}, TMPDIR=str(tmp_path))
    assert done.returncode == 2
    assert done.stderr.splitlines() == [
        f"error: {tmp_path}: temporary files cannot be written (File too large). "
        "Make room, or set TMPDIR to another folder."
    ]


def test_threads_keep_the_order_and_stop_with_their_reader():
    def first_is_slowest(n):
        time.sleep(0.05 * (n == 0))
        return n

    tasks = count()
    assert list(islice(in_threads(first_is_slowest, tasks), 6)) == list(range(6))
    assert next(tasks) <= 10


def test_a_fault_in_a_thread_reaches_the_reader():
    with pytest.raises(ZeroDivisionError):
        list(in_threads(lambda n: 1 / n, [2, 1, 0, 3]))


def test_a_long_documents_row_is_not_copied_for_each_mention():
    chance = np.random.default_rng(0)
    terms = sparse.sparse(np.zeros(20_000, int), np.arange(0, 40_000, 2), (1, 40_000))
    term_ids = chance.integers(40_000, size=5000)
    mentions, rows = sparse.sparse(np.arange(5000), term_ids, (5000, 40_000), 2.0), np.arange(5000)
    tracemalloc.start()
    found = cosines.cosines(mentions, rows, 0 * rows, terms)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.tolist() == (2 * (term_ids % 2 == 0)).tolist()
    assert peak < 10**7
