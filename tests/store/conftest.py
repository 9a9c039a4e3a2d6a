import shutil

import pytest

from escr_jax import Store


@pytest.fixture(scope="session")
def filled(news, fast, tmp_path_factory):
    """Returns a store that got the articles in three additions, and what each addition returned."""
    store = Store(tmp_path_factory.mktemp("store") / "news.db", fast)
    return store.path, [store.add(part) for part in (news[:3], news[3:12], news[12:])]


@pytest.fixture
def store(filled, fast, tmp_path):
    return Store(shutil.copy(filled[0], tmp_path / "news.db"), fast)
