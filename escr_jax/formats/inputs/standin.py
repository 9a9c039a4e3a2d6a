"""Derives articles from ECB+, to stand in for the AESPEN corpus, which is not public."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from escr_jax.corpus import Article, Document, Name
from escr_jax.formats.inputs.ecbplus import read_ecbplus
from escr_jax.grouping import group

COMPOSITES = {"train": 1000, "dev": 200, "test": 500}
SIZES = range(3, 9)

_Sentence: TypeAlias = tuple[str, Name | None]  # its text and its main event


def read_standin(path: Path, split: str, composites: int | None = None) -> dict[str, list[Article]]:
    """Returns the "real" and the "composite" articles of one split, the same in every call.

    A composite article is made of sentences drawn from one topic.
    """
    documents = read_ecbplus(path, split)
    lengths = Counter(
        mention.cluster for document in documents for mention in document.mentions or ()
    )
    labelled = [_main_events(document, lengths) for document in documents]
    real = [
        _article(document.id, sentences)
        for document, sentences in zip(documents, labelled, strict=True)
        if len(sentences) >= 2
    ]
    topics = [
        [sentence for sentences in topic for sentence in sentences]
        for topic in group(labelled, (document.topic for document in documents))
    ]
    generator = random.Random(split)  # only its random() is fixed across Python versions
    composite = []
    for n in range((COMPOSITES[split] if composites is None else composites) if topics else 0):
        topic = topics[int(generator.random() * len(topics))]
        size = SIZES[int(generator.random() * len(SIZES))]
        drawn = sorted(topic, key=lambda _: generator.random())[:size]
        composite.append(_article(f"composite-{split}-{n}", drawn))
    return {"real": real, "composite": composite}


def _main_events(document: Document, lengths: Counter[Name | None]) -> list[_Sentence]:
    """Returns each listed sentence with its longest chain, the earliest on a tie."""
    sentences = []
    for start, end in document.annotated or ():
        chains = [
            mention.cluster for mention in document.mentions or () if start <= mention.start < end
        ]
        main = max(chains, key=lengths.__getitem__, default=f"{document.id}:s{start}")
        sentences.append((document.text[start:end], main))
    return sentences


def _article(name: Name, sentences: Sequence[_Sentence]) -> Article:
    texts, events = zip(*sentences, strict=True)
    return Article(name, texts, tuple(range(1, len(texts) + 1)), tuple(map(events.index, events)))
