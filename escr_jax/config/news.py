"""Defines the settings of the `news` model, with a class for each stage that it serves."""

from dataclasses import dataclass
from typing import ClassVar

from escr_jax.config.base import Config, number


@dataclass(frozen=True, kw_only=True)
class LinkingConfig(Config):
    """These are shared by the linkers that join groups in rounds.

    A profile is the summary of one group. See news/link/agglomeration.py.
    """

    # This is the training label for two clusters of one event, such as an attack and its deaths. At
    # 1 they count as the same.
    aspect_target: float = number(0.4, most=1)
    passes: int = number(3, least=1)  # how often training links its corpora and learns from that
    # Once in this many rounds, training also pairs up the labelled clusters.
    extra_every: int = number(3, least=1)
    profile_size: int = number(90, least=1)  # entries that a field of a profile keeps
    candidates: int = number(3, least=1)  # how many clusters each one picks, by links and by search
    search_every: int = number(3, least=1)  # The search runs once in this many rounds.
    # The probability that joins two profiles starts at `first_threshold`. It falls to the linker's
    # threshold over `falling_rounds` rounds, and stays there for `level_rounds` more.
    first_threshold: float = number(0.8, most=1)
    falling_rounds: int = number(6, least=1)
    level_rounds: int = number(4)
    rejudge_from: float = number(0.1, most=1)  # a pair that scored less is not judged anew
    head_width: int = number(64, least=1)
    folds: int = number(4, least=2)  # heads that are averaged


@dataclass(frozen=True, kw_only=True)
class CleaningSettings:
    """These decide which sentences are furniture, such as footers. See news/read/cleaning.py."""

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
    # A store keeps no vectors for a mention that is still alone, unless it is likelier than this to
    # be a happening or a plan, or is in one of the first `recall_lead` sentences.
    recall_status: float = number(0.7, most=1)
    recall_lead: int = number(2)


@dataclass(frozen=True, kw_only=True)
class ClusterSettings(LinkingConfig):
    """These link mentions into clusters. See news/link/clusters/."""

    # the threshold for the small, pure clusters that linking starts from
    cluster_threshold: float = number(0.9, most=1)
    event_threshold: float = number(0.27, most=1)  # the probability that joins two clusters
    # Detected mentions use this one, as the generic ones that would compete with them are left out.
    detected_threshold: float = number(0.33, most=1)
    other_place: float = number(0.5)  # log odds against two clusters that name other places
    other_day: float = number(3.0)  # what other days add to those log odds
    # Both are halved when the larger cluster has this many mentions.
    small: float = number(20.0, least=1)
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
    # One outlet's n reports count as n to this power.
    order_outlet_power: float = number(0.6, most=1)
    order_planned: float = number(0.8, most=1)  # the weight of a plan, where a happening has 1
    order_speech: float = number(0.1, most=1)  # the weight of a saying
    order_status_power: float = number(2.0)  # Those weights are raised to this power.


@dataclass(frozen=True, kw_only=True)
class FactSettings:
    """These let an event's reports vote on its facts, each with at most 1. See news/describe/."""

    fact_least: float = number(0.45)  # the votes that a fact needs
    fact_share: float = number(0.06, most=1)  # the votes that it needs for each report
    # the vote of a report that is not its article's main one
    passing_vote: float = number(0.15, most=1)

    # the share of a vote that a day gets from the day next to it, or from a period around it
    date_nearby: float = number(0.4, most=1)
    # the share of a vote that "Dec. 27" gives to that day in a year that other reports name
    date_other_year: float = number(0.7, most=1)
    # the share of its votes that a date loses if all reports come before it
    date_early: float = number(0.9, most=1)
    # the share that a date gains if all reports come in the days just after it
    date_soon: float = number(2.0)
    # the share that a date needs of the votes for and against it
    date_share: float = number(0.25, most=1)
    # An event that is more likely than this to be breaking news gets the day of its first report.
    date_fresh: float = number(0.6, most=1)

    place_sure: float = number(0.55, most=1)  # the probability that a town, or else an area, needs
    # A town needs `fact_least` votes, times the number of reports to this power.
    place_power: float = number(0.5, most=1)

    # Of the reports that would know a toll, this share must give it.
    toll_share: float = number(0.4, most=1)
    # This is the vote against a toll from a report that omits it and predates its first figure.
    # It does not apply to the dead and the injured.
    early_silence: float = number(0.5, most=1)
    # A later, higher figure needs this share of the votes that the commonest has had since.
    toll_borne: float = number(0.6, most=1)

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
    # Each large corpus is thinned into this many sparse ones, to learn stories from.
    thinnings: int = number(15)
    thinned_stories: int = number(10, least=1)  # the stories in each of those
    # the probability that joins two stories in training
    story_threshold: float = number(0.35, most=1)
