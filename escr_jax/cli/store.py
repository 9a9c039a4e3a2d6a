"""Look at and correct the events of a store. `escr-predict --store` adds to it and reads it."""

import argparse
from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

from escr_jax.cli.command import Parser, path, run
from escr_jax.cli.outputs import check_apart
from escr_jax.cli.summaries import change_lines, describe_event, event_line
from escr_jax.corpus import Name
from escr_jax.errors import InputError
from escr_jax.formats.files import STANDARD_OUTPUT, check_replaceable, write_file
from escr_jax.formats.inputs.dates import ORDERS
from escr_jax.formats.records import json_lines
from escr_jax.progress import log

if TYPE_CHECKING:
    from escr_jax.store.interface import Store


def _print(*lines: str) -> None:
    write_file(STANDARD_OUTPUT, [f"{line}\n" for line in lines])


def _print_corrected(*lines: str) -> None:
    try:
        _print(*lines)
    except (InputError, KeyboardInterrupt) as error:
        error.add_note("The correction is in the store.")
        raise


def _show(store: "Store", flags: argparse.Namespace) -> None:
    _print(*describe_event(store.event(flags.key)))


def _apply(store: "Store", flags: argparse.Namespace) -> None:
    changes = store.apply(flags.file, encoding=flags.encoding, date_order=flags.date_order)
    _print_corrected(*change_lines(changes))


def _revert(store: "Store", flags: argparse.Namespace) -> None:
    _print_corrected(event_line(store.revert(flags.key, *flags.facts)))


def _merge(store: "Store", flags: argparse.Namespace) -> None:
    _print_corrected(event_line(store.merge(*flags.keys)))


def _mention(text: str) -> tuple[Name, int]:
    name, colon, start = text.rpartition(":")
    if not (colon and start.isdecimal()):
        raise argparse.ArgumentTypeError(f"{text!r:.60} is not ID:START, as `show` lists them")
    return name, int(start)


def _split(store: "Store", flags: argparse.Namespace) -> None:
    if not (chosen := [*flags.doc, *flags.mention]):
        raise InputError("split: no mention is named. Add --doc=ID or --mention=ID:START.")
    _print_corrected(*map(event_line, store.split(flags.key, chosen)))


def _retitle(store: "Store", flags: argparse.Namespace) -> None:
    store.retitle(flags.key, flags.title)
    log.info("Retitled %s.", flags.key)


def _remove(store: "Store", flags: argparse.Namespace) -> None:
    store.remove(*flags.ids)
    log.info("Documents removed: %d.", len(set(flags.ids)))


def _export(store: "Store", flags: argparse.Namespace) -> None:
    check_apart("output", flags.output, {flags.store: "the store"})
    check_replaceable(flags.output)
    if not (first := next(documents := store.export(), None)):
        raise InputError(f"{flags.store}: no event is corrected. Correct or confirm some first.")
    write_file(flags.output, (json_lines([document]) for document in chain([first], documents)))


def _backup(store: "Store", flags: argparse.Namespace) -> None:
    store.backup(flags.copy)
    log.info("Wrote %s", flags.copy)


def _reencode(store: "Store", flags: argparse.Namespace) -> None:
    from escr_jax.nn.process import tune_process

    tune_process(training=False)
    store.reencode(flags.model)
    log.info("%s now has the model %s.", flags.store, flags.model)


def _parser() -> Parser:
    parser = Parser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    adders = {}
    for action, text in {
        _show: "an event's facts and mentions",
        _apply: "apply what you edited in an events file, or the report's download",
        _revert: "take back an event's corrected facts and verdict",
        _merge: "make one event of several",
        _split: "split mentions off an event",
        _retitle: "give an event or a story your own title, or '' for the reports' one",
        _remove: "remove documents, with all their text",
        _export: "write the corrected events as labels, to train the reader or another model",
        _backup: "write a whole copy of the store to a new file",
        _reencode: "change the store's model, and keep its keys",
    }.items():
        command = commands.add_parser(action.__name__[1:], help=text, description=text)
        command.add_argument("--store", required=True, type=path)
        command.set_defaults(action=action)
        adders[action] = command.add_argument
    for action in (_show, _revert, _split, _retitle):
        adders[action]("key")
    add = adders[_apply]
    add("file", type=path, help="a .csv or .xlsx file")
    add("--encoding", help="of a CSV (default: UTF-8)")
    add("--date_order", choices=ORDERS, help="how to read a date such as 3/4/2024")
    adders[_revert](
        "facts", nargs="*", metavar="fact", help="such as date or verdict (default: all)"
    )
    adders[_merge]("keys", nargs="+", metavar="key")
    add = adders[_split]
    add("--doc", action="append", default=[], metavar="ID", help="all in this document")
    add("--mention", action="append", default=[], metavar="ID:START", type=_mention, help="one")
    adders[_retitle]("title")
    adders[_remove]("ids", nargs="+", metavar="id")
    adders[_export]("--output", type=path, default=STANDARD_OUTPUT, help="a .jsonl file")
    adders[_backup]("copy", type=path)
    adders[_reencode]("--model", required=True, help="a bundled name or a folder")
    return parser


def _correct(argv: Sequence[str] | None) -> None:
    flags = _parser().parse_args(argv)
    from escr_jax.store.interface import Store

    flags.action(Store(flags.store), flags)


def main(argv: Sequence[str] | None = None) -> int:
    return run(_correct, argv)
