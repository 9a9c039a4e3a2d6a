"""Reads the articles that may be labelled from clones, as they are not ours to commit."""

import csv
import datetime
import io
import re
import subprocess
from pathlib import Path

from benchmarks.coded_events import muc, shootings
from benchmarks.real_news.articles import Row, news_articles
from benchmarks.real_news.draw import ALLOWED

REPOSITORIES = {
    "shootings": "cltl/LongTailQATask",
    "muc": "xinyadu/gtt",
    "wikinews": "vanatteveldt/wikinews",
    "news": "ramybaly/Article-Bias-Prediction",
}
# Few reports from this day on are labelled, so they show how the reader does on new text.
SHOOTINGS_FOR_LINKING = "2016-06-01"
_WIKINEWS_FOLDER = "347254178bf343f3801aac1d03c41cc09c35decb:data"
_DEV_MONTHS = ("2019-08", "2020-01")  # Wikinews reports the events of these dev periods too.


def training_articles(source: str, clone: Path) -> list[Row]:
    """Returns those articles of a source on which a model may be trained."""
    if source == "shootings":
        return shootings.load(str(clone), "train")[0]
    if source == "muc":
        return _muc_articles(clone)
    if source == "wikinews":
        return _wikinews_articles(clone)
    return [
        article
        for article in news_articles(clone)
        if article["date"][4:5] == "-" and ALLOWED[0] <= article["date"] <= ALLOWED[1]
    ]


def labelled_text(article: Row) -> str:
    """Returns the text in which the labels' offsets count: the title, a line break and the body."""
    return f"{article.get('title') or ''}\n{article['text']}"


def _muc_articles(clone: Path) -> list[Row]:
    texts, templates = muc.messages(str(clone), "train")
    articles = []
    for name, text in texts.items():
        dateline = re.search(muc.DAY, text[:120])
        if int(name[-4:]) <= muc.LAST_TRAIN and dateline:
            try:
                day = datetime.datetime.strptime(dateline[0], "%d %b %y").date()
            except ValueError:
                continue
            incidents = sum(slots.get("4", "*") != "*" for slots in templates[name])
            articles.append(
                {"id": name, "date": day.isoformat(), "text": text.strip(), "incidents": incidents}
            )
    return articles


def _wikinews_articles(clone: Path) -> list[Row]:
    articles = []
    for year in (2019, 2020):
        show = ["git", "-C", str(clone), "show", f"{_WIKINEWS_FOLDER}/wikinews_{year}.csv"]
        table = csv.DictReader(io.StringIO(subprocess.check_output(show).decode()))
        articles += [row | {"id": f"wikinews-{year}-{n}"} for n, row in enumerate(table)]
    return [article for article in articles if not article["date"].startswith(_DEV_MONTHS)]
