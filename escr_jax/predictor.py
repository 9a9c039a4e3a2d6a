"""Defines what `load` returns for a model of documents, whether it is ours or a paper's."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from escr_jax.config import Config
from escr_jax.corpus import Corpus
from escr_jax.errors import InputError
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import stage_corpus, stage_inputs
from escr_jax.formats.inputs.staging import StagedInput
from escr_jax.news.models.fast import FastModel
from escr_jax.news.pipeline import describe_linked, find_events
from escr_jax.news.run import Run
from escr_jax.news.workers import MakeWorkers, ThisProcess
from escr_jax.results import Clustering
from escr_jax.store.selection import Selection

if TYPE_CHECKING:
    from escr_jax.papers.epase.documents import PaperModel


class Predictor:
    """This wraps a loaded model. Only `predict` is public; the other attributes may change."""

    def __init__(self, model: "FastModel | PaperModel") -> None:
        self.model = model

    @property
    def config(self) -> Config:
        return self.model.config

    def predict(
        self,
        inputs: Iterable[Any],
        *,
        threshold: float | None = None,
        detect: bool = False,
        cache: str | PathLike[str] | None = None,
        keep_furniture: bool = False,
        read_all: bool = False,
    ) -> Clustering:
        """Clusters the event mentions of documents. `detect` ignores the mentions that are given.

        A document is a text or a dict in the Documents form. A pandas table of them will do, and
        so will a `Path` to any input that the command takes. `cache` is a folder that keeps what
        was read for later calls. `keep_furniture` reads footers, teasers and markup as text.
        `read_all` looks for mentions in every sentence of a long article, which takes longer.
        """
        run = Run(threshold, Path(cache) if cache else None, keep_furniture, read_all)
        reading = Reading(mentions="ignore" if detect else "given")
        with stage_inputs(inputs, reading) as staged, self.events_in(staged, run) as selection:
            return selection.whole()

    def predict_split(self, corpus: Corpus, split: str) -> Clustering:
        """Predicts on one split of a labelled corpus, as the command does with `--split`."""
        with stage_corpus(corpus) as staged, self.events_in(staged, Run(split=split)) as selection:
            return selection.whole()

    def events_in(
        self, staged: StagedInput, run: Run, make_workers: MakeWorkers = ThisProcess
    ) -> AbstractContextManager[Selection]:
        """Opens the result, which is read from a temporary store as it is needed."""
        if isinstance(self.model, FastModel):
            return find_events(staged, make_workers(self.model, run))
        if run.cache:
            raise InputError("--cache: this model has nothing to keep between runs. Leave it out.")
        model = self.model
        return describe_linked(staged, lambda given: model.link(given, run.threshold, run.split))
