"""The first stages as tasks, and what runs tasks: this process, or a cluster's workers.

A task is a function of the model, the run and plain data. It gives the same wherever it runs.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Generic

from escr_jax.corpus import Corpus, Document, Skipped
from escr_jax.events.description import describe
from escr_jax.events.encoding import Encodings, collect, encode
from escr_jax.events.furniture import Page
from escr_jax.events.mentions import Copies, requests_of, tabulate, with_wordings
from escr_jax.events.stages import Links, cleaned_pages, link_table, ranked
from escr_jax.grouping import Item
from escr_jax.pipeline.documents import ALL_FURNITURE, Run, without_gold
from escr_jax.pipeline.fast import FastModel
from escr_jax.results import Clustering


@dataclass(frozen=True)
class Job(Generic[Item]):
    """A task's result, which may be still to come. Another task can take it as an argument."""

    result: Callable[[], Item]


class Workers(ABC):
    """They all have this model."""

    def __init__(self, model: FastModel, run: Run) -> None:
        self.model, self.run = model, run

    @property
    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def submit(self, task: Callable[..., Item], *arguments: Any) -> Job[Item]: ...

    def in_order(self, jobs: Iterable[Job[Item]]) -> Iterator[Item]:
        """Their results. Only as many are submitted ahead as keep every worker busy."""
        waiting: deque[Job[Item]] = deque()
        for job in jobs:
            waiting.append(job)
            del job  # it holds its arguments
            while len(waiting) > self.count:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


class ThisProcess(Workers):
    """It runs a task when the result is asked for."""

    count = 1

    def submit(self, task: Callable[..., Item], *arguments: Any) -> Job[Item]:
        def result() -> Item:
            values = (own.result() if isinstance(own, Job) else own for own in arguments)
            return task(self.model, self.run, *values)

        return Job(cache(result))


@dataclass(frozen=True)
class Cleaned:
    """The documents that have something to read."""

    documents: list[Document]  # with their whole texts
    pages: list[Page]  # for each
    skipped: tuple[Skipped, ...]


def prepare(
    workers: Workers, corpus: Corpus, shares: int, beside: Sequence[Document] = ()
) -> list[Job[Any]]:
    """The `Cleaned` corpus, and then its `Encodings` in so many shares.

    The documents `beside` it only help to tell what is furniture.
    """
    cleaned = workers.submit(_clean, corpus, beside)
    return [cleaned, *(workers.submit(_encode, cleaned, n, shares) for n in range(shares))]


def _clean(model: FastModel, run: Run, corpus: Corpus, beside: Sequence[Document]) -> Cleaned:
    usable, news = model.usable(corpus), model.news
    documents = [without_gold(document) for document in usable.documents]
    pages = cleaned_pages(
        [*documents, *beside], model.networks, news.network, news.config, run.keep_furniture
    )
    both = list(zip(documents, pages, strict=False))
    return Cleaned(
        [document for document, page in both if page.sentences],
        [page for _, page in both if page.sentences],
        (*usable.skipped, *(Skipped(d.id, ALL_FURNITURE) for d, p in both if not p.sentences)),
    )


def _encode(model: FastModel, run: Run, cleaned: Cleaned, share: int, shares: int) -> Encodings:
    """A sentence's vectors do not depend on the others in its share."""
    requests = list(dict.fromkeys(r for page in cleaned.pages for r in requests_of(page)))
    with model.running(run) as kept:
        return encode(model.sentence_encoder, requests[share::shares], model.config, kept)


def gathered(shares: Sequence[Encodings]) -> Encodings:
    if len(shares) == 1:
        return shares[0]
    return collect((item for own in shares for item in own.items()), shares[0].vectors.width)


def link_cleaned(
    model: FastModel, run: Run, pages: Sequence[Page], shares: Sequence[Encodings]
) -> tuple[Copies, Links]:
    own, news = model.networks_at(run.threshold), model.news
    with model.running(run) as kept:
        table, copies = tabulate(
            pages, with_wordings(gathered(shares), own.encoder, own.config, kept), own.config
        )
        return copies, link_table(table, own, news.network, news.config)


def resolve_on(workers: Workers, corpus: Corpus) -> Clustering:
    """What `model.resolve` gives. All workers encode, and one links."""
    return workers.submit(_resolve, *prepare(workers, corpus, workers.count)).result()


def _resolve(model: FastModel, run: Run, cleaned: Cleaned, *shares: Encodings) -> Clustering:
    if not cleaned.pages:
        return Clustering((), cleaned.skipped)
    config = model.describing
    linked = ranked(cleaned.pages, *link_cleaned(model, run, cleaned.pages, shares), config)
    return replace(describe(cleaned.documents, linked, config), skipped=cleaned.skipped)
