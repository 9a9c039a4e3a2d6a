"""Turns the reader's judgement of words into features of pairs of sentences.

Axes: N sentences, K candidates. Each measure is a symmetric [N, N] matrix.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import logit

from escr_jax.arrays import Floats
from escr_jax.kinds import KINDS
from escr_jax.news.networks.reader import ROLES
from escr_jax.papers.ors import features as context
from escr_jax.sentences.reading import Judgement, cosines
from escr_jax.text.keywords import Keywords

LIKENESS_FEATURES = context.FEATURES + 7  # These come first. They ignore a sentence's subject.
FEATURES = LIKENESS_FEATURES + 58
SUMMARY_FEATURES = FEATURES + 15

# The task's events are protest and violence, so a sentence that names several is about those.
_PROTEST = ("protest", "riot", "walkout")
_VIOLENCE = ("battle", "airstrike", "bombing", "shooting", "assault", "abduction")
_ON_TOPIC = np.isin(KINDS, (*_PROTEST, *_VIOLENCE)).astype(np.float32)
_OFF_TOPIC_WEIGHT = 0.02
_FACTS = ("day", "place", "actors", "victims")


class _Sentences:
    """Pools values of candidates by their sentences. A sentence with no candidate gets zeros."""

    def __init__(self, judgement: Judgement) -> None:
        self.holds = judgement.sentence == np.arange(judgement.size)[:, None]  # [N, K]
        self._members = list(map(np.flatnonzero, self.holds))

    def shares(self, weights: Floats) -> Floats:
        """Returns each candidate's share of its sentence's weight, as [K] -> [N, K]."""
        weights = self.holds * (weights + np.float32(1e-6))
        return weights / weights.sum(1, keepdims=True).clip(1e-12)

    def highest(self, values: Floats) -> Floats:
        """Returns the highest value in each sentence, as [K, ...] -> [N, ...]."""
        return np.stack([values[members].max(0, initial=0) for members in self._members])

    def best_match(self, similarity: Floats) -> Floats:
        """Returns the similarity of two sentences' closest candidates, as [K, K] -> [N, N]."""
        return self.highest(self.highest(similarity).T)

    def coverage(self, similarity: Floats, weights: Floats) -> list[Floats]:
        """Returns how well one sentence's candidates are matched in the other, in both ways."""
        return _both_ways(self.shares(weights) @ self.highest(similarity.T).T)


def _both_ways(matrix: Floats) -> list[Floats]:
    """Returns the lower and the higher of each pair's values at (i, j) and (j, i)."""
    return [np.minimum(matrix, matrix.T), np.maximum(matrix, matrix.T)]


def _both_ends(values: Floats) -> list[Floats]:
    """Returns the lower and the higher of the values [N] of each pair's two sentences."""
    return [np.minimum.outer(values, values), np.maximum.outer(values, values)]


def _likeness_measures(judgement: Judgement, sentences: _Sentences) -> Iterator[Floats]:
    """Yields whether two sentences have mentions of one event, of one word, or of like words."""
    mention = judgement.mention
    both_mentions = np.outer(mention, mention)
    linked = judgement.same_event * both_mentions
    yield sentences.best_match(linked)
    yield from sentences.coverage(linked, mention**2)
    yield sentences.best_match(judgement.same_word * both_mentions)
    yield sentences.best_match(judgement.alike_mentions)
    yield from sentences.coverage(judgement.alike_mentions, judgement.possible_mention)


def _central_measures(judgement: Judgement, sentences: _Sentences) -> Iterator[Floats]:
    """Yields how alike two sentences' central mentions are: those that other sentences echo."""
    echoes = sentences.highest(judgement.alike_mentions) * ~sentences.holds
    centrality = echoes.sum(0) / (judgement.size - 1)
    central = sentences.shares((centrality + 0.01) ** 4)  # The power lets the most central win.
    yield from context.in_context(central @ judgement.alike_words @ central.T)
    yield central @ judgement.same_event @ central.T
    yield from _both_ends(sentences.highest(centrality))


def _event_measures(judgement: Judgement, sentences: _Sentences) -> Iterator[Floats]:
    """Yields whether the events that two sentences are mainly about are one, and share facts."""
    mention = judgement.mention
    on_topic = judgement.kinds @ _ON_TOPIC
    # The focus [N, K] is how much each sentence is about each of its mentions.
    focus = sentences.shares(mention**2 * (on_topic + _OFF_TOPIC_WEIGHT))
    same_event = focus @ judgement.same_event @ focus.T
    yield from context.in_context(same_event)
    yield logit(same_event.clip(0.01, 0.99))
    yield from _both_ends(sentences.highest(mention * on_topic))

    for fact in _FACTS:
        # `given` [N, K] is the chance that a candidate gives this fact of a sentence's event.
        given = focus @ judgement.roles[..., ROLES.index(fact)]
        stated = given * sentences.holds  # Only the sentence's candidates count here.
        both_state = np.outer(stated.max(1), stated.max(1))
        agree = (stated @ judgement.same_word @ stated.T).clip(max=1)
        disagree = both_state * (1 - 3 * agree).clip(0)
        yield cosines(given + 1e-3)
        yield cosines((given + 1e-3) @ judgement.same_word)
        yield from (both_state, agree, disagree)
        yield cosines(stated @ judgement.vectors) * np.sqrt(both_state)
        yield from _both_ways(sentences.highest(given.T))


def _order_measures(size: int) -> Iterator[Floats]:
    """Yields how far apart two sentences stand, whether one is first, and the excerpt's size."""
    earlier, later = _both_ends(np.arange(size, dtype=float))
    yield from (later - earlier == 1, np.log1p(later - earlier), earlier == 0)
    yield np.full((size, size), np.log(size))


def pair_features(judgement: Judgement, vectors: Floats, keywords: Sequence[Keywords]) -> Floats:
    """Returns [pairs i < j, FEATURES] for two or more sentences, with unit `vectors` [N, D]."""
    sentences, pairs = _Sentences(judgement), np.triu_indices(judgement.size, 1)
    measures = (
        *_likeness_measures(judgement, sentences),
        *_central_measures(judgement, sentences),
        *_event_measures(judgement, sentences),
        *_order_measures(judgement.size),
    )
    columns = [measure[pairs] for measure in measures]
    in_context = context.context_features(vectors, keywords)
    return np.column_stack([in_context, *columns]).astype(np.float32)


def summary_features(features: Floats, keywords: Sequence[Keywords]) -> Floats:
    """Returns [SUMMARY_FEATURES]: the mean of an excerpt's pair features, and how it opens.

    A running report opens with a headline or a lead. In a digest, those may stand anywhere.
    """
    traits = np.array(
        [
            [
                sentence.headline,
                bool(sentence.days),
                bool(sentence.numbers),
                np.log1p(len(sentence.names)),
                np.log1p(len(sentence.bigrams)),
            ]
            for sentence in keywords
        ]
    )
    first, rest = traits[0], traits[1:]
    return np.concatenate([features.mean(0), first, rest.max(0), rest.mean(0)])
