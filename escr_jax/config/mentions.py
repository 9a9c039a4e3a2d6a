"""Defines the settings of the models that find mentions and score their pairs."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from escr_jax.config.base import Config, number
from escr_jax.config.encoders import MPNET, ROBERTA_MNLI


@dataclass(frozen=True, kw_only=True)
class StudentConfig(Config):
    """A student is three layers that learn to imitate `encoder`. `data` is unlabelled articles."""

    kind: ClassVar[str] = "student"

    tuning: Literal["frozen"] = "frozen"  # of the encoder
    corpus: str = ""  # ECB+ or labelled documents, whose training text it reads too
    start: str = ""  # a student to train further: a bundled name or a folder
    # A `fast` model. If one is named, the student also learns to give its detector and its reader
    # the outputs that the encoder gives them.
    mentions: str = ""


@dataclass(frozen=True, kw_only=True)
class FastConfig(Config):
    """This model has small heads over a frozen encoder. `data` is ECB+ or labelled documents.

    The detector and the two pair heads train in turn. `steps`, if given, is for each of them.
    """

    kind: ClassVar[str] = "fast"

    tuning: Literal["frozen"] = "frozen"
    max_length: int = number(256, least=16)

    # Each of these names another model, by its bundled name or its folder.
    news: str = "news"  # holds the other stages for raw news
    reader: str = "reader"  # finds each article's reports
    events: str = "events"  # places the reports and links them into events
    student: str = ""  # if given, it encodes what follows the lead of a long article
    skimmer: str = ""  # if given, it chooses the sentences to read
    # Neither touches an article with at most `short_words`, or the first `lead_sentences` of any.
    short_words: int = number(400)
    lead_sentences: int = number(5, least=1)
    # If given, this finds an English word for each foreign one, and the model reads all languages.
    glossary: str = ""

    # A larger encoder. A detector on it tags the training sentences that have no labels.
    teacher: str = ""
    detectors: int = number(3, least=1)  # how many mention taggers the detector combines
    # whether the detector also reads what an English dictionary and English endings say of a word
    word_shapes: bool = True
    detector_width: int = number(160, least=1)
    detector_epochs: int = number(18, least=1)
    detector_dropout: float = number(0.5, most=0.9)
    detector_batch_size: int = number(16, least=1)
    detector_learning_rate: float = number(1e-3)
    detector_weight_decay: float = number(1.0)

    # the probability that a mention's exact span needs
    detector_threshold: float = number(0.5, most=1)
    context_halving: float = number(3.0, least=0.1)  # Context this many words away counts half.

    related: int = number(40, least=1)  # how many related documents each one is compared with
    days: int = number(45)  # the most days between two related documents
    related_similarity: float = number(0.06, most=1)  # the least cosine of two related documents
    # the least share of one's names that the other must have
    related_names: float = number(0.15, most=1)
    # A sentence this far into a document counts half in its lead.
    lead: float = number(4.0, least=0.1)
    # the title's weight in a document's subject, where the text and the lead have 1 each
    title_weight: float = number(0.5)
    # Words weigh as in a corpus with this many more documents, on other matters. Without them,
    # what the three articles of a small input share would count for nothing.
    unseen_documents: int = number(100, least=1)

    # A routine report is one of a series of similar documents that put other figures in the same
    # slots (places in the wording). See news/link/routine_reports.py.
    routine_sentences: int = number(12)  # Figures are compared in this many first sentences.
    # Above this similarity, two documents are similar.
    routine_similarity: float = number(0.18, most=1)
    # the least length of a series; a real story in ECB+ has ten documents
    routine_series: int = number(12, least=1)
    # The series must exceed this share of the similar documents that have slots in common.
    routine_share: float = number(0.6, most=1)
    # Two documents of a series share less than this fraction of their figures.
    routine_other_figures: float = number(0.3, most=1)
    # A document is routine too if this share of its similar documents are.
    routine_company: float = number(0.2, most=1)
    # A routine report is related to another document only if they share this fraction of their
    # names, and either their day or these fractions of their slots and figures.
    routine_names: float = number(0.5, most=1)
    routine_same_slots: float = number(0.7, most=1)
    routine_same_figures: float = number(0.4, most=1)

    candidates: int = number(30, least=1)  # how many mentions each one is paired with
    candidate_likeness: float = number(0.55)  # the sum of cosines that a candidate pair must exceed
    # This stands for a document's similarity to itself. At 1, its mentions would crowd out those of
    # other documents.
    own_similarity: float = number(0.5, most=1)
    head_width: int = number(48, least=1)
    # Training splits the stories into folds, and each fold has a head that does not train on it.
    folds: int = number(4, least=2)
    rescore_from: float = number(0.02, most=1)  # a pair that scores less keeps its score
    support: float = number(4.0)  # see news/link/clusters/average_linkage.py
    threshold: float = number(0.35, most=1)  # the mean probability that joins two clusters
    # The log odds that event linking needs, beyond the usual, to join two lone mentions that this
    # threshold keeps apart. They fall with the size of the larger cluster.
    caution: float = number(2.0)


@dataclass(frozen=True, kw_only=True)
class AccurateConfig(FastConfig):
    """This is `fast` on a larger encoder, plus a cross-encoder that rereads doubtful sentences."""

    kind: ClassVar[str] = "accurate"

    encoder: str = MPNET
    threshold: float = number(0.45, most=1)
    passage_length: int = number(256, least=32)  # tokens that the cross-encoder reads at once
    readings: int = number(3, least=1)  # the most passages that one sentence may be in
    sure: float = number(0.03, most=0.5)  # a probability this near to 0 or 1 is not in doubt
    passage_doubt: float = number(0.5)  # the doubt in a sentence that makes it worth a passage
    # the most tokens in all passages, as a multiple of those in the documents
    budget: float = number(1.0)
    trust: float = number(0.75, most=1)  # the cross-encoder's share of a pair's log odds

    cross_encoder: str = ROBERTA_MNLI
    cross_revision: str = ""  # training fills it in
    cross_layers: int = number(20, least=1)  # how many of its first layers are used
    cross_tuned: int = number(12, least=1)  # how many of the last of those layers have adapters
    cross_rounds: int = number(2, least=1)  # times that training chooses passages
    cross_batch_size: int = number(1, least=1)
    cross_learning_rate: float = number(1e-3)
    lora_rank: int = number(8, least=1)

    # A folder of labelled news, on which the cross-encoder trains last.
    cross_news: str = ""
    cross_news_prefix: str = ""  # Only the files whose names start with this are used.
    cross_news_passages: int = number(450, least=1)
    # how many passages from `data` are mixed with those of the news
    cross_recalled_passages: int = number(150)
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
