"""A workdir holds one run. Its `run.json` records the settings and data that the run began with."""

import dataclasses
import json
from pathlib import Path
from typing import Any

from escr_jax.config import Config
from escr_jax.errors import InputError
from escr_jax.formats.files import check_format, write_file
from escr_jax.formats.model_folder import MANIFEST, read_manifest
from escr_jax.formats.records import read_records
from escr_jax.nn.model import EncoderModel, Model
from escr_jax.nn.provenance import data_digest
from escr_jax.nn.training_log import tensorboard_writer_class

FORMAT = 1  # This is the format of run.json and of the checkpoints beside it.
RUN = "run.json"

# These keys may change when a run resumes, as they do not change what a step learns. `data` is
# only a path, and the data's digest is checked. `tune` takes effect after the last step.
FREE_KEYS = ("accumulate", "remat", "save_every", "tensorboard", "data", "tune")


def claim_workdir(workdir: Path, model: Model | Config, training_data: Any) -> None:
    """Records a new run, or checks that the workdir already holds this same run.

    Only a digest of `training_data` is kept. It shows when a file has changed under the same name.
    """
    path, config = workdir / RUN, model.config if isinstance(model, Model) else model
    if config.tensorboard:
        tensorboard_writer_class()  # If it is missing, the user hears so before any long work.
    revision = model.checkpoint.revision if isinstance(model, EncoderModel) else ""
    inputs = {"encoder's revision": revision, "data's digest": data_digest(training_data)}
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
        if key not in FREE_KEYS and (old := before.get(key, defaults.get(key))) != value:
            raise InputError(
                f"{workdir}: it holds a run whose {key} is {old!r}, and now that is {value!r}. "
                "Choose a new --workdir, or go back to the earlier setting to resume."
            )


def is_finished(workdir: Path, config: Config) -> bool:
    """Tells whether a claimed workdir already holds the model that this config would save."""
    if not (workdir / MANIFEST).exists():
        return False
    saved = read_manifest(workdir).config
    return all(getattr(saved, key, None) == getattr(config, key, None) for key in ("data", "tune"))
