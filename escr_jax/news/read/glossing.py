"""Gives each foreign word a *gloss*, the English word that is nearest to it in meaning.

Linking compares articles by their words. It reads the glosses in the place of foreign words, and so
needs no training in any other language. Axes: V English words, W foreign words, D width.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
from anyascii import anyascii

from escr_jax.arrays import Floats
from escr_jax.config import GlossaryConfig
from escr_jax.grouping import numbered
from escr_jax.news.vectors.sparse import sparse
from escr_jax.text.foreign_numbers import word_value
from escr_jax.text.sounds import NamesBySound, script_of
from escr_jax.text.words import Words, is_word, is_word_or_number


def unit_rows(vectors: Floats) -> Floats:
    return vectors / np.sqrt(np.vecdot(vectors, vectors) + 1e-9)[:, None]


@dataclass(frozen=True)
class Glossary:
    """This places a word by its states, in a space in which it lies near its translations."""

    config: GlossaryConfig
    projection: Floats  # [states, D]
    offset: Floats  # [D]
    words: Sequence[str]  # [V]; a name has its capital
    vectors: Floats  # [V, D], of unit length
    priors: Floats  # [V]: what is added to a word's cosine for being common

    def for_standardised(self, mean: Floats, deviation: Floats) -> "Glossary":
        """Returns the glossary for states that have had this taken off, and were divided so."""
        projection = deviation[:, None] * self.projection
        return replace(self, projection=projection, offset=self.offset + mean @ self.projection)

    def placed(self, states: Floats) -> Floats:
        """Returns the unit vector of each word: [W, states] -> [W, D]."""
        return unit_rows(states.astype(np.float32) @ self.projection + self.offset)

    def glosses(self, sentences: Sequence[Words], states: Sequence[Floats]) -> dict[str, str]:
        """Returns the gloss of each foreign word in the sentences, by all its uses there.

        A word that also stands in an English sentence gets none.
        """
        if all(words.language == "en" for words in sentences):
            return {}
        forms = [form for words in sentences for form in words.forms]
        languages = {form: words.language for words in sentences for form in words.forms}
        english = {form for words in sentences if words.language == "en" for form in words.forms}
        uses = sparse(numbered(forms), np.arange(len(forms)), (len(languages), len(forms)))
        vectors = unit_rows(uses @ self.placed(np.concatenate(states)))
        is_glossed = [is_word_or_number(form) and form not in english for form in languages]
        cosines = vectors[is_glossed] @ self.vectors.T
        best = (cosines + self.priors).argmax(1)
        nearest = zip(best.tolist(), cosines[np.arange(len(best)), best].tolist(), strict=True)
        return {
            form: self._gloss(form, languages[form], self.words[n], cosine)
            for form, (n, cosine) in zip(compress(languages, is_glossed), nearest, strict=True)
        }

    def _gloss(self, form: str, language: str, nearest: str, cosine: float) -> str:
        # The word for 1 is often the indefinite article.
        if (number := word_value(form, language) or 0) > 1 and is_word(form):
            return str(number)
        latin = "".join(filter(str.isalnum, anyascii(form))) or form
        if not is_word(form):
            return latin
        # All names are much alike to the encoder, so it must be sure of one.
        if not nearest[0].isupper() or cosine > self.config.name_threshold:
            return nearest
        if script_of(form) == "LATIN":
            return latin if form[0].isupper() else nearest
        return self._names.nearest(form) or latin.title()

    @cached_property
    def _names(self) -> NamesBySound:
        return NamesBySound([word for word in self.words if word.istitle()])


def glossed(forms: tuple[str, ...], glosses: Mapping[str, str]) -> tuple[str, ...]:
    """Returns the words with each foreign one replaced by its gloss."""
    return tuple(glosses.get(form, form) for form in forms) if glosses else forms
