"""The settings of the two papers' models."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from escr_jax.config.base import Config, number
from escr_jax.errors import InputError


@dataclass(frozen=True, kw_only=True)
class SentenceConfig(Config):
    """These are the settings of Örs et al. 2020. Those of training follow its authors' script.

    `data` is an AESPEN or CASE file, ECB+, or a folder of files named SPLIT-PART.jsonl.
    """

    kind: ClassVar[str] = "sentences"

    max_length: int = number(115, least=16)
    clean: bool = True  # strip the title and timestamp from the first sentence (§2.1)
    # "cls" is the paper's classifier and "mlp" its baseline. "context" is ours, for little data.
    # "reader" adds to it the judgement of the bundled reader.
    classifier: Literal["cls", "mlp", "context", "reader"] = "cls"

    # These are for training the "reader" classifier.
    feature_noise: float = number(0.8)  # in standard deviations of each feature
    mismatch_share: float = number(0.3, most=1)  # of two-sentence articles, copied with a stranger
    # In this part of the data, parting two sentences wrongly costs `leniency` times joining them.
    lenient_part: str = "real"
    leniency: float = number(4.0)
    # These parts, with spaces between them, have too few stories for more than a linear expert.
    linear_parts: str = "composite real"

    # Another sentence model, a bundled name or a folder, whose log odds are mixed with this one's.
    partner: str = ""
    partner_share: float = number(0.25, most=1)
    partner_sentences: int = number(40)  # the most in an article that it reads: pairs cost time

    holdout: bool = True  # False trains on dev too, as for the paper's final model
    train_share: float = number(1.0, least=0.01, most=1)  # of the training articles (Figure 1)
    train_composites: int = number(1000)  # ECB+ only
    # The most that a dev article may have to help select the model, or 0 for any number. A few long
    # ones have most of the pairs. The model that is kept scores them all.
    dev_sentences: int = number(0)

    threshold: float = number(0.5, most=1)
    rescoring: Literal["none", "votes", "confidence"] = "votes"
    reward: float = number(0.8, most=1)
    penalty: float = number(0.8, most=1)
    clustering: Literal["greedy", "correlation", "average", "expected"] = "greedy"
    tune: bool = False  # choose threshold, rescoring, reward and penalty on dev after training

    @property
    def reader(self) -> str:
        """The name of the reader that the model runs, which is empty if it runs none."""
        return "reader" if self.classifier == "reader" else ""


@dataclass(frozen=True, kw_only=True)
class RoleConfig(Config):
    """The semantic role tagger. `data` is a folder of PropBank splits (docs/formats.md)."""

    kind: ClassVar[str] = "roles"

    max_length: int = number(256, least=16)


@dataclass(frozen=True, kw_only=True)
class LemmaConfig(Config):
    """Cluster+Lemma (Zeng et al. 2020, §4.2). `data` is ECB+ or labelled documents."""

    kind: ClassVar[str] = "lemma"

    # K of K-Means (§3.1.1). The defaults are the numbers of subtopics in each split of ECB+. The
    # paper gives only one K, 20.
    groups: int = number(20, least=1)  # for the test split, and for any other input
    train_groups: int = number(50, least=1)
    dev_groups: int = number(16, least=1)


@dataclass(frozen=True, kw_only=True)
class EpaseConfig(LemmaConfig):
    """These are EPASE's settings (Zeng et al. 2020, §4.3). docs/methods.md says which are ours."""

    kind: ClassVar[str] = "epase"

    encoder: str = "google-bert/bert-base-uncased"
    max_length: int = number(200, least=16)
    batch_size: int = number(24, least=1)
    weight_decay: float = number(0.01)

    oversample: int = number(1, least=1)  # λo: times that an epoch has each positive pair
    downsample: float = number(0.5, most=1)  # λd: share of the negative pairs in an epoch
    dev_pairs: int = number(20_000, least=1)  # drawn once, to select the model

    markers: bool = True  # [COREF] around each mention
    s_para: bool = True
    s_sem: bool = True
    phi: bool = True  # the binary features of S_sem: same head lemma, same event type
    types: bool = True  # whether Φ reads the corpus's event types
    # The share of training pairs whose types Φ is not told. Above 0, the one model serves mentions
    # with types and without, each at a δ of its own.
    hide_types: float = number(0.0, most=1)
    roles: Literal["verbs", "all"] = "verbs"  # the predicates that have roles
    tagger: str = "roles"  # a bundled name or a model folder

    role_width: int = number(384, least=1)
    phi_width: int = number(25, least=1)  # of each of the two features
    sem_layers: int = number(2, least=1)
    sem_heads: int = number(4, least=1)
    sem_feed_forward: int = number(2048, least=1)
    sem_rate: float = number(1.0, most=1)  # share of learning_rate for its layers and W_u

    threshold: float = number(0.5, most=1)  # δ
    untyped_threshold: float = number(0.5, most=1)  # δ without types, where `hide_types` is set
    tune: bool = False  # choose δ on dev after training

    @property
    def optional_types(self) -> bool:
        return self.s_sem and self.phi and self.hide_types > 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.s_para or self.s_sem):
            raise InputError("config keys s_para and s_sem are both false. Keep one of them.")
