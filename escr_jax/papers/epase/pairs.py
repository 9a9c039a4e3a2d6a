"""Builds pairs of marked mentions, as EPASE reads them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flax import nnx

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.config import EpaseConfig
from escr_jax.errors import InputError
from escr_jax.grouping import numbered
from escr_jax.nn.batching import for_inference, run_batches
from escr_jax.nn.model import EncoderModel
from escr_jax.papers.epase.documents import GivenMentions
from escr_jax.papers.epase.method import HIDDEN, LABELS
from escr_jax.papers.epase.roles import RoleInputs, RoleModel
from escr_jax.papers.pair_classifier import same_event
from escr_jax.text.tokens import Tokens, share_budget, spread


def mention_roles(given: GivenMentions, tagger: RoleModel, roles: str) -> list[Ints | None]:
    """Returns the LABELS of each mention's sentence (§3.3.1), or None if it is no predicate."""
    inputs = RoleInputs(tagger, given.sentences)
    kinds, matched = inputs.kinds(), {}
    for m, (s, first, last) in enumerate(given.places):
        for word in (given.heads[m], *range(first, last)):
            if kinds[s][word] == "verb" or (kinds[s][word] and roles == "all"):
                matched[m] = (s, word)
                break
    found: list[Ints | None] = [None] * len(given.places)
    for m, spans in zip(matched, inputs.arguments(list(matched.values())), strict=True):
        found[m] = labels = np.zeros(len(kinds[matched[m][0]]), int)
        for role, first, last in spans:
            labels[first:last] = LABELS.index(re.sub("^[CR]-", "", role))
    return found


@dataclass(frozen=True)
class _Side:
    """A side is one half of a pair: the tokens of one mention's sentence."""

    rows: Ints  # [3, tokens]: id, whether it is [COREF], role
    start: int  # of the tokens that are never cut
    end: int

    def cut(self, length: int) -> Ints:
        """Cuts context evenly from both ends, down to `length` tokens or to the mention alone."""
        size, spare = self.rows.shape[1], max(0, length - (self.end - self.start))
        left = min(self.start, max(spare // 2, spare - (size - self.end)))
        return self.rows[:, self.start - left : self.end + spare - left]


def _side(tokens: Tokens, first: int, last: int, roles: Ints | None, markers: bool) -> _Side:
    start, end = np.searchsorted(tokens.words, [first, last]).tolist()
    rows = np.zeros((3, len(tokens.ids)), np.int32)
    rows[0], rows[2] = tokens.ids, 0 if roles is None else roles[tokens.words]
    rows[2, start:end] = LABELS.index("M")
    if not markers:
        return _Side(rows, start, end)
    return _Side(np.insert(rows, [start, end], [[0], [1], [0]], axis=1), start, end + 2)


class MentionPairs:
    """Builds and scores the input for any two mentions, given as indices `first` and `second`."""

    def __init__(
        self,
        model: EncoderModel,
        config: EpaseConfig,
        given: GivenMentions,
        roles: Sequence[Ints | None],
    ) -> None:
        self.model, tokens = model, model.tokenizer.encode([w.forms for w in given.sentences])
        self.sides = [
            _side(tokens[s], first, last, word_roles, config.markers)
            for (s, first, last), word_roles in zip(given.places, roles, strict=True)
        ]
        if not (
            config.markers or config.s_sem
        ):  # Even the cut must not show BERT_para the mention.
            self.sides = [
                _Side(side.rows * np.array([[1], [0], [0]], np.int32), 0, 0) for side in self.sides
            ]
        self.counts = np.array([side.rows.shape[1] for side in self.sides], int)
        self.uncut = np.array([side.end - side.start for side in self.sides], int)
        room = (model.encoder.architecture.max_length - model.tokenizer.specials(2)) // 2
        for mention, (s, _, _), size in zip(given.mentions, given.places, self.uncut, strict=True):
            if size > room or mention.text[given.sentences[s].ends[-1] - mention.start :].strip():
                raise InputError(
                    f"document {mention.doc!r}: the mention {mention.start}-{mention.end} is too "
                    "long for the encoder to read whole. Mark the few words that name the event."
                )
        has_phi = config.s_sem and config.phi
        self.lemmas = numbered(given.lemmas)
        types = numbered(m.type if config.types else None for m in given.mentions)
        self.features = np.stack([self.lemmas, types], -1) * has_phi
        self.hides_types = config.optional_types
        # Mentions that the model cannot tell apart, as in a copied sentence, are scored once.
        self._input_ids = numbered(
            (side.rows.tobytes(), side.start, *features)
            for side, features in zip(self.sides, self.features.tolist(), strict=True)
        )
        self._scores: dict[tuple[int, int], float] = {}

    def lengths(self, first: Ints, second: Ints) -> Ints:
        """Returns the number of tokens in each pair's input."""
        most = np.maximum(self.model.budget(2), self.uncut[first] + self.uncut[second])
        total = np.minimum(self.counts[first] + self.counts[second], most)
        return total + self.model.tokenizer.specials(2)

    def phi(self, first: Ints, second: Ints) -> Ints:
        """Returns Φ as [pairs, 2]: whether the head lemmas are the same, and the event types."""
        same: Ints = (self.features[first] == self.features[second]).astype(np.int32)
        return same

    def collate(self, first: Ints, second: Ints) -> Batch:
        """Returns the network's inputs for these pairs."""
        budget, rows = self.model.budget(2), []
        for i, j in zip(first.tolist(), second.tolist(), strict=True):
            share = share_budget(self.counts[i], self.counts[j], budget)[0]
            one = self.sides[i].cut(min(share, budget - self.uncut[j]))
            rows.append((one, self.sides[j].cut(budget - one.shape[1])))
        batch = self.model.tokenizer.batch([(a[0], b[0]) for a, b in rows])
        phi = self.phi(first, second)
        if self.hides_types:
            phi[:, 1] = HIDDEN
        return batch | {
            "marker": spread(batch, [side[1] for row in rows for side in row]).astype(bool),
            "role": spread(batch, [side[2] for row in rows for side in row]),
            "phi": phi,
        }

    def probabilities(
        self, network: nnx.Module, first: Ints, second: Ints, stage: str | None = None
    ) -> Floats:
        """Returns y_ij of Eq. 8 for each pair."""

        def collate(rows: Ints) -> Batch:
            return self.collate(first[rows], second[rows])

        scores, lengths = np.zeros(len(first), np.float32), self.lengths(first, second)
        for rows, out in run_batches(same_event, network, lengths, collate, stage):
            scores[rows] = out
        return scores

    @cached_property
    def _finished_network(self) -> nnx.Module:
        """Returns the network with its weights prepared once, since linking has many rounds."""
        return for_inference(self.model.network)

    def cached_probabilities(self, first: Ints, second: Ints) -> Floats:
        """Returns y_ij by a model whose training is over. No input is scored twice."""
        ids = self._input_ids
        keys = list(zip(ids[first].tolist(), ids[second].tolist(), strict=True))
        new = {key: n for n, key in enumerate(keys) if key not in self._scores}
        rows = np.array(list(new.values()), int)
        scores = self.probabilities(self._finished_network, first[rows], second[rows])
        self._scores.update(zip(new, scores, strict=True))
        return np.array([self._scores[key] for key in keys], np.float32)
