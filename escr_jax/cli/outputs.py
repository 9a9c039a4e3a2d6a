"""A prediction's files: checked before the work, and written together after it."""

import argparse
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from escr_jax.errors import InputError
from escr_jax.formats.files import STANDARD_OUTPUT, check_replaceable, suffix, write_results
from escr_jax.formats.outputs.predictions import clustering_json, csv_lines
from escr_jax.progress import log
from escr_jax.results import (
    EVENT_COLUMNS,
    MENTION_COLUMNS,
    Again,
    Clustering,
    Result,
    event_records,
    mention_records,
)


@dataclass(frozen=True)
class Outputs:
    output: Path | None
    events: Path | None
    report: Path | None

    @property
    def files(self) -> dict[str, Path]:
        return {name: file for name, file in vars(self).items() if file and file != STANDARD_OUTPUT}

    @property
    def as_csv(self) -> bool:
        return bool(self.output and suffix(self.output) == ".csv")

    def keep_earlier(self, cause: str) -> None:
        """For an input that gave nothing."""
        for file in self.files.values():
            if file.is_file() and file.stat().st_size:
                raise InputError(
                    f"{cause}, so {file} is left as it was. Check the input, or delete that file."
                )

    def write(self, contents: dict[Path, Iterable[str]], summary: str) -> None:
        write_results(contents)
        log.info("%s", summary)
        for file in self.files.values():
            log.info("Wrote %s", file)

    def of_events(
        self, result: Result, parts: Iterable[Clustering], page: Callable[[], str]
    ) -> dict[Path, Iterable[str]]:
        """`parts` are the same result, in pieces that fit in memory."""

        def table(
            columns: tuple[str, ...], records: Callable[[Clustering], Iterable[dict[str, object]]]
        ) -> Iterable[str]:
            return Again(lambda: csv_lines(columns, (r for part in parts for r in records(part))))

        contents: dict[Path, Iterable[str]] = {}
        if self.report:
            contents[self.report] = [page()]
        if self.events:
            contents[self.events] = table(EVENT_COLUMNS, event_records)
        if self.output and self.as_csv:
            contents[self.output] = table(MENTION_COLUMNS, mention_records)
        elif self.output or not (contents and (sys.stdout.isatty() or STANDARD_OUTPUT in contents)):
            contents[self.output or STANDARD_OUTPUT] = Again(lambda: clustering_json(result))
        return contents


def checked_outputs(flags: argparse.Namespace) -> Outputs:
    outputs = Outputs(flags.output, flags.events, flags.report)
    if list(vars(outputs).values()).count(STANDARD_OUTPUT) > 1:
        raise InputError("only one output can be -, the standard output. Name files for the rest.")
    taken = {file.resolve(): "the input" for file in flags.input or ()}
    for name, file in (({"store": flags.store} if flags.store else {}) | outputs.files).items():
        if name != "store":
            check_replaceable(file)
        own = file.resolve()
        if own in taken and (file.is_file() or not file.exists()):
            raise InputError(f"--{name}={file}: this is {taken[own]}. Rename it.")
        for other, role in taken.items():
            if (own in other.parents or other in own.parents) and not other.is_dir():
                raise InputError(f"--{name}={file}: one path is inside the other, {role}. Move it.")
        taken[own] = f"the {name}"
    if flags.output and suffix(flags.output) in (".html", ".tsv", ".xlsx"):
        raise InputError(f"--output={flags.output}: give .json or .csv, or --report for a page.")
    if flags.events and suffix(flags.events) not in (".csv", ""):
        raise InputError(f"--events={flags.events}: give .csv, or --output for JSON.")
    return outputs
