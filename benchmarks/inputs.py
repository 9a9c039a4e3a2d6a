"""Inputs for `benchmarks.corpus`, made from Reuters: python -m benchmarks.inputs CORPUS FOLDER

three.jsonl   three short articles
long.jsonl    10,000 articles of 1,000 words
copies.jsonl  20,000 copies of one sentence
story.jsonl   2,000 different articles on one story
"""

import argparse
import random
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from escr_jax.formats.files import write_file
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.formats.records import json_lines
from escr_jax.text.lemmas import word_classes
from escr_jax.text.sentences import split_sentences

STORY = "Pennzoil"  # its lawsuit against Texaco
_WORD = re.compile(r"[A-Z][a-z]{3,}")


def sentences_of(corpus: Path) -> list[list[str]]:
    texts = (document.text for document in read_documents(corpus, Reading()).documents)
    return [
        [" ".join(text[w.starts[0] : w.ends[-1]].split()) for w in split_sentences(text)]
        for text in texts
    ]


def renamed(articles: Sequence[list[str]], chance: random.Random) -> Iterator[list[str]]:
    """Without end. Each pass over them swaps the names and digits, to make new stories."""
    capitalised = {word for own in articles for s in own for word in _WORD.findall(s)}
    names = sorted(word for word in capitalised if not word_classes(word))
    while True:
        swapped = dict(zip(names, chance.sample(names, len(names)), strict=True))
        digits = str.maketrans("0123456789", "".join(chance.sample("0123456789", 10)))
        for own in chance.sample(articles, len(articles)):
            parts = (re.split(f"({_WORD.pattern})", s.translate(digits)) for s in own)
            yield ["".join(swapped.get(part) or part for part in each) for each in parts]


def long_articles(articles: Sequence[list[str]], chance: random.Random) -> Iterator[str]:
    """Articles joined up."""
    lines, words = [], 0
    for sentence in (s for own in renamed(articles, chance) for s in own):
        lines.append(sentence)
        if (words := words + len(sentence.split())) >= 1000:
            yield "\n\n".join(lines)
            lines, words = [], 0


def one_story(articles: Sequence[list[str]], chance: random.Random) -> Iterator[str]:
    """Twelve of the story's sentences each, with a tenth of their words left out."""
    sentences = [s.split() for own in articles if STORY in " ".join(own) for s in own]
    while True:
        drawn = chance.sample(sentences, 12)
        yield "\n\n".join(" ".join(w for w in s if chance.random() > 0.1) for s in drawn)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    flags = parser.parse_args()
    texts = [document.text for document in read_documents(flags.corpus, Reading()).documents]
    articles = sentences_of(flags.corpus)
    made = {
        "three": islice((text for text in texts if 50 < len(text.split()) < 100), 3),
        "long": islice(long_articles(articles, random.Random(0)), 10_000),
        "copies": ["A bus crashed."] * 20_000,
        "story": islice(one_story(articles, random.Random(0)), 2_000),
    }
    for name, own in made.items():
        records = [{"id": n, "text": text} for n, text in enumerate(own)]
        write_file(flags.folder / f"{name}.jsonl", json_lines(records))


if __name__ == "__main__":
    main()
