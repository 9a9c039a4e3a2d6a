"""Turns all pairs of each article's sentences into inputs for `Experts`."""

from collections.abc import Sequence
from math import comb

import numpy as np

from escr_jax.arrays import Batch, Ints
from escr_jax.corpus import Article
from escr_jax.papers.ors.pairs import SentencePairs
from escr_jax.papers.ors.prediction import SentenceModel
from escr_jax.progress import log, progress
from escr_jax.sentences.features import FEATURES, SUMMARY_FEATURES, pair_features, summary_features
from escr_jax.sentences.reading import LoadedReader, encode_sentences, excerpts_of, judge_excerpts
from escr_jax.text.keywords import keywords
from escr_jax.text.sentences import MAX_WORDS
from escr_jax.text.words import Words, split_words


class ReaderPairs(SentencePairs):
    """Gives each pair the features of the `context` classifier, and those from the reader."""

    def __init__(
        self, model: SentenceModel, articles: Sequence[Article], reader: LoadedReader
    ) -> None:
        super().__init__(model, articles, model.config.clean)
        words = self._readable_words(min(MAX_WORDS, reader.budget))
        # Each excerpt is an article's position, and the positions of some of its sentences.
        excerpts = [
            (n, positions)
            for n, article in enumerate(self.articles)
            for positions in excerpts_of([len(words[i].forms) for i in article])
        ]
        texts = [self.articles[n][positions] for n, positions in excerpts]

        word_vectors, vectors = encode_sentences(reader, [text.forms for text in words])
        if reader.encoder is not model.encoder:
            vectors = self.embed()
        all_keywords = list(map(keywords, self.words))

        starts = np.cumsum([0, *(comb(len(article), 2) for article in self.articles)])
        self.features = np.zeros((len(self.first), FEATURES), np.float16)
        self.summaries = np.zeros((len(excerpts), SUMMARY_FEATURES), np.float32)
        self._excerpt = np.full(len(self.first), -1)  # the one that gave each pair its features
        sentences = [[words[i] for i in indices] for indices in texts]
        judgements = judge_excerpts(reader.network.article, sentences, word_vectors)
        with progress("Reading", len(excerpts)) as advance:
            for excerpt, judgement in judgements:
                excerpt_keywords = [all_keywords[i] for i in texts[excerpt]]
                features = pair_features(judgement, vectors[texts[excerpt]], excerpt_keywords)
                self.summaries[excerpt] = summary_features(features, excerpt_keywords)
                n, positions = excerpts[excerpt]
                rows = starts[n] + pair_rows(positions, len(self.articles[n]))
                # A pair that is in several excerpts takes its features from the last.
                later = excerpt > self._excerpt[rows]
                self.features[rows[later]], self._excerpt[rows[later]] = features[later], excerpt
                advance(1)

    def _readable_words(self, most: int) -> list[Words]:
        """Returns the first words of each text. The reader needs one, so a blank is a full stop."""
        if cut := sum(len(words.forms) > most for words in self.words):
            log.warning(
                "%d of %d sentences have more than %d words: the reader reads only that many.",
                *(cut, len(self.words), most),
            )
        return [words[:most] if words.forms else split_words(".") for words in self.words]

    def collate(self, indices: Ints) -> Batch:
        return {
            "features": self.features[indices].astype(np.float32),
            "summary": self.summaries[self._excerpt[indices]],
        }


def pair_rows(positions: Ints, size: int) -> Ints:
    """Returns where the pairs of these ascending positions stand among all pairs i < j < size."""
    first, second = positions[np.array(np.triu_indices(len(positions), 1))]
    return first * (2 * size - first - 1) // 2 + second - first - 1
