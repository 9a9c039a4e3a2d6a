"""What EPASE and Cluster+Lemma share: documents whose mentions are given."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.corpus import Document, Linked, Mention
from escr_jax.errors import InputError
from escr_jax.nn.model import Model
from escr_jax.text.duplicates import canonical_order
from escr_jax.text.lemmas import head, lemma
from escr_jax.text.sentences import locate, split_sentences, with_sentence
from escr_jax.text.words import Words


class PaperModel(Model):
    @abstractmethod
    def link(
        self, documents: Sequence[Document], threshold: float | None, split: str | None
    ) -> Linked:
        """Clusters the given mentions. `split` chooses the number of document groups."""


def check_mentions(documents: Sequence[Document]) -> None:
    for document in documents:
        if document.mentions is None:
            raise InputError(
                f'document {document.id!r} has no "mentions", and this model finds none. '
                "Give them and leave out --detect, or use --model=fast."
            )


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
