"""Writes the training data of the `reader` and `events` models: the labels with their articles.

python -m benchmarks.reports.export CLONES FOLDER

CLONES holds news.git, shootings.git, muc.git and wikinews.git. FOLDER then has `reports/` for
the one and `linking/` for the other, `multilingual/` for the multilingual reader and the glossary,
and `texts.jsonl` for the student and the skimmer. They hold the publishers' text, so keep them to
yourself.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.coded_events import shootings
from benchmarks.real_news.articles import Row, news_articles
from benchmarks.real_news.invented import Inventor
from benchmarks.reports.sources import SHOOTINGS_FOR_LINKING, training_articles
from benchmarks.reports.translate import LANGUAGES, originals_in, set_aside, translations_into
from escr_jax.formats.files import write_file
from escr_jax.formats.records import json_lines

_LABELS = Path(__file__).parent / "labels"
_PERIODS_FOLDER = Path(__file__).parents[1] / "real_news" / "train"
# Of the reader's files, these teach places outside the US, and events that look alike.
_ALSO_FOR_EVENTS = ("invented", "abroad", "wikinews", "muc")
_ONE_EVENT_STORIES = ("invented", "wikinews")
_TEMPLATED = {"look_alikes": 5, "crowds": 4, "few": 25, "terse": 25}  # So many of each are used.
# Every report of a templated corpus is labelled, so a large one gives very many pairs.
_SMALL, _TEMPLATED_WEIGHT = 20, 0.1


def _labelled_files(clones: Path) -> Iterator[tuple[str, list[Row]]]:
    """Yields the name of each file of labels, and its labels joined with their articles."""

    @cache
    def articles_of(source: str) -> dict[str, Row]:
        return {
            article["id"]: article
            for article in training_articles(source, clones / f"{source}.git")
        }

    def with_text(labels: Row) -> Row:
        if labels["source"] == "invented":
            return labels | {"source": None}
        article = articles_of(labels["source"])[labels["id"]]
        row = labels | {key: article.get(key) for key in ("title", "date", "source", "url", "text")}
        if labels["source"] == "muc":
            # These were labelled in wrapped lines, so many of their titles are fragments.
            row["events"] = [event | {"title": []} for event in labels["events"]]
        return row

    for file in sorted(_LABELS.glob("*.jsonl")):
        yield (
            file.stem,
            [with_text(json.loads(line)) for line in file.read_text("utf-8").splitlines()],
        )


def _with_story(row: Row) -> Row:
    """Returns the article with its main event as its story, or alone in a story if it has none."""
    story = next((event["slug"] for event in row["events"] if event["main"]), row["id"])
    return row | {"story": story}


def _coded_months(clone: Path) -> dict[str, list[Row]]:
    """Returns the reports of each month's shootings, whose main event is the coders' incident."""
    articles, incidents = shootings.load(str(clone), "train")
    by_id = {article["id"]: article for article in articles}
    months: dict[str, list[Row]] = defaultdict(list)
    for incident in incidents:
        if incident["date"] >= SHOOTINGS_FOR_LINKING:
            place = {
                "spans": [],
                "value": [incident["place"].partition(" (")[0], incident["region"], "US"],
            }
            labels = {
                "story": incident["id"],
                "events": [{"slug": incident["id"], "main": True, "place": place}],
            }
            months[f"shootings-{incident['date'][:7]}"] += [
                by_id[name] | labels for name in incident["articles"]
            ]
    return months


def _period(file: Path, clone: Path) -> list[Row]:
    """Returns a period's articles with its drawn words. A word of no event is linked to nothing."""
    period = json.loads(file.read_text())
    articles = zip(news_articles(clone, period["articles"]), period["stories"], strict=True)
    rows: dict[str, Row] = {
        article["id"]: article | {"story": story, "events": []} for article, story in articles
    }
    for n, (article, start, end, label, *_) in enumerate(period["words"]):
        if label not in ("?", "B"):
            shift = len(rows[article]["title"] or "") + 1
            slug = label.partition("/")[0] if "/" in label else f"no-event-{n}"
            rows[article]["events"].append(
                {"slug": slug, "mentions": [[start + shift, end + shift]]}
            )
    return list(rows.values())


def _templated() -> Iterator[tuple[str, list[Row]]]:
    """Yields corpora of short reports that look alike, and of a hundred reports on one event."""
    for name, rows in Inventor(0).corpora():
        family, _, number = name.partition("-")
        if int(number) < _TEMPLATED[family]:
            # The templates label a stabbing and the death that it caused as two clusters of one
            # event, so only the commonest cluster of each story is kept.
            counts = Counter(
                (row["story"], word[2]) for row in rows for word in row["words"] if word[2]
            )
            commonest = dict(reversed([key for key, _ in counts.most_common()]))
            for row in rows:
                shift, slug = len(row["title"] or "") + 1, commonest.get(row["story"])
                spans = [
                    [start + shift, end + shift]
                    for start, end, label, _ in row.pop("words")
                    if slug and label == slug
                ]
                row["events"] = [{"slug": row["story"], "mentions": spans}] if spans else []
                row["weight"] = _TEMPLATED_WEIGHT if len(rows) > _SMALL else 1
            yield f"templated-{name}", rows


def write_multilingual(reports: Path, folder: Path) -> None:
    """Writes the reader's articles and their translations, without those that are set aside."""
    aside = set(set_aside(originals_in(reports)))
    for file in reports.glob("*.jsonl"):
        rows = map(json.loads, file.read_text("utf-8").splitlines())
        kept = (row for row in rows if f"{file.stem}/{row['id']}" not in aside)
        write_file(folder / file.name, json_lines(kept))
    for language in LANGUAGES:
        kept = (row for key, row in translations_into(language).items() if key not in aside)
        write_file(folder / f"translated-{language}.jsonl", json_lines(kept))


def main(clones: str, folder: str) -> None:
    for_events = _coded_months(Path(clones, "shootings.git"))
    for file in sorted(_PERIODS_FOLDER.glob("*.json"))[1::2]:  # All would take twice as long.
        for_events[f"news-{file.stem}"] = _period(file, Path(clones, "news.git"))
    for_events |= dict(_templated())
    texts = set()
    for name, rows in _labelled_files(Path(clones)):
        texts |= {row["text"] for row in rows}
        write_file(Path(folder, "reports", f"{name}.jsonl"), json_lines(rows))
        if name.startswith(_ALSO_FOR_EVENTS):
            for_events[name] = (
                list(map(_with_story, rows)) if name.startswith(_ONE_EVENT_STORIES) else rows
            )
    write_multilingual(Path(folder, "reports"), Path(folder, "multilingual"))
    for name, rows in for_events.items():
        write_file(Path(folder, "linking", f"{name}.jsonl"), json_lines(rows))
        texts |= {row["text"] for row in rows if not name.startswith("templated")}
    write_file(Path(folder, "texts.jsonl"), json_lines({"text": text} for text in sorted(texts)))


if __name__ == "__main__":
    main(*sys.argv[1:])
