"""Turns all pairs i < j of each article's sentences into inputs for each kind of classifier."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from escr_jax.arrays import Batch, Floats, Ints, Pairs
from escr_jax.corpus import Article
from escr_jax.grouping import pairs_within
from escr_jax.nn.batching import run_batches
from escr_jax.nn.model import EncoderModel
from escr_jax.papers.ors.features import FEATURES, context_features
from escr_jax.papers.pair_classifier import same_event, sentence_vector
from escr_jax.text.cleaning import clean_first_sentence
from escr_jax.text.keywords import keywords
from escr_jax.text.tokens import share_budget
from escr_jax.text.words import split_words


def pair_labels(articles: Sequence[Article]) -> Ints:
    """Returns 1 for each pair of one event and 0 for any other, in the order of `SentencePairs`."""
    return np.array(
        [a == b for t in articles for a, b in combinations(t.labels or (), 2)], np.int32
    )


class SentencePairs(ABC):
    """Lists the pairs article by article, and row by row. A text that recurs is encoded once."""

    def __init__(self, model: EncoderModel, articles: Sequence[Article], clean: bool) -> None:
        self.model = model
        distinct: dict[str, int] = {}
        self.articles: list[Ints] = []  # each one's sentences, as indices of distinct texts
        for article in articles:
            texts = list(article.sentences)
            if clean and texts:
                texts[0] = clean_first_sentence(texts[0])
            self.articles.append(
                np.array([distinct.setdefault(t, len(distinct)) for t in texts], int)
            )
        self.words = [split_words(text) for text in distinct]
        self.ids = [tokens.ids for tokens in model.tokenizer.encode([w.forms for w in self.words])]
        self.counts = np.array([len(ids) for ids in self.ids], int)
        self.first, self.second = pairs_within(self.articles)
        self.lengths = np.ones(len(self.first), int)  # in tokens, where the inputs are tokens

    @abstractmethod
    def collate(self, indices: Ints) -> Batch:
        """Returns the classifier's inputs for the pairs with these indices."""

    def score(self) -> list[Pairs]:
        """Returns the probabilities of each article's pairs, by the model's current weights."""
        scores = np.zeros(len(self.first), np.float32)
        network = self.model.network
        for rows, out in run_batches(same_event, network, self.lengths, self.collate, "Scoring"):
            scores[rows] = out
        sizes = [len(article) for article in self.articles]
        parts = np.split(scores, np.cumsum([n * (n - 1) // 2 for n in sizes], dtype=int))
        return [Pairs(n, *np.triu_indices(n, 1), p) for n, p in zip(sizes, parts[:-1], strict=True)]

    def embed(self) -> Floats:
        """Returns the frozen encoder's unit vector for each distinct text, as [texts, D]."""
        model = self.model
        lengths = model.capped(self.counts, 1, "sentences")
        vectors = np.zeros((len(self.ids), model.encoder.width), np.float32)

        def collate(indices: Ints) -> Batch:
            return model.tokenizer.batch([[self.ids[i][: model.budget(1)]] for i in indices])

        for rows, out in run_batches(sentence_vector, model.encoder, lengths, collate, "Encoding"):
            vectors[rows] = out
        return vectors


class TokenPairs(SentencePairs):
    """Gives `PairClassifier` the tokens of both sentences in one input."""

    def __init__(self, model: EncoderModel, articles: Sequence[Article], clean: bool) -> None:
        super().__init__(model, articles, clean)
        self.lengths = model.capped(self.counts[self.first] + self.counts[self.second], 2, "pairs")

    def collate(self, indices: Ints) -> Batch:
        rows = []
        for i, j in zip(self.first[indices], self.second[indices], strict=True):
            m, n = share_budget(self.counts[i], self.counts[j], self.model.budget(2))
            rows.append((self.ids[i][:m], self.ids[j][:n]))
        return self.model.tokenizer.batch(rows)


class VectorPairs(SentencePairs):
    """Gives `PairMLP` a vector for each sentence, and the overlap of their tokens."""

    def __init__(self, model: EncoderModel, articles: Sequence[Article], clean: bool) -> None:
        super().__init__(model, articles, clean)
        self.vectors, self.sets = self.embed(), [set(ids.tolist()) for ids in self.ids]

    def collate(self, indices: Ints) -> Batch:
        first, second = self.first[indices], self.second[indices]
        sets = ((self.sets[i], self.sets[j]) for i, j in zip(first, second, strict=True))
        overlap = np.array([len(a & b) / max(1, len(a | b)) for a, b in sets], np.float32)
        return {"u": self.vectors[first], "v": self.vectors[second], "overlap": overlap}


class ContextPairs(SentencePairs):
    """Gives `ContextClassifier` the features that compare a pair with the rest of its article."""

    def __init__(self, model: EncoderModel, articles: Sequence[Article], clean: bool) -> None:
        super().__init__(model, articles, clean)
        vectors, keys = self.embed(), [keywords(words) for words in self.words]
        self.features = np.zeros((len(self.first), FEATURES), np.float32)
        start = 0
        for article in self.articles:
            features = context_features(vectors[article], [keys[i] for i in article])
            self.features[start : start + len(features)] = features
            start += len(features)

    def collate(self, indices: Ints) -> Batch:
        return {"features": self.features[indices]}


INPUTS: dict[str, type[TokenPairs | VectorPairs | ContextPairs]] = {
    "cls": TokenPairs,
    "mlp": VectorPairs,
    "context": ContextPairs,
}
