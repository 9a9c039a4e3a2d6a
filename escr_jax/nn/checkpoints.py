"""Saves the state of a training, so that a stopped run resumes."""

import glob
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

CHECKPOINTS = "checkpoints"


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Delays Ctrl-C to the end of the block. Orbax would print tracebacks and lose the save."""
    if threading.current_thread() is not threading.main_thread():  # Only that one gets signals.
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
def _patch_glob() -> None:
    """Makes Orbax find its files in a folder such as `lr[1]`, whose name it reads as a pattern."""
    path_class: Any = type(epath.Path())
    original_glob = path_class.glob

    def glob_inside(folder: Any, pattern: str) -> Iterator[Any]:
        if Path(folder).is_dir():
            return map(path_class, Path(folder).glob(pattern))
        return original_glob(folder, pattern)

    path_class.glob = glob_inside


class Checkpoints:
    """Keeps the newest state of a training. Each is written to disk while training goes on.

    Orbax deletes a checkpoint only once the next one is whole, so a kill always leaves one.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = (folder / CHECKPOINTS).resolve()
        if glob.escape(str(self._folder)) != str(self._folder):
            _patch_glob()
        options = ocp.CheckpointManagerOptions(max_to_keep=1, cleanup_tmp_directories=True)
        self._manager = ocp.CheckpointManager(self._folder, options=options)

    def restore(self, state: Any) -> tuple[int, Any]:
        """Returns the number of steps done and their state, or (0, `state`) for a new run.

        The restored arrays are laid over the devices as those of `state` are.
        """
        step = self._manager.latest_step()
        if step is None:
            return 0, state
        # In a folder like `lr[1]`, format 1 was saved without Orbax's merging of its hosts' parts.
        item = self._folder / str(step) / "default"
        parts = list(item.glob("ocdbt.process_*"))
        if len(parts) == 1 and not (item / "manifest.ocdbt").exists():
            shutil.copytree(parts[0], item, dirs_exist_ok=True)
        try:
            return step, self._manager.restore(step, args=ocp.args.StandardRestore(state))
        except Exception as error:  # Orbax and TensorStore raise many kinds.
            raise InputError(
                f"{self._folder}: the checkpoint of step {step} is damaged ({error!s:.160}). "
                "Delete this folder to train from the start."
            ) from None

    def save(self, step: int, state: Any) -> None:
        """Copies the state to the host and returns. The next call reports a write that failed."""
        with self._writing():
            self._manager.save(step, args=ocp.args.StandardSave(state))

    def close(self) -> None:
        """Waits until the last checkpoint is on the disk."""
        with self._writing():
            self._manager.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with _ctrl_c_held_back():
                yield
        except Exception as error:
            # TensorStore gives a chain of causes, the system's last, and then details in brackets.
            cause = str(error).partition(" [")[0].rpartition(": ")[2]
            raise InputError(
                f"{self._folder}: a checkpoint cannot be written ({cause:.160}). "
                "Make room, and run the same command again to resume."
            ) from None
