"""Stores a trained model as JSON and safetensors, so that loading one runs no code."""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load, save

from escr_jax.arrays import Floats
from escr_jax.config import KINDS, Config
from escr_jax.errors import InputError
from escr_jax.formats.files import check_format, write_file
from escr_jax.formats.sources import read_text
from escr_jax.progress import log

FORMAT = 1
MANIFEST, WEIGHTS = "model.json", "weights.safetensors"
_DIGEST = "weights_sha256"  # optional in the manifest
BUNDLED = Path(__file__).parent.parent / "weights"
_OTHER_NAMES = {"faster": "fast"}


@dataclass(frozen=True)
class Manifest:
    """This is what model.json holds: the config, and the encoder that the model was trained on."""

    config: Config
    encoder: str = ""  # empty for a model that has none
    revision: str = ""


def write_model(folder: Path, manifest: Manifest, weights: Mapping[str, Floats]) -> None:
    """Writes a model folder. `weights` are only what was trained, without the encoder's."""
    half = manifest.config.half_size
    data = save(
        {
            name: array.astype("f2") if half and array.ndim > 1 else array
            for name, array in weights.items()
        }
    )
    fields = {
        "format": FORMAT,
        "kind": manifest.config.kind,
        "encoder": {"name": manifest.encoder, "revision": manifest.revision},
        "config": dataclasses.asdict(manifest.config),
        _DIGEST: hashlib.sha256(data).hexdigest(),
    }
    write_file(folder / WEIGHTS, data)
    # Last, since it is what makes the folder a model.
    write_file(folder / MANIFEST, json.dumps(fields, indent=2) + "\n")


def find_model(model: str | PathLike[str]) -> Path:
    """Returns a model's folder. A bundled name wins over a folder, which `./name` still reaches."""
    bundled = sorted([*(path.parent.name for path in BUNDLED.glob(f"*/{MANIFEST}")), *_OTHER_NAMES])
    name = _OTHER_NAMES.get(str(model), model)
    folder = BUNDLED / name if model in bundled else Path(model).expanduser()
    if model in bundled and Path(model, MANIFEST).is_file():
        log.warning(
            "%s is the bundled model. For the folder of that name, write ./%s", *[model] * 2
        )
    if not folder.is_dir():
        raise InputError(
            f"model {str(model)!r}: no such folder or bundled model. "
            f"Give a finished workdir, or one of: {', '.join(bundled)}."
        )
    if not (folder / MANIFEST).is_file():
        raise InputError(
            f"model {folder}: the folder has no {MANIFEST}. "
            "If its training was stopped, run the same command again to finish it."
        )
    return folder


def is_bundled(name: str) -> bool:
    return name.isidentifier() and (BUNDLED / name / MANIFEST).is_file()


def name_of(folder: Path) -> str:
    """Returns the name by which `find_model` finds this folder from any working directory."""
    return folder.name if folder.parent == BUNDLED else str(folder.resolve())


def _damaged(path: Path, cause: object) -> InputError:
    return InputError(
        f"{path}: missing or damaged ({cause!s:.200}). Copy the model again, or train it again."
    )


def _fields(path: Path) -> dict[str, Any]:
    try:
        fields = dict(json.loads(read_text(path)))
    except (ValueError, TypeError, RecursionError) as error:
        raise _damaged(path, error) from None
    check_format(path, fields.get("format"), FORMAT)
    return fields


def read_manifest(folder: Path) -> Manifest:
    fields = _fields(folder / MANIFEST)
    try:
        config = KINDS[fields["kind"]].from_stored(dict(fields["config"]), folder / MANIFEST)
        encoder = fields["encoder"]
        return Manifest(config, str(encoder["name"]), str(encoder["revision"]))
    except (KeyError, TypeError, ValueError) as error:
        raise _damaged(folder / MANIFEST, repr(error)) from None


def read_weights(folder: Path) -> dict[str, Floats]:
    path, digest = folder / WEIGHTS, _fields(folder / MANIFEST).get(_DIGEST)
    try:
        data = path.read_bytes()
        if digest not in (None, hashlib.sha256(data).hexdigest()):
            raise _damaged(path, f"its SHA-256 is not the one in {MANIFEST}")
        return load(data)
    except (OSError, SafetensorError) as error:
        raise _damaged(path, error) from None
