"""Draw protest and violence articles, to be labelled by labelling.md, and take in the answers.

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
_EACH, _LEAST_WORDS, _LEAD, _LONGEST = 300, 3, 500, 7000


def _drawn(clone: Path) -> list[Row]:
    allowed = [
        a
        for a in news_articles(clone)
        if a["date"][4:5] == "-" and ALLOWED[0] <= a["date"] <= ALLOWED[1]
    ]
    drawn: dict[str, Row] = {}
    for words in _SUBJECTS:
        pattern = re.compile(rf"\b(?:{'|'.join(words.split())})\b", re.IGNORECASE)
        fitting = [
            a
            for a in allowed
            if a["id"] not in drawn and len(a["text"]) < _LONGEST
            if pattern.search(a["title"] + a["text"][:_LEAD])
            if len(pattern.findall(a["text"])) >= _LEAST_WORDS
        ]
        random.Random(0).shuffle(fitting)
        drawn |= {a["id"]: a for a in fitting[:_EACH]}
    return sorted(drawn.values(), key=lambda a: (a["date"], a["id"]))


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
                for cluster, own in enumerate(clusters.split("|"))
                for k in own.split()
            ]
            print(json.dumps({"id": article["id"], "sentences": sorted(sentences)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
