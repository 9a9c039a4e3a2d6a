"""Chooses an article's main report, which is of the event that the article is mainly about."""

from collections.abc import Sequence
from dataclasses import replace

from escr_jax.config import ReaderConfig
from escr_jax.news.reports import Report


def with_main(
    reports: Sequence[Report], config: ReaderConfig, elsewhere: Sequence[float] | None = None
) -> tuple[Report, ...]:
    """Returns an article's reports with the main one marked, if it has one.

    Once events are linked, `elsewhere` gives for each report the probability that another article
    is mainly about its event. That settles close calls, so that like articles are filed alike.
    """
    support = elsewhere or [0.0] * len(reports)

    def standing(n: int) -> float:
        """Discounts statements, so an article on remarks about an incident is filed under it."""
        report = reports[n]
        discount = 1 - config.statement_discount * report.kinds.get("statement", 0)
        return report.main * report.certainty * discount * (config.main_independence + support[n])

    def is_likely(n: int) -> bool:
        is_borne_out = support[n] > config.main_threshold
        return reports[n].main > (
            config.shared_main_threshold if is_borne_out else config.main_threshold
        )

    main = max(range(len(reports)), key=standing, default=None)
    return tuple(
        replace(report, is_main=n == main and is_likely(n)) for n, report in enumerate(reports)
    )
