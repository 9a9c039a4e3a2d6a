"""Make the papers' tables and figures. To go from a corpus to its tables, use reproduce-*."""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path

from escr_jax.cli.command import SPLITS, Parser, config_overrides, path, run
from escr_jax.cli.train import add_config_flags, resolve_config
from escr_jax.config import SentenceConfig
from escr_jax.errors import InputError
from escr_jax.experiments import reproduce_ors, reproduce_zeng, stages
from escr_jax.experiments.cross_validation import cross_validate
from escr_jax.experiments.error_kinds import error_table
from escr_jax.experiments.predictions import stored_comparison
from escr_jax.experiments.reproduction import DEV_CAVEAT, SETTINGS, Experiment
from escr_jax.formats.files import write_file
from escr_jax.formats.inputs.articles import gold_record
from escr_jax.formats.inputs.standin import COMPOSITES, read_standin
from escr_jax.formats.records import json_lines
from escr_jax.nn.process import tune_process
from escr_jax.papers.epase import tables as epase
from escr_jax.papers.ors import tables as ors
from escr_jax.papers.plots import check_figure_path
from escr_jax.training import train

log = logging.getLogger("escr_jax")


def _reproduce(flags: argparse.Namespace) -> None:
    experiment = Experiment(
        data=flags.data,
        workdir=flags.workdir,
        setting=flags.setting,
        seeds=flags.seeds,
        systems=flags.systems.split(",") if flags.systems else (),
        overrides=config_overrides(flags.overrides),
    )
    print(flags.reproduce(experiment))


def _print_scores(table: str, split: str | None) -> None:
    print(table)
    if split == "dev":
        log.warning(DEV_CAVEAT)


def _standin(flags: argparse.Namespace) -> None:
    for split in COMPOSITES:
        for part, articles in read_standin(flags.data, split).items():
            file = flags.output / f"{split}-{part}.jsonl"
            write_file(file, json_lines(list(map(gold_record, articles))))
            log.info("Wrote %d articles to %s", len(articles), file)


def _figure1(flags: argparse.Namespace) -> None:
    config = resolve_config(flags.config, flags.overrides)
    if not isinstance(config, SentenceConfig):
        raise InputError(f"{flags.config}: not a sentence model. Give a sentences config.")
    check_figure_path(flags.output)
    _print_scores(ors.figure1(config, flags.workdir, flags.output, train), "dev")
    log.info("Wrote %s", flags.output)


def _zeng_tables(workdirs: Sequence[Path], split: str) -> str:
    comparisons = [stored_comparison(workdir, split) for workdir in workdirs]
    return epase.tables([workdir.name for workdir in workdirs], comparisons)


def _cross_validate(flags: argparse.Namespace) -> None:
    print(cross_validate(resolve_config(flags.config, flags.overrides), flags.workdir))
    log.warning("Each fold is also the dev data of its model. %s", DEV_CAVEAT)


def _figure2(flags: argparse.Namespace) -> None:
    check_figure_path(flags.output)
    ors.figure2(flags.workdir, flags.output)
    log.warning(DEV_CAVEAT)
    log.info("Wrote %s", flags.output)


def _attention(flags: argparse.Namespace) -> None:
    check_figure_path(flags.output)
    pair = (flags.first, flags.second)
    probability = epase.figure2(flags.model, *pair, flags.layer, flags.output)
    log.info("The probability of one event is %.3f. Wrote %s", probability, flags.output)


def _parser() -> Parser:
    parser = Parser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="EXPERIMENT")

    for name, about, reproduce in (
        ("reproduce-ors", "train and score for Örs et al.'s tables", reproduce_ors.reproduce),
        ("reproduce-zeng", "train and score for Zeng et al.'s tables", reproduce_zeng.reproduce),
    ):
        command = commands.add_parser(name, help=about, description=about)
        command.allow_config_overrides()
        add = command.add_argument
        add("--data", required=True, type=path, help="the ECB+ folder, or other labelled data")
        add("--workdir", required=True, type=path, help="for the runs and their tables")
        add("--setting", choices=SETTINGS, default="quick", help="paper needs an accelerator")
        add("--seeds", type=int, default=3, help="how many runs of each system (default: 3)")
        add("--systems", help="the systems to run, with commas between them (default: all)")
        command.set_defaults(run=_reproduce, reproduce=reproduce)

    standin = commands.add_parser("standin", help="write the articles derived from ECB+")
    standin.add_argument("--data", required=True, type=path, help="the ECB+ folder")
    standin.add_argument("--output", required=True, type=path, help="a folder")
    standin.set_defaults(run=_standin)

    for name, about, table in (
        ("ors-table3", "pair scores", ors.table3),
        ("ors-table4", "clusterings of the same pair scores", ors.table4),
        ("zeng-tables", "coreference scores, and gains over the first", _zeng_tables),
        ("errors", "wrong links by kind", error_table),
    ):
        command = commands.add_parser(name, help=about)
        command.add_argument("workdirs", nargs="+", type=path, help="finished runs")
        command.add_argument("--split", choices=("dev", "test"), default="dev")
        command.set_defaults(
            run=lambda flags, table=table: _print_scores(
                table(flags.workdirs, flags.split), flags.split
            )
        )

    folds = commands.add_parser("cross-validate", help="train and score on each fold of stories")
    add_config_flags(folds)
    folds.set_defaults(run=_cross_validate)

    figure1 = commands.add_parser("ors-figure1", help="train for the training-size curve")
    add_config_flags(figure1)
    figure1.set_defaults(run=_figure1)
    figure2 = commands.add_parser("ors-figure2", help="reward and penalty heat maps")
    figure2.add_argument("workdir", type=path, help="a finished run")
    figure2.set_defaults(run=_figure2)
    attention = commands.add_parser("zeng-figure2", help="attention between two mentions")
    attention.add_argument("model", help="a finished EPASE run")
    attention.add_argument("first", help="a sentence with its mention marked: 'A [quake] hit Aceh'")
    attention.add_argument("second", help="another one")
    attention.add_argument("--layer", type=int, help="from 1 (default: the last)")
    attention.set_defaults(run=_attention)
    for command in (figure1, figure2, attention):
        command.add_argument("--output", required=True, type=path, help="a .png, .svg or .pdf")

    for name, about, measure, model, split in (
        ("role-scores", "a tagger's span F1", stages.role_scores, "roles", "dev"),
        ("role-coverage", "mentions with roles", stages.role_coverage, "roles", None),
        ("candidates", "gold links among the candidates", stages.candidate_recall, "fast", None),
    ):
        command = commands.add_parser(name, help=about)
        command.add_argument("--model", default=model, help="a bundled name or a model folder")
        command.add_argument("--data", required=True, type=path)
        command.add_argument("--split", choices=SPLITS, default=split)
        command.set_defaults(
            run=lambda flags, measure=measure: _print_scores(
                measure(flags.model, flags.data, flags.split), flags.split
            )
        )
    return parser


def _experiments(argv: Sequence[str] | None) -> None:
    parser = _parser()
    flags, flags.overrides = parser.parse_known_args(argv)
    if flags.overrides and "takes_overrides" not in flags:
        parser.error(f"{flags.overrides[0]} is not expected here")
    tune_process()
    flags.run(flags)


def main(argv: Sequence[str] | None = None) -> int:
    return run(_experiments, argv)
