"""Trains the mention detector on a frozen encoder's states."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import optax
from jax import Array

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.corpus import Document
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.news.models.fast import FastModel
from escr_jax.news.networks.detector import (
    BEGIN,
    INSIDE,
    OUTSIDE,
    Detector,
    read,
    tag_probabilities,
    tagged_spans,
    word_states,
)
from escr_jax.news.read.cleaning import split_pages
from escr_jax.news.read.encoding import Request, requests_of
from escr_jax.news.read.sentence_batches import Forms, run_sentences
from escr_jax.nn.batching import run_batches
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.samplers import Sampler
from escr_jax.progress import log
from escr_jax.text.shapes import SHAPES, word_shapes

_TYPICAL_WORDS = 25  # divides the loss, so that every word weighs the same
_TAUGHT_RATIO = 2  # sentences with a teacher's tags for each labelled one, in an epoch
# Sentences are padded to a multiple of so many words, as each length takes long to compile.
_LENGTH_STEP = 32


def _requests(model: FastModel, documents: Sequence[Document], *, labelled: bool) -> list[Request]:
    """Returns the fully labelled sentences, or else those that may hold unmarked mentions."""
    return [
        request
        for page in split_pages(documents, model.sentence_encoder.most_words)
        for words, request in zip(page.sentences, requests_of(page), strict=True)
        if page.document.is_annotated(words.starts[0]) == labelled
    ]


def _gold_tags(forms: Forms, spans: Sequence[tuple[int, int]]) -> Floats:
    labels = np.full(len(forms), OUTSIDE)
    for first, last in spans:
        labels[first:last], labels[first] = INSIDE, BEGIN
    return np.eye(3, dtype=np.float32)[labels]


class _Sentences:
    """Holds the labelled sentences, and then those with a teacher's tag probabilities [W, 3]."""

    def __init__(
        self, model: FastModel, documents: Sequence[Document], taught: Mapping[Forms, Floats]
    ) -> None:
        requests = _requests(model, documents, labelled=True)
        self.spans = [spans or () for _, spans in requests]
        self.forms = [*(forms for forms, _ in requests), *taught]
        self.tags = [*map(_gold_tags, self.forms, self.spans), *taught.values()]
        self.lengths = np.array(
            [-(-len(forms) // _LENGTH_STEP) * _LENGTH_STEP for forms in self.forms], int
        )
        encoded = run_sentences(
            model.sentence_encoder, word_states, model.encoder, self.forms, "Encoding"
        )
        self.states = {i: words.astype(np.float16) for i, (words, _) in encoded}

    def draw(self, generator: np.random.Generator) -> Ints:
        """Returns an epoch's sentences: every labelled one, and a new sample of the others."""
        labelled = len(self.spans)
        others = generator.permutation(np.arange(labelled, len(self.forms)))
        return np.append(np.arange(labelled), others[: _TAUGHT_RATIO * labelled])

    def collate(self, indices: Ints) -> Batch:
        length, width = self.lengths[indices].max(), self.states[0].shape[1]
        states = np.zeros((len(indices), length, width), np.float16)
        tags = np.zeros((len(indices), length, 3), np.float32)
        shapes = np.zeros((len(indices), length, SHAPES), np.float32)
        for b, i in enumerate(indices):
            words = np.s_[b, : len(self.forms[i])]
            states[words], tags[words] = self.states[i], self.tags[i]
            shapes[words] = word_shapes(self.forms[i])
        return {"states": states, "tags": tags, "shapes": shapes, "words": tags.any(-1)}

    def f1(self, detector: Detector, threshold: float) -> dict[str, float]:
        right = total = 0
        outputs = run_batches(tag_probabilities, detector, self.lengths, self.collate, None)
        for rows, tags in outputs:
            for i, probabilities in zip(rows, tags, strict=True):
                predicted = tagged_spans(
                    self.forms[i], probabilities[: len(self.forms[i])], threshold
                )
                right += 2 * len(set(predicted) & set(self.spans[i]))
                total += len(predicted) + len(self.spans[i])
        return {"detection_f1": 100 * right / max(total, 1)}


def tag_loss(detector: Any, batch: Batch, key: Array) -> Array:
    losses = optax.softmax_cross_entropy(detector(batch, key), batch["tags"]).mean(0)
    return (losses * batch["words"]).sum(1) / _TYPICAL_WORDS


def teach(
    model: FastModel, train: Sequence[Document], dev: Sequence[Document], folder: Path
) -> dict[Forms, Floats]:
    """Trains a detector on the teacher's encoder, and returns its tags of unlabelled sentences."""
    sentences = list(dict.fromkeys(forms for forms, _ in _requests(model, train, labelled=False)))
    if not (model.config.teacher and sentences):
        return {}
    log.info("Training a teacher, for %d sentences that have no labels.", len(sentences))
    config = model.config.replace({"encoder": model.config.teacher, "teacher": "", "student": ""})
    teacher = FastModel(config, find_encoder(config.encoder))
    train_detector(teacher, train, dev, folder)
    encoder = teacher.sentence_encoder
    outputs = run_sentences(encoder, read, encoder.network, sentences, "Tagging")
    tagged = {i: tags.copy() for i, (_, _, tags, _) in outputs}
    return {forms: tagged[i] for i, forms in enumerate(sentences)}


def train_detector(
    model: FastModel, train: Sequence[Document], dev: Sequence[Document], folder: Path
) -> None:
    keys = ("epochs", "batch_size", "learning_rate", "weight_decay")
    config = model.config.replace({key: getattr(model.config, f"detector_{key}") for key in keys})
    sentences = _Sentences(model, train, teach(model, train, dev, folder / "teacher"))
    held_out = _Sentences(model, dev, {})
    if not any(sentences.spans):
        raise InputError(f"{config.data}: the training documents have no mention. Add some.")
    detector = model.network.detector
    sample = [sentences.states[i] for i in range(min(len(sentences.spans), 5000))]
    detector.standardise.measure(np.concatenate(sample))
    sampler = Sampler(sentences.lengths, config.batch_size, config.seed, sentences.draw)
    evaluate = (lambda: held_out.f1(detector, config.detector_threshold)) if dev else None
    fit(Task(detector, sampler, sentences.collate, evaluate, tag_loss), config, folder)
