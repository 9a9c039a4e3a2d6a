"""These features say what speaks for each place that a report's names can mean.

Axes: C candidates, N names, F features.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.grouping import numbered
from escr_jax.news.read.reads import Read
from escr_jax.news.reports import Report
from escr_jax.places.gazetteer import Place, country_of_people, places_named
from escr_jax.places.spelling import spelling
from escr_jax.text.lemmas import word_classes
from escr_jax.text.words import Words

FEATURES = 55
MOST_CANDIDATES = 80
_LEVELS = ("town", "county", "region", "country")
_MOST_NAMES, _NEAR_KM = 24, 50
_KM_PER_DEGREE = 111


def kilometres(one: Sequence[Place], other: Sequence[Place]) -> Floats:
    """Returns the distance from each place of the one list to each of the other."""
    origins, targets = (
        np.array([(place.latitude, place.longitude) for place in places]).reshape(-1, 2)
        for places in (one, other)
    )
    north = origins[:, None, 0] - targets[:, 0]
    east = (origins[:, None, 1] - targets[:, 1] + 180) % 360 - 180
    return _KM_PER_DEGREE * np.hypot(north, east * np.cos(np.radians(origins[:, None, 0])))


def language_of(sentences: Sequence[Words]) -> str:
    """Returns the commonest language of the foreign sentences, or English if there are none."""
    languages = Counter(words.language for words in sentences if words.language != "en")
    return max(languages, key=languages.__getitem__, default="en")


def _equal(labels: Sequence[object]) -> Flags:
    numbers = numbered(labels)
    return numbers[:, None] == numbers


class Surroundings:
    """This counts where other articles are set: those of one outlet, or of the whole batch."""

    def __init__(self) -> None:
        self._weights: Counter[Place] = Counter()
        self._countries: Counter[str] = Counter()
        self._regions: Counter[tuple[str, str | None]] = Counter()

    def add(self, place: Place, weight: float) -> None:
        """Notes an article's place. A weight below zero takes it back."""
        self._weights[place] += weight  # type: ignore[assignment]
        self._countries[place.country_code] += weight  # type: ignore[assignment]
        self._regions[place.country_code, place.region] += weight  # type: ignore[assignment]

    def area_shares(self, places: Sequence[Place], doubt: float) -> Iterator[Floats]:
        """Yields the shares of articles that have a place, and in each country and region.

        The shares are damped as if there were `doubt` more articles.
        """
        total = self._countries.total()
        yield np.full(len(places), total / (total + doubt))
        yield np.array([self._countries[place.country_code] for place in places]) / (total + doubt)
        regions = [
            self._regions[place.country_code, place.region] * bool(place.region) for place in places
        ]
        yield np.array(regions) / (total + doubt)

    def near_shares(self, places: Sequence[Place]) -> Iterator[Floats]:
        """Yields the share of the commonest towns and counties near each place, at two reaches."""
        towns = [
            (place, weight)
            for place, weight in self._weights.most_common(50)
            if place.level in _LEVELS[:2]
        ]
        distances = kilometres(places, [place for place, _ in towns])
        weights = np.array([weight for _, weight in towns])
        for reach in (2 * _NEAR_KM, 6 * _NEAR_KM):
            yield (distances < reach) @ weights / (weights.sum() + 0.5)


class Candidates:
    """These are the places that an article's names can mean, and how each fits the rest."""

    def __init__(self, read: Read) -> None:
        written = {spelling(name.text): name.text for name in read.place_names}
        self._first_forms: dict[str, str] = {}
        if (language := language_of(read.page.sentences)) == "en":
            places_of = {name: places_named(text) for name, text in written.items()}
        else:
            # The libraries for other languages are slow to import.
            from escr_jax.places.foreign_articles import meanings_in_article

            places_of, self._first_forms = meanings_in_article(written, language)
        counts = Counter(self.name_of(name.text) for name in read.place_names)
        tied = {self.name_of(claim.value) for report in read.reports for claim in report.names[:3]}
        ranked = sorted(counts, key=lambda name: (name not in tied, -counts[name], name))
        self.names = [name for name in ranked if places_of[name]][:_MOST_NAMES]
        meanings = [(n, *one) for n, name in enumerate(self.names) for one in places_of[name]]
        self.places = [place for _, place, _ in meanings]
        self.name: Ints = np.array([n for n, _, _ in meanings], int)
        if meanings:
            is_other = np.array([is_other for _, _, is_other in meanings])
            self._lay_out(is_other)
            self._fit = np.array([*self._alone(read, counts, is_other), *self._among_names(read)])
            holds = (self._relations["in region"] | self._relations["in country"]).T
            finer = self._by_name(holds * self._prior * ~self._same_name)
            supports = map(self._support, ("near", "in region", "in country"))
            self._name_fits = np.array([*supports, finer])  # [4, C, N]
            del self._relations, self._same_name  # A batch's would fill the memory.

    def name_of(self, text: str) -> str:
        """Returns the spelling that stands for a name, and for its other forms in the article."""
        return self._first_forms.get(spelling(text), spelling(text))

    def _lay_out(self, is_other: Flags) -> None:
        places = self.places
        self._level = {level: np.array([p.level == level for p in places]) for level in _LEVELS}
        self._population = np.array([place.population + 100.0 for place in places])
        size = (
            self._population**0.7
            * np.where(is_other, 0.3, 1)
            * np.where(self._level["county"], 0.2, 1)
        )
        self._prior = size / np.bincount(self.name, size)[self.name]
        self._same_name = self.name[:, None] == self.name
        same_country = _equal([p.country_code for p in places])
        same_region = _equal([(p.country_code, p.region or n) for n, p in enumerate(places)])
        same_county = same_region & _equal([p.county or n for n, p in enumerate(places)])
        small = self._level["town"] | self._level["county"]
        # Each is [C, C]: how the second bears on the first.
        self._relations = {
            "near": (kilometres(places, places) < _NEAR_KM) & small & small[:, None],
            "same region": same_region & small,
            "same country": same_country & ~self._level["country"],
            "in county": same_county & self._level["county"],
            "in region": same_region & self._level["region"],
            "in country": same_country & self._level["country"],
        }

    def _by_name(self, values: Floats) -> Floats:
        """Returns the largest value among the places of each name. [C, C] -> [C, N]."""
        return np.maximum.reduceat(values, np.searchsorted(self.name, range(len(self.names))), 1)

    def _support(self, relation: str) -> Floats:
        """Returns how well each other name fits each candidate. [C, N]."""
        return self._by_name(
            (self._relations[relation] & ~self._same_name) * (0.3 + 0.7 * self._prior)
        )

    def _shortfall(self, values: Floats) -> Floats:
        """Returns how far each candidate falls short of the best of its name."""
        return values - self._by_name(values[None])[0, self.name]

    def _alone(self, read: Read, counts: Counter[str], is_other: Flags) -> Iterator[Any]:
        """Yields the features that a candidate has whatever the article's other names are."""
        yield from self._level.values()
        yield from (
            np.log(self._population),
            self._shortfall(np.log(self._population)),
            self._prior,
            is_other,
        )
        yield self._shortfall(np.log(self._population) * self._level["town"]) * self._level["town"]
        for level in ("town", "region", "country"):
            yield (self._same_name & self._level[level]) @ self._prior
        datelines = {self.name_of(name.text) for name in read.place_names if name.in_dateline}
        for of_name in (
            [np.log(counts[name]) for name in self.names],
            [name in datelines for name in self.names],
            [bool(word_classes(name)) for name in self.names],
            [len(name) < 4 for name in self.names],
        ):
            yield np.array(of_name)[self.name]
        yield np.array([place.country_code == "US" for place in self.places])

    def _among_names(self, read: Read) -> Iterator[Any]:
        """Yields how each candidate fits the other places and peoples that the article names."""
        supports = {relation: self._support(relation) for relation in self._relations}
        for support in supports.values():
            yield np.log1p(support.sum(1))
            yield self._shortfall(np.log1p(support.sum(1)))
        for level in ("region", "country"):  # The article names another one, and not its own.
            named = (~self._same_name & self._level[level]) @ self._prior
            yield named.clip(max=1) * (supports[f"in {level}"].sum(1) == 0)
        number = {name: n for n, name in enumerate(self.names)}
        follows = np.zeros((len(self.names), len(self.names)), bool)
        for name in read.place_names:
            pair = tuple(
                number.get(self.name_of(text or "")) for text in (name.text, name.qualifier)
            )
            if None not in pair:
                follows[pair] = True
        holds = sum(supports[r] for r in ("near", "in county", "in region", "in country")) > 0
        yield (follows[self.name] & holds).any(1)
        yield follows[self.name].any(1) & ~(follows[self.name] & holds).any(1)
        yield follows.sum(0)[self.name] > 0
        words = {word for forms in read.glossed_sentences for word in forms if word[0].isupper()}
        peoples = set(filter(None, map(country_of_people, words)))
        of_people = np.array([place.country_code in peoples for place in self.places])
        yield from (of_people, ~of_people * bool(peoples))

    def in_surroundings(self, outlet: Surroundings, batch: Surroundings) -> list[Floats]:
        """Returns the features of how each candidate fits where other articles are set."""
        if not self.places:
            return []
        outlet_shares = [*outlet.area_shares(self.places, 0.5), *outlet.near_shares(self.places)]
        shortfalls = map(self._shortfall, outlet_shares[2:])
        return [*outlet_shares, *shortfalls, *batch.area_shares(self.places, 20)]

    def features(self, report: Report, surroundings: Sequence[Floats]) -> tuple[Ints, Floats]:
        """Returns the candidates that are worth judging for a report, and their features [C, F]."""
        ties = np.zeros(len(self.names))
        for claim in reversed(report.names):
            if (name := self.name_of(claim.value)) in self.names:
                ties[self.names.index(name)] = claim.weight
        tie = ties[self.name]
        promise = (tie + 0.01 * report.is_main) * (0.05 + self._prior) if self.places else tie
        judged_count = min(np.count_nonzero(promise), MOST_CANDIDATES)
        rows = np.argsort(-promise, kind="stable")[:judged_count]
        if not len(rows):
            return rows, np.zeros((0, FEATURES), np.float32)
        strongest = max((claim.weight for claim in report.names), default=0)
        columns = [
            *self._fit,
            *(tie, np.log(tie + 0.01), tie - strongest, np.full(len(tie), report.main)),
            *(self._name_fits * ties).max(2),
            *surroundings,
        ]
        return rows, np.array(columns, np.float32).T[rows]
