"""Chooses the sentences of a long article that are worth the encoder's time.

The others keep their words, which still relate the article to others, but get no mentions.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import jax
import numpy as np
from jax import Array

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.config import FastConfig
from escr_jax.news.networks.skimmer import MOST_REPEATS, Skimming
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.sentence_batches import Forms, SentenceInput
from escr_jax.nn.batching import pad_rows, run_stream
from escr_jax.text.packing import pack, packed_batch

ROW_LENGTH, _ROWS_AT_ONCE = 256, 32


@dataclass(frozen=True)
class Skimmer:
    network: Skimming
    threshold: float  # as in SkimmerConfig


class SkimmedSentence(NamedTuple):
    """This is what the skimmer sees of a sentence, for each of its tokens."""

    ids: Ints
    standing: Ints


def is_long(page: Page, config: FastConfig) -> bool:
    """Tells whether a page is too long to be read whole."""
    words = sum(len(sentence.forms) for sentence in page.sentences)
    return words > config.short_words and len(page.sentences) > config.lead_sentences


def is_skimmed(page: Page, config: FastConfig) -> bool:
    """Tells whether less care may go into what follows a page's lead."""
    return page.document.mentions is None and is_long(page, config)


def after_lead(
    page: Page, inputs: Mapping[Forms, SentenceInput], config: FastConfig
) -> list[SkimmedSentence]:
    """Returns the sentences that follow a page's lead."""
    sentences = [inputs[words.forms].ids for words in page.sentences]
    ends, ids = np.cumsum([len(tokens) for tokens in sentences]), np.concatenate(sentences)
    _, first, token, counts = np.unique(ids, True, True, True)
    in_lead = first < ends[config.lead_sentences - 1]
    standing = (np.minimum(counts, MOST_REPEATS) - 1 + MOST_REPEATS * in_lead)[token]
    skimmed_sentences = map(SkimmedSentence, sentences, np.split(standing, ends))
    return [
        SkimmedSentence(ids[:ROW_LENGTH], standing[:ROW_LENGTH])
        for ids, standing in list(skimmed_sentences)[config.lead_sentences :]
    ]


def skimming_rows(sentences: Sequence[SkimmedSentence]) -> list[list[int]]:
    """Returns the indices of the sentences in each row."""
    return pack([len(sentence.ids) for sentence in sentences], ROW_LENGTH)[ROW_LENGTH]


def skimming_batch(rows: Sequence[Sequence[SkimmedSentence]]) -> Batch:
    batch = packed_batch([[sentence.ids for sentence in row] for row in rows], ROW_LENGTH)
    batch["standing"] = np.zeros_like(batch["ids"])
    batch["standing"][batch["sentence"] >= 0] = np.concatenate(
        [sentence.standing for row in rows for sentence in row]
    )
    return batch


def _token_probabilities(network: Skimming, batch: Batch) -> Array:
    return jax.nn.sigmoid(network(batch))


def expected_mentions(sentences: Sequence[SkimmedSentence], network: Skimming) -> Floats:
    """Returns for each sentence how many mentions of events the reader may be expected to find."""
    rows = skimming_rows(sentences)
    parts = (rows[n : n + _ROWS_AT_ONCE] for n in range(0, len(rows), _ROWS_AT_ONCE))
    batches = (
        (
            part,
            pad_rows(skimming_batch([[sentences[i] for i in row] for row in part]), _ROWS_AT_ONCE),
        )
        for part in parts
    )
    expected = np.zeros(len(sentences))
    for part, probabilities in run_stream(_token_probabilities, network, batches):
        for row, of_tokens in zip(part, probabilities, strict=False):
            starts = np.cumsum([0, *(len(sentences[i].ids) for i in row)])
            expected[row] = np.add.reduceat(of_tokens[: starts[-1]], starts[:-1])
    return expected


def skimmed(
    pages: Sequence[Page],
    inputs: Mapping[Forms, SentenceInput],
    skimmer: Skimmer,
    config: FastConfig,
) -> list[Page]:
    """Returns the pages with an empty sentence in the place of each one that is not to be read.

    A lead is always read, and so is all of a short page, or of one whose mentions are given.
    """
    result, lead_size = list(pages), config.lead_sentences
    candidates = {
        n: after_lead(page, inputs, config)
        for n, page in enumerate(pages)
        if is_skimmed(page, config)
    }
    sentences = [sentence for of_page in candidates.values() for sentence in of_page]
    is_read = iter(expected_mentions(sentences, skimmer.network) > skimmer.threshold)
    for n in candidates:
        lead, rest = pages[n].sentences[:lead_size], pages[n].sentences[lead_size:]
        rest = [words if next(is_read) else words[:0] for words in rest]
        result[n] = replace(pages[n], sentences=lead + rest)
    return result
