"""Trains the skimmer to foresee the words at which the full model finds reports."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import optax
from jax import Array

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.config import FastConfig, SkimmerConfig
from escr_jax.errors import InputError
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.formats.model_folder import Manifest
from escr_jax.news.models.fast import FastModel
from escr_jax.news.models.loading import load_for_news
from escr_jax.news.models.skimmer import SkimmerModel
from escr_jax.news.networks.skimmer import SkimmerNetwork, Skimming
from escr_jax.news.read.cleaning import split_pages
from escr_jax.news.read.reads import Read
from escr_jax.news.read.sentence_batches import sentence_inputs
from escr_jax.news.read.skimming import (
    SkimmedSentence,
    after_lead,
    is_long,
    skimming_batch,
    skimming_rows,
)
from escr_jax.news.reading import start_reading
from escr_jax.news.run import Run
from escr_jax.news.workers import ThisProcess
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.samplers import Sampler
from escr_jax.nn.workdir import claim_workdir


def _event_words(read: Read) -> Iterator[tuple[int, int, float]]:
    """Yields the sentence, the first word and the certainty of each mention in a report."""
    certainty = {extent: report.certainty for report in read.reports for extent in report.mentions}
    for mention, (sentence, first, _) in zip(read.mentions, read.spans.tolist(), strict=True):
        if (mention.start, mention.end) in certainty:
            yield sentence, first, certainty[mention.start, mention.end]


def _examples(
    read: Read, host: FastModel, config: FastConfig
) -> Iterator[tuple[SkimmedSentence, Floats]]:
    """Yields each sentence after the lead, with the target of each of its tokens."""
    sentences = [words.forms for words in read.page.sentences]
    inputs = sentence_inputs(host.tokenizer, host.budget(1), sentences)
    targets = [np.zeros(len(sentence.ids), np.float32) for sentence in inputs]
    for sentence, word, certainty in _event_words(read):
        token = host.tokenizer.leading + np.searchsorted(inputs[sentence].words, word)
        targets[sentence][token] = certainty
    seen = after_lead(read.page, dict(zip(sentences, inputs, strict=True)), config)
    for sentence_seen, target in zip(seen, targets[config.lead_sentences :], strict=True):
        yield sentence_seen, target[: len(sentence_seen.ids)]


def _long_reads(teacher: FastModel, config: SkimmerConfig, workdir: Path) -> Sequence[Read]:
    documents = read_documents(Path(config.data).expanduser(), Reading(mentions="ignore")).documents
    drawn = [documents[n] for n in np.random.default_rng(config.seed).permutation(len(documents))]
    pages = (split_pages([document], teacher.sentence_encoder.most_words)[0] for document in drawn)
    long_ones = (d for d, page in zip(drawn, pages, strict=True) if is_long(page, teacher.config))
    workers = ThisProcess(teacher, Run(cache=workdir / "cache", read_all=True))
    batch = start_reading(workers, list(islice(long_ones, config.articles)), ()).result()
    return [read for read in batch.reads if is_long(read.page, teacher.config)]


def _loss(network: Skimming, batch: Batch, key: Array) -> Array:
    losses = optax.sigmoid_binary_cross_entropy(network(batch, key), batch["target"])
    return (losses * (batch["sentence"] >= 0)).mean(1)


def train_skimmer(config: SkimmerConfig, workdir: Path) -> None:
    teacher = load_for_news(config.mentions)
    host = teacher.reader_host
    manifest = Manifest(config, host.checkpoint.name, host.checkpoint.revision)
    model = SkimmerModel(manifest, SkimmerNetwork(host.encoder.embedding_width, config))
    if not (reads := _long_reads(teacher, config, workdir)):
        raise InputError(
            f"{config.data}: it has no article of more than {teacher.config.short_words} words. "
            "Give some."
        )
    claim_workdir(workdir, model, [read.page.document.text for read in reads])
    examples = [example for read in reads for example in _examples(read, host, teacher.config)]
    sentences, targets = zip(*examples, strict=True)
    rows = skimming_rows(sentences)

    def collate(indices: Ints) -> Batch:
        batch = skimming_batch([[sentences[i] for i in rows[n]] for n in indices])
        batch["target"] = np.zeros(batch["ids"].shape, np.float32)
        of_tokens = np.concatenate([targets[i] for n in indices for i in rows[n]])
        batch["target"][batch["sentence"] >= 0] = of_tokens
        return batch

    network = Skimming(host.encoder.words, model.network)
    sampler = Sampler(np.ones(len(rows), int), config.batch_size, config.seed)
    fit(Task(network, sampler, collate, None, _loss), config, workdir)
    model.save(workdir)
