"""The semantic role tagger finds who did what to whom, where and when."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from flax import nnx

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.config import RoleConfig
from escr_jax.corpus import Predicate
from escr_jax.errors import InputError
from escr_jax.formats.hub import Checkpoint
from escr_jax.nn.batching import run_batches
from escr_jax.nn.model import EncoderModel
from escr_jax.papers.epase.tagger import (
    FARTHEST,
    KINDS,
    UNMARKED,
    RoleTagger,
    best_spans,
    tag_scores,
)
from escr_jax.results import Clustering
from escr_jax.text.sentences import MAX_WORDS, split_sentences
from escr_jax.text.tokens import spread
from escr_jax.text.words import Words

NO_PREDICATE = -1


class RoleModel(EncoderModel):
    """This model finds the predicates of a text and tags their PropBank roles."""

    config: RoleConfig

    def __init__(self, config: RoleConfig, checkpoint: Checkpoint) -> None:
        super().__init__(config, checkpoint)
        self.network = RoleTagger(self.encoder, config.dropout, nnx.Rngs(config.seed))

    def predict(self, inputs: Iterable[Any], *, threshold: float | None = None) -> Clustering:
        raise InputError("this model tags roles and links no events. Call its tag(text).")

    def tag(self, text: str) -> list[Predicate]:
        """Returns the predicates of a raw or tokenised text, each with its arguments."""
        sentences = split_sentences(text, most=min(MAX_WORDS, self.budget(1)))
        inputs = RoleInputs(self, sentences)
        kinds = inputs.kinds()
        found = [(s, w) for s, row in enumerate(kinds) for w, kind in enumerate(row) if kind]
        predicates = []
        for (s, w), spans in zip(found, inputs.arguments(found), strict=True):
            starts, ends = sentences[s].starts, sentences[s].ends
            arguments = tuple((role, starts[first], ends[end - 1]) for role, first, end in spans)
            predicates.append(Predicate(starts[w], ends[w], kinds[s][w] or "", arguments))
        return predicates


class RoleInputs:
    """Holds tokenised sentences. An example is (sentence, its predicate's word or NO_PREDICATE)."""

    def __init__(self, model: RoleModel, sentences: Sequence[Words]) -> None:
        self.model, self.sizes = model, [len(words.forms) for words in sentences]
        tokens = model.tokenizer.encode([words.forms for words in sentences])
        self.tokens = [sentence.within(model.budget(1)) for sentence in tokens]

    def lengths(self, examples: Sequence[tuple[int, int]]) -> Ints:
        counts = np.array([len(self.tokens[s].ids) for s, _ in examples], int)
        return counts + self.model.tokenizer.specials(1)

    def collate(self, examples: Sequence[tuple[int, int]]) -> Batch:
        batch = self.model.tokenizer.batch([[self.tokens[s].ids] for s, _ in examples])
        places = [
            np.full_like(self.tokens[s].words, UNMARKED)
            if word == NO_PREDICATE
            else np.clip(self.tokens[s].words - word, -FARTHEST, FARTHEST) + FARTHEST
            for s, word in examples
        ]
        return batch | {"place": spread(batch, places, UNMARKED)}

    def kinds(self) -> list[list[str | None]]:
        """Returns the kind of predicate that each word of each sentence is, or None."""
        examples = [(s, NO_PREDICATE) for s in range(len(self.tokens))]
        found = {i: [KINDS[k] for k in kinds] for i, _, kinds in self._run(examples)}
        return [found[i] for i in range(len(examples))]

    def arguments(self, examples: Sequence[tuple[int, int]]) -> list[list[tuple[str, int, int]]]:
        """Returns each predicate's arguments as (role, first word, word after the last)."""
        found = {i: best_spans(tags) for i, tags, _ in self._run(examples)}
        return [found[i] for i in range(len(examples))]

    def _run(self, examples: Sequence[tuple[int, int]]) -> Iterator[tuple[int, Floats, Ints]]:
        def collate(indices: Ints) -> Batch:
            return self.collate([examples[i] for i in indices])

        network, lengths = self.model.network, self.lengths(examples)
        for rows, (tags, kinds) in run_batches(tag_scores, network, lengths, collate, "Tagging"):
            for b, i in enumerate(rows):
                sentence = examples[i][0]
                word_starts = self.tokens[sentence].firsts(self.sizes[sentence])
                firsts = self.model.tokenizer.leading + word_starts
                yield i, tags[b, firsts], kinds[b, firsts]
