"""Encodes the words of training articles once, and keeps their states in a file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from escr_jax.arrays import Floats
from escr_jax.news.models.fast import FastModel
from escr_jax.news.networks.detector import DEPTHS, word_states
from escr_jax.news.read.sentence_batches import run_sentences
from escr_jax.news.train.reader_examples import Example


def example_states(host: FastModel, examples: Sequence[Example], file: Path) -> list[Floats]:
    """Returns the states of each example's words. The file lets a run resume."""
    sentences = [words.forms for example in examples for words in example.sentences if words.forms]
    starts = np.cumsum([0, *map(len, sentences)])
    if not file.exists():
        states = np.zeros((starts[-1], DEPTHS * host.encoder.width), np.float16)
        stage = f"Encoding {file.stem}"
        encoded = run_sentences(host.sentence_encoder, word_states, host.encoder, sentences, stage)
        for n, (words, _) in encoded:
            states[starts[n] : starts[n + 1]] = words
        file.parent.mkdir(parents=True, exist_ok=True)
        np.save(draft := file.with_suffix(".tmp.npy"), states)
        draft.replace(file)
    sizes = [example.arrays["words"].sum() for example in examples]
    return np.split(np.load(file, mmap_mode="r"), np.cumsum(sizes)[:-1])
