"""Draws a source's articles, and writes them as sheets to be labelled by labelling.md.

python -m benchmarks.reports.draw SOURCE CLONE FOLDER

Each batch gets sheets of 30 articles in FOLDER, and a JSON file that `answers.py` reads.
"""

import datetime
import json
import random
import re
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from benchmarks.real_news.articles import Row
from benchmarks.reports.sources import SHOOTINGS_FOR_LINKING, labelled_text, training_articles
from escr_jax.text.sentences import split_sentences

_WORDS_READ, _ARTICLES_A_SHEET = 400, 30
# These protests are kept unlabelled, so that a list of them can check the reader.
_HELD_OUT = re.compile(r"Ferguson|Baltimore|Freddie Gray|Michael Brown")
_INCIDENT = re.compile(
    r"\b(kill(s|ed)|dead|die[sd]?|death toll|bomb\w*|blasts?|explosion|air ?strikes?|missiles?"
    r"|clash\w*|protest\w*|riot\w*|on strike|walkout|quake|earthquake|flood\w*|hurricane|typhoon"
    r"|tornado\w*|\w*fires?|crash\w*|derail\w*|sinks|capsiz\w*|kidnap\w*|hostages?|outbreak|ebola"
    r"|coup|arrest\w*|stabb\w*|attacks?|troops|offensive|evacuat\w*|rebels|militants)\b",
    re.IGNORECASE,
)
_ABROAD = re.compile(
    r"\b(Afghan|Bangladesh|Belgi|Brazil|Brit|Canad|Chin[ae]|Egypt|France|Gaza|German|Gree[ck]"
    r"|Hong Kong|India\b|Indonesia|Iran|Iraq|Israel|Ital|Japan|Kenya|Korea|Liberia|Libya|London"
    r"|Malaysia|Mexic|Myanmar|Nepal|Nigeria|Pakistan|Paris|Philippine|Russia|Saudi|Somali|Spain"
    r"|Sudan|Syria|Thai|Turk|Ukrain|Venezuela|Yemen)"
)
# Reports in which the dead must be added up: an attacker died too, or a victim died later.
_HARD_TOLL = re.compile(r"suicide|himself|self-inflicted|\b(died|dies|bodies|double|triple)\b")


def _sample(articles: list[Row], count: int) -> list[Row]:
    drawn = random.Random(0).sample(articles, min(count, len(articles)))
    return sorted(drawn, key=lambda article: (article["date"], article["id"]))


def _news_batches(articles: list[Row]) -> dict[str, list[Row]]:
    """Returns batches of incidents abroad and at home, and of the training periods' busy days."""
    usable = {
        article["id"]: article
        for article in articles
        if not _HELD_OUT.search(labelled_text(article))
    }
    general: list[Row] = []
    quieter_days: list[Row] = []
    for file in sorted((Path(__file__).parents[1] / "real_news" / "train").glob("*.json")):
        days = defaultdict(list)
        for name in json.loads(file.read_text())["articles"]:
            if name in usable:
                days[usable[name]["date"]].append(usable[name])
        busiest = sorted(days, key=lambda day: -len(days[day]))
        general += _sample([article for day in busiest[:2] for article in days[day]], 20)
        quieter_days += _sample([article for day in busiest[2:6] for article in days[day]], 25)
    drawn = {article["id"] for article in general}
    incidents = [
        article
        for article in usable.values()
        if _INCIDENT.search(article["title"]) and article["id"] not in drawn
    ]
    abroad = [article for article in incidents if _ABROAD.search(labelled_text(article)[:400])]
    at_home = [article for article in incidents if not _ABROAD.search(labelled_text(article)[:400])]
    abroad, at_home = _sample(abroad, 400), _sample(at_home, 200)
    drawn |= {article["id"] for article in abroad + at_home}
    quieter_days = [article for article in quieter_days if article["id"] not in drawn]
    third = len(quieter_days) // 3
    return {
        "general-1": general[: len(general) // 2],
        "general-2": general[len(general) // 2 :],
        "abroad-1": abroad[:200],
        "abroad-2": abroad[200:],
        "home": at_home,
        "general-3": quieter_days[:third],
        "general-4": quieter_days[third : 2 * third],
        "general-5": quieter_days[2 * third :],
    }


def _batches(source: str, articles: list[Row]) -> dict[str, list[Row]]:
    """Returns the articles to be labelled, by the name of their batch."""
    if source == "news":
        return _news_batches(articles)
    if source == "shootings":
        drawn = _sample(articles, 540)
        earlier = [
            article
            for article in articles
            if article["date"] < SHOOTINGS_FOR_LINKING and article not in drawn
        ]
        drawn += _sample(earlier, 540)
        hard = [
            article
            for article in earlier
            if article not in drawn and _HARD_TOLL.search(labelled_text(article)[:1500])
        ]
        drawn += _sample(hard, 360)
        bounds = pairwise((0, 270, 540, 720, 900, 1080, 1200, 1320, 1440))
        return {f"shootings-{n}": drawn[start:end] for n, (start, end) in enumerate(bounds, 1)}
    if source == "muc":
        drawn = _sample([article for article in articles if 1 <= article["incidents"] <= 3], 260)
        others = _sample([article for article in articles if article not in drawn], 240)
        return {"muc": drawn, "muc-2": others[:120], "muc-3": others[120:]}
    return {source: _sample(articles, len(articles))}


def _sentence_spans(article: Row) -> list[tuple[int, int]]:
    """Returns the title's span, and those of the sentences that hold the first 400 words."""
    text = labelled_text(article)
    body_start = len(text) - len(article["text"])
    spans, words_read = [(0, body_start - 1)], 0
    for words in split_sentences(article["text"]):
        spans.append((body_start + words.starts[0], body_start + words.ends[-1]))
        words_read += len(text[slice(*spans[-1])].split())
        if words_read >= _WORDS_READ:
            break
    return spans


def _sheet_lines(number: int, shown: Row) -> list[str]:
    day = datetime.date.fromisoformat(shown["date"])
    lines = [f"## {number} {day:%A} {day}"]
    for k, (start, end) in enumerate(shown["sentences"]):
        if start < end:
            lines.append(" ".join([str(k), *shown["text"][start:end].split()]))
    return lines


def main(source: str, clone: str, folder: str) -> None:
    for name, articles in _batches(source, training_articles(source, Path(clone))).items():
        batch = Path(folder) / name
        batch.mkdir(parents=True, exist_ok=True)
        shown = [
            {"source": source, "id": article["id"], "date": article["date"]}
            | {"text": labelled_text(article), "sentences": _sentence_spans(article)}
            for article in articles
        ]
        (batch / "articles.json").write_text(json.dumps(shown))
        for sheet, first in enumerate(range(0, len(shown), _ARTICLES_A_SHEET), 1):
            numbers = range(first, min(first + _ARTICLES_A_SHEET, len(shown)))
            lines = [line for n in numbers for line in _sheet_lines(n, shown[n])]
            (batch / f"sheet-{sheet}.txt").write_text("\n".join(lines) + "\n")
        print(f"{name}: {len(shown)} articles")


if __name__ == "__main__":
    main(*sys.argv[1:])
