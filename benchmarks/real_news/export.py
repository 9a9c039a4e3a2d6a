"""Writes the training data of the `news` model: the labelled periods, and invented corpora.

python -m benchmarks.real_news.export CLONE FOLDER

The folder then holds the publishers' text: keep it to yourself.
"""

import json
import sys
from pathlib import Path

from benchmarks.real_news.articles import STATUSES, Row, news_articles
from benchmarks.real_news.furnished import furnished
from benchmarks.real_news.invented import Inventor
from escr_jax.formats.files import write_file
from escr_jax.formats.records import json_lines

_TRAIN = Path(__file__).parent / "train"
# Every word of an invented corpus is labelled, so a large one gives very many pairs.
_LARGE, _LARGE_WEIGHT, _SMALL_WEIGHT = 20, 0.12, 2.0
# So many periods each form one corpus with a later period, so that years lie between reports.
_JOINED = 8


def _period(file: Path, clone: Path, recalled: dict[str, str]) -> list[Row]:
    """Returns a period's articles with their labelled words and page furniture.

    `recalled` maps the names that an event has in different periods to a single name.
    """
    period = json.loads(file.read_text())
    rows: dict[str, Row] = {
        row["id"]: row | {"story": f"{file.stem}:{story}", "words": [], "furniture": []}
        for row, story in zip(
            news_articles(clone, period["articles"]), period["stories"], strict=True
        )
    }
    for name, start, end, label, *status in period["words"] + period["sentences"]:
        if label != "?":
            rows[name]["furniture"].append([start, end, label == "B"])
        if status:
            slug, _, aspect = f"{file.stem}:{label}".partition("/")
            event = f"{recalled.get(slug, slug)}/{aspect}" if aspect else None
            rows[name]["words"].append([start, end, event, STATUSES[status[0]]])
    return list(rows.values())


def main(clone: str, folder: str) -> None:
    lines = (_TRAIN / "recalled.txt").read_text().splitlines()
    recalled = {entry: line.split()[0] for line in lines for entry in line.split()}
    files = sorted(_TRAIN.glob("*.json"))
    periods = {file.stem: _period(file, Path(clone), recalled) for file in files}
    articles = [row for rows in periods.values() for row in rows]
    names, inventor = list(periods), Inventor(0)
    for early, late in zip(names[:_JOINED], names[_JOINED:], strict=False):
        periods[f"{early}+{late}"] = periods.pop(early) + periods.pop(late)
    for name, rows in inventor.corpora():
        weight = _LARGE_WEIGHT if len(rows) > _LARGE else _SMALL_WEIGHT
        for row in rows:
            row |= {"weight": weight, "furniture": [[0, len(row["text"]), False]]}
        periods[name] = rows
    for name, rows in (periods | dict(furnished(articles, inventor))).items():
        write_file(Path(folder) / f"{name}.jsonl", json_lines(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
