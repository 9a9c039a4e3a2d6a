"""The event store: its quality from day to day, and its cost as it grows.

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
from benchmarks.real_news.scores import event_scores
from escr_jax.formats.files import write_file
from escr_jax.formats.outputs.predictions import clustering_json
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.formats.records import json_lines
from escr_jax.grouping import group
from escr_jax.nn.process import tune_process
from escr_jax.results import Clustering
from escr_jax.store.interface import Store

SMALL, LARGE, ADDED, A_DAY = 1000, 20_000, 100, 200


def _f1(period: Row, result: Clustering) -> float:
    return event_scores(period, json.loads("".join(clustering_json(result))))["f1"]


def _places(event: Any) -> set[tuple[object, int]]:
    return {(m.doc, m.start) for m in event.mentions}


def _lasting(states: dict[datetime.date, Clustering]) -> tuple[float, float]:
    """Of each day's shared events, a week on: the keys that resolve well, and that are the same."""
    resolved, same = [], []
    for day, state in states.items():
        if later := next((states[d] for d in states if (d - day).days >= 7), None):
            named = {key: e for e in later.clusters for key in (e.key, *e.former_keys)}
            for event in (e for e in state.clusters if e.distinct_documents > 1):
                now = named.get(event.key)
                held = len(_places(event) & _places(now)) if now else 0
                resolved.append(2 * held > len(event.mentions))
                same.append(bool(now and now.key == event.key))
    return 100 * sum(resolved) / len(resolved), 100 * sum(same) / len(same)


def days(clone: Path, folder: Path) -> None:
    tune_process(training=False)
    model, rows = escr_jax.load(), []
    for name, period, articles in dev_periods(clone):
        store = Store(folder / f"{name}.db", model)
        articles.sort(key=lambda a: str(a["date"]))
        states = {}
        for own in group(articles, (a["date"] for a in articles)):
            store.add(own, cache=folder)
            states[datetime.date.fromisoformat(str(own[0]["date"]))] = store.read()
        at_once = _f1(period, model.predict(articles, cache=folder))
        size, text = store.path.stat().st_size, sum(len(a["text"].encode()) for a in articles)
        figures = at_once, _f1(period, store.read()), *_lasting(states)
        sizes = size / len(articles) / 1000, size / text
        rows.append([name, *(f"{figure:.1f}" for figure in (*figures, *sizes))])
    header = ["F1 at once", "F1 day by day", "Keys that resolve", "Keys unchanged"]
    print(markdown_table(["Period", *header, "KB an article", "Times the text"], rows))


def short_articles(corpus: Path) -> Iterator[Row]:
    """The title and first sentence of each, with names and digits swapped."""
    openings = [own[:2] for own in sentences_of(corpus) if len(own) > 1]
    for n, sentences in enumerate(renamed(openings, random.Random(0))):
        day = datetime.date(2024, 1, 1) + datetime.timedelta(n // A_DAY)
        yield {"id": n, "date": str(day), "source": f"s{n % 20}", "text": "\n\n".join(sentences)}


def growth(corpus: Path, folder: Path) -> None:
    articles, rows = list(islice(short_articles(corpus), LARGE + ADDED)), []

    def add(part: list[Row], store: Path) -> tuple[float, float]:
        write_file(file := folder / "articles.jsonl", json_lines(part))
        return measure("predict.py", f"--input={file}", f"--store={store}", f"--output={folder}/o")

    for size in (SMALL, LARGE):
        filled = add(articles[:size], store := folder / f"{size}.db")
        copies = (shutil.copy(store, folder / "copy.db") for _ in range(3))
        seconds, memory = sorted(add(articles[size : size + ADDED], Path(c)) for c in copies)[1]
        text, stored = sum(len(a["text"].encode()) for a in articles[:size]), store.stat().st_size
        figures = *filled, seconds, memory, stored / size / 1000, stored / text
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
