"""This gathers all the facts of one event, each by a vote over its reports."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from escr_jax.config.news import FactSettings
from escr_jax.kinds import TOLLS
from escr_jax.news.describe.confidence import event_confidence
from escr_jax.news.describe.dates import event_date
from escr_jax.news.describe.people import event_people
from escr_jax.news.describe.places import PLACE_CELLS, event_place
from escr_jax.news.describe.titles import event_title
from escr_jax.news.describe.tolls import event_toll
from escr_jax.news.describe.votes import Voter
from escr_jax.results import Support

# These are the cells of an event that has no report.
NO_FACTS: dict[str, Any] = {
    **dict.fromkeys((*TOLLS, *PLACE_CELLS, "kind", "status", "date", "confidence")),
    "actors": (),
    "victims": (),
}


def event_facts(voters: Sequence[Voter], config: FactSettings) -> tuple[dict[str, Any], Support]:
    """Returns the event's cells, and the mentions that gave them. It has at least one report."""
    kinds: Counter[str] = Counter()
    for voter in voters:
        standing = voter.standing(config)
        kinds.update({name: share * standing for name, share in voter.report.kinds.items()})
    ((kind, _),) = kinds.most_common(1) or [("other", 0)]
    planned = _is_planned(voters, config)
    title, title_mention = event_title(voters, config)
    date, date_mentions = event_date(voters, planned, config)
    place, place_mentions = event_place(voters, config)
    actors = event_people(voters, lambda report: report.actors, config)
    victims = event_people(voters, lambda report: report.victims, config)
    cells = {
        "kind": kind,
        "status": "planned" if planned else "happened",
        "title": title,
        "date": date,
        **place,
        **{toll: event_toll(voters, toll, config) for toll in TOLLS},
        "actors": tuple(actors),
        "victims": tuple(victims),
        "confidence": event_confidence(voters),
    }
    return cells, Support(
        (title_mention,),
        (),
        date_mentions,
        place_mentions,
        (*actors.values(),),
        (*victims.values(),),
    )


def _is_planned(voters: Sequence[Voter], config: FactSettings) -> bool:
    """Tells whether the event is still a plan. Late reports count most, as plans come to pass."""
    last = max((voter.published for voter in voters if voter.published), default=None)
    ages = [(last - voter.published).days if last and voter.published else 0 for voter in voters]
    weights = [
        voter.standing(config) / (1 + age) ** 2 for voter, age in zip(voters, ages, strict=True)
    ]
    planned = sum(
        weight * voter.report.planned for weight, voter in zip(weights, voters, strict=True)
    )
    return planned > sum(weights) / 2
