"""Defines the flags of `escr-predict`, and checks them before any input is read."""

import argparse
from collections.abc import Sequence
from typing import Any

from escr_jax.cli.command import SPLITS, Parser, path
from escr_jax.errors import InputError, suggest
from escr_jax.formats.files import check_writable
from escr_jax.formats.inputs.columns import NAMES
from escr_jax.formats.inputs.dates import ORDERS
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.file_kinds import KINDS
from escr_jax.formats.model_folder import find_model, read_manifest
from escr_jax.kinds import KINDS as EVENT_KINDS
from escr_jax.news.run import BATCH_CHARACTERS, Run

_FOR_INPUT = (
    *("threshold", "limit", "split", "detect", "keep_furniture", "read_all"),
    *("cache", "scheduler", "part_size", "replace"),
)
_SERVES = "it serves other models"
_OTHER_JOBS = {
    "roles": "it tags roles",
    **dict.fromkeys(("news", "student", "events", "skimmer", "glossary"), _SERVES),
}


def _kinds(text: str) -> tuple[str, ...]:
    kinds = tuple(kind.strip().lower() for kind in text.split(","))
    for kind in kinds:
        if kind not in EVENT_KINDS:
            remedy = suggest(kind, EVENT_KINDS).removesuffix(".")
            raise argparse.ArgumentTypeError(f"{kind!r:.40} is no kind of event. {remedy}")
    return kinds


def parse_flags(argv: Sequence[str] | None, description: str) -> argparse.Namespace:
    parser = Parser(description=description)
    add = parser.add_argument
    add("--input", type=path, nargs="+", action="extend", help="files, folders, or - for a pipe")
    add("--model", help="a bundled name or a folder (default: fast, or sentences for articles)")
    add("--output", type=path, help="a .json or .csv file (default: print JSON)")
    add("--events", type=path, help="a row for each event: .csv, .geojson, .xlsx or .parquet")
    add("--kind", type=_kinds, default=(), help="only these kinds of event, as in protest,riot")
    add("--report", type=path, help="an .html page of the events in documents")
    add("--store", type=path, help="an event store, to add the input to or else to read")
    add("--replace", action="store_true", help="let any article replace the stored one of its id")
    add("--since", metavar="DAY", help="read the store's events with a report from this day")
    add("--until", metavar="DAY", help="and up to this one")
    add("--split", choices=SPLITS, help="the part of a labelled input to use")
    add("--detect", action="store_true", help="find mentions, even where they are given")
    add("--keep_furniture", action="store_true", help="read footers, teasers and markup as text")
    add("--read_all", action="store_true", help="look for mentions in every sentence (slower)")
    add("--threshold", type=float, help="from 0 to 1; higher links less")
    add("--limit", type=int, help="use only the first N articles or documents")
    add("--cache", type=path, help="a folder that keeps what was read for later runs")
    add("--scheduler", metavar="ADDRESS", help="of a Dask cluster, whose workers read the articles")
    add("--part_size", type=int, metavar="N", help=f"characters in a batch ({BATCH_CHARACTERS})")
    for field in NAMES:
        add(f"--{field}_column", metavar="NAME", help=f"the column or key of the {field}")
    add("--date_order", choices=ORDERS, help="how to read a date such as 3/4/2024")
    add("--encoding", help="of the input (default: UTF-8)")
    add("--input_format", choices=KINDS, help="where the input's name does not say it")
    flags = parser.parse_args(argv)
    if not (flags.input or flags.store):
        parser.error("the following arguments are required: --input, or --store")
    if (flags.since, flags.until) != (None, None) and (flags.input or not flags.store):
        raise InputError("--since and --until read a store. Give --store, and leave out --input.")
    for name in _FOR_INPUT:
        if not flags.input and getattr(flags, name) != parser.get_default(name):
            raise InputError(f"--{name} is for adding to a store. Give --input, or leave it out.")
    if flags.threshold is not None and not 0 <= flags.threshold <= 1:
        raise InputError(f"--threshold={flags.threshold}: not a probability. Give 0 to 1.")
    if flags.limit is not None and flags.limit < 1:
        raise InputError(f"--limit={flags.limit}: nothing would be left. Give 1 or more.")
    if flags.part_size is not None and flags.part_size < 1000:
        raise InputError("--part_size needs 1000 characters or more. Raise it.")
    if flags.replace and not flags.store:
        raise InputError("--replace is for adding to a store. Give --store, or leave it out.")
    if flags.scheduler is not None and not flags.scheduler.strip():
        raise InputError("--scheduler: the address is empty. Give one, as in tcp://HOST:8786.")
    if flags.cache and flags.scheduler:
        raise InputError("--cache is on this machine, and --scheduler's workers are not. Give one.")
    if flags.cache:
        check_writable(flags.cache / "encoded.sqlite")
    return flags


def reading_of(flags: argparse.Namespace) -> Reading:
    columns = {
        field: name for field in NAMES if (name := getattr(flags, f"{field}_column")) is not None
    }
    mentions: Any = "ignore" if flags.detect else "given"
    return Reading(
        flags.split, flags.encoding, mentions, columns, flags.date_order, flags.input_format
    )


def run_of(flags: argparse.Namespace) -> Run:
    return Run(
        flags.threshold,
        flags.cache,
        flags.keep_furniture,
        flags.read_all,
        flags.split,
        flags.part_size,
    )


def model_kind(flags: argparse.Namespace) -> str | None:
    """Returns the kind of the model that --model names, and checks that the other flags suit it."""
    kind = read_manifest(find_model(flags.model)).config.kind if flags.model is not None else None
    if job := _OTHER_JOBS.get(kind or ""):
        raise InputError(f"--model={flags.model}: {job} and links no events. Try fast.")
    for name in ("scheduler", "part_size", "kind"):
        if getattr(flags, name) and kind not in (None, "fast", "accurate", "reader"):
            raise InputError(f"--{name} is for models like fast and accurate. Leave it out.")
    return kind
