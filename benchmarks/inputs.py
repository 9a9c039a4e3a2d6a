"""Makes inputs for `benchmarks.corpus` from the Reuters corpus.

python -m benchmarks.inputs CORPUS FOLDER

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

STORY = "Pennzoil"  # The story is this firm's lawsuit against Texaco.
_CAPITALISED_WORD = re.compile(r"[A-Z][a-z]{3,}")


def sentences_of(corpus: Path) -> list[list[str]]:
    """Returns the sentences of each article, with their white space reduced to single spaces."""
    texts = (document.text for document in read_documents(corpus, Reading()).documents)
    return [
        [
            " ".join(text[words.starts[0] : words.ends[-1]].split())
            for words in split_sentences(text)
        ]
        for text in texts
    ]


def renamed(articles: Sequence[list[str]], generator: random.Random) -> Iterator[list[str]]:
    """Yields the articles endlessly. Each pass swaps names and digits, to make new stories."""
    capitalised = {
        word
        for article in articles
        for sentence in article
        for word in _CAPITALISED_WORD.findall(sentence)
    }
    names = sorted(word for word in capitalised if not word_classes(word))
    while True:
        swapped = dict(zip(names, generator.sample(names, len(names)), strict=True))
        digits = str.maketrans("0123456789", "".join(generator.sample("0123456789", 10)))
        for article in generator.sample(articles, len(articles)):
            split_up = (
                re.split(f"({_CAPITALISED_WORD.pattern})", sentence.translate(digits))
                for sentence in article
            )
            yield ["".join(swapped.get(part) or part for part in parts) for parts in split_up]


def long_articles(articles: Sequence[list[str]], generator: random.Random) -> Iterator[str]:
    """Yields texts of about 1,000 words, which are made by joining articles."""
    lines, word_count = [], 0
    for sentence in (sentence for article in renamed(articles, generator) for sentence in article):
        lines.append(sentence)
        if (word_count := word_count + len(sentence.split())) >= 1000:
            yield "\n\n".join(lines)
            lines, word_count = [], 0


def one_story(articles: Sequence[list[str]], generator: random.Random) -> Iterator[str]:
    """Yields texts of twelve of the story's sentences, with a tenth of their words left out."""
    sentences = [
        sentence.split()
        for article in articles
        if STORY in " ".join(article)
        for sentence in article
    ]
    while True:
        drawn = generator.sample(sentences, 12)
        yield "\n\n".join(
            " ".join(word for word in sentence if generator.random() > 0.1) for sentence in drawn
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    flags = parser.parse_args()
    texts = [document.text for document in read_documents(flags.corpus, Reading()).documents]
    articles = sentences_of(flags.corpus)
    inputs = {
        "three": islice((text for text in texts if 50 < len(text.split()) < 100), 3),
        "long": islice(long_articles(articles, random.Random(0)), 10_000),
        "copies": ["A bus crashed."] * 20_000,
        "story": islice(one_story(articles, random.Random(0)), 2_000),
    }
    for name, input_texts in inputs.items():
        records = [{"id": n, "text": text} for n, text in enumerate(input_texts)]
        write_file(flags.folder / f"{name}.jsonl", json_lines(records))


if __name__ == "__main__":
    main()
