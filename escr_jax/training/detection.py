"""Training the mention detector on a frozen encoder's states."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax
from jax import Array

from escr_jax.corpus import Batch, Document, Ints
from escr_jax.errors import InputError
from escr_jax.models.detector import (
    BEGIN,
    INSIDE,
    Detector,
    tag_probabilities,
    tagged_spans,
    word_states,
)
from escr_jax.models.devices import run_batches
from escr_jax.pipeline.encoding import run_sentences, shape_batch
from escr_jax.pipeline.fast import FastModel
from escr_jax.pipeline.gathering import split_documents
from escr_jax.training.loop import Task, fit
from escr_jax.training.samplers import Sampler

_TYPICAL_WORDS = 25  # divides the loss, so that every word weighs the same
_LENGTH_STEP = 32  # words; few shapes, as compiling one takes longer than training on it


class _Sentences:
    """Those with complete labels. Any other may hold unmarked mentions."""

    def __init__(self, model: FastModel, documents: Sequence[Document]) -> None:
        requests = [
            request
            for d, split in zip(
                documents, split_documents(documents, model.most_words), strict=True
            )
            for words, request in zip(split.sentences, split.requests, strict=True)
            if d.is_annotated(words.starts[0])
        ]
        self.forms, self.spans = [r[0] for r in requests], [r[1] or () for r in requests]
        self.lengths = np.array(
            [-(-len(f) // _LENGTH_STEP) * _LENGTH_STEP for f in self.forms], int
        )
        found = run_sentences(model, word_states, model.encoder, self.forms, "Encoding")
        self.states = {i: words[: len(self.forms[i])].astype(np.float16) for i, (words, _) in found}

    def collate(self, indices: Ints) -> Batch:
        length, width = self.lengths[indices].max(), self.states[0].shape[1]
        states = np.zeros((len(indices), length, width), np.float16)
        labels = np.zeros((len(indices), length), np.int32)
        for b, i in enumerate(indices):
            states[b, : len(self.forms[i])] = self.states[i]
            for first, last in self.spans[i]:
                labels[b, first:last], labels[b, first] = INSIDE, BEGIN
        batch = shape_batch([self.forms[i] for i in indices], length)
        return batch | {"states": states, "label": labels}

    def f1(self, detector: Detector) -> dict[str, float]:
        right = total = 0
        for rows, tags in run_batches(
            tag_probabilities, detector, self.lengths, self.collate, None
        ):
            for i, own in zip(rows, tags, strict=True):
                said = tagged_spans(self.forms[i], own)
                right += 2 * len(set(said) & set(self.spans[i]))
                total += len(said) + len(self.spans[i])
        return {"detection_f1": 100 * right / max(total, 1)}


def _loss(detector: Any, batch: Batch, key: Array) -> Array:
    labels = jax.nn.one_hot(batch["label"], 3)
    losses = optax.softmax_cross_entropy(detector(batch, key), labels).mean(0)
    return (losses * batch["words"]).sum(1) / _TYPICAL_WORDS


def train_detector(
    model: FastModel, train: Sequence[Document], dev: Sequence[Document], folder: Path
) -> None:
    keys = ("epochs", "batch_size", "learning_rate", "weight_decay")
    config = model.config.replace({key: getattr(model.config, f"detector_{key}") for key in keys})
    sentences, held_out = _Sentences(model, train), _Sentences(model, dev)
    if not any(sentences.spans):
        raise InputError(f"{config.data}: the training documents have no mention. Add some.")
    detector = model.network.detector
    detector.standardise.measure(np.concatenate(list(sentences.states.values())[:5000]))
    sampler = Sampler(sentences.lengths, config.batch_size, config.seed)
    evaluate = (lambda: held_out.f1(detector)) if dev else None
    fit(Task(detector, sampler, sentences.collate, evaluate, _loss), config, folder)
