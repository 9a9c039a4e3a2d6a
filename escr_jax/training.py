"""Trains any kind of model, from its config to a finished model folder."""

from pathlib import Path

from escr_jax.config import (
    AccurateConfig,
    Config,
    EpaseConfig,
    EventsConfig,
    FastConfig,
    GlossaryConfig,
    LemmaConfig,
    NewsConfig,
    ReaderConfig,
    RoleConfig,
    SentenceConfig,
    SkimmerConfig,
    StudentConfig,
)
from escr_jax.formats.files import check_writable
from escr_jax.news.train.accurate import train_accurate
from escr_jax.news.train.events import train_events
from escr_jax.news.train.fast import train_fast
from escr_jax.news.train.glossary import train_glossary
from escr_jax.news.train.news import train_news
from escr_jax.news.train.reader import train_reader
from escr_jax.news.train.skimmer import train_skimmer
from escr_jax.news.train.student import train_student
from escr_jax.nn.workdir import RUN
from escr_jax.papers.epase.role_training import train_roles
from escr_jax.papers.epase.training import train_epase, train_lemma
from escr_jax.papers.ors.training import train_sentences
from escr_jax.sentences.training import experts_task


def train(config: Config, workdir: Path) -> None:
    """Trains the config's model in `workdir`, or resumes the run that is there."""
    check_writable(workdir / RUN)
    match config:
        case SentenceConfig(classifier="reader"):
            train_sentences(config, workdir, experts_task)
        case SentenceConfig():
            train_sentences(config, workdir)
        case NewsConfig():
            train_news(config, workdir)
        case ReaderConfig():
            train_reader(config, workdir)
        case EventsConfig():
            train_events(config, workdir)
        case SkimmerConfig():
            train_skimmer(config, workdir)
        case GlossaryConfig():
            train_glossary(config, workdir)
        case StudentConfig():
            train_student(config, workdir)
        case RoleConfig():
            train_roles(config, workdir)
        case AccurateConfig():
            train_accurate(config, workdir)
        case FastConfig():
            train_fast(config, workdir)
        case EpaseConfig():
            train_epase(config, workdir)
        case LemmaConfig():
            train_lemma(config, workdir)
