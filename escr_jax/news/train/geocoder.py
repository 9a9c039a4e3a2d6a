"""Trains the geocoder, which chooses a report's place among the gazetteer's candidates."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.config import EventsConfig
from escr_jax.errors import InputError
from escr_jax.news.link.events.geocoding import Context, placed_alone, settings_of
from escr_jax.news.link.events.place_features import FEATURES, MOST_CANDIDATES, Candidates
from escr_jax.news.networks.linker import FoldHeads, mean_logits
from escr_jax.news.train.report_corpora import ReadCorpus, events_of, likeliest
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.samplers import Sampler
from escr_jax.places.gazetteer import Place, places_named
from escr_jax.places.spelling import bare, spelling

_SAME_TOWN_KM = 25


def _same_name(one: str | None, other: str | None) -> bool:
    return bool(one and other) and spelling(bare(one or "")) == spelling(bare(other or ""))


def _right(places: Sequence[Place], label: Sequence[str | None]) -> list[bool]:
    """Tells which of the places are the labelled one or, failing that, the nearest thing to it."""
    town, region, country = label
    towns = [
        place
        for place, _ in places_named(town or "")
        if (place.level, place.country_code) == ("town", country)
    ]
    in_region = [place for place in towns if _same_name(place.region, region)]
    # Labels spell a US state as GeoNames does. Elsewhere the two often differ.
    truth = next(iter(in_region if in_region or (country == "US" and region) else towns), None)
    # The tests go from the most exact to the least. The first that any place passes decides.
    tests = (
        lambda place: place == truth,
        lambda place: (
            truth and place.level == "town" and place.kilometres_to(truth) < _SAME_TOWN_KM
        ),
        lambda place: (
            place.level == "county"
            and (
                _same_name(place.name, region)
                or (_same_name(place.region, region) and _same_name(place.name, town))
            )
        ),
        lambda place: (
            place.level == "region"
            and (_same_name(place.name, region) or (truth and place.region == truth.region))
        ),
        lambda place: place.level == "country",
    )
    for test in tests:
        if any(right := [place.country_code == country and bool(test(place)) for place in places]):
            break
    return right


def _examples(corpus: ReadCorpus, context: Context) -> Iterator[tuple[Floats, list[bool]]]:
    """Yields the features of each labelled report's candidates, and which of those are right."""
    for article, read in zip(corpus.articles, corpus.reads, strict=True):
        events = [likeliest(events_of(report, article)) for report in read.reports]
        if not article.is_complete:
            events = [event if event and "place" in event.values else None for event in events]
        if any(events):
            candidates = Candidates(read)
            choices = context.choices(read, candidates)
            for event, (rows, features) in zip(events, choices, strict=True):
                if event and len(rows):
                    label = event.values.get("place", (None, None, None))
                    yield features, _right([candidates.places[row] for row in rows], label)


def _loss(heads: Any, batch: Batch, key: Array) -> Array:
    """Returns the negative log probability of each report's right candidates.

    The last candidate of every report is "no such place", whose logit is 0.
    """
    logits = heads({"features": batch["features"].reshape(-1, FEATURES)}, key)
    logits = jnp.pad(logits.reshape(-1, MOST_CANDIDATES, heads.folds), [(0, 0), (0, 1), (0, 0)])
    every, right = (
        jax.nn.logsumexp(jnp.where(batch[name][..., None], logits, -1e9), 1)
        for name in ("present", "right")
    )
    return (every - right).mean(1)


def _fit(
    heads: FoldHeads,
    examples: Sequence[tuple[Floats, list[bool]]],
    config: EventsConfig,
    folder: Path,
) -> None:
    def collate(indices: Ints) -> Batch:
        features = np.zeros((len(indices), MOST_CANDIDATES, FEATURES), np.float32)
        present, right = np.zeros((2, len(indices), MOST_CANDIDATES + 1), bool)
        for b, n in enumerate(indices):
            table, answers = examples[n]
            listed = np.s_[b, : len(table)]
            features[listed], present[listed], right[listed] = table, True, answers
            present[b, -1], right[b, -1] = True, not any(answers)
        return {"features": features, "present": present, "right": right}

    heads.standardise.measure(np.concatenate([features for features, _ in examples]))
    config = config.replace({"epochs": config.place_epochs, "batch_size": config.place_batch_size})
    sampler = Sampler(np.ones(len(examples), int), config.batch_size, config.seed)
    fit(Task(heads, sampler, collate, None, _loss), config, folder)


def train_geocoder(
    heads: FoldHeads, corpora: Sequence[ReadCorpus], config: EventsConfig, folder: Path
) -> None:
    """Trains on each article alone, and then also with the places first found for its outlet."""
    examples = [example for corpus in corpora for example in _examples(corpus, Context())]
    if not examples:
        raise InputError(f"{config.data}: no labelled event has a place. Label some.")
    _fit(heads, examples, config, folder / "alone")
    for corpus in corpora:
        articles = [(read, Candidates(read)) for read in corpus.reads]
        reads = placed_alone(articles, partial(mean_logits, heads))
        examples += _examples(ReadCorpus(corpus.articles, reads), Context(settings_of(reads)))
    _fit(heads, examples, config, folder / "in-context")
