"""Measures the event store's quality from day to day, and its cost as it grows.

python -m benchmarks.store days NEWS_CLONE
python -m benchmarks.store growth REUTERS
"""

import argparse
import datetime
import json
import random
import shutil
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import escr_jax
from benchmarks.corpus import measure
from benchmarks.inputs import renamed, sentences_of
from benchmarks.real_news.articles import Row, dev_periods
from benchmarks.real_news.scores import event_scores, row_scores
from escr_jax.formats.files import write_file
from escr_jax.formats.outputs.predictions import clustering_json
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.formats.records import json_lines
from escr_jax.grouping import group
from escr_jax.nn.process import tune_process
from escr_jax.results import Clustering
from escr_jax.store.interface import Store

SMALL, LARGE, ADDED, A_DAY = 1000, 20_000, 100, 200


def _f1_scores(period: Row, result: Clustering) -> tuple[float, float]:
    """Returns the F1 of the events, and that of the clusters."""
    prediction = json.loads("".join(clustering_json(result)))
    return row_scores(period, prediction)["f1"], event_scores(period, prediction)["f1"]


def _mention_starts(event: Any) -> set[tuple[object, int]]:
    return {(mention.doc, mention.start) for mention in event.mentions}


def _key_stability(states: dict[datetime.date, Clustering]) -> tuple[float, float]:
    """Returns the percentages of keys that still resolve a week later, and that are unchanged.

    `states` holds the store's content after each day. Only clusters with several distinct articles
    count. A key resolves if it leads to a cluster with most of the mentions that it had.
    """
    resolved, unchanged = [], []
    for day, state in states.items():
        if later := next(
            (states[other_day] for other_day in states if (other_day - day).days >= 7), None
        ):
            event_by_key = {
                key: event for event in later.clusters for key in (event.key, *event.former_keys)
            }
            for event in (event for event in state.clusters if event.distinct_documents > 1):
                successor = event_by_key.get(event.key)
                kept_mentions = (
                    len(_mention_starts(event) & _mention_starts(successor)) if successor else 0
                )
                resolved.append(2 * kept_mentions > len(event.mentions))
                unchanged.append(bool(successor and successor.key == event.key))
    return 100 * sum(resolved) / len(resolved), 100 * sum(unchanged) / len(unchanged)


def days(clone: Path, folder: Path) -> None:
    """Prints how a store that is filled day by day compares with one run on all the articles."""
    tune_process(training=False)
    model, rows = escr_jax.load(), []
    for name, period, articles in dev_periods(clone):
        store = Store(folder / f"{name}.db", model)
        articles.sort(key=lambda article: str(article["date"]))
        states = {}
        for articles_of_day in group(articles, (article["date"] for article in articles)):
            store.add(articles_of_day, cache=folder)
            states[datetime.date.fromisoformat(str(articles_of_day[0]["date"]))] = store.read()
        at_once = _f1_scores(period, model.predict(articles, cache=folder))
        stored_bytes, text_bytes = (
            store.path.stat().st_size,
            sum(len(article["text"].encode()) for article in articles),
        )
        figures = *at_once, *_f1_scores(period, store.read()), *_key_stability(states)
        sizes = stored_bytes / len(articles) / 1000, stored_bytes / text_bytes
        rows.append([name, *(f"{figure:.1f}" for figure in (*figures, *sizes))])
    header = [
        f"{unit} {way}" for way in ("at once", "day by day") for unit in ("Events", "Clusters")
    ]
    header += ["Keys that resolve", "Keys unchanged"]
    print(markdown_table(["Period", *header, "KB an article", "Times the text"], rows))


def short_articles(corpus: Path) -> Iterator[Row]:
    """Yields each article's title and first sentence endlessly, with names and digits swapped."""
    openings = [sentences[:2] for sentences in sentences_of(corpus) if len(sentences) > 1]
    for n, sentences in enumerate(renamed(openings, random.Random(0))):
        day = datetime.date(2024, 1, 1) + datetime.timedelta(n // A_DAY)
        yield {"id": n, "date": str(day), "source": f"s{n % 20}", "text": "\n\n".join(sentences)}


def growth(corpus: Path, folder: Path) -> None:
    """Prints the time and memory to fill a small and a large store, and to add more to each."""
    articles, rows = list(islice(short_articles(corpus), LARGE + ADDED)), []

    def add(part: list[Row], store: Path) -> tuple[float, float]:
        write_file(file := folder / "articles.jsonl", json_lines(part))
        return measure("predict.py", f"--input={file}", f"--store={store}", f"--output={folder}/o")

    for size in (SMALL, LARGE):
        cost_to_fill = add(articles[:size], store := folder / f"{size}.db")
        copies = (shutil.copy(store, folder / "copy.db") for _ in range(3))
        seconds, memory = sorted(add(articles[size : size + ADDED], Path(copy)) for copy in copies)[
            1
        ]
        text_bytes, stored_bytes = (
            sum(len(article["text"].encode()) for article in articles[:size]),
            store.stat().st_size,
        )
        figures = (
            *cost_to_fill,
            seconds,
            memory,
            stored_bytes / size / 1000,
            stored_bytes / text_bytes,
        )
        rows.append([f"{size:,}", *(f"{figure:.2f}" for figure in figures)])
    header = ["Seconds to fill", "GB to fill", f"Seconds for {ADDED} more", f"GB for {ADDED} more"]
    print(markdown_table(["Articles", *header, "KB an article", "Times the text"], rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=("days", "growth"))
    parser.add_argument("data", type=Path)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (days if flags.benchmark == "days" else growth)(flags.data, Path(folder))


if __name__ == "__main__":
    main()
