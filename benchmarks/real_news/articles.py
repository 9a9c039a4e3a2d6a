"""Reads the articles from clones of two repositories, as they are not ours to commit."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

from benchmarks.clones import read_files
from escr_jax.news.read.status import KINDS

Row: TypeAlias = dict[str, Any]

NEWS, STORIES = "ramybaly/Article-Bias-Prediction", "fhamborg/Giveme5W1H"
STATUSES = dict(zip("hpsgmx", KINDS, strict=True))  # The keys are the letters of labelling.md.
_NEWS_TREE = "ced8111a720948e6a410e52031ace99c4e53f096:data/jsons"
_DATASETS = "fb427b8ed9cf07ed7450a01146244903053018a3:Giveme5W1H/examples/datasets"


def _records(
    repository: str, tree: str, clone: Path, names: Iterable[str] | None = None
) -> list[Row]:
    """Returns the parsed JSON files that have these names, in that order, or else all of them."""
    ordered = None if names is None else list(names)
    wanted = set(ordered or ())

    def is_wanted(path: str) -> bool:
        return path.endswith(".json") and (ordered is None or Path(path).stem in wanted)

    files = read_files(repository, tree, clone, is_wanted)
    contents = {Path(path).stem: content for path, content in files.items()}
    return [json.loads(contents[name]) for name in (contents if ordered is None else ordered)]


def news_articles(clone: Path, names: Iterable[str] | None = None) -> list[Row]:
    """Returns the articles that have these ids, or else all of them, in the Documents form."""
    return [
        {"id": record["ID"]}
        | {key: record[key] for key in ("date", "source", "url", "title")}
        | {"text": record["content_original"]}
        for record in _records(NEWS, _NEWS_TREE, clone, names)
    ]


def dev_periods(clone: Path) -> Iterator[tuple[str, Row, list[Row]]]:
    """Yields the name, the labels and the articles of each dev period, the latest first."""
    for file in sorted((Path(__file__).parent / "dev").glob("*.json"), reverse=True):
        period = json.loads(file.read_text())
        yield file.stem, period, news_articles(clone, period["articles"])


def story_articles(clone: Path) -> tuple[list[Row], dict[str, str]]:
    """Returns the articles, and the story that the corpus's authors gave each one."""
    rows, records = _giveme(clone, "news_cluster")
    return rows, {record["dId"]: record["newsCluster"]["Event"] for record in records}


def coded_articles(clone: Path) -> tuple[list[Row], dict[str, Row]]:
    """Returns the articles, and the answers of the corpus's coders to who, what, when and where."""
    rows, records = _giveme(clone, "gold_standard")
    return rows, {record["dId"]: record["fiveWoneH"] for record in records}


def _giveme(clone: Path, dataset: str) -> tuple[list[Row], list[Row]]:
    """Returns the articles of a Giveme5W1H dataset, and the full records that they come from."""
    records = [
        record
        for record in _records(STORIES, f"{_DATASETS}/{dataset}/data", clone)
        if record["text"]
    ]
    rows = [
        {"id": record["dId"], "date": record["date_publish"]}
        | {key: record[key] for key in ("url", "title", "text")}
        for record in records
    ]
    return rows, records
