"""Reports on training as it goes: on standard error, in `metrics.jsonl` and to TensorBoard."""

import json
import time
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

import jax

from escr_jax.errors import InputError
from escr_jax.formats.files import write_file
from escr_jax.formats.records import json_lines
from escr_jax.progress import SECONDS_BETWEEN_LINES, log

METRICS, TENSORBOARD = "metrics.jsonl", "tensorboard"


def tensorboard_writer_class() -> Any:
    """Imports TensorBoard, which is optional, or says how to install it."""
    try:
        from tensorboard.summary import Writer
    except ImportError:
        raise InputError(
            'config key tensorboard: it needs TensorBoard. Install it: pip install ".[tensorboard]"'
        ) from None
    return Writer


def _read_steps(path: Path, last_step: int) -> list[dict[str, float]]:
    """Returns the logged steps up to `last_step`. A line that a kill cut short is dropped."""
    records = []
    for line in path.read_bytes().splitlines() if path.exists() else ():
        try:
            record = json.loads(line)
        except ValueError:
            continue
        if record["step"] <= last_step:
            records.append(record)
    return records


class TrainingLog:
    """Records each step as soon as it ends. Of several hosts, only the first writes files.

    A resumed run repeats the steps after its checkpoint, so their earlier records are removed.
    """

    def __init__(self, folder: Path, steps_done: int, steps: int, tensorboard: bool) -> None:
        self._path, self._steps = folder / METRICS, steps
        self._unprinted_losses: list[float] = []
        self._printed_at = time.monotonic()
        self._writes_files = jax.process_index() == 0
        self._tensorboard = None
        if not self._writes_files:
            return
        earlier_records = _read_steps(self._path, steps_done)
        write_file(self._path, json_lines(earlier_records))
        if tensorboard:
            for events_file in (folder / TENSORBOARD).glob("events.out.tfevents.*"):
                events_file.unlink()
            self._tensorboard = tensorboard_writer_class()(str(folder / TENSORBOARD))
            for record in earlier_records:
                self._add_to_tensorboard(record)

    def add(self, step: int, metrics: Mapping[str, float], dev_scores: Mapping[str, float]) -> None:
        """Records one step. `dev_scores` is empty unless the step ended with an evaluation."""
        record = {"step": step, **metrics, **{f"dev_{n}": x for n, x in dev_scores.items()}}
        if self._writes_files:
            self._append(record)
            self._add_to_tensorboard(record)
        self._unprinted_losses.append(metrics["loss"])
        silent_seconds = time.monotonic() - self._printed_at
        if dev_scores or step == self._steps or silent_seconds >= SECONDS_BETWEEN_LINES:
            self._print(step, dev_scores)

    def close(self) -> None:
        if self._tensorboard:
            self._tensorboard.close()

    def _append(self, record: dict[str, float]) -> None:
        try:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(json_lines([record]))
        except OSError as error:
            raise InputError(
                f"{self._path}: cannot be written ({error.strerror}). "
                "Make room, and run the same command again to resume."
            ) from None

    def _add_to_tensorboard(self, record: Mapping[str, float]) -> None:
        if self._tensorboard:
            for name in record.keys() - {"step"}:
                self._tensorboard.add_scalar(name, record[name], record["step"])

    def _print(self, step: int, dev_scores: Mapping[str, float]) -> None:
        """Prints the mean loss since the last printed line, as one batch's loss is noisy."""
        line = f"Step {step} of {self._steps}: loss {fmean(self._unprinted_losses):.4g}"
        if dev_scores:
            line += "; on dev: " + ", ".join(f"{name} {x:.4g}" for name, x in dev_scores.items())
        log.info("%s", line)
        self._unprinted_losses, self._printed_at = [], time.monotonic()
        if self._tensorboard:
            self._tensorboard.flush()
