"""Scores whether a part of a translation is put with its English original.

The articles are the dev half of NTREX (Federmann et al. 2022), which people translated. The other
half is held out. NTREX gives no dates, so the articles have none.

An original is whole, and its first line is its title. A translation has no title. Its text is the
first line and a random half of the others, and at least three lines. Every language keeps the same
lines, and English cut in this way shows what the cut alone costs. Each share is in percent.

    same_story       The translation is in its original's story.
    stories          So many stories hold an original.
    stories_alone    The originals give so many stories when they are run alone.
    all_stories      There are so many stories in all.
    same_event       The two have the same main event. Two that have none do not count as a match.
    if_original_has  The same holds of the pairs whose original has a main event.
    skipped          The model skipped so many articles. Their pairs count as apart.
"""

import random
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from benchmarks.clones import read_files
from benchmarks.coded_events.mixed_day import REPOSITORY, dev_articles
from benchmarks.coded_events.tallies import share, with_interval
from benchmarks.languages.pairs import ENGLISH, Pair, are_together, article_id, groups_of
from benchmarks.real_news.articles import Row

_COMMIT = "8561f6a622db9edad1217683e5c83daefd8bb2bf"
_IDS_FILE = "DOCUMENT_IDS.tsv"
_FILE_ENDINGS = {
    ENGLISH: "src.eng",
    "es": "ref.spa",
    "pt": "ref.por",
    "fr": "ref.fra",
    "de": "ref.deu",
    "ru": "ref.rus",
    "ar": "ref.arb",
    "hi": "ref.hin",
}
LANGUAGES = tuple(_FILE_ENDINGS)
_FEWEST_LINES = 3
Lines = Mapping[str, Sequence[str]]  # These are the lines of each article, by its name in NTREX.


def load(clone: Path, language: str) -> Lines:
    """Returns the dev articles in one language."""
    text_file = f"NTREX-128/newstest2019-{_FILE_ENDINGS[language]}.txt"
    files = read_files(REPOSITORY, _COMMIT, clone, lambda path: path in (_IDS_FILE, text_file))
    articles = dev_articles(files[_IDS_FILE].decode(), files[text_file].decode())
    return {article["id"]: article["text"].split("\n") for article in articles}


def originals(english: Lines) -> list[Row]:
    """Returns the whole English articles, with their titles."""
    return [
        {"id": article_id(name, ENGLISH), "title": title, "text": "\n".join(lines)}
        for name, (title, *lines) in english.items()
    ]


def cut_translations(translations: Lines, language: str) -> list[Row]:
    """Returns the translations, each cut to some of its lines."""
    return [
        {"id": _cut_id(name, language), "text": "\n".join(_some_lines(name, lines))}
        for name, lines in translations.items()
    ]


def pairs(names: Iterable[str], language: str) -> list[Pair]:
    """Returns the ids of each original and of its cut translation."""
    return [(article_id(name, ENGLISH), _cut_id(name, language)) for name in names]


def _cut_id(name: str, language: str) -> str:
    return article_id(f"{name}/cut", language)


def _some_lines(name: str, lines: Sequence[str]) -> list[str]:
    """Returns the lines that are kept, in their order. The article's name seeds the draw."""
    later = range(1, len(lines))
    count = min(len(later), max(len(later) // 2, _FEWEST_LINES - 1))
    return [lines[n] for n in (0, *sorted(random.Random(name).sample(later, count)))]


def cells(scored_pairs: Sequence[Pair], prediction: Row, originals_alone: Row) -> dict[str, str]:
    """Returns the scores of a prediction on the originals together with their translations."""
    stories, events = groups_of(prediction, "story"), groups_of(prediction, "event")
    same_story = [(pair, are_together(pair, stories)) for pair in scored_pairs]
    same_event = [(pair, are_together(pair, events)) for pair in scored_pairs]
    if_original_has = [(pair, holds) for pair, holds in same_event if pair[0] in events]
    stories_of_originals = {stories[first] for first, _ in scored_pairs if first in stories}
    return {
        "pairs": str(len(scored_pairs)),
        "same_story": with_interval(share(same_story)),
        "stories": str(len(stories_of_originals)),
        "stories_alone": str(len(set(groups_of(originals_alone, "story").values()))),
        "all_stories": str(len(set(stories.values()))),
        "same_event": with_interval(share(same_event)),
        "if_original_has": with_interval(share(if_original_has)),
        "skipped": str(len(prediction["skipped"])),
    }
