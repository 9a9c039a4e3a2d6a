"""Trains and scores the role tagger."""

import dataclasses
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

from escr_jax.arrays import Batch, Ints
from escr_jax.config import RoleConfig
from escr_jax.corpus import Predicate
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.inputs.propbank import RoleSentence, read_propbank
from escr_jax.nn.batching import trim_padding
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.samplers import Sampler
from escr_jax.nn.workdir import claim_workdir
from escr_jax.papers.epase.roles import NO_PREDICATE, RoleInputs, RoleModel
from escr_jax.papers.epase.tagger import KINDS, SPANS, TAGS
from escr_jax.text.tokens import spread
from escr_jax.text.words import Words, split_words

_UNLABELLED = -1
_TYPICAL_WORDS = 16  # divides the loss, so that every word weighs the same
_EASY_SHARE = 0.4  # of the unmarked inputs and the predicates without arguments, in an epoch


def _word(words: Words, predicate: Predicate) -> int:
    """Returns the predicate's word: the longest, if it is several of ours, as `re-elected` is."""
    first = bisect_right(words.ends, predicate.start)
    return max(
        range(first, bisect_left(words.starts, predicate.end)), key=lambda i: len(words.forms[i])
    )


def span_scores(model: RoleModel, sentences: Sequence[RoleSentence]) -> dict[str, float]:
    """Returns the percent F1 of arguments with the exact role and span, given the predicates."""
    words = [split_words(sentence.text) for sentence in sentences]
    gold = [(s, p) for s, sentence in enumerate(sentences) for p in sentence.predicates]
    found = RoleInputs(model, words).arguments([(s, _word(words[s], p)) for s, p in gold])
    right, total = Counter[str](), Counter[str]()
    for (s, predicate), spans in zip(gold, found, strict=True):
        said = {(role, words[s].starts[i], words[s].ends[j - 1]) for role, i, j in spans}
        for kind in ("all", f"{predicate.kind}s"):
            right[kind] += 2 * len(said.intersection(predicate.arguments))
            total[kind] += len(said) + len(predicate.arguments)
    return {kind: 100 * right[kind] / max(total[kind], 1) for kind in ("all", "verbs", "nouns")}


def _labels(words: Words, predicates: Sequence[Predicate], marked: Predicate | None) -> Ints:
    """Returns each word's tag or, if no predicate is marked, its kind, numbered after the tags."""
    labels = np.zeros(len(words.forms), np.int32)
    if marked is None:
        for predicate in predicates:
            labels[_word(words, predicate)] = KINDS.index(predicate.kind)
        return labels + len(TAGS)
    for role, start, end in marked.arguments:
        first, last = bisect_right(words.ends, start), bisect_left(words.starts, end)
        if role in SPANS:
            labels[first:last], labels[first] = TAGS.index(f"I-{role}"), TAGS.index(f"B-{role}")
    return labels


def _loss(network: Any, batch: Batch, key: Array) -> Array:
    tags, kinds = network(batch, key)
    label, entropy = batch["label"], optax.softmax_cross_entropy_with_integer_labels
    losses = jnp.where(
        label < len(TAGS),
        entropy(tags, jnp.clip(label, 0, len(TAGS) - 1)),
        entropy(kinds, jnp.maximum(label - len(TAGS), 0)),
    )
    return (losses * (label != _UNLABELLED)).sum(1) / _TYPICAL_WORDS


def train_roles(config: RoleConfig, workdir: Path) -> None:
    """Trains the tagger. Each sentence is seen unmarked, and once for each predicate."""
    data = Path(config.data).expanduser()
    train, dev = read_propbank(data, "train"), read_propbank(data, "dev")
    if not any(sentence.predicates for sentence in train):
        raise InputError(f"{data}: the train split has no predicate. Add labelled sentences.")
    model = RoleModel(config, find_encoder(config.encoder))
    claim_workdir(workdir, model, [dataclasses.astuple(sentence) for sentence in train + dev])

    words = [split_words(sentence.text) for sentence in train]
    inputs = RoleInputs(model, words)
    marks = [(s, p) for s, sentence in enumerate(train) for p in (None, *sentence.predicates)]
    examples = [(s, _word(words[s], p) if p else NO_PREDICATE) for s, p in marks]
    is_easy = np.array([not (p and p.arguments) for _, p in marks])
    easy, hard = np.flatnonzero(is_easy), np.flatnonzero(~is_easy)

    def draw(generator: np.random.Generator) -> Ints:
        return np.concatenate(
            [hard, generator.permutation(easy)[: int(_EASY_SHARE * len(easy)) + 1]]
        )

    def collate(indices: Ints) -> Batch:
        batch, labels = inputs.collate([examples[i] for i in indices]), []
        for s, predicate in (marks[i] for i in indices):
            word_of_token = inputs.tokens[s].words
            token_labels = _labels(words[s], train[s].predicates, predicate)[word_of_token]
            starts_word = np.diff(word_of_token, prepend=-1) > 0
            labels.append(np.where(starts_word, token_labels, _UNLABELLED))
        return trim_padding(batch | {"label": spread(batch, labels, _UNLABELLED)})

    sampler = Sampler(inputs.lengths(examples), config.batch_size, config.seed, draw)
    task = Task(model.network, sampler, collate, lambda: span_scores(model, dev), _loss)
    fit(task, config, workdir)
    model.save(workdir)
