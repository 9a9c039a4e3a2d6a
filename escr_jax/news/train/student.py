"""Trains a student to imitate an encoder on unlabelled text.

Axes: B rows, T tokens, W slots for words, D width.
"""

from collections.abc import Sequence
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch, Ints
from escr_jax.config import StudentConfig
from escr_jax.corpus import Document
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.news.models.loading import load_for_news
from escr_jax.news.models.student import StudentModel, find_student, read_student
from escr_jax.news.networks.detector import (
    pooled_words,
    read_depths,
    sentence_means,
    tag_probabilities,
)
from escr_jax.news.networks.reader import CANDIDATE_TAGS, TAG_OFFSET
from escr_jax.news.read.sentence_batches import SentenceInput, sentence_batch, sentence_inputs
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import Frozen
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.samplers import Sampler
from escr_jax.nn.workdir import claim_workdir
from escr_jax.text.lemmas import lemma
from escr_jax.text.packing import pack
from escr_jax.text.sentences import split_sentences

# These weigh the parts of the loss.
_DEPTH_WEIGHTS, _SENTENCE_WEIGHT = (0.5, 1.0, 1.5), 2.0
_VECTOR_WEIGHT, _TAG_WEIGHT, _DETECTOR_WEIGHT = 4.0, 10.0, 5.0
_CANDIDATE_WEIGHT = 8.0  # what a word's vector counts more if it may name an event or a fact

_LEAST_DEVIATION = 0.1  # Some dimensions of the states never vary.
_WORD_REPEATS = 2


class _Heads(nnx.Module):
    """These are the networks of a `fast` model that read the states. They do not train here."""

    def __init__(self, name: str, student: StudentModel) -> None:
        model = load_for_news(name)
        if model.reader.manifest.revision != student.checkpoint.revision:
            raise InputError(
                f"config key mentions: the reader of {name} does not work on the encoder "
                f"{student.checkpoint.name}. Name another model, or leave the key empty."
            )
        reader = model.reader.network
        self.detector, self.words, self.tags = nnx.recursive_map(
            lambda _, node: Frozen(node[...]) if isinstance(node, nnx.Param) else node,
            (model.network.detector, reader.words, reader.article.tags),
        )

    def __call__(self, states: Sequence[Array], batch: Batch) -> tuple[Array, Array, Array]:
        """Returns the reader's vectors and its logits of tags, and the detector's probabilities."""
        batch = batch | {"states": pooled_words(states, batch)}
        vectors = self.words(batch)
        return vectors, self.tags(vectors) + TAG_OFFSET, tag_probabilities(self.detector, batch)


class _Distillation(nnx.Module):
    def __init__(self, teacher: Encoder, student: Encoder, heads: _Heads | None) -> None:
        self.teacher, self.student, self.heads = teacher, student, heads


def _state_loss(states: Sequence[Array], targets: Sequence[Array], batch: Batch) -> Array:
    """Returns [B] squared errors, over the variance of the teacher's states in each dimension."""
    is_token = (batch["sentence"] >= 0)[..., None]
    deviations = (jnp.maximum(x.std((0, 1), where=is_token), _LEAST_DEVIATION) for x in targets)
    errors = [
        is_token * (state - target) / deviation
        for state, target, deviation in zip(states, targets, deviations, strict=True)
    ]
    of_tokens = sum(
        weight * jnp.square(error).mean((1, 2))
        for weight, error in zip(_DEPTH_WEIGHTS, errors, strict=True)
    )
    of_sentences = jnp.square(sentence_means(errors[-1], batch)).mean(2).sum(1)
    return of_tokens + _SENTENCE_WEIGHT * of_sentences / (batch["sentence"].max(1) + 1).mean()


def _output_loss(outputs: Sequence[Array], targets: Sequence[Array], batch: Batch) -> Array:
    """Returns for each row how far the heads' outputs are from those on the teacher's states."""
    vectors, tag_logits, detected = outputs
    target_vectors, target_logits, target_detected = targets
    target_tags = jax.nn.sigmoid(target_logits)
    weight = 1 + _CANDIDATE_WEIGHT * target_tags[..., : len(CANDIDATE_TAGS)].max(-1)
    of_vectors = weight * jnp.square(vectors - target_vectors).mean(-1)
    of_tags = optax.sigmoid_binary_cross_entropy(tag_logits, target_tags)
    of_tags -= optax.sigmoid_binary_cross_entropy(target_logits, target_tags)
    of_detector = optax.losses.kl_divergence(jnp.log(detected + 1e-9), target_detected)
    of_words = _VECTOR_WEIGHT * of_vectors + _TAG_WEIGHT * of_tags.sum(-1)
    return ((of_words + _DETECTOR_WEIGHT * of_detector) * batch["words"]).mean(1)


def _loss(network: _Distillation, batch: Batch, key: Array) -> Array:
    teacher_states = network.teacher(batch).states
    targets = [teacher_states[depth] for depth in read_depths(network.teacher)]
    states = network.student(batch, key).states[1:]
    loss = _state_loss(states, targets, batch)
    if network.heads:
        loss += _output_loss(network.heads(states, batch), network.heads(targets, batch), batch)
    return loss


def _inputs(model: StudentModel, documents: Sequence[Document]) -> list[SentenceInput]:
    """Returns the sentences, and each word alone, as `fast` encodes the wordings of mentions."""
    sentences = [words.forms for document in documents for words in split_sentences(document.text)]
    words = {word.lower() for forms in sentences for word in forms if word.isalpha()}
    sentences += sorted({(lemma(word),) for word in words}) * _WORD_REPEATS
    budget = model.budget(1)
    return sentence_inputs(model.tokenizer, budget, [forms[:budget] for forms in sentences])


def train_student(config: StudentConfig, workdir: Path) -> None:
    documents = read_documents(Path(config.data).expanduser(), Reading(mentions="ignore")).documents
    if config.corpus:
        reading = Reading("train", mentions="ignore")
        documents += read_documents(Path(config.corpus).expanduser(), reading).documents
    model = StudentModel(config, find_encoder(config.encoder))
    if config.start:
        model.network = read_student(model.encoder, find_student(config.start, model.checkpoint))
    heads = _Heads(config.mentions, model) if config.mentions else None
    if not (inputs := _inputs(model, documents)):
        raise InputError(f"{config.data}: it has no sentences to learn from. Give some articles.")
    claim_workdir(workdir, model, [document.text for document in documents])
    packed = pack([len(sentence.ids) for sentence in inputs])
    rows = [
        [inputs[i] for i in row] for rows_of_length in packed.values() for row in rows_of_length
    ]
    lengths = np.repeat(list(packed), [len(rows_of_length) for rows_of_length in packed.values()])

    def collate(indices: Ints) -> Batch:
        return sentence_batch(model.tokenizer, [rows[i] for i in indices], lengths[indices].max())[
            1
        ]

    network = _Distillation(model.encoder, model.network, heads)
    sampler = Sampler(lengths, config.batch_size, config.seed)
    fit(Task(network, sampler, collate, None, _loss), config, workdir)
    model.save(workdir)
