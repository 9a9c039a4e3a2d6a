"""The pairs that the first stage doubts, as the pair model and the referee read them."""

from collections.abc import Sequence

import numpy as np

from escr_jax.corpus import Flags, Floats, Ints, Pairs
from escr_jax.linking.agreement import log_odds
from escr_jax.linking.evidence import Evidence
from escr_jax.linking.vectors import ranks
from escr_jax.pipeline.documents import Marked
from escr_jax.pipeline.epase import EpaseModel
from escr_jax.pipeline.mention_pairs import MentionPairs, mention_roles
from escr_jax.progress import log

FEATURES = 4  # of the referee
_SURE = 0.03  # a probability this near to 0 or 1 is not in doubt


def doubtful(pairs: Pairs, count: int) -> Ints:
    """The rows that are among the `count` least certain pairs of either end."""
    doubt = np.minimum(pairs.probability, 1 - pairs.probability)
    rows = np.flatnonzero(doubt > _SURE)
    ends = np.concatenate([pairs.first[rows], pairs.second[rows]])
    return rows[(ranks(ends, np.tile(doubt[rows], 2)) < count).reshape(2, -1).any(0)]


class Doubts:
    """Pairs from one corpus or several, in a row. A mention that they share is tagged once."""

    def __init__(
        self, readers: Sequence[EpaseModel], lead: int, parts: Sequence[tuple[Evidence, Pairs]]
    ) -> None:
        sentences: dict[tuple[str, ...], int] = {}
        mentions: dict[tuple[int, int, int, int, tuple[str, ...]], int] = {}
        ends = []
        for e, pairs in parts:
            number = np.zeros(pairs.size, int)
            for m in np.union1d(pairs.first, pairs.second).tolist():
                s = e.sentence[m]
                own = sentences.setdefault(tuple(e.sentences[s]), len(sentences))
                first, head, last = e.spans[m].tolist()
                opening = tuple(e.sentences[s - e.position[s]][:lead])
                number[m] = mentions.setdefault((own, first, last, head, opening), len(mentions))
            ends.append(number[np.stack([pairs.first, pairs.second])])
        self.first, self.second = np.hstack(ends)

        places, heads = [m[:3] for m in mentions], [m[3] for m in mentions]
        marked, model = Marked(list(sentences), places, heads, [None] * len(heads)), readers[0]
        roles = mention_roles(marked, model.tagger, model.config.roles)
        openings = model.tokenizer.encode([m[4] for m in mentions])
        leads = [tuple(tokens.ids[:lead].tolist()) for tokens in openings]
        self.inputs = [MentionPairs(r, r.config, marked, roles, leads) for r in readers]
        too_long = self.inputs[0].too_long
        self.readable: Flags = ~(too_long[self.first] | too_long[self.second])
        if too_long.any():
            log.warning("%d mentions are too long for a second opinion.", too_long.sum())

    def logits(self, readers: Flags) -> Floats:
        """The mean of the readers [2, P] that take each pair, or 0 for one that fits in no input.

        The second reader gets the mentions in the other order.
        """
        total, orders = np.zeros(len(self.first)), (1, -1)
        for inputs, own, order in zip(self.inputs, readers & self.readable, orders, strict=True):
            first, second = (self.first[own], self.second[own])[::order]
            total[own] += log_odds(inputs.remembered(first, second, "Reading"))
        return total / readers.sum(0)


def referee_features(e: Evidence, pairs: Pairs, logits: Floats) -> Floats:
    """[P, FEATURES]: what each stage says, and the cases in which their trust differs."""
    alike = (own[pairs.first] == own[pairs.second] for own in (e.document, e.lemma))
    return np.stack([log_odds(pairs.probability), logits, *alike], 1).astype(np.float32)
