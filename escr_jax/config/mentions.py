"""The settings of the models that find mentions and score their pairs."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from escr_jax.config.base import Config, number
from escr_jax.config.encoders import MPNET, ROBERTA_MNLI


@dataclass(frozen=True, kw_only=True)
class StudentConfig(Config):
    """A student is three layers that imitate `encoder`. `data` is any articles, with no labels."""

    kind: ClassVar[str] = "student"

    tuning: Literal["frozen"] = "frozen"  # of the encoder
    corpus: str = ""  # ECB+ or labelled documents, whose training text it reads too
    start: str = ""  # a student to train further: a bundled name or a folder
    # A `fast` model. If one is named, the student also learns to give its detector and its reader
    # the outputs that the encoder gives them.
    mentions: str = ""


@dataclass(frozen=True, kw_only=True)
class FastConfig(Config):
    """Small heads over a frozen encoder. `data` is ECB+ or labelled documents.

    The detector and the two pair heads train in turn. `steps`, if given, is for each of them.
    """

    kind: ClassVar[str] = "fast"

    tuning: Literal["frozen"] = "frozen"
    max_length: int = number(256, least=16)

    news: str = "news"  # the model with the other stages: a bundled name or a folder
    reader: str = "reader"  # likewise, the one that finds each article's reports
    events: str = "events"  # and the one that places those and links them into events
    student: str = ""  # likewise, one whose layers replace the encoder's once training is over

    # A larger encoder. A detector on it tags the training sentences that have no labels.
    teacher: str = ""
    detectors: int = number(3, least=1)
    detector_width: int = number(160, least=1)
    detector_epochs: int = number(18, least=1)
    detector_dropout: float = number(0.5, most=0.9)
    detector_batch_size: int = number(16, least=1)
    detector_learning_rate: float = number(1e-3)
    detector_weight_decay: float = number(1.0)

    detector_threshold: float = number(0.5, most=1)  # on a mention with exactly its span
    context_halving: float = number(3.0, least=0.1)  # words, after which context counts half

    related: int = number(40, least=1)  # documents that each one is compared with
    days: int = number(45)  # the longest time between two of those
    related_similarity: float = number(0.06, most=1)  # their least cosine
    related_names: float = number(0.15, most=1)  # least share of one's names that the other has
    lead: float = number(4.0, least=0.1)  # sentences, after which one counts half in the lead
    title_weight: float = number(0.5)  # in a document's subject, where text and lead have 1 each
    # Words weigh as in a corpus with this many more documents, on other matters. Without them,
    # what the three articles of a small input share would count for nothing.
    unseen_documents: int = number(100, least=1)

    # A routine report is one of a series of like documents with other figures in the same slots.
    routine_sentences: int = number(12)  # the first ones, whose figures are compared
    routine_similarity: float = number(0.18, most=1)  # from which documents are alike
    routine_series: int = number(12, least=1)  # its least length; a real story in ECB+ has ten
    routine_share: float = number(0.6, most=1)  # of the like documents with common slots
    routine_other_figures: float = number(0.3, most=1)  # most share of common figures in it
    routine_company: float = number(0.2, most=1)  # routine share of like ones, which makes one
    # Two are related where they share these shares of their names, slots and figures, or a day.
    routine_names: float = number(0.5, most=1)
    routine_same_slots: float = number(0.7, most=1)
    routine_same_figures: float = number(0.4, most=1)

    candidates: int = number(30, least=1)  # mentions that each one is paired with
    candidate_likeness: float = number(0.55)  # their least sum of cosines
    own_similarity: float = number(0.5, most=1)  # of a document to itself, or it would crowd
    head_width: int = number(48, least=1)
    folds: int = number(4, least=2)  # by story; each has a head that does not train on it
    rescore_from: float = number(0.02, most=1)  # a pair that scores less keeps its score
    support: float = number(4.0)  # see news/link/clusters/average_linkage.py
    threshold: float = number(0.35, most=1)  # on the mean probability between two clusters
    # The log odds that event linking needs, beyond the usual, to join two lone mentions that this
    # threshold keeps apart. They fall with the size of the larger cluster.
    caution: float = number(2.0)


@dataclass(frozen=True, kw_only=True)
class AccurateConfig(FastConfig):
    """`fast` on a larger encoder, and a cross-encoder for the sentences that it doubts."""

    kind: ClassVar[str] = "accurate"

    encoder: str = MPNET
    threshold: float = number(0.45, most=1)
    passage_length: int = number(256, least=32)  # tokens that the cross-encoder reads at once
    readings: int = number(3, least=1)  # passages that a sentence may be in
    sure: float = number(0.03, most=0.5)  # a probability this near to 0 or 1 is not in doubt
    passage_doubt: float = number(0.5)  # in a sentence, that is worth a passage
    budget: float = number(1.0)  # tokens in all passages, over those in the documents
    trust: float = number(0.75, most=1)  # the cross-encoder's share of a pair's log odds

    cross_encoder: str = ROBERTA_MNLI
    cross_revision: str = ""  # training fills it in
    cross_layers: int = number(20, least=1)  # that are used, from the first
    cross_tuned: int = number(12, least=1)  # the last of those, which have adapters
    cross_rounds: int = number(2, least=1)  # times that training chooses passages
    cross_batch_size: int = number(1, least=1)
    cross_learning_rate: float = number(1e-3)
    lora_rank: int = number(8, least=1)

    # A folder of labelled news, on which the cross-encoder trains last.
    cross_news: str = ""
    cross_news_prefix: str = ""  # of the names of the files that it uses
    cross_news_passages: int = number(450, least=1)
    cross_recalled_passages: int = number(150)  # from `data`, which are mixed with those
    cross_news_learning_rate: float = number(3e-4)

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
            tensorboard=self.tensorboard,
            evaluations=1,
        )
