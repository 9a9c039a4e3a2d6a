"""The `fast` model: small networks that find mentions and score their pairs, on one encoder."""

import hashlib
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any

import jax
import numpy as np
from flax import nnx
from threadpoolctl import threadpool_limits

from escr_jax.config import FastConfig
from escr_jax.corpus import Corpus, Skipped
from escr_jax.errors import InputError
from escr_jax.formats.cache import open_cache
from escr_jax.formats.hub import Checkpoint, find_encoder
from escr_jax.formats.model_folder import find_model, is_bundled, read_manifest
from escr_jax.news.link.pairs import features as pair_features
from escr_jax.news.link.pairs.scoring import rescorer_inputs
from escr_jax.news.link.stages import Linkers, MentionNetworks
from escr_jax.news.models.events import EventsModel
from escr_jax.news.models.glossary import GlossaryModel
from escr_jax.news.models.news import NewsModel
from escr_jax.news.models.reader import ReaderModel
from escr_jax.news.models.skimmer import SkimmerModel
from escr_jax.news.models.student import find_student, is_student_of, read_student
from escr_jax.news.networks.detector import STATE_SCALE, Detector, SentencePass
from escr_jax.news.networks.linker import FoldHeads
from escr_jax.news.networks.reader import WordEncoder
from escr_jax.news.networks.skimmer import Skimming
from escr_jax.news.read.articles import read_pages
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.glossing import Glossary
from escr_jax.news.read.passages import Readers
from escr_jax.news.read.reads import Read
from escr_jax.news.read.sentence_batches import SentenceEncoder
from escr_jax.news.read.skimming import Skimmer
from escr_jax.news.read.status import StatusJudge
from escr_jax.news.run import Run
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import with_precision
from escr_jax.nn.model import EncoderModel, load_as
from escr_jax.nn.params import trained_weights
from escr_jax.nn.provenance import software_versions
from escr_jax.text.language import UNSPACED
from escr_jax.text.placeholders import PLACEHOLDER, placeholders
from escr_jax.text.sentences import has_words
from escr_jax.text.shapes import SHAPES


class FastNetwork(nnx.Module):
    def __init__(self, encoder: Encoder, config: FastConfig) -> None:
        rngs = nnx.Rngs(config.seed)
        self.detector = Detector(encoder, SHAPES, config, rngs)
        heads = (config.head_width, config.folds, config.dropout, rngs)
        self.scorer = FoldHeads(pair_features.FEATURES, *heads)
        self.rescorer = FoldHeads(rescorer_inputs(config), *heads)


class FastModel(EncoderModel):
    config: FastConfig

    def __init__(self, config: FastConfig, checkpoint: Checkpoint) -> None:
        # The bundled student serves only MiniLM, and a model on another encoder does without it.
        is_foreign = is_bundled(config.student) and not is_student_of(config.student, checkpoint)
        wants_student = config.student and not is_foreign
        self._student = find_student(config.student, checkpoint) if wants_student else None
        super().__init__(config, checkpoint)

    @cached_property
    def student(self) -> Encoder | None:
        """Returns the smaller encoder that reads what follows the lead of a long article."""
        return read_student(self.encoder, self._student) if self._student else None

    def _new_network(self) -> FastNetwork:
        return FastNetwork(self.encoder, self.config)

    @cached_property
    def network(self) -> FastNetwork:  # type: ignore[override]
        return self._new_network()

    def network_to_fill(self) -> FastNetwork:
        """Returns a network of shapes alone, as random weights take a tenth of a short run."""
        self.network = nnx.eval_shape(self._new_network)
        return self.network

    @cached_property
    def news(self) -> NewsModel:
        folder = find_model(self.config.news)
        return NewsModel.restore(read_manifest(folder), folder)

    @cached_property
    def reader(self) -> ReaderModel:
        return load_as(self.config.reader, {"reader": ReaderModel}, "a reader")

    @cached_property
    def events(self) -> EventsModel:
        return load_as(self.config.events, {"events": EventsModel}, "an events model")

    @property
    def _hosts_reader(self) -> bool:
        """Tells whether the reader was trained on this model's encoder."""
        trained_on, checkpoint = self.reader.manifest, self.checkpoint
        return (trained_on.encoder, trained_on.revision) == (checkpoint.name, checkpoint.revision)

    @cached_property
    def reader_host(self) -> "FastModel":
        """Returns the model on whose encoder the reader works: this one, if it has that encoder."""
        if self._hosts_reader:
            return self
        trained_on = self.reader.manifest
        config = FastConfig(precision=self.config.precision, reader=self.config.reader, detectors=1)
        return FastModel(config, find_encoder(trained_on.encoder, trained_on.revision))

    @property
    def sentence_encoder(self) -> SentenceEncoder:
        """Returns the pass that finds mentions, without the reader."""
        return self._sentence_encoder(None)

    @property
    def reading_encoder(self) -> SentenceEncoder:
        """Returns the pass as reading runs it, with the reader if that works on this encoder."""
        return self._with_reader(self.reader) if self._hosts_reader else self.sentence_encoder

    def _with_reader(self, reader: ReaderModel) -> SentenceEncoder:
        return self._sentence_encoder(with_precision(reader.network.words, self.encoder.mode))

    def _sentence_encoder(self, words: WordEncoder | None) -> SentenceEncoder:
        network = SentencePass(self.encoder, self.network.detector, words)
        return SentenceEncoder(network, self.tokenizer, self.budget(1))

    @property
    def networks(self) -> MentionNetworks:
        name = f"{self.checkpoint.name}@{self.checkpoint.revision}"
        heads = self.network.scorer, self.network.rescorer
        return MentionNetworks(self.config, name, self.sentence_encoder, *heads)

    def linkers(self, threshold: float | None) -> Linkers:
        mentions = replace(self.networks, config=self.with_threshold(threshold))
        news, events = self.news, self.events
        return Linkers(
            mentions, news.network, news.config, events.network, events.config, self.reader.config
        )

    def can_read(self, language: str) -> bool:
        """Tells whether the model reads a language. One without a glossary reads only English."""
        return language not in UNSPACED if self.config.glossary else language == "en"

    def usable(self, corpus: Corpus) -> Corpus:
        """Returns the corpus with empty documents and placeholders moved to `skipped`.

        A document with given mentions is always kept, so that each of them is in a cluster.
        """
        kept, skipped = [], list(corpus.skipped)
        no_articles = placeholders(corpus.documents)
        for document in corpus.documents:
            if document.mentions:
                kept.append(document)
            elif not has_words(document.text):
                skipped.append(Skipped(document.id, "no words, apart from any web address"))
            elif document.text in no_articles:
                skipped.append(Skipped(document.id, PLACEHOLDER))
            else:
                kept.append(document)
        return Corpus(tuple(kept), tuple(skipped))

    @cached_property
    def skimmer(self) -> SkimmerModel | None:
        """Returns the skimmer, unless it was trained on another encoder than the reader was."""
        if not self.config.skimmer:
            return None
        skimmer = load_as(self.config.skimmer, {"skimmer": SkimmerModel}, "a skimmer")
        return skimmer if skimmer.manifest.revision == self.reader.manifest.revision else None

    def readers(self, read_all: bool = False) -> Readers:
        """Returns all that reads an article. To `read_all`, it has no skimmer and no student."""
        host, reader, news = self.reader_host, self.reader, self.news
        hosting = host._with_reader(reader)
        student = None
        if not read_all and self.student and host is self:
            network = SentencePass(self.student, self.network.detector, hosting.network.words)
            student = replace(hosting, network=network)
        suits_head = self.networks.encoder_name == news.config.encoder
        head = news.network.status_head if suits_head else None
        return Readers(
            self.config,
            hosting if host is self else self.sentence_encoder,
            hosting,
            None if read_all else self._skimming(host),
            student,
            reader.network.article,
            reader.config,
            StatusJudge(np.asarray(news.network.status[...]), head, news.config),
            self._glossing(),
        )

    @cached_property
    def glossary(self) -> GlossaryModel | None:
        if not self.config.glossary:
            return None
        glossary = load_as(self.config.glossary, {"glossary": GlossaryModel}, "a glossary")
        if glossary.manifest.revision != self.checkpoint.revision:
            raise InputError(
                f"config key glossary: {self.config.glossary} is not for the encoder "
                f"{self.checkpoint.name}. Fit one with configs/glossary.py, or leave the key empty."
            )
        return glossary

    def _glossing(self) -> Glossary | None:
        if not self.glossary:
            return None
        scaling = self.network.detector.standardise
        mean, deviation = np.asarray(scaling.mean[...]), np.asarray(scaling.deviation[...])
        return self.glossary.glossary.for_standardised(mean, deviation / STATE_SCALE)

    def _skimming(self, host: "FastModel") -> Skimmer | None:
        if not self.skimmer:
            return None
        network = Skimming(host.encoder.words, self.skimmer.network)
        return Skimmer(network, self.skimmer.config.threshold)

    def running(self) -> AbstractContextManager[object]:
        """Sets the process up for the networks. Idle BLAS threads would spin and slow ours."""
        return threadpool_limits(1, "blas")

    def read(self, pages: Sequence[Page], run: Run) -> list[Read]:
        """Returns all that each cleaned page holds, from the cache where it is there."""
        opening = open_cache(run.cache, (self._identity(), run.read_all)) if run.cache else None
        with self.running(), opening or nullcontext() as cache:
            return read_pages(pages, self.readers(run.read_all), cache)

    def _identity(self) -> object:
        """Returns the cache's key, which holds all that a read article depends on."""
        others: list[Any] = [self.reader, self.news, *filter(None, [self.skimmer])]
        digest = hashlib.sha256()
        networks = [self.sentence_encoder.network, *(model.network for model in others)]
        for network in filter(None, [*networks, self.student]):
            for array in trained_weights(network).values():
                digest.update(array.tobytes())
        if self.glossary:
            digest.update(self.glossary.glossary.vectors.tobytes())
        configs = [model.config for model in (self, *others, self.glossary) if model]
        hardware = jax.local_devices()[0].device_kind, self.encoder.mode.bfloat16
        return self.checkpoint.revision, configs, digest.hexdigest(), hardware, software_versions()
