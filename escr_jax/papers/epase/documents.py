"""Holds what EPASE and Cluster+Lemma share: documents whose mentions are given."""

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
    """This kind of model links the mentions that it is given, and finds none itself."""

    @abstractmethod
    def link(
        self, documents: Sequence[Document], threshold: float | None, split: str | None
    ) -> Linked:
        """Clusters the given mentions. `split` chooses the number of document groups."""


def check_mentions(documents: Sequence[Document]) -> None:
    """Refuses a document whose mentions are not given."""
    for document in documents:
        if document.mentions is None:
            raise InputError(
                f'document {document.id!r} has no "mentions", and this model finds none. '
                "Give them and leave out --detect, or use --model=fast."
            )


@dataclass(frozen=True)
class GivenMentions:
    """Lists the documents' mentions, in an order that does not depend on that of the documents."""

    mentions: list[Mention]
    document: Ints  # the index of each mention's document
    sentences: list[Words]  # those that have a mention
    places: list[tuple[int, int, int]]  # sentence, first word, word after the last
    heads: list[int]  # the place of each mention's head word in its sentence
    lemmas: list[str]  # of the head words


def given_mentions(documents: Sequence[Document]) -> GivenMentions:
    """Finds the sentence, the words and the head lemma of each given mention."""
    sentences: list[Words] = []
    mentions, owners, places = [], [], []
    for d in canonical_order(documents):
        given = documents[d].mentions or ()
        document_sentences = split_sentences(documents[d].text, given)
        kept: dict[int, int] = {}  # from an index in the document to one in `sentences`
        for mention in given:
            index, first, last = locate(document_sentences, mention)
            if index not in kept:
                kept[index] = len(sentences)
                sentences.append(document_sentences[index])
            mentions.append(with_sentence(mention, document_sentences[index]))
            owners.append(d)
            places.append((kept[index], first, last))
    heads = [first + head(sentences[s].forms[first:last]) for s, first, last in places]
    lemmas = [lemma(sentences[place[0]].forms[h]) for place, h in zip(places, heads, strict=True)]
    return GivenMentions(mentions, np.array(owners, int), sentences, places, heads, lemmas)
