"""Keeps each page with its own vectors, so that it can be linked with any other pages.

Most mentions are generic, like "elections" in "elections matter". Each of those stays a cluster of
its own, and has no vectors. The others are *linked*: they are compared with other mentions.

Axes: S sentences, K mentions, D width.
"""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from escr_jax.arrays import Flags, Floats, Ints
from escr_jax.corpus import Mention
from escr_jax.news.read.furniture import Page
from escr_jax.news.read.glossing import glossed
from escr_jax.news.read.pooling import VIEWS
from escr_jax.news.reports import PlaceName, Report
from escr_jax.news.vectors.large_array import LargeArray
from escr_jax.text.sentences import with_sentence
from escr_jax.text.words import split_words


@dataclass(frozen=True)
class Read:
    """This is all that reading found in one article."""

    page: Page  # Its document has its mentions, whether they were given or found.
    spans: Ints  # [K, 3]: each mention's sentence, its first word, and the word after its last
    status: Floats  # [K, KINDS]
    linked: Flags  # [K]
    has_vector: Flags  # [S]
    table: LargeArray | Ints  # the vectors of a whole batch, which may be on disk
    rows: Ints  # in the table: each sentence that has a vector, then each linked mention's VIEWS
    gain: float = 1.0  # see store/sketches.py
    reports: tuple[Report, ...] = ()
    place_names: tuple[PlaceName, ...] = ()
    glosses: Mapping[str, str] = field(default_factory=dict)  # of its foreign words

    @property
    def glossed_sentences(self) -> list[tuple[str, ...]]:
        """Returns the words of each sentence as linking reads them, in English."""
        return [glossed(words.forms, self.glosses) for words in self.page.sentences]

    def glossed_words(self, text: str) -> tuple[str, ...]:
        """Returns the words of its title, or of some phrase in it, as linking reads them."""
        return glossed(split_words(text).forms, self.glosses)

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return self.page.document.mentions or ()

    @property
    def vectors(self) -> Ints:
        """Returns the vectors of the sentences and then of the mentions: [rows, D]."""
        return self.table[self.rows]

    @property
    def in_reports(self) -> Flags:
        """Tells for each mention whether one of the reports has it."""
        reported = {extent for report in self.reports for extent in report.mentions}
        return np.array([(m.start, m.end) in reported for m in self.mentions], bool)

    def linking_only(self, linked: Flags, lead: int) -> "Read":
        """Returns it with only these of its linked mentions still linked.

        A sentence keeps its vector if it has one of them, or is among the first `lead`.
        """
        has_vector = self.has_vector & (np.arange(len(self.has_vector)) < max(lead, 1))
        has_vector[self.spans[linked, 0]] = True
        kept = np.append(has_vector[self.has_vector], np.repeat(linked[self.linked], len(VIEWS)))
        return replace(self, linked=linked, has_vector=has_vector, rows=self.rows[kept])


def with_mentions(page: Page, spans: Ints) -> Page:
    """Returns the page with a mention at each of the `spans` of a Read, or with its given ones."""
    document, mentions = page.document, []
    for k, (sentence, first, last) in enumerate(spans.tolist()):
        words = page.sentences[sentence]
        if document.mentions is None:
            start, end = words.starts[first], words.ends[last - 1]
            text, extent = sys.intern(document.text[start:end]), (words.starts[0], words.ends[-1])
            mentions.append(Mention(document.id, start, end, text, sentence_span=extent))
        else:
            mentions.append(with_sentence(document.mentions[k], words))
    detected = page.detected or document.mentions is None
    return Page(replace(document, mentions=tuple(mentions)), page.sentences, detected)
