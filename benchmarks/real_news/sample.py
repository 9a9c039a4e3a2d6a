"""Full-length articles to time a run on: those of the dev periods, the latest first.

python -m benchmarks.real_news.sample NEWS_CLONE OUTPUT.jsonl
"""

import argparse
import json
from pathlib import Path

from benchmarks.real_news.articles import news_articles
from escr_jax.formats.files import write_file
from escr_jax.formats.records import json_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", type=Path)
    parser.add_argument("output", type=Path)
    flags = parser.parse_args()
    files = sorted((Path(__file__).parent / "dev").glob("*.json"), reverse=True)
    periods = (news_articles(flags.news, json.loads(f.read_text())["articles"]) for f in files)
    write_file(flags.output, json_lines(article for period in periods for article in period))


if __name__ == "__main__":
    main()
