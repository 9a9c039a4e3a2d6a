"""The `fast` model: detect, pair, score, re-score and cluster, on one encoder pass a sentence."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property, partial

import jax
import numpy as np
from flax import nnx
from scipy.special import expit
from threadpoolctl import ThreadpoolController

from escr_jax.config import FastConfig
from escr_jax.corpus import Corpus, Document, Floats, Ints, Pairs, Skipped
from escr_jax.formats.cache import Cache, open_cache
from escr_jax.linking import agreement, pair_features
from escr_jax.linking.average import average_linkage
from escr_jax.linking.candidates import candidate_pairs
from escr_jax.linking.events import Linked
from escr_jax.linking.evidence import Evidence
from escr_jax.linking.origins import Origins
from escr_jax.linking.shelf import set_aside
from escr_jax.linking.vectors import PAIRS_AT_ONCE
from escr_jax.models.detector import Detector, Reader
from escr_jax.models.devices import release_memory, run_rows
from escr_jax.models.encoder import Encoder
from escr_jax.models.linker import FoldHeads, fold_logits
from escr_jax.models.params import trained_weights
from escr_jax.pipeline.base import EncoderModel
from escr_jax.pipeline.documents import DocumentModel, Run
from escr_jax.pipeline.encoding import encode, encode_phrases
from escr_jax.pipeline.gathering import Gathered, gather, split_texts
from escr_jax.text.language import foreign_language
from escr_jax.text.sentences import MAX_WORDS, has_words
from escr_jax.text.shapes import SHAPES
from escr_jax.threads import in_blocks

_HOPELESS = 0.02  # a pair that scores less is not re-scored; chosen on dev
_SUPPORT = 4  # see average_linkage
_STORY_SIMILARITY = 0.2


class FastNetwork(nnx.Module):
    def __init__(self, encoder: Encoder, config: FastConfig, rescorer_inputs: int) -> None:
        rngs = nnx.Rngs(config.seed)
        self.detector = Detector(encoder, SHAPES, config, rngs)
        heads = (config.head_width, config.folds, config.dropout, rngs)
        self.scorer = FoldHeads(pair_features.FEATURES, *heads)
        self.rescorer = FoldHeads(rescorer_inputs, *heads)


class FastModel(EncoderModel, DocumentModel):
    config: FastConfig
    can_cache = True
    _rescorer_inputs = agreement.FEATURES

    def _new_network(self) -> FastNetwork:
        return FastNetwork(self.encoder, self.config, self._rescorer_inputs)

    @cached_property
    def network(self) -> FastNetwork:  # type: ignore[override]
        return self._new_network()

    def network_to_fill(self) -> FastNetwork:
        """Shapes alone: random weights would take a tenth of a short run."""
        self.network = nnx.eval_shape(self._new_network)
        return self.network

    @property
    def reader(self) -> Reader:
        return Reader(self.encoder, self.network.detector)

    @property
    def most_words(self) -> int:
        return min(MAX_WORDS, self.budget(1))

    def usable(self, corpus: Corpus) -> Corpus:
        """A document with given mentions is always kept, so that each of them is in a cluster."""
        kept, skipped = [], list(corpus.skipped)
        for document in corpus.documents:
            if document.mentions:
                kept.append(document)
            elif not has_words(document.text):
                skipped.append(Skipped(document.id, "no words, apart from any web address"))
            elif language := foreign_language(document.text):
                skipped.append(Skipped(document.id, f"not English (it looks like {language!r})"))
            else:
                kept.append(document)
        return Corpus(tuple(kept), tuple(skipped))

    @ThreadpoolController().wrap(limits=1, user_api="blas")  # idle, its threads spin beside ours
    def link(self, documents: Sequence[Document], config: FastConfig, run: Run) -> Linked:
        with open_cache(run.cache, self._identity()) if run.cache else nullcontext() as cache:
            gathered = self.gather(documents, cache)
        evidence = gathered.evidence
        labels = cluster(evidence, self.rescored(evidence), config.threshold)
        stories = average_linkage(evidence.related.nearest, _STORY_SIMILARITY, _SUPPORT)
        release_memory()
        mentions, nodes = gathered.mentions()
        linked = Linked(mentions, labels[nodes], gathered.originals, stories[gathered.family])
        del gathered, evidence
        release_memory()
        return linked

    def gather(self, documents: Sequence[Document], cache: Cache | None = None) -> Gathered:
        splits = split_texts(documents, self.most_words)
        encoded = encode(self, self.reader, [r for split in splits for r in split.requests], cache)
        phrases = partial(encode_phrases, self, self.reader, cache=cache)
        return gather(documents, splits, encoded, phrases, self.config)

    def _identity(self) -> object:
        """All that an encoded sentence depends on, apart from the code."""
        weights = trained_weights(self.network.detector)
        digest = hashlib.sha256(b"".join(w.tobytes() for w in weights.values())).hexdigest()
        hardware = (jax.__version__, jax.local_devices()[0].device_kind, self.encoder.mode.bfloat16)
        return self.checkpoint.name, self.checkpoint.revision, self.max_length, digest, hardware

    def _scored(self, evidence: Evidence) -> Pairs:
        first, second = candidate_pairs(evidence, self.config.candidates)
        probability: Floats = np.zeros(0, np.float32)
        if len(first):
            features = pair_features.PairFeatures(evidence)
            probability = _probabilities(
                self.network.scorer, lambda b: features(first[b], second[b]), len(first), "Scoring"
            )
        return Pairs(len(evidence.sentence), first, second, probability)

    def rescorer_features(self, evidence: Evidence, pairs: Pairs) -> Callable[[slice], Floats]:
        """The result gives them for a block of the scored pairs."""
        return agreement.agreement_features(evidence, pairs)

    def rescored(self, evidence: Evidence) -> Pairs:
        pairs = self._scored(evidence)
        if not (hopeful := pairs.probability > _HOPELESS).any():
            return pairs
        take_back, pairs = set_aside(pairs), pairs.where(hopeful)
        release_memory()
        votes = self.rescorer_features(evidence, pairs)
        rescored = _probabilities(self.network.rescorer, votes, len(pairs.first), "Weighing")
        release_memory()
        pairs = take_back()
        probability = pairs.probability.copy()
        probability[hopeful] = rescored
        return replace(pairs, probability=probability)


def head_logits(heads: FoldHeads, features: Floats) -> Floats:
    """[pairs, folds]."""
    return run_rows(fold_logits, heads, "features", features)


def _probabilities(
    heads: FoldHeads, features: Callable[[slice], Floats], count: int, stage: str | None
) -> Floats:
    def of(block: slice) -> Floats:
        return expit(head_logits(heads, features(block)).mean(1))

    return np.concatenate(list(in_blocks(of, count, PAIRS_AT_ONCE, stage)))


def cluster(evidence: Evidence, pairs: Pairs, threshold: float) -> Ints:
    """A label for each of the evidence's mentions."""
    origins = Origins(evidence.document, evidence.days, evidence.window, evidence.related.clashes)
    return average_linkage(pairs, threshold, _SUPPORT, origins.merge)
