"""Reproduces Örs et al. 2020, from a corpus of labelled articles to Tables 3 to 6."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from escr_jax.config import Config
from escr_jax.experiments.reproduction import DEV_CAVEAT, Experiment, Table
from escr_jax.formats.config_files import read_config
from escr_jax.formats.inputs.ecbplus import is_ecbplus
from escr_jax.formats.pair_scores import ScoredArticle
from escr_jax.papers.ors.tables import CLUSTERINGS, PAIR_METRICS, stored_scores
from escr_jax.papers.ors.training import cluster_results, has_test_split, pair_results
from escr_jax.papers.plots import METRICS

BASELINE = "mlp"
# These are the config files of each setting's systems. The last one is the final model.
_CONFIG_FILES = {
    "quick": {BASELINE: "sentences_mlp", "minilm": "sentences_small"},
    "paper": {
        BASELINE: "sentences_mlp",
        "bert": "sentences_bert_large",
        "albert": "sentences_albert_xxlarge",
    },
}
_STAND_IN_CAVEAT = (
    "The articles are derived from ECB+ and stand in for the paper's corpus, so the scores cannot "
    "be compared with the paper's."
)

_Runs: TypeAlias = Mapping[str, Sequence[Path]]  # each system's workdirs, by seed
_Rows: TypeAlias = dict[tuple[str, ...], list[list[float]]]


def system_configs(setting: str, overrides: Mapping[str, str]) -> dict[str, Config]:
    """Returns the config of each pair classifier in a setting."""
    files = _CONFIG_FILES[setting]
    return {system: read_config(file).replace(overrides) for system, file in files.items()}


def reproduce(experiment: Experiment) -> str:
    """Trains each classifier with each seed, and returns the paper's tables."""
    configs = system_configs(experiment.setting, experiment.overrides)
    chosen = experiment.choose(configs)
    runs = {system: experiment.train(system, config) for system, config in chosen.items()}
    tables = _dev_tables(runs)
    caveats = [_STAND_IN_CAVEAT] if is_ecbplus(experiment.data) else []

    # For the test split, the paper trains its final model again, on train and dev together.
    finalists = [system for system in (BASELINE, list(configs)[-1]) if system in chosen]
    if not has_test_split(experiment.data):
        caveats.append("There is no Table 6, as the data has no test split.")
    elif finalists:
        final_runs = {
            system: experiment.train(f"{system}-final", chosen[system].replace({"holdout": False}))
            for system in finalists
        }
        tables.append(_test_table(final_runs))
    return experiment.report(tables, caveats)


def _scored_parts(runs: _Runs, split: str) -> Iterator[tuple[str, str, list[ScoredArticle]]]:
    """Yields (part, system, articles) for each part of the split, system and seed."""
    scored = [
        (part, system, articles)
        for system, workdirs in runs.items()
        for workdir in workdirs
        for part, articles in stored_scores(workdir, split).items()
    ]
    yield from sorted(scored, key=lambda entry: entry[0])


def _dev_tables(runs: _Runs) -> list[Table]:
    pair_rows: _Rows = defaultdict(list)
    cluster_rows: _Rows = defaultdict(list)
    for part, system, articles in _scored_parts(runs, "dev"):
        pair_rows[part, system].append(list(pair_results(articles).values()))
        for name, clustering in CLUSTERINGS.items():
            scores = cluster_results(articles, clustering)
            cluster_rows[part, system, name].append([scores[metric] for metric in METRICS])
    return [
        Table(
            "Table 3: pairs, on dev", ("Articles", "Model"), PAIR_METRICS, pair_rows, 3, DEV_CAVEAT
        ),
        _cluster_table("Tables 4 and 5: clusters, on dev", cluster_rows, DEV_CAVEAT),
    ]


def _test_table(runs: _Runs) -> Table:
    rows: _Rows = defaultdict(list)
    for part, system, articles in _scored_parts(runs, "test"):
        name = "CC" if system == BASELINE else "w/RS+C, 0.8"
        scores = cluster_results(articles, CLUSTERINGS[name])
        rows[part, system, name].append([scores[metric] for metric in METRICS])
    return _cluster_table("Table 6: clusters, on test", rows)


def _cluster_table(title: str, rows: _Rows, caveat: str = "") -> Table:
    labels = ("Articles", "Model", "Clustering")
    return Table(title, labels, list(METRICS.values()), rows, decimals=3, caveat=caveat)
