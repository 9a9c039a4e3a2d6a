"""What the models for documents share: from any input to readable events."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.config import NewsConfig
from escr_jax.corpus import Corpus, Document, Mention, Skipped
from escr_jax.errors import InputError
from escr_jax.events.description import Linked, describe
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import python_documents
from escr_jax.pipeline.base import Model
from escr_jax.results import Clustering
from escr_jax.text.duplicates import canonical_order
from escr_jax.text.lemmas import head, lemma
from escr_jax.text.sentences import locate, split_sentences, with_sentence
from escr_jax.text.words import Words

ALL_FURNITURE = "nothing but page furniture or markup (--keep_furniture reads it)"


@dataclass(frozen=True)
class Run:
    """What one prediction is told beside its documents."""

    threshold: float | None = None
    split: str | None = None  # of a corpus, which chooses the K of the papers' models
    cache: Path | None = None
    keep_furniture: bool = False


class DocumentModel(Model):
    can_cache = False

    def predict(
        self,
        inputs: Iterable[Any],
        *,
        threshold: float | None = None,
        detect: bool = False,
        cache: str | PathLike[str] | None = None,
        keep_furniture: bool = False,
    ) -> Clustering:
        """Cluster the event mentions of documents. `detect` ignores the mentions that are given.

        A document is a text or a dict in the Documents form. A pandas table of them will do, and
        so will a `Path` to any input that the command takes. `cache` is a folder that keeps encoded
        sentences for later calls. `keep_furniture` reads footers, teasers and markup as text.
        """
        corpus = python_documents(inputs, Reading(mentions="ignore" if detect else "given"))
        return self.resolve(
            corpus, Run(threshold, None, Path(cache) if cache else None, keep_furniture)
        )

    def resolve(self, corpus: Corpus, run: Run) -> Clustering:
        if run.cache and not self.can_cache:
            raise InputError("--cache: this model has nothing to keep between runs. Leave it out.")
        config, corpus = self.with_threshold(run.threshold), self.usable(corpus)
        documents = [without_gold(document) for document in corpus.documents]
        linked = self.link(documents, config, run) if documents else None
        result = describe(documents, linked, self.describing) if linked else Clustering(())
        read = {document.id for document in result.documents}
        bare = (Skipped(d.id, ALL_FURNITURE) for d in documents if d.id not in read)
        return replace(result, skipped=(*corpus.skipped, *bare))

    @property
    def describing(self) -> NewsConfig:
        """The settings by which reports vote on an event's facts."""
        return NewsConfig()

    def usable(self, corpus: Corpus) -> Corpus:
        """The documents that this model can take."""
        for document in corpus.documents:
            if document.mentions is None:
                raise InputError(
                    f'document {document.id!r} has no "mentions", and this model finds none. '
                    "Give them and leave out --detect, or use --model=fast."
                )
        return corpus

    @abstractmethod
    def link(self, documents: Sequence[Document], config: Any, run: Run) -> Linked | None: ...


def without_gold(document: Document) -> Document:
    given = document.mentions
    mentions = None if given is None else tuple(replace(m, cluster=None) for m in given)
    return replace(document, mentions=mentions, topic=None, annotated=None)


@dataclass(frozen=True)
class GivenMentions:
    """The mentions of documents, in an order that is the same for any order of the documents."""

    mentions: list[Mention]
    document: Ints
    sentences: list[Words]  # those that have a mention
    places: list[tuple[int, int, int]]  # sentence, first word, word after the last
    heads: list[int]
    lemmas: list[str]


def given_mentions(documents: Sequence[Document]) -> GivenMentions:
    sentences: list[Words] = []
    mentions, owners, places = [], [], []
    for d in canonical_order(documents):
        given = documents[d].mentions or ()
        own, kept = split_sentences(documents[d].text, given), dict[int, int]()
        for mention in given:
            index, first, last = locate(own, mention)
            if index not in kept:
                kept[index] = len(sentences)
                sentences.append(own[index])
            mentions.append(with_sentence(mention, own[index]))
            owners.append(d)
            places.append((kept[index], first, last))
    heads = [first + head(sentences[s].forms[first:last]) for s, first, last in places]
    lemmas = [lemma(sentences[place[0]].forms[h]) for place, h in zip(places, heads, strict=True)]
    return GivenMentions(mentions, np.array(owners, int), sentences, places, heads, lemmas)
