"""Groups documents, scores all mention pairs in a group, and links them (Zeng et al. 2020)."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from flax import nnx
from scipy.special import expit, logit

from escr_jax.arrays import Floats, Ints, Pairs
from escr_jax.config import EpaseConfig, RoleConfig
from escr_jax.corpus import Document, Linked
from escr_jax.errors import InputError
from escr_jax.formats.hub import Checkpoint
from escr_jax.formats.model_folder import find_model, read_manifest
from escr_jax.grouping import components
from escr_jax.nn.model import EncoderModel
from escr_jax.papers.epase.documents import (
    GivenMentions,
    PaperModel,
    check_mentions,
    given_mentions,
)
from escr_jax.papers.epase.lemma import split_groups
from escr_jax.papers.epase.method import Epase, all_pairs, mutual_links
from escr_jax.papers.epase.pairs import MentionPairs, mention_roles
from escr_jax.papers.epase.roles import RoleModel
from escr_jax.progress import log


def check_types(documents: Sequence[Document], config: EpaseConfig) -> None:
    """Refuses a mention without an event type, if the config needs types."""
    untyped = (m for document in documents for m in document.mentions or () if m.type is None)
    if config.s_sem and config.phi and config.types and (mention := next(untyped, None)):
        raise InputError(
            f'document {mention.doc!r}: the mention {mention.start}-{mention.end} has no "type", '
            "and this config reads event types. Add them, or train with --config.types=false."
        )


def _reads_types(documents: Sequence[Document], config: EpaseConfig) -> bool:
    """Tells whether to use event types. A model trained with `hide_types` can do without them."""
    if not config.optional_types:
        check_types(documents, config)
        return True
    known = [m.type is not None for document in documents for m in document.mentions or ()]
    if config.types and any(known) and not all(known):
        log.warning(
            '%d mentions have no "type", so the types of none are read.', known.count(False)
        )
    return config.types and all(known)


class EpaseModel(EncoderModel, PaperModel):
    """This is EPASE's network, with the role tagger that prepares its inputs."""

    config: EpaseConfig
    network: Epase

    def __init__(self, config: EpaseConfig, checkpoint: Checkpoint) -> None:
        super().__init__(config, checkpoint)
        self.network = Epase(self.encoder, config, nnx.Rngs(config.seed))

    @cached_property
    def tagger(self) -> RoleModel:
        folder = find_model(self.config.tagger)
        manifest = read_manifest(folder)
        if not isinstance(manifest.config, RoleConfig):
            raise InputError(f"config key tagger: {folder} is no role tagger. Give roles.")
        return RoleModel.restore(manifest, folder)

    def pairs(self, given: GivenMentions) -> MentionPairs:
        """Tags the mentions' roles, and returns what builds the input for any two of them."""
        roles: Sequence[Ints | None] = [None] * len(given.mentions)
        if self.config.s_sem:
            roles = mention_roles(given, self.tagger, self.config.roles)
        return MentionPairs(self, self.config, given, roles)

    def links(
        self, pairs: MentionPairs, groups: Ints, thresholds: tuple[float, float], typed: bool = True
    ) -> Pairs:
        """Returns the links among the mentions of each group, for any δ between the thresholds."""
        # Types are added after the network has run, so that one pass serves with and without them.
        type_odds = self.network.type_odds() if pairs.hides_types and typed else None

        def score(i: Ints, j: Ints) -> Floats:
            y = pairs.cached_probabilities(i, j)
            return y if type_odds is None else expit(logit(y) + type_odds[pairs.phi(i, j)[:, 1]])

        first, second = all_pairs(groups)
        long = pairs.counts[first] + pairs.counts[second] > self.budget(2)
        log.info(
            "Scoring up to %d pairs of mentions. In %d, context is trimmed to fit %d tokens.",
            *(len(first), long.sum(), self.max_length),
        )
        # Pairs with one lemma and neighbours go first, which connects a cluster with few links.
        order = np.lexsort((second - first, pairs.lemmas[first] != pairs.lemmas[second]))
        return mutual_links(len(groups), first[order], second[order], score, thresholds)

    def link(
        self, documents: Sequence[Document], threshold: float | None, split: str | None
    ) -> Linked:
        check_mentions(documents)
        config = self.with_threshold(threshold)
        typed = _reads_types(documents, config)
        groups, given = split_groups(documents, config, split), given_mentions(documents)
        delta = config.threshold if typed or threshold is not None else config.untyped_threshold
        links = self.links(self.pairs(given), groups[given.document], (delta, delta), typed)
        return Linked(given.mentions, components(links, delta), groups)
