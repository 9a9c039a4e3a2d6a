"""Reads labelled articles with a model, and matches the reports that it finds with the labels."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from escr_jax.arrays import Ints
from escr_jax.config import EventsConfig
from escr_jax.formats.inputs.labelled_reports import LabelledArticle, LabelledEvent
from escr_jax.news.link.events.profiles import ReportTable
from escr_jax.news.link.read_table import tabulate_reads
from escr_jax.news.link.stages import Clustered, Linkers, cluster_table
from escr_jax.news.models.fast import FastModel
from escr_jax.news.read.reads import Read
from escr_jax.news.reading import start_reading
from escr_jax.news.reports import Report
from escr_jax.news.run import Run
from escr_jax.news.workers import ThisProcess


@dataclass(frozen=True)
class ReadCorpus:
    """These are labelled articles that are linked together, with what reading found in each."""

    articles: Sequence[LabelledArticle]
    reads: Sequence[Read]  # one for each article

    def labelled_reports(self) -> Iterator[list[LabelledEvent]]:
        """Yields for each report the labelled event of each of its mentions that has one."""
        for article, read in zip(self.articles, self.reads, strict=True):
            yield from (events_of(report, article) for report in read.reports)


@dataclass(frozen=True)
class ClusteredCorpus:
    """This is a corpus whose mentions are in clusters, from which the linking of events starts."""

    corpus: ReadCorpus
    clustered: Clustered
    reports: ReportTable
    document: Ints  # the table's document for each article

    @property
    def weight(self) -> float:
        return max(article.weight for article in self.corpus.articles)


def events_of(report: Report, article: LabelledArticle) -> list[LabelledEvent]:
    """Returns a labelled event once for each of its mentions that overlaps one of the report's.

    Coders may give a main event with no mentions. It then belongs to the article's main report.
    """
    events = []
    for event in article.events:
        spans = [
            (first - article.text_start, last - article.text_start)
            for first, last in event.spans["mentions"]
        ]
        events += [
            event
            for first, last in spans
            if any(first < end and start < last for start, end in report.mentions)
        ]
        if event.main and not spans and report.is_main:
            events.append(event)
    return events


def likeliest(events: Sequence[LabelledEvent]) -> LabelledEvent | None:
    """Returns the event that is listed most often, or None if there is none."""
    slugs = Counter(event.slug for event in events)
    return max(events, key=lambda event: slugs[event.slug], default=None)


def read_corpus(articles: Sequence[LabelledArticle], model: FastModel, run: Run) -> ReadCorpus:
    """Reads each article as far as its labels go."""
    documents = [
        replace(
            article.document, text=article.document.text[: article.read_to - article.text_start]
        )
        for article in articles
    ]
    batch = start_reading(ThisProcess(model, run), documents, ()).result()
    by_id = {article.document.id: article for article in articles}
    return ReadCorpus([by_id[document.id] for document in batch.documents], batch.reads)


def cluster_corpus(corpus: ReadCorpus, linkers: Linkers) -> ClusteredCorpus:
    table = tabulate_reads(corpus.reads, linkers.mentions.encoder, linkers.mentions.config)
    clustered = cluster_table(table.mentions, table.status[table.linked], linkers)
    return ClusteredCorpus(corpus, clustered, table.reports, table.copies.document)


def mixed_days(corpora: Mapping[str, ReadCorpus], config: EventsConfig) -> Iterator[ReadCorpus]:
    """Yields days of general news: a few articles from each of many stories, all on one date.

    Half of the days have no titles. The stories come from all the large corpora, so most are
    unrelated.
    """
    stories: dict[tuple[str, str], list[tuple[LabelledArticle, Read]]] = {}
    for name, corpus in corpora.items():
        for article, read in zip(corpus.articles, corpus.reads, strict=True):
            if (
                article.story
                and len(corpus.articles) > config.mixed_day_size
                and article.weight >= 1
            ):
                stories.setdefault((name, article.story), []).append((article, read))
    generator, keys = np.random.default_rng(config.seed), list(stories)
    for day in range(config.mixed_days if keys else 0):
        size, chosen = generator.integers(config.mixed_day_size // 6, config.mixed_day_size) + 2, []
        weights = np.sqrt([len(stories[key]) for key in keys])
        for n in np.argsort(generator.exponential(size=len(keys)) / weights):
            members = stories[keys[n]]
            first = generator.integers(len(members))
            chosen += [(keys[n], *pair) for pair in members[first:][: generator.geometric(0.55)]]
            if len(chosen) >= size:
                break
        articles, reads = [], []
        for number, (key, article, read) in enumerate(chosen):
            title = read.page.document.title if day % 2 else None
            document = replace(
                read.page.document, date=chosen[0][2].page.document.date, title=title, id=number
            )
            articles.append(replace(article, story=" ".join(key)))
            reads.append(replace(read, page=replace(read.page, document=document)))
        yield ReadCorpus(articles, reads)
