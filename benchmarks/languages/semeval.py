"""Scores "same story" against people's ratings of pairs of real articles.

The pairs are the sample of SemEval-2022 Task 8 (Chen et al.) that Xu et al. (2022) published with
their system, and serve for dev only. `Overall` is the mean of ratings from 1 (very similar) to 4
(very dissimilar). A text starts with its title and has no date. A long one was cut to its first 200
and last 56 tokens, on one line. A few are garbled, or are a site's error page.

The sample also holds machine translations, which are left out. Those into another language have a
suffix on their ids. Those into English and back have none, but can nearly always be told by their
form: a crawled text has a line break after its title, or starts with a space if it was cut.

    very_similar      So many percent of the pairs rated under 1.5 are in one story.
    somewhat_similar  The same holds of the other pairs rated under 2.5.
    dissimilar        The same holds of the rest.
    precision, recall, f1   These score "in one story" against a rating under 2.5.
    correlation       This is the point-biserial correlation, and is positive for agreement.
    skipped           So many pairs are not scored, because the model skipped an article.
"""

import csv
import io
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import StatisticsError, correlation
from typing import NamedTuple

from benchmarks.clones import read_files
from benchmarks.coded_events.tallies import NO_VALUE, f1, share, with_interval
from benchmarks.languages.pairs import Pair, are_together, article_id, groups_of
from benchmarks.real_news.articles import Row

REPOSITORY = "GeekDream-x/SemEval2022-Task8-TonyX"
LANGUAGES = ("en", "es", "fr", "de", "ar", "pl", "tr")
_TREE = "4281dc9eda053d6e1fc55185fca3d559d1cd294c:data"
_ROW_NUMBER = "Unnamed: 0"
_VERY_SIMILAR, _SIMILAR = 1.5, 2.5  # A pair's rating must be under these.


class RatedPair(NamedTuple):
    ids: Pair
    texts: tuple[str, str]
    rating: float


class Outcome(NamedTuple):
    rating: float
    is_one_story: bool


def load(clone: Path, most: int) -> dict[tuple[str, str], list[RatedPair]]:
    """Returns a seeded sample of at most so many pairs for each pair of languages."""
    files = read_files(REPOSITORY, _TREE, clone, lambda path: path.endswith(".csv"))
    return sampled_pairs([content.decode() for content in files.values()], most)


def sampled_pairs(tables: Iterable[str], most: int) -> dict[tuple[str, str], list[RatedPair]]:
    """Returns what `load` does, given the text of the CSV files."""
    rows = [row for table in tables for row in csv.DictReader(io.StringIO(table, newline=""))]
    by_languages: dict[tuple[str, str], dict[str, RatedPair]] = defaultdict(dict)
    # A pair's own row comes before that of its translation into English and back.
    for row in sorted(filter(_is_as_crawled, rows), key=lambda row: int(row[_ROW_NUMBER])):
        first, second = row["pair_id"].split("_")
        ids = article_id(first, row["lang1"]), article_id(second, row["lang2"])
        pair = RatedPair(ids, (row["text1"], row["text2"]), float(row["Overall"]))
        by_languages[row["lang1"], row["lang2"]].setdefault(row["pair_id"], pair)
    return {
        languages: random.Random(0).sample(list(pairs.values()), min(most, len(pairs)))
        for languages, pairs in sorted(by_languages.items())
    }


def _is_as_crawled(row: Row) -> bool:
    has_no_suffix = re.fullmatch(r"\d+_\d+", row["pair_id"]) is not None
    texts = row["text1"], row["text2"]
    return has_no_suffix and all(text.startswith(" ") or "\n" in text for text in texts)


def articles(pairs: Sequence[RatedPair]) -> list[Row]:
    """Returns each article of these pairs once."""
    texts = {doc: text for pair in pairs for doc, text in zip(pair.ids, pair.texts, strict=True)}
    return [{"id": doc, "text": text.strip()} for doc, text in texts.items()]


def outcomes(pairs: Sequence[RatedPair], prediction: Row) -> list[Outcome]:
    """Returns the outcome of each pair of which the model skipped neither article."""
    stories = groups_of(prediction, "story")
    skipped = {entry["doc"] for entry in prediction["skipped"]}
    return [
        Outcome(pair.rating, are_together(pair.ids, stories))
        for pair in pairs
        if skipped.isdisjoint(pair.ids)
    ]


def cells(scored: Sequence[Outcome], pair_count: int) -> dict[str, str]:
    """Returns the scores of some outcomes, which are what is left of `pair_count` pairs."""
    bands: dict[str, list[bool]] = {"very_similar": [], "somewhat_similar": [], "dissimilar": []}
    for rating, is_one_story in scored:
        similar_band = "very_similar" if rating < _VERY_SIMILAR else "somewhat_similar"
        bands[similar_band if rating < _SIMILAR else "dissimilar"].append(is_one_story)
    recalls = [(n, pair.is_one_story) for n, pair in enumerate(scored) if pair.rating < _SIMILAR]
    precisions = [(n, pair.rating < _SIMILAR) for n, pair in enumerate(scored) if pair.is_one_story]
    return {
        "pairs": str(len(scored)),
        **{band: _share_of(values) for band, values in bands.items()},
        "precision": with_interval(share(precisions)),
        "recall": with_interval(share(recalls)),
        "f1": with_interval(f1(recalls, precisions)),
        "correlation": _correlation(scored),
        "skipped": str(pair_count - len(scored)),
    }


def _share_of(values: Sequence[bool]) -> str:
    return f"{100 * sum(values) / len(values):.1f} of {len(values)}" if values else NO_VALUE


def _correlation(scored: Sequence[Outcome]) -> str:
    similarities = [-pair.rating for pair in scored]
    try:
        return f"{correlation(similarities, [float(pair.is_one_story) for pair in scored]):.2f}"
    except StatisticsError:  # There are too few pairs, or all are alike.
        return NO_VALUE
