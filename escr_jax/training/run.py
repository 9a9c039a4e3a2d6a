"""From a config to a finished model folder."""

from pathlib import Path

from escr_jax.config import Config, SentenceConfig
from escr_jax.formats.files import check_writable
from escr_jax.training.sentences import train_sentences
from escr_jax.training.workdir import RUN


def train(config: Config, workdir: Path) -> None:
    check_writable(workdir / RUN)
    assert isinstance(config, SentenceConfig)
    train_sentences(config, workdir)
