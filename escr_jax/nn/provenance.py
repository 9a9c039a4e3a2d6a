"""Records what made a stored result: the model, the data and the code. It imports no JAX."""

import hashlib
import json
import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from escr_jax.formats.files import write_file
from escr_jax.formats.model_folder import MANIFEST, WEIGHTS, find_model, read_manifest
from escr_jax.progress import log

# Another version of one of these can change a prediction.
_LIBRARIES = ("jax", "numpy", "scikit-learn", "scipy", "sentencex", "tokenizers")
# These config keys name other models that a model runs when it predicts.
_MODEL_KEYS = ("tagger", "partner", "news", "reader", "events", "student", "skimmer", "glossary")


def data_digest(values: Any) -> str:
    """Returns a short hash of JSON values. A dataclass among them counts as its `repr`."""
    return hashlib.sha256(json.dumps(values, default=str).encode()).hexdigest()[:16]


def _files_digest(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]


def model_digest(folder: Path) -> str:
    """Returns a short hash of a model's config and weights, and of the models that it runs."""
    folders = [folder]
    for model_folder in folders:  # The list grows as the loop finds more models.
        config = read_manifest(model_folder).config
        names = filter(None, (getattr(config, key, "") for key in _MODEL_KEYS))
        folders += [found for found in map(find_model, names) if found not in folders]
    return _files_digest(found / name for found in folders for name in (MANIFEST, WEIGHTS))


@cache
def software_versions() -> dict[str, str]:
    """Returns the versions of the code. Ours is a hash, as two commits can share a number."""
    package = Path(__file__).parent.parent
    sources = sorted(file for pattern in ("*.py", "*.sql") for file in package.rglob(pattern))
    versions = {"Python": "{}.{}".format(*sys.version_info), "escr-jax": _files_digest(sources)}
    return versions | {name: version(name) for name in _LIBRARIES}


def keep_up_to_date(path: Path, workdir: Path, data: Any, write: Callable[[Path], None]) -> None:
    """Calls `write(path)`, unless that file was made by this very model, data and code.

    What made it is noted beside it, in a file of the same name that ends in `.origin`.
    """
    origin_path = path.with_suffix(".origin")
    origin = {"model": model_digest(workdir), "data": data_digest(data), **software_versions()}
    origin_text = json.dumps(origin, indent=2) + "\n"
    if path.exists():
        if origin_path.exists() and origin_path.read_bytes() == origin_text.encode():
            return
        log.info("%s may be of another model, data or code, so it is made again.", path)
    origin_path.unlink(missing_ok=True)  # A stop between the two writes must leave no false note.
    write(path)
    write_file(origin_path, origin_text)
