"""This makes up for the words that reports in two languages cannot share.

The heads that link events and stories learned from English, where two reports of one event have
many words in common. Only about half of a translation's glosses are its original's words. So names
are also matched by their sound, and the encoder's likeness of two documents adds to their log odds.

Axes: N documents, P pairs.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from escr_jax.arrays import Floats, Ints, Pairs
from escr_jax.config import EventsConfig
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.profiles import Profiles
from escr_jax.news.link.retrieval import nearest_texts
from escr_jax.news.read.reads import Read
from escr_jax.news.vectors.cosines import cosines, distinct
from escr_jax.news.vectors.sparse import Sparse, mirrored
from escr_jax.text.lemmas import word_classes
from escr_jax.text.sounds import NamesBySound, script_of

_NEAREST_DOCUMENTS = 15
_SURE_PLACE = 0.5  # An event has a place if its names or its countries weigh more than this.


def with_matched_names(reads: Sequence[Read]) -> list[Read]:
    """Returns the reads with each name in another script glossed as the one that it sounds like.

    The glossary knows only common names. These come from the other articles.
    """
    unsure = {
        form
        for read in reads
        for form, gloss in read.glosses.items()
        if script_of(form) != "LATIN" and gloss.isalpha() and not word_classes(gloss)
    }
    if not unsure:
        return list(reads)
    written = {
        form
        for read in reads
        for words in read.page.sentences
        for form in words.forms[1:]
        if form.istitle() and form.isalpha() and script_of(form) == "LATIN"
    }
    names = NamesBySound(sorted(name for name in written if not word_classes(name)))
    matches = {form: name for form in unsure if (name := names.nearest(form))}

    def matched(read: Read) -> Read:
        in_doubt = (form for form, gloss in read.glosses.items() if not word_classes(gloss))
        better = {form: matches[form] for form in in_doubt if form in matches}
        return replace(read, glosses={**read.glosses, **better})

    return list(map(matched, reads))


def likeness_across_languages(evidence: Evidence, config: EventsConfig) -> dict[str, Sparse]:
    """Returns the links [N, N] that `language_bonus` reads, between documents in two languages."""
    first = second = np.zeros(0, int)
    if len(set(evidence.languages)) > 1:
        one, other = nearest_texts(evidence.subjects, _NEAREST_DOCUMENTS)
        differ = evidence.languages[one] != evidence.languages[other]
        first, second, _ = distinct(np.minimum(one, other)[differ], np.maximum(one, other)[differ])
    likeness = cosines(evidence.document_vectors, first, second) - config.across_from
    pairs = Pairs(len(evidence.days), first, second, likeness.clip(min=0))
    return {
        "across": mirrored(pairs),
        "across count": mirrored(replace(pairs, probability=likeness**0)),
    }


def language_bonus(weight: float, profiles: Profiles, first: Ints, second: Ints) -> Floats:
    """Returns what each pair's documents in two languages add to its log odds. [P]."""
    total, count = (profiles.links[name][first, second] for name in ("across", "across count"))
    return weight * total / np.maximum(count, 1)


def event_bonus(weight: float, profiles: Profiles, first: Ints, second: Ints) -> Floats:
    """Returns the bonus of each pair of events, or 0 where both name places and share none. [P].

    To the encoder, any two fires in factories are alike.
    """
    names, countries = profiles.fields["place names"], profiles.fields["country"]
    is_placed = (names.sum(1) > _SURE_PLACE) | (countries.sum(1) > _SURE_PLACE)
    shared = sum(field[first].multiply(field[second]).sum(1) for field in (names, countries))
    is_elsewhere = is_placed[first] & is_placed[second] & (shared == 0)
    return np.where(is_elsewhere, 0, language_bonus(weight, profiles, first, second))
