"""Holds what the papers' experiments share: runs over several seeds, and tables of their mean.

A *system* is one row of a paper's table, such as a baseline or an ablation. A *run* is one system
trained with one seed.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev

import jax

from escr_jax.config import Config
from escr_jax.errors import InputError, suggest
from escr_jax.formats.files import check_writable, write_files
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.progress import log
from escr_jax.training import train

SETTINGS = ("quick", "paper")
TABLES, SCORES = "tables.md", "scores.json"
DEV_CAVEAT = (
    "These scores are on dev, which also chooses a model's weights and tuned settings. "
    "Expect less on new data."
)


@dataclass(frozen=True)
class Experiment:
    """This is what the user asks for: which systems to train, on what, and how many times."""

    data: Path
    workdir: Path
    setting: str  # one of SETTINGS
    seeds: int  # Each system is trained with the seeds from 0 up to this number.
    systems: Sequence[str]  # none means all
    overrides: Mapping[str, str]  # config keys to change in every system

    def __post_init__(self) -> None:
        if self.seeds < 1:
            raise InputError(f"--seeds={self.seeds}: there would be no run. Give 1 or more.")
        for key, flag in (("seed", "--seeds"), ("data", "--data")):
            if key in self.overrides:
                raise InputError(f"--config.{key}: this command sets it for each run. Use {flag}.")
        check_writable(self.folder / TABLES)
        if self.setting == "paper" and jax.default_backend() == "cpu":
            log.warning("JAX has found no accelerator, and the paper's setting may take days.")

    @property
    def folder(self) -> Path:
        """Returns the setting's folder. Each has one, so that a workdir can hold both settings."""
        return self.workdir / self.setting

    def choose(self, configs: Mapping[str, Config]) -> dict[str, Config]:
        """Returns the configs of the systems that the user asked for, in the paper's order."""
        for name in self.systems:
            if name not in configs:
                raise InputError(f"--systems: there is no {name!r}. {suggest(name, configs)}")
        return {name: configs[name] for name in configs if name in (self.systems or configs)}

    def train(self, system: str, config: Config, *, seeded: bool = True) -> list[Path]:
        """Trains a system with each seed, or once if nothing in it is random.

        Returns the workdirs of the runs. A stopped run resumes, and a finished one is kept.
        """
        workdirs = []
        for seed in range(self.seeds if seeded else 1):
            workdirs.append(self.folder / f"{system}-seed{seed}")
            log.info("Run %s", workdirs[-1])
            train(config.replace({"data": str(self.data), "seed": seed}), workdirs[-1])
        return workdirs

    def report(self, tables: Sequence["Table"], caveats: Sequence[str]) -> str:
        """Writes the tables, and every run's scores as JSON. Returns the text of the tables."""
        legend = "A cell is the score with seed 0."
        if self.seeds > 1:
            legend = f"A cell is the mean ± the sample standard deviation over {self.seeds} seeds."
            legend += " A cell without ± is of a system that has nothing random, and ran once."
        opening = [f"The setting is {self.setting}, and the data is {self.data}.", legend]
        if self.overrides:
            changes = ", ".join(f"{key}={value}" for key, value in self.overrides.items())
            opening.append(f"These config keys were changed: {changes}.")
        text = "\n\n".join(
            ["\n".join([*opening, *caveats]), *(table.markdown() for table in tables)]
        )
        scores = json.dumps({table.title: table.records() for table in tables}, indent=2)
        write_files({self.folder / TABLES: text + "\n", self.folder / SCORES: scores + "\n"})
        log.info("Wrote %s and %s", self.folder / TABLES, self.folder / SCORES)
        return text


def mean_and_spread(values: Sequence[float], decimals: int) -> str:
    """Formats the mean and the sample standard deviation. One value has no deviation."""
    mean = f"{fmean(values):.{decimals}f}"
    return mean if len(values) == 1 else f"{mean} ± {stdev(values):.{decimals}f}"


@dataclass(frozen=True)
class Table:
    """This is one of a paper's tables, with the scores of every seed in each row."""

    title: str
    label_names: Sequence[str]  # the headings of the columns that name a row
    metrics: Sequence[str]  # the headings of the other columns
    rows: Mapping[tuple[str, ...], Sequence[Sequence[float]]]  # labels -> [seeds, metrics]
    decimals: int
    caveat: str = ""

    def markdown(self) -> str:
        cells = [
            [
                *labels,
                *(mean_and_spread(scores, self.decimals) for scores in zip(*seeds, strict=True)),
            ]
            for labels, seeds in self.rows.items()
        ]
        table = markdown_table([*self.label_names, *self.metrics], cells, len(self.label_names))
        return "\n\n".join(filter(None, [f"## {self.title}", table, self.caveat]))

    def records(self) -> list[dict[str, object]]:
        """Returns a record for each row and seed, with its unrounded scores."""
        return [
            {
                **dict(zip(self.label_names, labels, strict=True)),
                "Seed": seed,
                **dict(zip(self.metrics, scores, strict=True)),
            }
            for labels, seeds in self.rows.items()
            for seed, scores in enumerate(seeds)
        ]
