"""Finding a pretrained encoder's files, in a folder or on the Hugging Face hub."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, in which some checkpoints are stored)
import tokenizers
from safetensors import SafetensorError
from safetensors.numpy import load_file

from escr_jax.corpus import Floats
from escr_jax.errors import InputError
from escr_jax.progress import log

CONFIG, WEIGHTS, TOKENIZER = "config.json", "model.safetensors", "tokenizer.json"
_NEEDED = (CONFIG, WEIGHTS, TOKENIZER)
_VOCABULARY_FILES = ["vocab.*", "merges.txt", "spiece.model", "*token*.json"]
_DIGEST = "sha256:"


@dataclass(frozen=True)
class Checkpoint:
    """A pretrained encoder on this disk, and what a model folder keeps to find it again."""

    name: str
    revision: str  # the hub's commit, or the digest of a local folder's weights
    folder: Path

    def config(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / CONFIG).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise self._damaged(CONFIG, error) from None

    def tensors(self) -> dict[str, Floats]:
        try:
            return load_file(self.folder / WEIGHTS)
        except (OSError, SafetensorError) as error:
            raise self._damaged(WEIGHTS, error) from None

    def tokenizer(self) -> tokenizers.Tokenizer:
        try:
            if (self.folder / TOKENIZER).exists():
                return tokenizers.Tokenizer.from_file(str(self.folder / TOKENIZER))
            from transformers import AutoTokenizer  # slow to import, and seldom needed

            built = AutoTokenizer.from_pretrained(self.folder, trust_remote_code=False)
            # Given no vocabulary file, it builds one that reads every word as unknown.
            if len(built) <= len(built.all_special_tokens):
                raise ValueError("no vocabulary file either")
            return built.backend_tokenizer
        except Exception as error:  # both libraries raise plain Exception
            raise self._damaged(TOKENIZER, error) from None

    def _damaged(self, file: str, error: Exception) -> InputError:
        return InputError(
            f"{self.folder / file}: missing or damaged ({_first_line(error)}). "
            "Download or save the encoder again."
        )


def find_encoder(name: str, revision: str | None = None) -> Checkpoint:
    """`name` is a folder, a hub name, or name@revision. A cached encoder needs no network."""
    folder = Path(name).expanduser()
    pinned_to_hub = revision is not None and not revision.startswith(_DIGEST)
    if folder.is_dir() and not pinned_to_hub:
        return _local(folder, revision)
    if not pinned_to_hub and (revision or name.startswith(("/", ".", "~")) or not name):
        raise InputError(
            f"encoder {name!r}: no such folder. Check the path, or put the folder back there."
        )
    name, _, pinned = name.partition("@")
    return _from_hub(name, revision or pinned or None)


def _local(folder: Path, revision: str | None) -> Checkpoint:
    for file in (CONFIG, WEIGHTS):
        if not (folder / file).is_file():
            raise InputError(
                f"encoder {folder}: the folder has no {file}. "
                "Save the encoder there with save_pretrained(), as one safetensors file."
            )
    with (folder / WEIGHTS).open("rb") as weights:
        digest = _DIGEST + hashlib.file_digest(weights, "sha256").hexdigest()
    if revision not in (None, digest):
        raise InputError(
            f"encoder {folder}: its weights are not those that this model was trained on. "
            f"Put back the {WEIGHTS} with {revision}, or train again."
        )
    return Checkpoint(str(folder.resolve()), digest, folder)


def _is_whole(folder: Path) -> bool:
    """Whether a cached encoder has all that it needs beside its weights."""
    vocabularies = ([TOKENIZER], ["vocab.txt"], ["spiece.model"], ["vocab.json", "merges.txt"])
    return any(all((folder / file).exists() for file in (CONFIG, *own)) for own in vocabularies)


def _from_hub(name: str, revision: str | None) -> Checkpoint:
    import huggingface_hub as hub

    try:
        weights = hub.try_to_load_from_cache(name, WEIGHTS, revision=revision)
        folder = Path(str(weights)).parent
        if not (isinstance(weights, str) and _is_whole(folder)):
            # This fails at once and with its cause, where a download would try for half a minute.
            hub.get_hf_file_metadata(hub.hf_hub_url(name, CONFIG, revision=revision))
            folder = Path(hub.hf_hub_download(name, CONFIG, revision=revision)).parent
            log.info("Downloading the encoder %s.", name)
            hub.hf_hub_download(name, WEIGHTS, revision=folder.name)
            hub.snapshot_download(name, revision=folder.name, allow_patterns=_VOCABULARY_FILES)
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        pin = f" --revision {revision}" if revision else ""
        raise InputError(
            f"encoder {name!r}: not a folder, and it cannot be downloaded ({_first_line(error)}). "
            f"Check the name and the network. To work offline, run `hf download {name} "
            f"{' '.join(_NEEDED)}{pin}` on another machine and copy its Hugging Face cache here."
        ) from None
    return Checkpoint(name, folder.name, folder)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:160] or type(error).__name__
