"""What a run keeps in its workdir in order to resume: its config, checkpoints and metrics log."""

import dataclasses
import glob
import hashlib
import json
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import orbax.checkpoint as ocp
from etils import epath

from escr_jax.errors import InputError
from escr_jax.formats.files import check_format, write_file
from escr_jax.formats.model_folder import MANIFEST
from escr_jax.formats.records import json_lines, read_records
from escr_jax.nn.model import EncoderModel, Model

FORMAT = 1  # of run.json and the checkpoints beside it
RUN, METRICS, CHECKPOINTS = "run.json", "metrics.jsonl", "checkpoints"


def claim_workdir(workdir: Path, model: Model, texts: Any) -> None:
    """Record a new run, or check that it is the one which this workdir already holds.

    `texts` is the training data as JSON values: a file that changed under its name is noticed.
    """
    path, config = workdir / RUN, model.config
    digest = hashlib.sha256(json.dumps(texts, default=str).encode()).hexdigest()[:16]
    revision = model.checkpoint.revision if isinstance(model, EncoderModel) else ""
    inputs = {"encoder's revision": revision, "data's digest": digest}
    settings = dataclasses.asdict(config)
    if not path.exists():
        if (workdir / MANIFEST).exists():
            raise InputError(f"{workdir}: it already holds a model. Choose a new --workdir.")
        run = {"format": FORMAT, "kind": config.kind, "config": settings, "inputs": inputs}
        write_file(path, json.dumps(run, indent=2) + "\n")
        return
    earlier = next((record.fields for record in read_records(path)), {})
    check_format(path, earlier.get("format"), FORMAT)
    before = {"kind": earlier.get("kind")} | earlier.get("config", {}) | earlier.get("inputs", {})
    now = {"kind": config.kind} | settings | inputs
    # A key that the earlier release did not have counts as its default.
    defaults = dataclasses.asdict(type(config)())
    for key, value in now.items():
        if (old := before.get(key, defaults.get(key))) != value:
            raise InputError(
                f"{workdir}: it holds a run whose {key} is {old!r}, and now that is {value!r}. "
                "Choose a new --workdir, or go back to the earlier setting to resume."
            )


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Orbax's threads answer an interruption with tracebacks, and the save would be lost."""
    if threading.current_thread() is not threading.main_thread():  # which alone gets signals
        yield
        return
    pressed = []
    handler = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if pressed:
        signal.raise_signal(signal.SIGINT)


@cache
def _glob_below_only() -> None:
    """Orbax's paths take their own name for part of a pattern, and so find nothing in `lr[1]`."""
    kind: Any = type(epath.Path())
    original = kind.glob

    def below(folder: Any, pattern: str) -> Iterator[Any]:
        local = Path(folder)
        return map(kind, local.glob(pattern)) if local.is_dir() else original(folder, pattern)

    kind.glob = below


class Checkpoints:
    """The newest training state. Orbax commits a save in one step, so a kill loses no other."""

    def __init__(self, folder: Path) -> None:
        self._folder = (folder / CHECKPOINTS).resolve()
        options = ocp.CheckpointManagerOptions(
            max_to_keep=1, enable_async_checkpointing=False, cleanup_tmp_directories=True
        )
        if glob.escape(str(self._folder)) != str(self._folder):
            _glob_below_only()
        self._manager = ocp.CheckpointManager(self._folder, options=options)

    def restore(self, state: Any) -> tuple[int, Any]:
        """The steps done and their state, laid out like `state`; (0, state) for a new run."""
        step = self._manager.latest_step()
        if step is None:
            return 0, state
        item = self._folder / str(step) / "default"
        parts = list(item.glob("ocdbt.process_*"))
        if len(parts) == 1 and not (item / "manifest.ocdbt").exists():  # see _glob_below_only
            shutil.copytree(parts[0], item, dirs_exist_ok=True)
        try:
            return step, self._manager.restore(step, args=ocp.args.StandardRestore(state))
        except Exception as error:  # Orbax and TensorStore raise many kinds
            raise InputError(
                f"{self._folder}: the checkpoint of step {step} is damaged ({error!s:.160}). "
                "Delete this folder to train from the start."
            ) from None

    def save(self, step: int, state: Any) -> None:
        try:
            with _ctrl_c_held_back():
                self._manager.save(step, args=ocp.args.StandardSave(state))
        except Exception as error:
            # TensorStore gives a chain of causes, the system's last, and then details in brackets.
            cause = str(error).partition(" [")[0].rpartition(": ")[2]
            raise InputError(
                f"{self._folder}: the checkpoint of step {step} cannot be written ({cause:.160}). "
                "Make room, and run the same command again to resume."
            ) from None


class MetricsLog:
    """A line of JSON for each step, written with the checkpoint so that both end at one step."""

    def __init__(self, folder: Path, steps_done: int) -> None:
        self._path = folder / METRICS
        earlier = read_records(self._path) if steps_done and self._path.exists() else []
        self.lines = [record.fields for record in earlier if record.fields["step"] <= steps_done]

    def write(self) -> None:
        write_file(self._path, json_lines(self.lines))
