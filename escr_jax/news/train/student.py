"""Distilling an encoder on unlabelled text. Axes: B rows, T tokens, N sentences, D width."""

from collections.abc import Sequence
from pathlib import Path

import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch, Ints
from escr_jax.config import StudentConfig
from escr_jax.corpus import Document
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.news.models.student import StudentModel
from escr_jax.news.networks.detector import read_depths, sentence_means
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.samplers import Sampler
from escr_jax.nn.workdir import claim_workdir
from escr_jax.text.lemmas import lemma
from escr_jax.text.packing import pack, packed_batch
from escr_jax.text.sentences import split_sentences

_DEPTH_WEIGHTS, _SENTENCE_WEIGHT = (0.5, 1.0, 1.5), 2.0
_LEAST_DEVIATION = 0.1  # some dimensions never vary
_WORD_REPEATS = 2


class _Lesson(nnx.Module):
    def __init__(self, teacher: Encoder, student: Encoder) -> None:
        self.teacher, self.student = teacher, student


def _loss(lesson: _Lesson, batch: Batch, key: Array) -> Array:
    """[B]: squared errors, over the variance of the teacher's states in each dimension."""
    taught, real = lesson.teacher(batch).states, (batch["sentence"] >= 0)[..., None]
    targets = [taught[depth] for depth in read_depths(lesson.teacher)]
    errors = [
        real * (own - target) / jnp.maximum(target.std((0, 1), where=real), _LEAST_DEVIATION)
        for own, target in zip(lesson.student(batch, key).states[1:], targets, strict=True)
    ]
    tokens = sum(
        w * jnp.square(e).mean((1, 2)) for w, e in zip(_DEPTH_WEIGHTS, errors, strict=True)
    )
    sentences = jnp.square(sentence_means(errors[-1], batch)).mean(2).sum(1)
    return tokens + _SENTENCE_WEIGHT * sentences / (batch["sentence"].max(1) + 1).mean()


def _inputs(model: StudentModel, documents: Sequence[Document]) -> list[Ints]:
    """The sentences, and each word alone, as `fast` reads the wordings of mentions."""
    sentences = [words.forms for d in documents for words in split_sentences(d.text)]
    words = {word.lower() for forms in sentences for word in forms if word.isalpha()}
    sentences += sorted({(lemma(word),) for word in words}) * _WORD_REPEATS
    tokenizer, budget = model.tokenizer, model.budget(1)
    return [tokenizer.alone(own.ids[:budget].tolist()) for own in tokenizer.encode(sentences)]


def train_student(config: StudentConfig, workdir: Path) -> None:
    documents = read_documents(Path(config.data).expanduser(), Reading(mentions="ignore")).documents
    if config.corpus:
        reading = Reading("train", mentions="ignore")
        documents += read_documents(Path(config.corpus).expanduser(), reading).documents
    model = StudentModel(config, find_encoder(config.encoder))
    if not (inputs := _inputs(model, documents)):
        raise InputError(f"{config.data}: it has no sentences to learn from. Give some articles.")
    claim_workdir(workdir, model, [document.text for document in documents])
    packed = pack([len(ids) for ids in inputs])
    rows = [[inputs[i] for i in row] for own in packed.values() for row in own]
    lengths = np.array([length for length, own in packed.items() for _ in own])

    def collate(indices: Ints) -> Batch:
        return packed_batch([rows[i] for i in indices], lengths[indices].max())

    sampler = Sampler(lengths, config.batch_size, config.seed)
    fit(Task(_Lesson(model.encoder, model.network), sampler, collate, None, _loss), config, workdir)
    model.save(workdir)
