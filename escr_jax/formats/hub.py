"""Finds a pretrained encoder's files, in a folder or on the Hugging Face hub."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, in which some checkpoints are stored)
import tokenizers
from safetensors import SafetensorError
from safetensors.numpy import load_file

from escr_jax.arrays import Floats
from escr_jax.errors import InputError
from escr_jax.progress import log

CONFIG, WEIGHTS, TOKENIZER = "config.json", "model.safetensors", "tokenizer.json"
_NEEDED = f"{CONFIG} {WEIGHTS} {TOKENIZER}"
_INDEX, _TOKENIZER_CONFIG = f"{WEIGHTS}.index.json", "tokenizer_config.json"
_VOCABULARY_FILES = (
    *("vocab.txt", "vocab.json", "merges.txt", "spiece.model", "sentencepiece.bpe.model"),
    *("special_tokens_map.json", "added_tokens.json", _TOKENIZER_CONFIG),
)
_PASSING_FAULTS, _SECONDS_BEFORE_RETRIES = (429, 500, 502, 503, 504), (1, 2, 4, 8)
_DIGEST = "sha256:"


@dataclass(frozen=True)
class Checkpoint:
    """This is a pretrained encoder on disk. A model folder keeps its name and revision."""

    name: str
    revision: str  # the hub's commit, or the digest of a local folder's weights
    folder: Path

    def config(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / CONFIG).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise _damaged(self.folder / CONFIG, error) from None

    def tensors(self) -> dict[str, Floats]:
        tensors: dict[str, Floats] = {}
        for file in _weight_files(self.folder):
            try:
                tensors |= load_file(self.folder / file)
            except (OSError, SafetensorError) as error:
                raise _damaged(self.folder / file, error) from None
        return tensors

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
            raise _damaged(self.folder / TOKENIZER, error) from None


def _damaged(file: Path, error: Exception) -> InputError:
    return InputError(
        f"{file}: missing or damaged ({_cause(error)}). Download or save the encoder again."
    )


def _weight_files(folder: Path) -> list[str]:
    """Returns the name of the one file of weights, or the shards that an index names."""
    if (folder / WEIGHTS).is_file() or not (folder / _INDEX).is_file():
        return [WEIGHTS]
    try:
        shards = json.loads((folder / _INDEX).read_bytes())["weight_map"].values()
        return sorted({Path(shard).name for shard in shards})
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(folder / _INDEX, error) from None


def find_encoder(name: str, revision: str | None = None, others: Sequence[str] = ()) -> Checkpoint:
    """Finds an encoder by folder, hub name or name@revision. A cached one needs no network.

    `others` are the model's other encoders, which the advice for working offline names too.
    """
    folder = Path(name).expanduser()
    pinned_to_hub = revision is not None and not revision.startswith(_DIGEST)
    if folder.is_dir() and not pinned_to_hub:
        return _local(folder, revision)
    if not pinned_to_hub and (revision or name.startswith(("/", ".", "~")) or not name):
        raise InputError(
            f"encoder {name!r}: no such folder. Check the path, or put the folder back there."
        )
    name, _, pinned = name.partition("@")
    return _from_hub(name, revision or pinned or None, others)


def _local(folder: Path, revision: str | None) -> Checkpoint:
    for file in (CONFIG, *_weight_files(folder)):
        if not (folder / file).is_file():
            raise InputError(
                f"encoder {folder}: the folder has no {file}. "
                "Save the encoder there with save_pretrained(), as safetensors."
            )
    hashed = hashlib.sha256()
    for file in _weight_files(folder):
        with (folder / file).open("rb") as weights:
            hashlib.file_digest(weights, lambda: hashed)
    digest = _DIGEST + hashed.hexdigest()
    if revision not in (None, digest):
        raise InputError(
            f"encoder {folder}: its weights are not those that this model was trained on. "
            f"Put back the {WEIGHTS} with {revision}, or train again."
        )
    return Checkpoint(str(folder.resolve()), digest, folder)


def _cached(name: str, revision: str | None) -> Path | None:
    """Returns the cached encoder's folder, or None if a needed file is missing."""
    from huggingface_hub import try_to_load_from_cache

    config, settings = (
        try_to_load_from_cache(name, file, revision=revision)
        for file in (CONFIG, _TOKENIZER_CONFIG)
    )
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    vocabularies = [
        ["vocab.txt"],
        ["spiece.model"],
        ["sentencepiece.bpe.model"],
        ["vocab.json", "merges.txt"],
    ]
    # A vocabulary is misread without its settings, so they must be cached or known not to exist.
    options = [[TOKENIZER], *(vocabularies if settings is not None else ())]
    whole = (
        all(
            (folder / name_in_folder).exists()
            for name_in_folder in (*option, *_weight_files(folder))
        )
        for option in options
    )
    return folder if any(whole) else None


def _download(name: str, revision: str | None) -> Path:
    """Downloads an encoder. The weights come last, so an interrupted download never looks whole."""
    import huggingface_hub as hub
    from huggingface_hub.errors import RemoteEntryNotFoundError

    # This fails at once and with its cause, where a download would try for half a minute.
    hub.get_hf_file_metadata(hub.hf_hub_url(name, CONFIG, revision=revision))
    folder = Path(hub.hf_hub_download(name, CONFIG, revision=revision)).parent
    log.info("Downloading the encoder %s.", name)

    def get(file: str) -> bool:
        try:
            return bool(hub.hf_hub_download(name, file, revision=folder.name))
        except RemoteEntryNotFoundError:
            return False

    if not get(TOKENIZER):
        for file in _VOCABULARY_FILES:
            get(file)
    if not (get(WEIGHTS) or (get(_INDEX) and all(map(get, _weight_files(folder))))):
        raise FileNotFoundError("it has no weights in safetensors form")
    return folder


def _retried(name: str, revision: str | None) -> Path:
    for seconds in _SECONDS_BEFORE_RETRIES:
        try:
            return _download(name, revision)
        except Exception as error:
            if (status := _status(error)) not in _PASSING_FAULTS:
                raise
            log.warning("The hub answered %d. Trying again in %d s.", status, seconds)
            time.sleep(seconds)
    return _download(name, revision)


def _from_hub(name: str, revision: str | None, others: Sequence[str]) -> Checkpoint:
    try:
        folder = _cached(name, revision) or _retried(name, revision)
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        wanted = [(name, revision), *(other.partition("@")[::2] for other in others)]
        commands = " and ".join(
            f"`hf download {encoder} {_NEEDED}{f' --revision {pin}' if pin else ''}`"
            for encoder, pin in wanted
            if not Path(encoder).is_dir()
        )
        raise InputError(
            f"encoder {name!r}: not a folder, and it cannot be downloaded ({_cause(error)}). "
            f"Check the name, the network and the free space. To work offline, run {commands} "
            "on another machine and copy its Hugging Face cache here."
        ) from None
    return Checkpoint(name, folder.name, folder)


def _chain(error: BaseException | None) -> list[BaseException]:
    return [error, *_chain(error.__cause__)] if error else []


def _status(error: Exception) -> int | None:
    responses = (getattr(cause, "response", None) for cause in _chain(error))
    return next((response.status_code for response in responses if response is not None), None)


def _cause(error: Exception) -> str:
    """Returns the reason for an error in one line. The hub's errors give it in their causes."""
    lines = [line.strip() for line in str(_chain(error)[-1]).splitlines() if line.strip()]
    if status := _status(error):
        messages = (getattr(cause, "server_message", None) for cause in _chain(error))
        kind = type(error).__name__.removesuffix("Error")
        lines = [f"HTTP {status}, {next(filter(None, messages), kind)}"]
    return " ".join(" ".join(lines).split())[:200] or type(error).__name__
