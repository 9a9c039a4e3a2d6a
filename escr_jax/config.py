"""Every setting, with its default. A file in `configs/` states only what differs."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

from escr_jax.errors import InputError, suggest

MINILM = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
MPNET = "sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130"
ROBERTA = "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b"
ROBERTA_MNLI = "FacebookAI/roberta-large-mnli@2a8f12d27941090092df78e4ba6f0928eb5eac98"


def _number(default: float, least: float = 0, most: float = math.inf) -> Any:
    return field(default=default, metadata={"range": (least, most)})


@dataclass(frozen=True, kw_only=True)
class Config:
    """What all models share."""

    kind: ClassVar[str]

    data: str = ""
    encoder: str = MINILM  # a Hugging Face name, with or without @revision, or a folder
    steps: int = _number(0)  # 0: as many as `epochs` takes
    seed: int = _number(0, most=2**31 - 1)

    tuning: Literal["full", "lora", "frozen"] = "full"
    lora_rank: int = _number(16, least=1)
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    max_length: int = _number(128, least=16)  # tokens in one input
    dropout: float = _number(0.1, most=0.9)  # in the heads
    encoder_dropout: float = _number(0.1, most=0.9)

    epochs: int = _number(4, least=1)
    batch_size: int = _number(16, least=1)  # examples in one update, over all devices
    accumulate: int = _number(1, least=1)  # parts that a batch is cut into, to save memory
    learning_rate: float = _number(2e-5)  # the peak; it falls linearly to zero
    warmup: float = _number(0.0, most=1)  # share of the steps
    weight_decay: float = _number(0.0)
    clip: float = _number(1.0)  # on the gradients' global norm; 0 for none
    evaluations: int = _number(4, least=1)  # on dev, evenly spread; the best model is kept
    save_every: int = _number(50, least=1)  # steps between checkpoints
    half_size: bool = False  # store the finished model's matrices in float16

    def __post_init__(self) -> None:
        for setting in dataclasses.fields(self):
            value = getattr(self, setting.name)
            if not _allowed(setting, value):
                raise InputError(
                    f"config key {setting.name}: {value!r} is not allowed. "
                    f"Give {_describe(setting)}."
                )

    def replace(self, values: Mapping[str, Any]) -> Self:
        """A copy with these keys changed. Text, as from a flag, is read as the key's type."""
        settings = {setting.name: setting for setting in dataclasses.fields(self)}
        for key in values:
            if key not in settings:
                raise InputError(f"config key {key} does not exist. {suggest(key, settings)}")
        return dataclasses.replace(
            self, **{key: _parse(settings[key], value) for key, value in values.items()}
        )


@dataclass(frozen=True, kw_only=True)
class SentenceConfig(Config):
    """Örs et al. 2020. `data` is an AESPEN or CASE file, or ECB+."""

    kind: ClassVar[str] = "sentences"

    max_length: int = _number(115, least=16)
    clean: bool = True  # strip the title and timestamp from the first sentence (§2.1)
    # "cls" is the paper's classifier and "mlp" its baseline. "context" is ours, for little data.
    classifier: Literal["cls", "mlp", "context"] = "cls"

    holdout: bool = True  # False trains on dev too, as for the paper's final model
    train_share: float = _number(1.0, least=0.01, most=1)  # of the training articles (Figure 1)
    train_composites: int = _number(1000)  # ECB+ only

    threshold: float = _number(0.5, most=1)
    rescoring: Literal["none", "votes", "confidence"] = "votes"
    reward: float = _number(0.8, most=1)
    penalty: float = _number(0.8, most=1)
    clustering: Literal["greedy", "correlation", "average"] = "greedy"
    tune: bool = False  # choose threshold, rescoring, reward and penalty on dev after training


@dataclass(frozen=True, kw_only=True)
class RoleConfig(Config):
    """The semantic role tagger. `data` is a folder of PropBank splits (docs/formats.md)."""

    kind: ClassVar[str] = "roles"

    max_length: int = _number(256, least=16)


@dataclass(frozen=True, kw_only=True)
class LemmaConfig(Config):
    """Cluster+Lemma (Zeng et al. 2020, §4.2). `data` is ECB+ or labelled documents."""

    kind: ClassVar[str] = "lemma"

    # K of K-Means (§3.1.1). The defaults are the numbers of subtopics in ECB+.
    groups: int = _number(20, least=1)  # for the test split, and for any other input
    train_groups: int = _number(50, least=1)
    dev_groups: int = _number(16, least=1)


@dataclass(frozen=True, kw_only=True)
class EpaseConfig(LemmaConfig):
    """EPASE (Zeng et al. 2020), with the values of §4.3."""

    kind: ClassVar[str] = "epase"

    encoder: str = "google-bert/bert-base-uncased"
    max_length: int = _number(200, least=16)
    batch_size: int = _number(24, least=1)
    weight_decay: float = _number(0.01)

    oversample: int = _number(1, least=1)  # λo: times that an epoch has each positive pair
    downsample: float = _number(0.5, most=1)  # λd: share of the negative pairs in an epoch
    dev_pairs: int = _number(20_000, least=1)  # drawn once, to select the model

    markers: bool = True  # [COREF] around each mention
    s_para: bool = True
    s_sem: bool = True
    phi: bool = True  # the binary features of S_sem: same head lemma, same event type
    types: bool = True  # whether Φ reads the corpus's event types
    roles: Literal["verbs", "all"] = "verbs"  # the predicates that have roles
    tagger: str = "roles"  # a bundled name or a model folder

    role_width: int = _number(384, least=1)
    phi_width: int = _number(25, least=1)  # of each of the two features
    sem_layers: int = _number(2, least=1)
    sem_heads: int = _number(4, least=1)
    sem_feed_forward: int = _number(2048, least=1)
    sem_rate: float = _number(1.0, most=1)  # share of learning_rate for its layers and W_u

    threshold: float = _number(0.5, most=1)  # δ
    tune: bool = False  # choose δ on dev after training

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.s_para or self.s_sem):
            raise InputError("config keys s_para and s_sem are both false. Keep one of them.")


@dataclass(frozen=True, kw_only=True)
class FastConfig(Config):
    """Small heads over a frozen encoder. `data` is ECB+ or labelled documents.

    The detector and the two pair heads train in turn. `steps`, if given, is for each of them.
    """

    kind: ClassVar[str] = "fast"

    tuning: Literal["frozen"] = "frozen"
    max_length: int = _number(256, least=16)

    # A larger encoder. A detector on it tags the training sentences that have no labels.
    teacher: str = ""
    detectors: int = _number(3, least=1)
    detector_width: int = _number(160, least=1)
    detector_epochs: int = _number(18, least=1)
    detector_dropout: float = _number(0.5, most=0.9)
    detector_batch_size: int = _number(16, least=1)
    detector_learning_rate: float = _number(1e-3)
    detector_weight_decay: float = _number(1.0)

    related: int = _number(40, least=1)  # documents that each one is compared with
    candidates: int = _number(30, least=1)  # mentions that each one is paired with
    days: int = _number(45)  # the longest time between two reports of one event
    head_width: int = _number(48, least=1)
    folds: int = _number(4, least=2)  # by story; each has a head that does not train on it
    threshold: float = _number(0.35, most=1)  # on the mean probability between two clusters


@dataclass(frozen=True, kw_only=True)
class AccurateConfig(FastConfig):
    """`fast` on a larger encoder, and a cross-encoder for the sentences that it doubts."""

    kind: ClassVar[str] = "accurate"

    encoder: str = MPNET
    threshold: float = _number(0.45, most=1)
    passage_length: int = _number(256, least=32)  # tokens that the cross-encoder reads at once
    readings: int = _number(3, least=1)  # passages that a sentence may be in
    budget: float = _number(1.0)  # tokens in all passages, over those in the documents
    trust: float = _number(0.75, most=1)  # the cross-encoder's share of a pair's log odds

    cross_encoder: str = ROBERTA_MNLI
    cross_revision: str = ""  # training fills it in
    cross_layers: int = _number(20, least=1)  # that are used, from the first
    cross_tuned: int = _number(12, least=1)  # the last of those, which have adapters
    cross_rounds: int = _number(2, least=1)  # times that training chooses passages
    cross_batch_size: int = _number(1, least=1)
    cross_learning_rate: float = _number(1e-3)
    lora_rank: int = _number(8, least=1)

    def cross_config(self) -> Config:
        return Config(
            tuning="lora",
            lora_rank=self.lora_rank,
            precision=self.precision,
            encoder_dropout=0.0,
            seed=self.seed,
            steps=self.steps,
            epochs=1,
            batch_size=self.cross_batch_size,
            learning_rate=self.cross_learning_rate,
            warmup=0.06,
            evaluations=1,
        )


KINDS: dict[str, type[Config]] = {
    kind.kind: kind
    for kind in (SentenceConfig, RoleConfig, LemmaConfig, EpaseConfig, FastConfig, AccurateConfig)
}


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
    """Text that cannot be read comes back as it is, for `__post_init__` to refuse."""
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
