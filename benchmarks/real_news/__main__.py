"""Prints every score on real news: clusters in the three dev periods, stories, and facts.

python -m benchmarks.real_news NEWS_CLONE STORIES_CLONE [--model=accurate] [--keep=FOLDER]
"""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import escr_jax
from benchmarks.real_news.articles import (
    NEWS,
    STORIES,
    coded_articles,
    dev_periods,
    story_articles,
)
from benchmarks.real_news.scores import coder_scores, event_scores, story_scores
from escr_jax.cli.command import Parser, run
from escr_jax.formats.files import write_file
from escr_jax.formats.outputs.predictions import clustering_json
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.nn.process import tune_process


def _table(title: str, scores: dict[str, dict[str, float]]) -> str:
    keys = list(next(iter(scores.values())))
    rows = [[name, *(f"{values[key]:.1f}" for key in keys)] for name, values in scores.items()]
    return markdown_table([title, *keys], rows)


def _measure(argv: Sequence[str] | None) -> None:
    parser = Parser(description=__doc__)
    parser.add_argument("news", type=Path, help=f"a clone of {NEWS}")
    parser.add_argument("stories", type=Path, help=f"a clone of {STORIES}")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--keep", type=Path, help="a folder for the predictions")
    flags = parser.parse_args(argv)
    periods, articles = {}, {}
    for name, period, period_articles in dev_periods(flags.news):
        periods[name], articles[name] = period, period_articles
    articles["stories"], gold = story_articles(flags.stories)
    articles["coded"], answers = coded_articles(flags.stories)
    tune_process(training=False)
    model = escr_jax.load(flags.model)

    def predicted(name: str) -> Any:
        text = "".join(clustering_json(model.predict(articles[name])))
        if flags.keep:
            write_file(flags.keep / f"{name}.json", text)
        return json.loads(text)

    scores = {name: event_scores(period, predicted(name)) for name, period in periods.items()}
    period_scores = list(scores.values())
    scores["Mean"] = {
        key: mean(values[key] for values in period_scores) for key in period_scores[0]
    }
    print(_table("Clusters", scores), flush=True)
    print(_table("Stories", {"Giveme5W1H": story_scores(gold, predicted("stories"))}))
    print(_table("Coders", {"Giveme5W1H": coder_scores(answers, predicted("coded"))}))


if __name__ == "__main__":
    raise SystemExit(run(_measure, None))
