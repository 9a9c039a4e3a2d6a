"""Writes full-length articles to time a run on: those of the dev periods, the latest first.

python -m benchmarks.real_news.sample NEWS_CLONE OUTPUT.jsonl
"""

import argparse
from pathlib import Path

from benchmarks.real_news.articles import dev_periods
from escr_jax.formats.files import write_file
from escr_jax.formats.records import json_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", type=Path)
    parser.add_argument("output", type=Path)
    flags = parser.parse_args()
    periods = (articles for *_, articles in dev_periods(flags.news))
    write_file(flags.output, json_lines(article for period in periods for article in period))


if __name__ == "__main__":
    main()
