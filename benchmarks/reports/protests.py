"""Writes 60 articles on the protests in Ferguson and Baltimore, none of which has any labels.

python -m benchmarks.reports.protests NEWS_CLONE > protests.jsonl
escr-predict --input=protests.jsonl --kind=protest,riot --events=protests.csv
"""

import json
import re
import sys
from pathlib import Path

from benchmarks.reports.sources import training_articles
from escr_jax.formats.records import json_lines

_TOWNS, _UNREST = re.compile("Ferguson|Baltimore"), re.compile("protest|riot|unrest", re.IGNORECASE)
# The articles that name the two towns most often in their first so many characters are taken.
_OPENING = 3000


def _labelled_ids() -> set[str]:
    """Returns the articles that have labelled reports, or are in a labelled period."""
    folder = Path(__file__).parent
    periods = (json.loads(file.read_bytes()) for file in folder.glob("../real_news/train/*.json"))
    lines = (
        line for file in folder.glob("labels/*.jsonl") for line in file.read_bytes().splitlines()
    )
    in_periods = {name for period in periods for name in period["articles"]}
    return in_periods | {json.loads(line)["id"] for line in lines}


def main(clone: str) -> None:
    labelled = _labelled_ids()
    articles = [
        article
        for article in training_articles("news", Path(clone))
        if article["date"][:4] in ("2014", "2015") and article["id"] not in labelled
        if _UNREST.search(article["text"])
    ]
    articles.sort(key=lambda article: -len(_TOWNS.findall(article["text"][:_OPENING])))
    print(json_lines(articles[:60]), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
