"""Checks a prediction's output files before the work, and writes them together after it."""

import argparse
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from escr_jax.errors import InputError
from escr_jax.formats.files import (
    STANDARD_OUTPUT,
    Content,
    check_replaceable,
    suffix,
    write_results,
)
from escr_jax.formats.model_folder import MANIFEST, WEIGHTS, find_model
from escr_jax.formats.outputs.event_tables import EVENT_ENDINGS, check_installed, event_table
from escr_jax.formats.outputs.predictions import clustering_json, csv_lines
from escr_jax.formats.sources import STANDARD_INPUT
from escr_jax.progress import log
from escr_jax.results import (
    MENTION_COLUMNS,
    Clustering,
    Reiterable,
    Result,
    event_columns,
    event_records,
    mention_records,
)

_ENDINGS = {
    "output": (
        (".json", ".jsonl", ".ndjson", ".csv"),
        "give .json or .csv, or --events for a table of events, or --report for a page.",
    ),
    "events": (EVENT_ENDINGS, f"give {', '.join(EVENT_ENDINGS)}, or --output for JSON."),
    "report": ((".html", ".htm"), "give .html, or --events for a table."),
}


@dataclass(frozen=True)
class Outputs:
    """These are the paths of --output, --events and --report."""

    output: Path | None
    events: Path | None
    report: Path | None

    @property
    def files(self) -> dict[str, Path]:
        return {name: file for name, file in vars(self).items() if file and file != STANDARD_OUTPUT}

    @property
    def as_csv(self) -> bool:
        return bool(self.output and suffix(self.output) == ".csv")

    @property
    def has_clusters(self) -> bool:
        """Tells whether the prediction itself is written, which is the only output with clusters.

        With no --output it goes to the standard output, unless that is taken or would flood a
        terminal when other outputs are named.
        """
        others = [file for file in (self.events, self.report) if file]
        return bool(
            self.output or not (others and (sys.stdout.isatty() or STANDARD_OUTPUT in others))
        )

    def keep_earlier(self, cause: str) -> None:
        """Refuses to overwrite earlier results when the input gave nothing."""
        if self.earlier:
            raise InputError(
                f"{cause}, so {self.earlier[0]} is left as it was. "
                "Check the input, or delete that file."
            )

    @property
    def earlier(self) -> list[Path]:
        """These are the files that already hold something."""
        return [file for file in self.files.values() if file.is_file() and file.stat().st_size]

    def write(self, contents: Mapping[Path, Content], summary: str) -> None:
        write_results(contents)
        log.info("%s", summary)
        for file in self.files.values():
            if file in contents:
                log.info("Wrote %s", file)

    def of_events(
        self,
        result: Result,
        cluster_parts: Iterable[Clustering],
        event_parts: Iterable[Clustering],
        page: Callable[[], str],
    ) -> dict[Path, Content]:
        """Returns each file's content. The parts are the result in pieces that fit in memory."""
        contents: dict[Path, Content] = {}
        if self.report:
            contents[self.report] = [page()]
        if events := self.events:
            contents[events] = Reiterable(
                lambda: event_table(
                    events,
                    event_columns(result),
                    (record for part in event_parts for record in event_records(part)),
                )
            )
        if self.output and self.as_csv:
            contents[self.output] = Reiterable(
                lambda: csv_lines(
                    MENTION_COLUMNS,
                    (record for part in cluster_parts for record in mention_records(part)),
                )
            )
        elif self.has_clusters:
            contents[self.output or STANDARD_OUTPUT] = Reiterable(lambda: clustering_json(result))
        return contents


def checked_outputs(flags: argparse.Namespace) -> Outputs:
    """Returns the outputs, once it is sure that none would overwrite an input, model or store."""
    outputs = Outputs(flags.output, flags.events, flags.report)
    if list(vars(outputs).values()).count(STANDARD_OUTPUT) > 1:
        raise InputError("only one output can be -, the standard output. Name files for the rest.")
    taken = {file: "the input" for file in flags.input or () if file != STANDARD_INPUT}
    if flags.model:
        taken |= {find_model(flags.model) / name: "the model" for name in (MANIFEST, WEIGHTS)}
    if flags.store:
        check_apart(
            "store", flags.store, {used: role for used, role in taken.items() if not used.is_dir()}
        )
        taken[flags.store] = "the store"
    for name, file in outputs.files.items():
        check_apart(name, file, taken)
        check_replaceable(file)
        taken[file] = f"the {name}"
        endings, remedy = _ENDINGS[name]
        if suffix(file) not in (*endings, ""):
            raise InputError(f"--{name}={file}: {remedy}")
    if outputs.events:
        check_installed(outputs.events)
    return outputs


def check_apart(flag: str, file: Path, taken: Mapping[Path, str]) -> None:
    """Refuses a path that is, holds or lies inside a taken one. `taken` gives each one's role."""
    path = file.resolve()
    if file.exists() and not (file.is_file() or file.is_dir()):
        return  # A device such as /dev/null can take any number of outputs.
    for other, role in taken.items():
        place = other.resolve()
        if path == place or (file.exists() and other.exists() and file.samefile(other)):
            raise InputError(f"--{flag}={file}: this is {role}. Rename it.")
        if place in path.parents and place.is_dir():
            raise InputError(
                f"--{flag}={file}: it is inside {role}, {other}, so the next run would read it "
                "as articles. Put it outside that folder."
            )
        if place in path.parents or (path in place.parents and not file.is_dir()):
            raise InputError(f"--{flag}={file}: one path is inside the other, {role}. Move it.")
