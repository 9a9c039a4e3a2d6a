"""Stores pair scores with their gold labels, so that experiments never rerun an encoder."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from escr_jax.arrays import Floats, Pairs
from escr_jax.formats.files import check_format, write_file
from escr_jax.formats.records import json_lines, read_records

FORMAT = 1


@dataclass(frozen=True)
class ScoredArticle:
    name: str
    part: str  # "real" or "composite" for ECB+, else "articles"
    labels: tuple[int, ...]
    pairs: Pairs

    def gold(self) -> Floats:
        """Returns, for each pair, whether it is coreferent."""
        labels = np.array(self.labels)
        return labels[self.pairs.first] == labels[self.pairs.second]


def scores_path(workdir: Path, split: str) -> Path:
    return workdir / f"pair-scores-{split}.jsonl"


def write_scores(path: Path, articles: list[ScoredArticle]) -> None:
    records = [
        {
            "format": FORMAT,
            "name": article.name,
            "part": article.part,
            "labels": article.labels,
            "probabilities": article.pairs.probability.tolist(),  # of all i < j, row by row
        }
        for article in articles
    ]
    write_file(path, json_lines(records))


def read_scores(path: Path) -> list[ScoredArticle]:
    articles = []
    for record in read_records(path):
        fields = record.fields
        check_format(path, fields.get("format"), FORMAT)
        try:
            size = len(fields["labels"])
            first, second = np.triu_indices(size, 1)
            scores = np.array(fields["probabilities"], np.float32).reshape(first.shape)
            pairs = Pairs(size, first, second, scores)
            articles.append(ScoredArticle(fields["name"], fields["part"], fields["labels"], pairs))
        except (KeyError, TypeError, ValueError):
            raise record.fault("the pair scores are damaged. Delete the file to redo it.") from None
    return articles
