"""Tests the choice of an article's main report."""

import pytest

from escr_jax.config import ReaderConfig
from escr_jax.news.read.main_report import with_main
from escr_jax.news.reports import Report


@pytest.mark.parametrize(
    ("claims", "elsewhere", "main"),
    [
        ([0.6, 0.4], None, [True, False]),
        ([0.6, 0.4], [0.0, 0.9], [False, True]),  # Another article settles a close call,
        ([0.9, 0.1], [0.0, 0.9], [True, False]),  # and not a clear one.
        ([0.1], None, [False]),
        ([0.1], [0.9], [True]),
        ([0.01], [0.9], [False]),
    ],
)
def test_other_articles_count_where_an_article_leaves_doubt(claims, elsewhere, main):
    nothing = {}, (), (), (), (), (), {}, ()
    reports = [Report(((0, 1),), 1, claim, 0, 0, False, *nothing) for claim in claims]
    assert [report.is_main for report in with_main(reports, ReaderConfig(), elsewhere)] == main
