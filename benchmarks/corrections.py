"""Measures what the reader gains on the other dev shootings from 100 rows that were corrected.

python -m benchmarks.corrections CLONES WORKDIR [--seed=0] [--rows=100] [--config.KEY=VALUE ...]

The analyst is simulated: the Gun Violence Archive's coding says what is wrong in a row. All else
takes a user's path, which is a store, `apply`, `export`, and training with `reader_corrected`.
"""

import json
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import escr_jax
from benchmarks.coded_events import shootings
from benchmarks.coded_events.scores import incident_tallies, verdicts
from benchmarks.coded_events.tallies import Tally, difference, pooled, with_interval
from benchmarks.real_news.articles import Row
from escr_jax.cli.command import Parser, path, run
from escr_jax.cli.train import resolve_config
from escr_jax.errors import InputError
from escr_jax.formats.files import write_file
from escr_jax.formats.outputs.predictions import clustering_json
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.formats.records import json_lines
from escr_jax.nn.process import tune_process
from escr_jax.results import Clustering
from escr_jax.training import train

_INCIDENTS_PER_ROW = 1.1  # More incidents than rows are drawn, as some get no row to themselves.


def _articles_of(incidents: Iterable[Row], articles: Mapping[str, Row]) -> list[Row]:
    return [articles[name] for incident in incidents for name in incident["articles"]]


def corrected_cells(incident: Row, row: Row) -> Row:
    """Returns the coders' value for each cell that the scores count as wrong."""
    town = incident["place"].partition(" (")[0]  # The coders add a district or "(county)".
    right = {"place": row["place"] == town} | verdicts(incident, row)
    cells = {name: incident[name] for name in ("date", "dead", "injured") if not right[name]}
    if not right["kind"]:
        cells["kind"] = incident["kinds"][0]
    if not right["place"]:
        cells |= {"place": town, "region": incident["region"], "country": "United States"}
    return cells


def reviewed_rows(incidents: Sequence[Row], result: Clustering, count: int) -> list[Row]:
    """Returns the rows of up to `count` incidents, corrected and confirmed, with duplicates."""
    rows = {row["id"]: row for row in result.event_records()}
    main_event = {document.id: document.event for document in result.documents}
    events_by_incident = [
        Counter(main_event.get(name) for name in incident["articles"]) for incident in incidents
    ]
    incidents_in_row = Counter(event for events in events_by_incident for event in events)
    reviewed = []
    for incident, events in zip(incidents, events_by_incident, strict=True):
        kept = [
            rows[event]
            for event, _ in events.most_common()
            if event in rows and incidents_in_row[event] == 1
        ]
        if kept and count:
            row, *duplicates = kept
            reviewed.append(row | corrected_cells(incident, row) | {"verdict": "confirm"})
            reviewed += [other | {"duplicate_of": row["key"]} for other in duplicates]
            count -= 1
    return reviewed


def _correct(store: escr_jax.Store, incidents: Sequence[Row], count: int) -> str:
    """Corrects `count` rows of the store, and returns a sentence on what changed."""
    changes = store.apply(reviewed_rows(incidents, store.read(), count))
    keys = {
        column: {change.key for change in changes if change.column == column}
        for column in ("verdict", "date", "place", "dead", "injured", "kind", "duplicate_of")
    }
    checked, duplicates = keys.pop("verdict"), keys.pop("duplicate_of")
    cells = ", ".join(f"{column} {len(changed)}" for column, changed in keys.items())
    return (
        f"Rows checked and confirmed: {len(checked)}. With a wrong fact: "
        f"{len(set().union(*keys.values()))} ({cells}). Duplicates merged: {len(duplicates)}."
    )


def _tallies(model: Any, incidents: Sequence[Row], articles: Mapping[str, Row]) -> dict[str, Tally]:
    """Runs a model on the incidents' articles, and returns each score's tally over both months."""
    months = []
    for month in shootings.DEV_MONTHS:
        coded = [incident for incident in incidents if incident["date"].startswith(month)]
        prediction = "".join(clustering_json(model.predict(_articles_of(coded, articles))))
        months.append(incident_tallies(coded, json.loads(prediction), month))
    return {score: pooled([month[score] for month in months]) for score in months[0]}


def _measure(argv: Sequence[str] | None) -> None:
    parser = Parser(description=__doc__)
    parser.add_argument("clones", type=path, help="a folder with shootings.git")
    parser.add_argument("workdir", type=path, help="a new folder, for the store and the reader")
    parser.add_argument("--rows", type=int, default=100, help="how many the analyst checks")
    parser.add_argument("--seed", type=int, default=0, help="of their draw")
    parser.add_argument("--config", default="reader_corrected", help="that of the training")
    flags, overrides = parser.parse_known_args(argv)
    workdir: Path = flags.workdir
    labels, reader = workdir / "labelled.jsonl", workdir / "reader"
    config = resolve_config(flags.config, [f"--config.data={labels}", *overrides])
    if workdir.exists():
        raise InputError(f"{workdir}: it exists, and may hold earlier corrections. Name a new one.")
    months = [
        shootings.load(str(flags.clones / "shootings.git"), model) for model in shootings.DEV_MONTHS
    ]
    articles = {article["id"]: article for listed, _ in months for article in listed}
    incidents = [incident for _, listed in months for incident in listed]
    random.Random(flags.seed).shuffle(incidents)
    drawn = round(_INCIDENTS_PER_ROW * flags.rows)
    seen, unseen = incidents[:drawn], incidents[drawn:]

    tune_process()
    workdir.mkdir(parents=True)
    store = escr_jax.Store(workdir / "news.db", bundled := escr_jax.load("fast"))
    store.add(_articles_of(seen, articles))
    print(_correct(store, seen, flags.rows), end="\n\n", flush=True)
    write_file(labels, json_lines(store.export()))
    train(config, reader)

    before, after = (
        _tallies(model, unseen, articles) for model in (bundled, escr_jax.load(reader))
    )
    rows = [
        [score, f"{old.value:.1f}", f"{new.value:.1f}", with_interval(difference(old, new))]
        for (score, old), new in zip(before.items(), after.values(), strict=True)
    ]
    print(markdown_table([f"{len(unseen)} other incidents", "before", "after", "change"], rows))


if __name__ == "__main__":
    raise SystemExit(run(_measure, None))
