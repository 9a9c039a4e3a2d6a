"""Scores a model in each language, with 95% bootstrap intervals.

python -m benchmarks.languages CLONES [--model=multilingual] [--only=ntrex,rows,semeval]
    [--languages=es,hi] [--pairs=60] [--cache=FOLDER] [--keep=FOLDER]

The seconds are those of one prediction. The first includes compiling, and --cache shortens them.
"""

import json
import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any

import escr_jax
from benchmarks.languages import ntrex, rows, semeval
from benchmarks.languages.pairs import ENGLISH
from benchmarks.real_news.articles import Row
from benchmarks.reports import translate
from escr_jax.cli.command import Parser, path, run
from escr_jax.errors import InputError, suggest
from escr_jax.formats.files import write_file
from escr_jax.formats.outputs.predictions import clustering_json
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.nn.process import tune_process

_LANGUAGES = tuple(dict.fromkeys([*ntrex.LANGUAGES, *semeval.LANGUAGES]))


@dataclass(frozen=True)
class _Benchmark:
    """This holds what the flags ask for, and makes the predictions."""

    clones: Path
    model_name: str
    languages: Collection[str]
    most_pairs: int
    keep: Path | None
    cache: Path | None

    @cached_property
    def _model(self) -> Any:
        tune_process(training=False)
        return escr_jax.load(self.model_name)

    def predict(self, name: str, articles: list[Row]) -> tuple[Row, float]:
        """Returns a prediction, which is kept as `name`.json, and the seconds that it took."""
        model = self._model
        # The ids are hashes, so this order says nothing of which articles belong together.
        shuffled = sorted(articles, key=itemgetter("id"))
        start = time.perf_counter()
        text = "".join(clustering_json(model.predict(shuffled, cache=self.cache)))
        seconds = time.perf_counter() - start
        if self.keep:
            write_file(self.keep / f"{name}.json", text)
        return json.loads(text), seconds


def _table(title: str, lines: Mapping[str, Mapping[str, str]]) -> str:
    """Returns a table with a row for each language, given each row's cells by their score."""
    scores = next(iter(lines.values()))
    cells = [[language, *line.values()] for language, line in lines.items()]
    return markdown_table([title, *scores], cells)


def _timed(cells: dict[str, str], seconds: float) -> dict[str, str]:
    return cells | {"seconds": f"{seconds:.1f}"}


def _ntrex_tables(benchmark: _Benchmark) -> Iterator[str]:
    languages = [language for language in ntrex.LANGUAGES if language in benchmark.languages]
    if not languages:
        yield "NTREX is scored in none of these languages."
        return
    clone = benchmark.clones / "ntrex.git"
    originals = ntrex.originals(ntrex.load(clone, ENGLISH))
    alone, _ = benchmark.predict("ntrex-originals", originals)
    lines = {}
    for language in languages:
        translations = ntrex.load(clone, language)
        articles = originals + ntrex.cut_translations(translations, language)
        prediction, seconds = benchmark.predict(f"ntrex-{language}", articles)
        cells = ntrex.cells(ntrex.pairs(translations, language), prediction, alone)
        lines[language] = _timed(cells, seconds)
    yield _table("NTREX dev", lines)


def _rows_tables(benchmark: _Benchmark) -> Iterator[str]:
    originals = rows.load_originals(benchmark.clones / "reports")
    translated = {
        language: rows.load_translations(originals, language)
        for language in translate.LANGUAGES
        if language in benchmark.languages
    }
    lines, predictions, all_articles = {}, {}, []
    for language, labelled in {ENGLISH: originals, **translated}.items():
        articles = rows.articles(labelled, language)
        all_articles += articles
        predictions[language], seconds = benchmark.predict(f"rows-{language}", articles)
        cells = rows.cells(labelled, language, predictions[language], predictions[ENGLISH])
        lines[language] = _timed(cells, seconds)
    yield _table("Each language alone", lines)
    if not translated:
        return
    joint, seconds = benchmark.predict("rows-together", all_articles)
    chosen = {language: {language: labelled} for language, labelled in translated.items()}
    chosen["All"] = translated
    lines = {name: rows.joint_cells(originals, part, joint) for name, part in chosen.items()}
    yield _table("All in one run", lines)
    yield (
        f"The {len(all_articles)} articles took {seconds:.1f} seconds. They have "
        f"{rows.count_main_events(joint)} main events, against "
        f"{rows.count_main_events(predictions[ENGLISH])} in English alone."
    )


def _semeval_tables(benchmark: _Benchmark) -> Iterator[str]:
    lines, all_outcomes, pair_count, all_seconds = {}, [], 0, 0.0
    skipped: Counter[tuple[str, str]] = Counter()
    samples = semeval.load(benchmark.clones / "semeval.git", benchmark.most_pairs)
    for languages, pairs in samples.items():
        # A pair of English and another language counts as the other's.
        if not (set(languages) - {ENGLISH} or {ENGLISH}) <= set(benchmark.languages):
            continue
        name = "-".join(languages)
        prediction, seconds = benchmark.predict(f"semeval-{name}", semeval.articles(pairs))
        outcomes = semeval.outcomes(pairs, prediction)
        lines[name] = _timed(semeval.cells(outcomes, len(pairs)), seconds)
        skipped.update((name, entry["reason"]) for entry in prediction["skipped"])
        all_outcomes += outcomes
        pair_count += len(pairs)
        all_seconds += seconds
    if not lines:
        yield "The SemEval sample has none of these languages."
        return
    lines["All"] = _timed(semeval.cells(all_outcomes, pair_count), all_seconds)
    yield _table("SemEval sample", lines)
    if skipped:
        counts = [[name, reason, str(count)] for (name, reason), count in skipped.items()]
        yield markdown_table(["Skipped in", "Reason", "Articles"], counts, labels=2)


_PARTS = {"ntrex": _ntrex_tables, "rows": _rows_tables, "semeval": _semeval_tables}


def _chosen(flag: str, listed: str, choices: Collection[str]) -> list[str]:
    """Returns the words of a flag that lists some of `choices`, with commas."""
    words = listed.split(",")
    for word in words:
        if word not in choices:
            raise InputError(f"{flag}: {word!r} is not measured. {suggest(word, choices)}")
    return words


def _measure(argv: Sequence[str] | None) -> None:
    parser = Parser(description=__doc__)
    parser.add_argument(
        "clones", type=path, help="a folder with ntrex.git, semeval.git and reports/"
    )
    parser.add_argument(
        "--model", default="multilingual", help="a bundled model's name, or a model folder"
    )
    parser.add_argument("--only", default=",".join(_PARTS), help="the parts to score, with commas")
    parser.add_argument(
        "--languages", default=",".join(_LANGUAGES), help="the languages to score, with commas"
    )
    parser.add_argument(
        "--pairs", type=int, default=60, help="the most SemEval pairs for a pair of languages"
    )
    parser.add_argument("--cache", type=path, help="a folder that keeps what was read")
    parser.add_argument("--keep", type=path, help="a folder for the predictions")
    flags = parser.parse_args(argv)
    parts = _chosen("--only", flags.only, _PARTS)
    languages = _chosen("--languages", flags.languages, _LANGUAGES)
    if flags.pairs < 1:
        raise InputError(f"--pairs: {flags.pairs} would leave nothing to score. Give 1 or more.")
    benchmark = _Benchmark(
        flags.clones, flags.model, languages, flags.pairs, flags.keep, flags.cache
    )
    for part in parts:
        for table in _PARTS[part](benchmark):
            print(table, end="\n\n", flush=True)


if __name__ == "__main__":
    raise SystemExit(run(_measure, None))
