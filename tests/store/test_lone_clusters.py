"""A lone cluster reads the same as if it were described in full. All texts are invented."""

import json
import sqlite3
from contextlib import closing

import pytest

from escr_jax import Store

LONG = "Dockers went on strike in Elvan on Monday, and said that they would stay out until the port"
ODD_ARTICLES = [
    {"id": 1, "text": f"{LONG} pays them. Élections matter, a café's owner said.", "source": ""},
    {"id": "nul", "text": "A mill\0 burned in Kelm. Its owner said that it would be rebuilt."},
    {
        "id": "gaps",
        "text": "Voters <b>said</b> that   they trust\u00aded nobody.",
        "source": 'A "B"',
    },
    {"id": "twin-1", "text": "Talks matter, she said.", "date": "2024-10-01"},
    {"id": "twin-2", "text": "Talks matter, she said.", "date": "2024-10-01"},
]
SAME_IN_SQL = """key title label sentence status change date place country latitude longitude
documents distinct_documents sources""".split()  # noqa: SIM905


def rows(store, query):
    with closing(sqlite3.connect(store.path)) as db:
        db.row_factory = sqlite3.Row
        return list(map(dict, db.execute(query)))


@pytest.fixture(scope="module")
def stores(news, fast, tmp_path_factory):
    """Returns a store as it is, and one in which every cluster has a description."""
    folder = tmp_path_factory.mktemp("lone")
    lean, full = (Store(folder / name, fast) for name in ("lean.db", "full.db"))
    for part in (news[:3] + ODD_ARTICLES, news[3:8]):
        lean.add(part)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("escr_jax.store.describing.describe_lone", lambda *_: None)
            patch.setattr("escr_jax.store.describing.title_length", lambda _: None)
            full.add(part)
    return lean, full


def test_lone_clusters_are_what_a_description_would_make_them(stores):
    lean, full = stores
    described = [len(rows(store, "SELECT * FROM cluster_descriptions")) for store in stores]
    assert 2 * described[0] < described[1] == len(full.read().clusters)
    assert lean.read() == full.read()
    query = "SELECT * FROM clusters ORDER BY number"
    for derived, stored in zip(rows(lean, query), rows(full, query), strict=True):
        assert derived == stored | {"importance": pytest.approx(stored["importance"])}


def test_sql_derives_what_python_does(stores):
    store, result = stores[0], stores[0].read()
    in_sql = rows(store, "SELECT * FROM clusters ORDER BY importance DESC, number")
    for row, cluster in zip(in_sql, result.clusters, strict=True):
        assert [row[name] for name in SAME_IN_SQL] == [getattr(cluster, n) for n in SAME_IN_SQL]
        assert tuple(json.loads(row["source_names"])) == cluster.source_names
        assert row["story"] == result.stories[cluster.story].key
    texts = {str(document.id): document.text for document in result.documents}
    mentions = rows(store, "SELECT * FROM mentions")
    assert {"1", "nul", "gaps"} <= {mention["doc"] for mention in mentions}
    for mention in mentions:
        assert mention["text"] == texts[mention["doc"]][mention["start"] : mention["end"]]
