"""The settings of the `news` model, with a class for each stage that it serves."""

from dataclasses import dataclass
from typing import ClassVar

from escr_jax.config.base import Config, number


@dataclass(frozen=True, kw_only=True)
class LinkingConfig(Config):
    """What the linkers that join profiles in rounds share. See news/link/agglomeration.py."""

    aspect_target: float = number(0.4, most=1)  # for an attack and its deaths; 1 is one event
    passes: int = number(3, least=1)  # of linking the training corpora, and learning from that
    extra_every: int = number(3, least=1)  # rounds, in which labelled clusters seek each other
    profile_size: int = number(90, least=1)  # entries that a field of a profile keeps
    candidates: int = number(3, least=1)  # clusters that each one picks, by links and by search
    search_every: int = number(3, least=1)  # rounds
    # The probability that joins two profiles falls from this one to the linker's own.
    first_threshold: float = number(0.8, most=1)
    falling_rounds: int = number(6, least=1)
    level_rounds: int = number(4)
    rejudge_from: float = number(0.1, most=1)  # a pair that scored less is not judged anew
    head_width: int = number(64, least=1)
    folds: int = number(4, least=2)  # heads that are averaged


@dataclass(frozen=True, kw_only=True)
class CleaningSettings:
    """These decide which sentences are page furniture. See news/read/cleaning.py."""

    # Words are weighed as in a corpus with this many more documents, as in FastConfig.
    unseen_documents: int = number(100, least=1)
    furniture_threshold: float = number(0.6, most=1)  # A likelier sentence is passed over.
    furniture_doubt: float = number(0.25, most=1)  # A likelier sentence goes with its line.


@dataclass(frozen=True, kw_only=True)
class StatusSettings:
    """These judge whether a mention is of a particular happening, and so is worth linking."""

    status_width: int = number(128, least=1)  # of the head that reads the encoder's vectors
    status_share: float = number(0.65, most=1)  # that head's share of the logits
    encoder_width: int = number(384, least=1)  # Training fills this in.
    # A detected mention stays alone if it is less likely than this to be a particular happening,
    # plan or saying. In full-length news that is almost half of them.
    link_status: float = number(0.2, most=1)
    link_lead: int = number(5)  # All mentions in so many first sentences are linked.


@dataclass(frozen=True, kw_only=True)
class ClusterSettings(LinkingConfig):
    """These link mentions into clusters. See news/link/clusters/."""

    cluster_threshold: float = number(0.9, most=1)  # makes the clusters that linking starts from
    event_threshold: float = number(0.27, most=1)  # the probability that joins two clusters
    other_place: float = number(0.5)  # log odds against two clusters that name other places
    other_day: float = number(3.0)  # what other days add to those log odds
    small: float = number(20.0, least=1)  # With so many mentions in the larger, both are halved.
    # These log odds count against two clusters that keep naming other places, which is in
    # `placed_share` of their mentions and at least `placed_least` times.
    place_conflict: float = number(2.0)
    placed_share: float = number(0.25, least=0.01)
    placed_least: float = number(6.0, least=0.1)


@dataclass(frozen=True, kw_only=True)
class MembershipSettings:
    """These decide which event a cluster is in, and for how long that can change in a store."""

    # A cluster is in an event if `follow_share` of its mentions are in reports, and if it is at
    # least `follow_status` likely to be of a particular happening.
    follow_share: float = number(0.25, most=1)
    follow_status: float = number(0.6, most=1)
    open_days: int = number(7)  # For so long after its last report, a cluster is linked anew.


@dataclass(frozen=True, kw_only=True)
class RankingSettings:
    """These give an event its importance. See news/describe/ranking.py."""

    order_lead: float = number(2.0, least=0.1)  # After so many sentences, a mention counts half.
    order_prominence: float = number(4.0)  # what the title and the lead add to a report's 1
    order_outlet_power: float = number(0.6, most=1)  # One outlet's n reports count as n to this.
    order_planned: float = number(0.8, most=1)  # the weight of a plan, where a happening has 1
    order_speech: float = number(0.1, most=1)  # the weight of a saying
    order_status_power: float = number(2.0)  # Those weights are raised to this power.


@dataclass(frozen=True, kw_only=True)
class FactSettings:
    """These let an event's reports vote on its facts, each with at most 1. See news/describe/."""

    fact_least: float = number(0.45)  # the votes that a fact needs
    fact_share: float = number(0.06, most=1)  # the votes that it needs for each report
    passing_vote: float = number(0.15, most=1)  # of a report that is not its article's main one

    date_nearby: float = number(0.4, most=1)  # for a day, from the next one or a period around it
    date_other_year: float = number(0.7, most=1)  # from "Dec. 27", for a year that others name
    date_early: float = number(0.9, most=1)  # what a date loses if all reports come before it
    date_soon: float = number(2.0)  # what it gains if all come in the days after it
    date_share: float = number(0.25, most=1)  # that it needs of the votes for and against it
    date_fresh: float = number(0.6, most=1)  # News that is so surely breaking gets its own day.

    place_sure: float = number(0.55, most=1)  # the probability that a town, or else an area, needs
    place_power: float = number(0.5, most=1)  # A town needs `fact_least` times the reports to this.

    toll_share: float = number(
        0.4, most=1
    )  # Of the reports that would know it, so many must give it.
    early_silence: float = number(
        0.5, most=1
    )  # the vote of a silent report from before a toll's first
    toll_borne: float = number(
        0.6, most=1
    )  # what a later figure needs of the commonest one's votes

    actor_share: float = number(0.25, most=1)  # what a further actor needs of the first one's votes


@dataclass(frozen=True, kw_only=True)
class NewsConfig(
    CleaningSettings,
    StatusSettings,
    ClusterSettings,
    MembershipSettings,
    RankingSettings,
    FactSettings,
):
    """These are the stages for raw news that every `fast` and `accurate` model shares.

    `data` is a folder of labelled news (docs/real-news.md). The keys below are for training.
    """

    kind: ClassVar[str] = "news"

    mentions: str = "fast"  # the model whose mentions and scores training uses
    corpus: str = ""  # ECB+ or labelled documents, to train on too
    thinnings: int = number(
        15
    )  # Each large corpus gives so many sparse ones, to learn stories from.
    thinned_stories: int = number(10, least=1)  # the stories in each of those
    story_threshold: float = number(0.35, most=1)  # that joins two stories in training
