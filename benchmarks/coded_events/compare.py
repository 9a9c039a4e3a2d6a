"""Prints how the main scores change from one model's predictions to another's, with 95% intervals.

python -m benchmarks.coded_events.compare CLONES BEFORE AFTER

BEFORE and AFTER are folders that `python -m benchmarks.coded_events --keep` has filled.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.coded_events import muc, shootings
from benchmarks.coded_events.scores import incident_tallies, news_tallies
from benchmarks.coded_events.tallies import Tally, difference, with_interval
from benchmarks.real_news.articles import Row, dev_periods
from escr_jax.cli.command import Parser, path, run
from escr_jax.formats.outputs.tables import markdown_table

_SCORES = ("whole_row", "kind", "grouping", "f1", "precision", "found", "cluster_f1")
Scorer = Callable[[Row], dict[str, Tally]]


def _parts(clones: Path) -> Iterator[tuple[str, str, Scorer]]:
    """Yields each dev set's corpus, the name of its prediction, and what scores that."""
    for month in shootings.DEV_MONTHS:
        _, incidents = shootings.load(str(clones / "shootings.git"), month)
        yield "Shootings", f"shootings-{month}", partial(incident_tallies, incidents, month=month)
    yield "MUC", "muc-dev", partial(incident_tallies, muc.load(str(clones / "muc.git"), "dev")[1])
    for name, period, _ in dev_periods(clones / "news.git"):
        yield "National news", f"news-{name}", partial(news_tallies, period)


def _compare(argv: Sequence[str] | None) -> None:
    parser = Parser(description=__doc__)
    for name in ("clones", "before", "after"):
        parser.add_argument(name, type=path)
    flags = parser.parse_args(argv)
    pairs: dict[tuple[str, str], list[tuple[Tally, Tally]]] = defaultdict(list)
    for corpus, name, scorer in _parts(flags.clones):
        files = [folder / f"{name}.json" for folder in (flags.before, flags.after)]
        if all(file.exists() for file in files):
            before, after = (scorer(json.loads(file.read_bytes())) for file in files)
            for score in filter(before.__contains__, _SCORES):
                pairs[corpus, score].append((before[score], after[score]))
    rows = [
        [
            *names,
            *(f"{mean(tally.value for tally in side):.1f}" for side in zip(*parts, strict=True)),
            with_interval(*(difference(*pair) for pair in parts)),
        ]
        for names, parts in pairs.items()
    ]
    print(markdown_table(["Corpus", "Mean score", "Before", "After", "Change"], rows, labels=2))


if __name__ == "__main__":
    raise SystemExit(run(_compare, None))
