"""The articles. They are their publishers', so they are read from clones of two repositories."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

from benchmarks.clones import read_files
from escr_jax.news.link.status import KINDS

Row: TypeAlias = dict[str, Any]

NEWS, STORIES = "ramybaly/Article-Bias-Prediction", "fhamborg/Giveme5W1H"
STATUSES = dict(zip("hpsgmx", KINDS, strict=True))  # the letters of labelling.md
_NEWS_TREE = "ced8111a720948e6a410e52031ace99c4e53f096:data/jsons"
_DATASETS = "fb427b8ed9cf07ed7450a01146244903053018a3:Giveme5W1H/examples/datasets"


def _records(
    repository: str, tree: str, clone: Path, names: Iterable[str] | None = None
) -> list[Row]:
    """The JSON files with these names, or all."""
    ordered = None if names is None else list(names)
    wanted = set(ordered or ())

    def is_wanted(path: str) -> bool:
        return path.endswith(".json") and (ordered is None or Path(path).stem in wanted)

    files = read_files(repository, tree, clone, is_wanted)
    contents = {Path(path).stem: content for path, content in files.items()}
    return [json.loads(contents[name]) for name in (contents if ordered is None else ordered)]


def news_articles(clone: Path, names: Iterable[str] | None = None) -> list[Row]:
    """Those with these ids, or all, in the Documents form."""
    return [
        {"id": record["ID"]}
        | {key: record[key] for key in ("date", "source", "url", "title")}
        | {"text": record["content_original"]}
        for record in _records(NEWS, _NEWS_TREE, clone, names)
    ]


def dev_periods(clone: Path) -> Iterator[tuple[str, Row, list[Row]]]:
    """Each one's name, labels and articles, the latest first."""
    for file in sorted((Path(__file__).parent / "dev").glob("*.json"), reverse=True):
        period = json.loads(file.read_text())
        yield file.stem, period, news_articles(clone, period["articles"])


def story_articles(clone: Path) -> tuple[list[Row], dict[str, str]]:
    """The articles, and the story that the corpus's authors gave each one."""
    rows, records = _giveme(clone, "news_cluster")
    return rows, {r["dId"]: r["newsCluster"]["Event"] for r in records}


def coded_articles(clone: Path) -> tuple[list[Row], dict[str, Row]]:
    """The articles, and the answers of the corpus's coders to who, what, when and where."""
    rows, records = _giveme(clone, "gold_standard")
    return rows, {r["dId"]: r["fiveWoneH"] for r in records}


def _giveme(clone: Path, dataset: str) -> tuple[list[Row], list[Row]]:
    records = [r for r in _records(STORIES, f"{_DATASETS}/{dataset}/data", clone) if r["text"]]
    rows = [
        {"id": r["dId"], "date": r["date_publish"]} | {k: r[k] for k in ("url", "title", "text")}
        for r in records
    ]
    return rows, records
