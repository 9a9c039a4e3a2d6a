"""This scores pairs of mentions: first each pair alone, then with its neighbours' votes."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import expit

from escr_jax.arrays import Floats, Pairs
from escr_jax.config import FastConfig
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.pairs import votes as vote_features
from escr_jax.news.link.pairs.candidates import candidate_pairs
from escr_jax.news.link.pairs.features import DOCUMENT_FEATURES, PairFeatures
from escr_jax.news.networks.linker import FoldHeads, mean_logits
from escr_jax.news.vectors.cosines import PAIRS_AT_ONCE
from escr_jax.news.vectors.large_array import LargeArray
from escr_jax.progress import progress
from escr_jax.threads import in_blocks


def rescorer_inputs(config: FastConfig) -> int:
    """Returns how many features the re-scorer reads.

    The `accurate` model adds those of documents, because its cross-encoder reads only sentences,
    which do not tell similar stories apart.
    """
    return vote_features.FEATURES + DOCUMENT_FEATURES * (config.kind == "accurate")


def score_pairs(evidence: Evidence, scorer: FoldHeads, config: FastConfig) -> Pairs:
    """Returns the candidate pairs, each scored alone."""
    first, second = candidate_pairs(evidence, config)
    probability: Floats = np.zeros(0, np.float32)
    if count := len(first):
        features_of = PairFeatures(evidence)
        probability = _probabilities(
            scorer, lambda block: features_of(first[block], second[block]), count, "Scoring"
        )
    return Pairs(len(evidence.sentence), first, second, probability)


def rescorer_features(evidence: Evidence, pairs: Pairs, config: FastConfig) -> LargeArray:
    """Returns the re-scorer's features. [features, pairs]."""
    count = rescorer_inputs(config)

    def rows() -> Iterator[Floats]:
        with progress("Re-scoring", vote_features.FEATURES) as advance:
            for row in vote_features.vote_features(evidence, pairs):
                yield row
                advance(1)
        if count > vote_features.FEATURES:
            yield from PairFeatures(evidence).of_documents(pairs.first, pairs.second)

    return LargeArray(rows(), len(pairs.first), np.float16)


def rescore_pairs(
    evidence: Evidence, pairs: Pairs, rescorer: FoldHeads, config: FastConfig
) -> Pairs:
    """Returns the pairs, of which the plausible ones are scored again with their neighbours."""
    plausible = pairs.probability > config.rescore_from
    if not (count := int(plausible.sum())):
        return pairs
    features = rescorer_features(evidence, pairs.where(plausible), config)
    probability = pairs.probability.copy()
    probability[plausible] = _probabilities(
        rescorer, lambda block: features[:, block].T, count, "Weighing"
    )
    return replace(pairs, probability=probability)


def _probabilities(
    heads: FoldHeads, features: Callable[[slice], Floats], count: int, stage: str
) -> Floats:
    def score(block: slice) -> Floats:
        return expit(mean_logits(heads, features(block)))

    return np.concatenate(list(in_blocks(score, count, PAIRS_AT_ONCE, stage)))
