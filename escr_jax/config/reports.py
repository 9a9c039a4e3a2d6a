"""The settings of the models that read an article's reports and link them into events."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from escr_jax.config.base import Config, number
from escr_jax.config.news import LinkingConfig


@dataclass(frozen=True, kw_only=True)
class ReaderConfig(Config):
    """The reader, which finds an article's reports. `data` is a folder of labelled reports."""

    kind: ClassVar[str] = "reader"

    tuning: Literal["frozen"] = "frozen"
    max_length: int = number(256, least=16)

    # A reader to train further, a bundled name or a folder. Its encoder and its sizes then hold.
    start: str = ""

    width: int = number(192, least=4)
    layers: int = number(2, least=1)  # of attention among an article's candidates
    pair_width: int = number(64, least=1)
    input_dropout: float = number(0.25, most=0.9)  # on the encoder's states
    capitals: float = number(0.08, most=1)  # the share of training articles put in capitals
    dev_share: float = number(0.04, most=0.5)  # of the articles, which select the weights

    # These are the least probabilities of what the reader believes.
    mention_threshold: float = number(0.4, most=1)  # that a word names an event
    same_event_threshold: float = number(0.4, most=1)  # that two groups of mentions are of one
    main_threshold: float = number(0.2, most=1)  # that an event is the article's main one
    fact_threshold: float = number(0.4, most=1)  # that some words give a fact of an event
    statement_discount: float = number(0.8, most=1)  # on a statement's claim to be the main one
    stated_weight: float = number(2.0)  # of a stated toll, beside the one that the reader counts


@dataclass(frozen=True, kw_only=True)
class EventsConfig(LinkingConfig):
    """The geocoder, and the linkers of reports. `data` is a folder of labelled reports."""

    kind: ClassVar[str] = "events"

    mentions: str = "fast"  # the model whose reports and clusters training uses
    aspect_target: float = number(1.0, most=1)
    candidates: int = number(5, least=1)
    search_every: int = number(1, least=1)

    place_epochs: int = number(20, least=1)
    place_batch_size: int = number(64, least=1)
    thinnings: int = number(5)  # as in NewsConfig
    mixed_days: int = number(30)  # that training makes of articles from different corpora
    mixed_day_size: int = number(60, least=2)

    threshold: float = number(0.4, most=1)  # the probability that joins two events
    # A cluster that lies in two events is cut if they are less likely than this to be one:
    main_conflict: float = number(0.1, most=1)  # for a mention of its article's main event,
    passing_conflict: float = number(0.02, most=1)  # and for any other.
    large_event: int = number(5, least=1)  # reports. No main report gives way to a smaller one.
    story_threshold: float = number(0.35, most=1)
