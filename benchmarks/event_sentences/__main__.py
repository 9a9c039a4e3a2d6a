"""Writes the labelled articles: python -m benchmarks.event_sentences CLONE FOLDER

The folder then holds the publishers' text: keep it to yourself.
"""

import sys
from pathlib import Path

from benchmarks.real_news.articles import news_articles
from escr_jax.formats.files import write_file
from escr_jax.formats.records import json_lines, read_records
from escr_jax.grouping import group

_SPLITS = {"2017": "dev", "2018": "test"}  # Splitting by year keeps most stories on one side.


def main(clone: str, folder: str) -> None:
    labels = [record.fields for record in read_records(Path(__file__).with_name("labels.jsonl"))]
    labels = [labelled for labelled in labels if len(labelled["sentences"]) > 1]
    articles, records = news_articles(Path(clone), [labelled["id"] for labelled in labels]), []
    for article, labelled in zip(articles, labels, strict=True):
        numbers, starts, ends, clusters = zip(*labelled["sentences"], strict=True)
        texts = [article["text"][start:end] for start, end in zip(starts, ends, strict=True)]
        record = {"id": labelled["id"], "sentences": texts, "sentence_no": numbers}
        records.append(record | {"event_clusters": group(numbers, clusters)})
    splits = [_SPLITS.get(article["date"][:4], "train") for article in articles]
    for split, part in zip(dict.fromkeys(splits), group(records, splits), strict=True):
        write_file(Path(folder, f"{split}-news.jsonl"), json_lines(part))


if __name__ == "__main__":
    main(*sys.argv[1:])
