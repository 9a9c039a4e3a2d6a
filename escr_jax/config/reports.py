"""Defines the settings of the models that read an article's reports and link them into events."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from escr_jax.config.base import Config, number
from escr_jax.config.encoders import MULTILINGUAL
from escr_jax.config.news import LinkingConfig


@dataclass(frozen=True, kw_only=True)
class ReaderConfig(Config):
    """The reader finds an article's reports. `data` is a folder of labelled reports."""

    kind: ClassVar[str] = "reader"

    tuning: Literal["frozen"] = "frozen"
    max_length: int = number(256, least=16)

    # This names a reader to train further, by its bundled name or its folder. That reader's encoder
    # and sizes are then used.
    start: str = ""

    width: int = number(192, least=4)
    layers: int = number(2, least=1)  # layers of attention among an article's candidates
    pair_width: int = number(64, least=1)
    word_shapes: bool = True  # as in FastConfig
    input_dropout: float = number(0.25, most=0.9)  # on the encoder's states
    capitals: float = number(0.08, most=1)  # the share of training articles put in capitals
    # the share of articles held out to choose the weights
    dev_share: float = number(0.04, most=0.5)

    # The reader needs at least these probabilities to believe:
    mention_threshold: float = number(0.4, most=1)  # that a word names an event
    same_event_threshold: float = number(0.4, most=1)  # that two groups of mentions are of one
    main_threshold: float = number(0.2, most=1)  # that an event is the article's main one
    shared_main_threshold: float = number(0.05, most=1)  # the same, if it is another article's too
    fact_threshold: float = number(0.4, most=1)  # that some words give a fact of an event
    # the share that a statement loses of its claim to be the main event
    statement_discount: float = number(0.8, most=1)
    # A report's claim to be the main one is multiplied by this plus the probability that another
    # article is mainly about its event. So the lower this is, the more the other articles count.
    main_independence: float = number(0.3, least=0.01)
    # the weight of a toll that the text states, beside the one that the reader counts
    stated_weight: float = number(2.0)


@dataclass(frozen=True, kw_only=True)
class EventsConfig(LinkingConfig):
    """This model is the geocoder and the linkers of reports. `data` is labelled reports."""

    kind: ClassVar[str] = "events"

    mentions: str = "fast"  # the model whose reports and clusters training uses
    aspect_target: float = number(1.0, most=1)
    candidates: int = number(5, least=1)
    search_every: int = number(1, least=1)

    place_epochs: int = number(20, least=1)
    place_batch_size: int = number(64, least=1)
    thinnings: int = number(5)  # as in NewsConfig
    # how many days of news training makes up from articles of different corpora
    mixed_days: int = number(30)
    mixed_day_size: int = number(60, least=2)

    threshold: float = number(0.4, most=1)  # the probability that joins two events
    # A cluster that lies in two events is cut if they are less likely than this to be one:
    main_conflict: float = number(0.1, most=1)  # for a mention of its article's main event,
    passing_conflict: float = number(0.02, most=1)  # and for any other.
    # A main report is never moved out to an event that has fewer reports than this.
    large_event: int = number(5, least=1)
    story_threshold: float = number(0.35, most=1)  # the probability that joins two stories

    # Where two documents in different languages have a cosine above `across_from`, the excess adds
    # to the log odds of their stories and main events, times these. See news/link/languages.py.
    across_from: float = number(0.6, most=1)
    across_stories: float = number(15.0)
    across_events: float = number(5.0)


@dataclass(frozen=True, kw_only=True)
class SkimmerConfig(Config):
    """The skimmer chooses the sentences to read. `data` is any articles, with no labels."""

    kind: ClassVar[str] = "skimmer"

    mentions: str = "fast"  # the model whose reports it learns to foresee
    articles: int = number(1600, least=1)  # Training draws at most so many long articles.
    width: int = number(64, least=1)

    # A sentence is read if it may be expected to have more mentions of events than this.
    threshold: float = number(0.35)


@dataclass(frozen=True, kw_only=True)
class GlossaryConfig(Config):
    """The glossary finds an English word for a foreign one, by the encoder's states of it.

    `data` is labelled reports. A translation's id is its original's file and id, as in `file/id`.
    """

    kind: ClassVar[str] = "glossary"

    tuning: Literal["frozen"] = "frozen"
    encoder: str = MULTILINGUAL
    max_length: int = number(256, least=16)

    words: int = number(16_000, least=1)  # It chooses among so many of the commonest English words.
    width: int = number(128, least=1)  # of their vectors
    rounds: int = number(1)  # times that it pairs the words of translations, and learns from that
    # A name stands for a word only with a higher cosine than this. Otherwise its sound decides.
    name_threshold: float = number(0.8, most=1)
