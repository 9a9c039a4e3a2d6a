"""From a path that the user gave to the articles in it."""

from pathlib import Path

from escr_jax.corpus import Article
from escr_jax.formats.articles import parse_articles, split_articles
from escr_jax.formats.ecbplus import is_ecbplus
from escr_jax.formats.files import read_records
from escr_jax.formats.standin import COMPOSITES, read_standin


def read_articles(
    path: Path, split: str | None, *, gold: bool, encoding: str | None = None
) -> list[Article]:
    """A file of articles, or the stand-in articles of ECB+."""
    if is_ecbplus(path):
        splits = [split] if split else COMPOSITES
        return [a for s in splits for part in read_standin(path, s).values() for a in part]
    articles = parse_articles(read_records(path, encoding), gold=gold)
    return split_articles(articles, split) if split else articles
