"""Defines the settings that all models share, and how any setting is read and checked."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

from escr_jax.config.encoders import MINILM
from escr_jax.errors import InputError, suggest
from escr_jax.progress import log

# Released models and stores hold these keys, which are no longer settings.
_RETIRED_KEYS = frozenset(
    """actors batch_characters candidate_link corpus_weight digest_events digest_stories
    documents_per_part fact_halving fact_modifier fact_step figure_halving figure_share
    furniture_c join_threshold link_from mature misdated open_least open_share outlet_pages
    place_doubt place_narrower place_unlisted recall_characters recall_documents recall_each
    recall_most recall_names recall_postings recall_ratio recall_sentences recall_terms
    search_likeness search_postings search_size_power search_status search_terms
    search_triggers sentence_aside sentence_delay status_batch_size status_c status_dropout
    status_epochs status_learning_rate story_neighbours story_title_share title_clause
    title_lead title_names title_place title_trigger title_word voters""".split()  # noqa: SIM905
)


def number(default: float, least: float = 0, most: float = math.inf) -> Any:
    """Declares a numeric setting, with the range that it must lie in."""
    return field(default=default, metadata={"range": (least, most)})


@dataclass(frozen=True, kw_only=True)
class Config:
    """These are the settings that all models share."""

    kind: ClassVar[str]

    data: str = ""  # the path of the training data
    encoder: str = MINILM  # a Hugging Face name, with or without @revision, or a folder
    steps: int = number(0)  # the number of updates; 0 means as many as `epochs` takes
    seed: int = number(0, most=2**31 - 1)
    # These cross-validate on labelled documents. If `cv_fold` is 1 or more, that fold of the train
    # and dev stories becomes dev, and the other folds become train.
    cv_fold: int = number(0)
    cv_folds: int = number(5, least=2)

    tuning: Literal["full", "lora", "frozen"] = "full"  # how much of the encoder is trained
    lora_rank: int = number(16, least=1)
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    max_length: int = number(128, least=16)  # tokens in one input
    dropout: float = number(0.1, most=0.9)  # in the heads
    encoder_dropout: float = number(0.1, most=0.9)

    epochs: int = number(4, least=1)
    batch_size: int = number(16, least=1)  # examples in one update, over all devices
    accumulate: int = number(1, least=1)  # parts that a batch is cut into, to save memory
    remat: bool = False  # compute each layer again for its gradient: less memory, more time
    learning_rate: float = number(2e-5)  # the peak; it falls linearly to zero
    warmup: float = number(0.0, most=1)  # share of the steps
    weight_decay: float = number(0.0)
    clip: float = number(1.0)  # on the gradients' global norm; 0 for none
    evaluations: int = number(4, least=1)  # on dev, evenly spread; the best model is kept
    save_every: int = number(50, least=1)  # steps between checkpoints
    tensorboard: bool = False  # also log each step for TensorBoard
    half_size: bool = False  # store the finished model's matrices in float16

    def __post_init__(self) -> None:
        for setting in dataclasses.fields(self):
            value = getattr(self, setting.name)
            if not _allowed(setting, value):
                raise InputError(
                    f"config key {setting.name}: {value!r} is not allowed. "
                    f"Give {_describe(setting)}."
                )

    @classmethod
    def from_stored(cls, values: Mapping[str, Any], place: object) -> Self:
        """Returns the config that a release stored, which may have had other keys than today's."""
        known = {setting.name for setting in dataclasses.fields(cls)}
        for key in sorted(values.keys() - known - _RETIRED_KEYS):
            log.warning("%s: the config key %s does not exist, and is ignored.", place, key)
        return cls(**{key: value for key, value in values.items() if key in known})

    def replace(self, values: Mapping[str, Any]) -> Self:
        """Returns a copy with these keys changed.

        Text, as from a flag, is read as the key's type.
        """
        settings = {setting.name: setting for setting in dataclasses.fields(self)}
        for key in values:
            if key not in settings:
                raise InputError(f"config key {key} does not exist. {suggest(key, settings)}")
        return dataclasses.replace(
            self, **{key: _parse(settings[key], value) for key, value in values.items()}
        )


def _allowed(setting: dataclasses.Field[Any], value: Any) -> bool:
    if get_origin(setting.type) is Literal:
        return value in get_args(setting.type)
    if "range" in setting.metadata:
        least, most = setting.metadata["range"]
        return type(value) in (int, setting.type) and least <= value <= most and value < math.inf
    return type(value) is setting.type


def _describe(setting: dataclasses.Field[Any]) -> str:
    if get_origin(setting.type) is Literal:
        return "one of " + ", ".join(get_args(setting.type))
    if "range" in setting.metadata:
        least, most = setting.metadata["range"]
        noun = "a whole number" if setting.type is int else "a number"
        return f"{noun} from {least} " + ("up" if most == math.inf else f"to {most}")
    return "true or false" if setting.type is bool else "text"


def _parse(setting: dataclasses.Field[Any], value: Any) -> Any:
    """Reads text as the key's type. Unreadable text is returned for `__post_init__` to refuse."""
    if not isinstance(value, str):
        return value
    if setting.type is bool:
        return {"true": True, "false": False}.get(value.lower(), value)
    if setting.type is int or setting.type is float:
        try:
            return int(value) if setting.type is int else float(value)
        except ValueError:
            return value
    return value
