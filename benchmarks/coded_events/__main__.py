"""Scores a model's events against what people coded, with 95% bootstrap intervals.

python -m benchmarks.coded_events CLONES [--model=fast] [--keep=FOLDER] [--reuse] [--cache=FOLDER]
    [--only=shootings,muc,news,cases,mixed]
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import mean
from typing import Any

import escr_jax
from benchmarks.coded_events import cases, mixed_day, muc, shootings
from benchmarks.coded_events.calibration import (
    calibration_table,
    judge_by_incidents,
    judge_by_words,
)
from benchmarks.coded_events.scores import b_cubed, incident_tallies, news_tallies
from benchmarks.coded_events.tallies import Tally, f1, pooled, share, with_interval
from benchmarks.real_news.articles import Row, dev_periods
from benchmarks.real_news.scores import row_scores, story_scores
from escr_jax.cli.command import Parser, path, run
from escr_jax.errors import InputError, suggest
from escr_jax.formats.files import write_file
from escr_jax.formats.outputs.predictions import clustering_json
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.nn.process import tune_process

_NEWS_COUNTS = ("front_page", "repeats", "rows_per_article")


@dataclass(frozen=True)
class _Predictions:
    """Makes each prediction with a model, or with `reuse` reads the one that was kept."""

    model_name: str
    keep: Path | None
    reuse: bool
    cache: Path | None

    @cached_property
    def _model(self) -> Any:
        tune_process(training=False)
        return escr_jax.load(self.model_name)

    def predict(self, name: str, articles: list[Row], needs_events: bool = True) -> Row:
        """Returns the prediction of some articles, which is kept as `name`.json."""
        file = self.keep / f"{name}.json" if self.keep else None
        if file and self.reuse:
            prediction = _read_prediction(file)
        else:
            text = "".join(clustering_json(self._model.predict(articles, cache=self.cache)))
            if file:
                write_file(file, text)
            prediction = json.loads(text)
        if needs_events and "events" not in prediction:
            raise InputError(
                f'{file or name}: the prediction has no "events". '
                "Make it with a release that writes them."
            )
        return prediction


def _read_prediction(file: Path) -> Row:
    try:
        return json.loads(file.read_bytes())
    except (FileNotFoundError, ValueError) as error:
        raise InputError(
            f"{file}: no prediction can be read there ({error}). Run once without --reuse."
        ) from None


def _table(title: str, columns: Mapping[str, Mapping[str, str]]) -> str:
    """Returns a table with a row for each score, given each column's cells by their score."""
    scores = next(iter(columns.values()))
    rows = [[score, *(cells[score] for cells in columns.values())] for score in scores]
    return markdown_table([title, *columns], rows)


def _cells(tallies: Mapping[str, Tally]) -> dict[str, str]:
    return {score: with_interval(tally) for score, tally in tallies.items()}


def _shootings_tables(clones: Path, predictions: _Predictions) -> Iterator[str]:
    tallies, judged_rows = {}, []
    for month in shootings.DEV_MONTHS:
        articles, incidents = shootings.load(str(clones / "shootings.git"), month)
        prediction = predictions.predict(f"shootings-{month}", articles)
        tallies[month] = incident_tallies(incidents, prediction, month)
        judged_rows += judge_by_incidents(incidents, prediction)
    months = list(tallies.values())
    tallies["Both"] = {score: pooled([month[score] for month in months]) for score in months[0]}
    yield _table("Shootings", {name: _cells(column) for name, column in tallies.items()})
    yield calibration_table("Confidence on shootings", judged_rows)


def _muc_tables(clones: Path, predictions: _Predictions) -> Iterator[str]:
    articles, incidents = muc.load(str(clones / "muc.git"), "dev")
    tallies = incident_tallies(incidents, predictions.predict("muc-dev", articles))
    del tallies["misplaced"]  # MUC's coders gave no coordinates.
    yield _table("MUC", {"dev": _cells(tallies)})


def _news_cells(periods: Sequence[tuple[dict[str, Tally], dict[str, float]]]) -> dict[str, str]:
    """Returns the mean of each score over some periods, given their tallies and `row_scores`."""
    tallies, values = zip(*periods, strict=True)
    shares = {score: with_interval(*(period[score] for period in tallies)) for score in tallies[0]}
    counts = {score: f"{mean(period[score] for period in values):.3g}" for score in _NEWS_COUNTS}
    return shares | counts


def _news_tables(clones: Path, predictions: _Predictions) -> Iterator[str]:
    scored, judged_rows = {}, []
    for name, period, articles in dev_periods(clones / "news.git"):
        prediction = predictions.predict(f"news-{name}", articles)
        scored[name] = news_tallies(period, prediction), row_scores(period, prediction)
        judged_rows += judge_by_words(period, prediction)
    columns = {name: _news_cells([scores]) for name, scores in scored.items()}
    yield _table("National news", columns | {"Mean": _news_cells(list(scored.values()))})
    yield calibration_table("Confidence on national news", judged_rows)


def _cases_tables(clones: Path, predictions: _Predictions) -> Iterator[str]:
    all_cases, failed = cases.load(), []
    for case in all_cases:
        slug = re.sub(r"\W+", "-", case["name"].lower())
        if faults := cases.faults_in(
            predictions.predict(f"case-{slug}", cases.articles(case)), case
        ):
            failed.append([case["name"], "; ".join(faults).replace("|", r"\|")])
    if failed:
        yield markdown_table(["Case", "Faults"], failed, labels=2)
    yield f"{len(all_cases) - len(failed)} of {len(all_cases)} cases hold."


def _mixed_day_tables(clones: Path, predictions: _Predictions) -> Iterator[str]:
    articles, gold = mixed_day.load(str(clones / "ntrex.git"))
    prediction = predictions.predict("mixed-day", articles, needs_events=False)
    # Articles with no story would otherwise be scored as if they shared one.
    in_stories = [document for document in prediction["documents"] if document["story"] is not None]
    scores = story_scores(gold, {"documents": in_stories})
    recalls, precisions = b_cubed(gold, {doc["id"]: doc["story"] for doc in in_stories})
    tallies = {
        "f1": f1(recalls, precisions),
        "recall": share(recalls),
        "precision": share(precisions),
    }
    mixed, with_several_articles = mixed_day.mixed_stories(gold, prediction)
    counts = {name: str(scores[name]) for name in ("stories", "gold_stories")}
    counts["mixed_stories"] = f"{mixed} of {with_several_articles}"
    yield _table("Stories on a mixed day", {"NTREX dev": _cells(tallies) | counts})


_PARTS = {
    "shootings": _shootings_tables,
    "muc": _muc_tables,
    "news": _news_tables,
    "cases": _cases_tables,
    "mixed": _mixed_day_tables,
}


def _measure(argv: Sequence[str] | None) -> None:
    parser = Parser(description=__doc__)
    parser.add_argument(
        "clones", type=path, help="a folder with shootings.git, muc.git, news.git and ntrex.git"
    )
    parser.add_argument("--model", default="fast", help="a bundled model's name, or a model folder")
    parser.add_argument("--keep", type=path, help="a folder for the predictions")
    parser.add_argument(
        "--reuse", action="store_true", help="score the predictions in --keep, and run no model"
    )
    parser.add_argument("--cache", type=path, help="a folder that keeps what was read")
    parser.add_argument("--only", default=",".join(_PARTS), help="the parts to score, with commas")
    flags = parser.parse_args(argv)
    parts = flags.only.split(",")
    for part in parts:
        if part not in _PARTS:
            raise InputError(f"--only: {part!r} is not a part. {suggest(part, _PARTS)}")
    if flags.reuse and not flags.keep:
        raise InputError("--reuse needs the folder of the predictions. Add --keep=FOLDER.")
    predictions = _Predictions(flags.model, flags.keep, flags.reuse, flags.cache)
    for part in parts:
        for table in _PARTS[part](flags.clones, predictions):
            print(table, end="\n\n", flush=True)


if __name__ == "__main__":
    raise SystemExit(run(_measure, None))
