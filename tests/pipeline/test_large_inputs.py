"""What only large inputs need, brought about on a small one."""

import time
from itertools import count, islice

import pytest

from escr_jax.linking import agreement, average, candidates, related, shelf, vectors
from escr_jax.pipeline import fast as fast_module
from escr_jax.pipeline import gathering
from escr_jax.threads import in_threads


def test_temporary_files_and_small_blocks_change_nothing(fast, root, monkeypatch):
    path = root / "examples" / "articles.csv"
    expected = fast.predict(path)
    for module, name, value in [
        (shelf, "IN_MEMORY", 1000),
        (gathering, "_SENTENCES_AT_ONCE", 5),
        (related, "_ROWS_AT_ONCE", 3),
        (candidates, "_DOCUMENTS_AT_ONCE", 2),
        (fast_module, "PAIRS_AT_ONCE", 200),
        (vectors, "PAIRS_AT_ONCE", 90),
        (vectors, "_DENSE_PAIRS", 20),
        (vectors, "_ROWS_AT_ONCE", 7),
        (agreement, "_MENTIONS_AT_ONCE", 9),
        (average, "_PAIRS_AT_ONCE", 10),
    ]:
        monkeypatch.setattr(module, name, value)
    assert fast.predict(path) == expected
    assert expected.clusters[0].documents == 5


def test_a_full_temporary_folder_is_named_in_one_line(python, jsonl, tmp_path):
    code = """
import sys
from escr_jax.cli.predict import main
from escr_jax.linking import shelf
shelf.IN_MEMORY = 1000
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
