"""A page with its own vectors, so that it can be linked in any company. Axes: S, K, D width."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.corpus import Mention
from escr_jax.events.encoding import (
    EncodedSentence,
    Encodings,
    Request,
    collect,
    with_heads,
)
from escr_jax.events.evidence import VIEWS
from escr_jax.events.furniture import Page
from escr_jax.events.mentions import page_mentions, requests_of
from escr_jax.text.sentences import locate


@dataclass(frozen=True)
class Read:
    page: Page  # its document has its mentions, whether they were given or found
    vectors: Ints  # [S + K × VIEWS, D]: each sentence's, and then each mention's
    gain: float = 1.0  # see sketches.py

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return self.page.document.mentions or ()


def reads_of(pages: Sequence[Page], found: Encodings) -> list[Read]:
    owner = np.repeat(np.arange(len(found.number)), np.diff(found.starts))
    reads = []
    for page in pages:
        numbers = np.array([found.number[request] for request in requests_of(page)])
        bounds = list(zip(found.starts[numbers], found.starts[numbers + 1], strict=True))
        mentions = dict(page_mentions(page, bounds, found.spans))
        own = np.fromiter(mentions.values(), int)
        views = (owner[own] + 1 + len(VIEWS) * own)[:, None] + np.arange(len(VIEWS))
        document = replace(page.document, mentions=tuple(mentions))
        rows = np.append(found.sentence_rows(numbers), views)
        reads.append(Read(Page(document, page.sentences), found.vectors[rows]))
    return reads


def encodings_of(reads: Sequence[Read]) -> Encodings:
    """Where several have a sentence, the first one's vectors stand for it."""
    sentences: dict[Request, EncodedSentence] = {}
    gains = []
    for read in reads:
        own = read.page.sentences
        first = {locate(own, m): len(own) + len(VIEWS) * k for k, m in enumerate(read.mentions)}
        for s, request in enumerate(requests_of(read.page)):
            if request not in sentences:
                forms, spans = request[0], request[1] or ()
                rows = [s, *(first[s, a, b] + v for a, b in spans for v in range(len(VIEWS)))]
                sentences[request] = EncodedSentence(with_heads(forms, spans), read.vectors[rows])
                gains += [read.gain] * len(rows)
    found = collect(sentences.items(), reads[0].vectors.shape[1])
    return replace(found, gains=np.array(gains, np.float32))
