import shutil

import pytest

from escr_jax import Store
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents


@pytest.fixture(scope="session")
def news(root):
    """The demo's articles, by date."""
    documents = read_documents(root / "examples" / "news.csv", Reading()).documents
    keys = ("id", "text", "title", "date", "source", "url")
    rows = [{key: getattr(document, key) for key in keys} for document in documents]
    return sorted(rows, key=lambda row: str(row["date"]))


@pytest.fixture(scope="session")
def filled(news, fast, tmp_path_factory):
    """A store that got them in three additions, and what each of those returned."""
    store = Store(tmp_path_factory.mktemp("store") / "news.db", fast)
    return store.path, [store.add(part) for part in (news[:3], news[3:12], news[12:])]


@pytest.fixture
def store(filled, fast, tmp_path):
    return Store(shutil.copy(filled[0], tmp_path / "news.db"), fast)
