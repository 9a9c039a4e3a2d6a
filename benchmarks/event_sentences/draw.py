"""Draws protest and violence articles, to be labelled by labelling.md, and takes in the answers.

python -m benchmarks.event_sentences.draw CLONE > to-label.txt
python -m benchmarks.event_sentences.draw CLONE ANSWERS... > labels.jsonl
"""

import json
import random
import re
import sys
from pathlib import Path

from benchmarks.real_news.articles import Row, news_articles
from benchmarks.real_news.draw import ALLOWED
from escr_jax.text.sentences import split_sentences

_SUBJECTS = (
    """protest(s|ed|ers|ors|ing)? demonstrat(ors|ions?) riot(s|ers|ing)? march(ed|ers) walkouts?
    sit-in clash(es|ed) unrest loot(ed|ing) tear.gas vigils?""",
    """gunm[ae]n opened.fire shootings? bombings? bombers? explo(sions?|ded) stabb(ed|ing)
    airstrikes? massacre ambush(ed)? shot.dead wounded attackers? shelling""",
)
_ARTICLES_PER_SUBJECT, _LEAST_KEYWORDS, _LEAD_LENGTH, _LONGEST_TEXT = 300, 3, 500, 7000


def _drawn(clone: Path) -> list[Row]:
    """Returns a fixed sample of articles that have a subject's keywords, one of them early on."""
    allowed = [
        article
        for article in news_articles(clone)
        if article["date"][4:5] == "-" and ALLOWED[0] <= article["date"] <= ALLOWED[1]
    ]
    drawn: dict[str, Row] = {}
    for words in _SUBJECTS:
        pattern = re.compile(rf"\b(?:{'|'.join(words.split())})\b", re.IGNORECASE)
        fitting = [
            article
            for article in allowed
            if article["id"] not in drawn and len(article["text"]) < _LONGEST_TEXT
            if pattern.search(article["title"] + article["text"][:_LEAD_LENGTH])
            if len(pattern.findall(article["text"])) >= _LEAST_KEYWORDS
        ]
        random.Random(0).shuffle(fitting)
        drawn |= {article["id"]: article for article in fitting[:_ARTICLES_PER_SUBJECT]}
    return sorted(drawn.values(), key=lambda article: (article["date"], article["id"]))


def _sentences(article: Row) -> list[tuple[int, int]]:
    return [(words.starts[0], words.ends[-1]) for words in split_sentences(article["text"])]


def main(clone: str, *answers: str) -> None:
    articles = _drawn(Path(clone))
    if not answers:
        for n, article in enumerate(articles):
            print(f"## A{n} {article['date']} {article['title']}")
            for k, (start, end) in enumerate(_sentences(article), 1):
                print(f"{k}:", *article["text"][start:end].split())
    for file in answers:
        for number, clusters in re.findall(r"^A(\d+):(.*)", Path(file).read_text(), re.MULTILINE):
            spans = _sentences(article := articles[int(number)])
            sentences = [
                [int(k), *spans[int(k) - 1], cluster]
                for cluster, sentence_numbers in enumerate(clusters.split("|"))
                for k in sentence_numbers.split()
            ]
            print(json.dumps({"id": article["id"], "sentences": sorted(sentences)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
