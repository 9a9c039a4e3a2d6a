"""This estimates the probability that a row is one real event.

It is a logistic regression, whose weights were fitted to the rows of the dev sets that
`benchmarks.coded_events` judges. Each report or mention lowers the probability, since it is one
more chance to have taken in something from another event.
"""

import math
from collections.abc import Sequence
from statistics import mean

from scipy.special import expit

from escr_jax.news.describe.votes import Voter
from escr_jax.news.reports import Report


def _log_odds(report: Report) -> float:
    """Returns the log odds that one report gives its event. The numbers are the fitted weights."""
    day, place = (claims[0].weight if claims else 0 for claims in (report.days, report.places))
    support = 3.0 * report.certainty + 2.3 * report.main + 0.75 * (day + place)
    return support - 0.93 * math.log(len(report.mentions)) - 1.6


def event_confidence(voters: Sequence[Voter]) -> float:
    log_odds = mean(_log_odds(voter.report) for voter in voters) - 0.38 * math.log(len(voters))
    return round(float(expit(log_odds)), 2)
