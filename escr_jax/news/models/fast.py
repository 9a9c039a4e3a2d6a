"""The `fast` model: small networks that find mentions and score their pairs, on one encoder."""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

import jax
from flax import nnx
from threadpoolctl import threadpool_limits

from escr_jax.config import FastConfig
from escr_jax.corpus import Corpus, Skipped
from escr_jax.formats.cache import Cache, open_cache
from escr_jax.formats.hub import Checkpoint, find_encoder
from escr_jax.formats.model_folder import Manifest, find_model, read_manifest
from escr_jax.news.link.pairs import features as pair_features
from escr_jax.news.link.pairs.scoring import rescorer_inputs
from escr_jax.news.link.stages import Linkers, MentionNetworks
from escr_jax.news.models.events import EventsModel
from escr_jax.news.models.news import NewsModel
from escr_jax.news.models.reader import ReaderModel
from escr_jax.news.models.student import find_student, read_student
from escr_jax.news.networks.detector import Detector, SentencePass
from escr_jax.news.networks.linker import FoldHeads
from escr_jax.news.networks.reader import WordEncoder
from escr_jax.news.read.articles import Readers
from escr_jax.news.read.sentence_batches import SentenceEncoder
from escr_jax.news.run import Run
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.model import EncoderModel, load_as
from escr_jax.nn.params import trained_weights
from escr_jax.text.language import foreign_language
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
        self._student = find_student(config.student, checkpoint) if config.student else None
        super().__init__(config, checkpoint)

    @classmethod
    def restore(cls, manifest: Manifest, folder: Path) -> Self:
        model = super().restore(manifest, folder)
        if model._student:
            model.encoder = read_student(model.encoder, model._student)
        return model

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

    @cached_property
    def _reader_host(self) -> "FastModel":
        """Returns the model on whose encoder the reader works: this one, if it has that encoder."""
        trained_on = self.reader.manifest
        if (trained_on.encoder, trained_on.revision) == (
            self.checkpoint.name,
            self.checkpoint.revision,
        ):
            return self
        config = FastConfig(precision=self.config.precision, reader=self.config.reader, detectors=1)
        return FastModel(config, find_encoder(trained_on.encoder, trained_on.revision))

    @property
    def sentence_encoder(self) -> SentenceEncoder:
        """Returns the pass that finds mentions, without the reader."""
        return self._sentence_encoder(None)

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
        return Linkers(mentions, news.network, news.config, events.network, events.config)

    def usable(self, corpus: Corpus) -> Corpus:
        """Returns the corpus with empty, placeholder and foreign documents moved to `skipped`.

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
            elif language := foreign_language(document.text):
                skipped.append(Skipped(document.id, f"not English (it looks like {language!r})"))
            else:
                kept.append(document)
        return Corpus(tuple(kept), tuple(skipped))

    @contextmanager
    def running(self, run: Run) -> Iterator[Cache | None]:
        """Sets the process up for `sentence_encoder`, and opens its cache if the run has one."""
        with (
            threadpool_limits(1, "blas"),  # Idle BLAS threads would spin and slow ours.
            self._cache(run, self.sentence_encoder) as cache,
        ):
            yield cache

    @contextmanager
    def reading(self, run: Run) -> Iterator[Readers]:
        """Opens all that reads an article, with the run's caches."""
        host, reader = self._reader_host, self.reader
        hosting = host._sentence_encoder(reader.network.words)
        with self.running(run) as cache, host._cache(run, hosting) as host_cache:
            detecting = (hosting, host_cache) if host is self else (self.sentence_encoder, cache)
            yield Readers(
                self.config, *detecting, hosting, host_cache, reader.network.article, reader.config
            )

    def _cache(self, run: Run, encoder: SentenceEncoder) -> AbstractContextManager[Cache | None]:
        return open_cache(run.cache, self._identity(encoder)) if run.cache else nullcontext()

    def _identity(self, encoder: SentenceEncoder) -> object:
        """Returns the cache's key, which holds all that an encoded sentence depends on."""
        weights = trained_weights(encoder.network)
        digest = hashlib.sha256(b"".join(array.tobytes() for array in weights.values())).hexdigest()
        hardware = (jax.__version__, jax.local_devices()[0].device_kind, self.encoder.mode.bfloat16)
        settings = (self.max_length, self.config.detector_threshold, self.config.context_halving)
        return self.checkpoint.name, self.checkpoint.revision, settings, digest, hardware
