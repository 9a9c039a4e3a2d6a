"""A trained model on disk: JSON and safetensors, so that loading one runs no code."""

import dataclasses
import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from escr_jax.config import KINDS, Config
from escr_jax.corpus import Floats
from escr_jax.errors import InputError
from escr_jax.formats.files import check_format, read_text, write_file

FORMAT = 1
MANIFEST, WEIGHTS = "model.json", "weights.safetensors"
BUNDLED = Path(__file__).parent.parent / "weights"


@dataclass(frozen=True)
class StoredModel:
    config: Config
    encoder: str  # empty for a model that has none
    revision: str
    weights: dict[str, Floats]  # only what was trained; the rest is the encoder's


def write_model(folder: Path, model: StoredModel) -> None:
    manifest = {
        "format": FORMAT,
        "kind": model.config.kind,
        "encoder": {"name": model.encoder, "revision": model.revision},
        "config": dataclasses.asdict(model.config),
    }
    half = model.config.half_size
    weights = {n: w.astype("f2") if half and w.ndim > 1 else w for n, w in model.weights.items()}
    write_file(folder / WEIGHTS, save(weights))
    # Last, since it is what makes the folder a model.
    write_file(folder / MANIFEST, json.dumps(manifest, indent=2) + "\n")


def find_model(model: str | PathLike[str]) -> Path:
    """A bundled name wins over a folder of that name, which `./name` still reaches."""
    bundled = sorted(path.parent.name for path in BUNDLED.glob(f"*/{MANIFEST}"))
    folder = BUNDLED / model if model in bundled else Path(model).expanduser()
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


def read_model(folder: Path) -> StoredModel:
    path = folder / MANIFEST
    text = read_text(path)
    try:
        manifest = json.loads(text)
        check_format(path, manifest["format"], FORMAT)
        config = KINDS[manifest["kind"]](**manifest["config"])
        name, revision = str(manifest["encoder"]["name"]), str(manifest["encoder"]["revision"])
        path = folder / WEIGHTS
        return StoredModel(config, name, revision, load_file(path))
    except (json.JSONDecodeError, KeyError, TypeError, OSError, SafetensorError) as error:
        raise InputError(
            f"{path}: missing or damaged ({error!r}). Copy the model again, or train it again."
        ) from None
