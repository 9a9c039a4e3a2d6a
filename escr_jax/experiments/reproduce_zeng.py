"""Reproduces Zeng et al. 2020, from a corpus of labelled documents to Tables 2 to 4."""

from collections.abc import Mapping, Sequence

from escr_jax.config import Config, EpaseConfig, LemmaConfig
from escr_jax.evaluation import Comparison
from escr_jax.experiments.predictions import stored_comparison
from escr_jax.experiments.reproduction import DEV_CAVEAT, Experiment, Table
from escr_jax.formats.config_files import read_config
from escr_jax.formats.inputs.ecbplus import is_ecbplus
from escr_jax.papers.epase.tables import METRICS

FULL_MODEL = "epase"
# Each ablation of Table 4 turns off one config key of the full model.
ABLATIONS = {"no-s_sem": "s_sem", "no-s_para": "s_para", "no-phi": "phi"}
_COLUMNS = (*METRICS.values(), "CoNLL")


def system_configs(setting: str, overrides: Mapping[str, str]) -> dict[str, Config]:
    """Returns the config of the two baselines, the full model and each ablation in a setting."""
    if setting == "quick":
        epase, bert_para = read_config("epase_small"), read_config("bert_para")
    else:
        epase = read_config("epase")
        bert_para = epase.replace({"markers": False, "s_sem": False})
    epase = epase.replace(overrides)
    # Of the keys that a user can change, only the numbers of groups matter to Cluster+Lemma.
    groups = {key: getattr(epase, key) for key in ("groups", "train_groups", "dev_groups")}
    return {
        "cluster_lemma": LemmaConfig(**groups),
        "bert_para": bert_para.replace(overrides),
        FULL_MODEL: epase,
        **{system: epase.replace({key: False}) for system, key in ABLATIONS.items()},
    }


def reproduce(experiment: Experiment) -> str:
    """Trains each system with each seed, and returns the paper's tables."""
    configs = experiment.choose(system_configs(experiment.setting, experiment.overrides))
    split = "test" if is_ecbplus(experiment.data) else "dev"  # A user's file has no test split.
    comparisons = {}
    for system, config in configs.items():
        workdirs = experiment.train(system, config, seeded=isinstance(config, EpaseConfig))
        comparisons[system] = [stored_comparison(workdir, split) for workdir in workdirs]

    def table(title: str, columns: Sequence[str], rows: Mapping[str, list[list[float]]]) -> Table:
        caveat = DEV_CAVEAT if split == "dev" else ""
        return Table(
            f"{title}, on {split}",
            ["System"],
            columns,
            {(system,): rows[system] for system in rows},
            1,
            caveat,
        )

    across = {system: list(map(_f1_scores, runs)) for system, runs in comparisons.items()}
    within = {
        system: [_f1_scores(run.within_documents()) for run in runs]
        for system, runs in comparisons.items()
        if system not in ABLATIONS
    }
    tables = [
        table(
            "Table 2: F1 across documents", _COLUMNS, {system: across[system] for system in within}
        ),
        table("Table 3: F1 within documents", _COLUMNS, within),
    ]
    if ablated := [system for system in across if system in ABLATIONS]:
        rows = {system: across[system] for system in ablated}
        if FULL_MODEL in across:
            rows = {
                system: _with_change(across[system], across[FULL_MODEL])
                for system in (FULL_MODEL, *ablated)
            }
        columns = (*_COLUMNS, "Change") if FULL_MODEL in across else _COLUMNS
        tables.append(table("Table 4: ablations, F1 across documents", columns, rows))
    return experiment.report([table for table in tables if table.rows], caveats=())


def _f1_scores(comparison: Comparison) -> list[float]:
    scores = comparison.scores()
    return [*(scores[metric]["f1"] for metric in METRICS), scores["conll"]]


def _with_change(ablated: list[list[float]], full: list[list[float]]) -> list[list[float]]:
    """Adds to each seed's scores its change in CoNLL F1 from the full model with the same seed."""
    return [[*row, row[-1] - full_row[-1]] for row, full_row in zip(ablated, full, strict=True)]
