"""A mention's profile holds its trigger, arguments, place and time. Axes: M mentions, W words."""

import datetime
import re
from collections.abc import Iterator

import numpy as np
from scipy.sparse import eye_array

from escr_jax.arrays import Flags, Floats, Ints, Pairs
from escr_jax.config import LinkingConfig
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.profiles import Profiles, Vocabulary, day_totals, summed
from escr_jax.news.read.status import KINDS, word_class
from escr_jax.news.vectors.cosines import cosines
from escr_jax.news.vectors.hashing import COLUMNS, Codes, code, codes, columns
from escr_jax.news.vectors.neighbours import largest
from escr_jax.news.vectors.sparse import Sparse, mapped, mirrored, sparse, stacked, unit, weighted
from escr_jax.news.vectors.terms import around, context
from escr_jax.text.en import MONTH

_BEFORE_PLACES = ("in", "at", "near", "outside", "off", "on", "across")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_YEAR, _YEARS = re.compile(r"(19|20)[0-9][0-9]"), datetime.MAXYEAR + 1
_WINDOW, _HALVING = np.arange(-20, 21), 10  # words around a mention, for its place and time
_NEARBY, _NEARBY_WEIGHTS = np.array([-3, -2, -1, 1]), np.array([0.4, 0.6, 1, 0.5])  # sentences
_SYNONYMS, _SUBJECT_TERMS, _NAMES_NEARBY = 4, 30, 8
TRAITS = (
    *KINDS,
    *("plural", "noun", "past", "definite", "indefinite", "rarity", "frequency"),
    *("lead", "title", "length", "recalled", "routine"),
)

_LEAST_PAIR_SCORE = 0.03  # Profiles leave out a pair of mentions that scores no more than this.


def vocabulary(evidence: Evidence) -> Vocabulary:
    terms = evidence.terms
    return Vocabulary(
        terms.idf, terms.names, terms.numbers, np.bincount(evidence.lemma, None, terms.size)
    )


def cluster_profiles(
    evidence: Evidence,
    status: Floats,
    pairs: Pairs,
    groups: Ints,
    labels: Ints,
    config: LinkingConfig,
) -> Profiles:
    """Returns a profile for each label. `groups` are the clusters that `pairs` alone give."""
    kept = pairs.where(pairs.probability > _LEAST_PAIR_SCORE)
    words, kinds = (
        codes((form for forms in evidence.sentences for form in forms), spelling)
        for spelling in (str.lower, _kind)
    )
    when, recalled = _times(evidence, words)
    scores = mirrored(kept)
    fields = _fields(evidence, words, kinds, when, scores, groups)
    totals = day_totals(evidence.days[evidence.document])
    totals = totals | _traits(evidence, words, kinds, recalled)
    totals |= dict(zip(KINDS, status.T, strict=True)) | {"linked": scores.sum(1)}
    links = (
        ("count", mapped(scores, np.ones_like)),
        ("probability", scores),
        ("strong", mapped(scores, lambda p: p**4)),
    )
    return summed(fields, totals.items(), links, vocabulary(evidence), labels, config.profile_size)


def _one_each(column: Ints | Codes, width: int) -> Sparse:
    """Returns a matrix in which each row has a single 1, in the given column."""
    return sparse(np.arange(len(column)), column, (len(column), width))


def _fields(
    evidence: Evidence, words: Codes, kinds: Codes, when: Ints, scores: Sparse, groups: Ints
) -> Iterator[tuple[str, Sparse]]:
    """Yields the name and the matrix of each field. [M, columns]."""
    terms, size = evidence.terms, len(evidence.head)
    trigger = _one_each(evidence.lemma, terms.size)
    alike = scores + eye_array(size, format="csr", dtype=np.float32)
    yield "trigger", trigger
    yield "form", _one_each(words[evidence.head] % COLUMNS, COLUMNS)
    yield "synonyms", stacked(lambda block: largest(unit(alike[block] @ trigger), _SYNONYMS), size)
    yield "group", _one_each(groups, size)
    yield "beside", around(terms, evidence.head, np.array([-2, -1, 1, 2]), 1)
    yield "arguments", context(terms, evidence.head)

    named = terms.names[terms.term] & np.isin(kinds, [code("name"), code("plural name")])
    joined = np.append(named[:-1] & named[1:] & (np.diff(terms.sentence) == 0), False)
    place = named & np.roll(np.isin(words, [code(word) for word in _BEFORE_PLACES]), 1)
    place |= np.roll(place & joined, 1)
    full_names = columns("name", words, np.roll(words, -1)) * joined
    yield "full names", around(terms, evidence.head, _WINDOW, _HALVING, full_names, COLUMNS)
    yield (
        "name parts",
        around(terms, evidence.head, _WINDOW, _HALVING, terms.term * (joined | np.roll(joined, 1))),
    )
    yield "year", _years(evidence)
    yield "place", around(terms, evidence.head, _WINDOW, _HALVING, terms.term * place)
    yield "time", around(terms, evidence.head, _WINDOW, _HALVING, when, COLUMNS)

    owner, count = evidence.sentence_document, len(evidence.sentences)
    near = np.arange(count)[:, None] + _NEARBY
    same = owner.take(near, mode="clip") == owner[:, None]
    rows, k = (same & (near >= 0) & (near < count)).nonzero()
    nearby = sparse(rows, near[rows, k], (count, count), _NEARBY_WEIGHTS[k])
    names = nearby @ weighted(terms.in_sentence, terms.names)
    yield "nearby", largest(names, _NAMES_NEARBY)[evidence.sentence]
    yield "subject", largest(evidence.subjects, _SUBJECT_TERMS)[evidence.document]
    yield "documents", _one_each(evidence.document, len(evidence.days))
    yield "sentences", _one_each(evidence.sentence, count)


def _traits(evidence: Evidence, words: Codes, kinds: Codes, recalled: Flags) -> dict[str, Floats]:
    """Returns each mention's grammar and standing in its document, by name. [M] each."""
    terms, kind = evidence.terms, kinds[evidence.head]
    before = np.stack(
        [words[np.maximum(evidence.head - k, terms.starts[evidence.sentence])] for k in (1, 2, 3)]
    )
    long_ago = around(terms, evidence.head, _WINDOW, _HALVING, recalled.astype(np.int8), 2).sum(1)
    traits = {
        "plural": np.isin(kind, [code("plural"), code("plural name")]),
        "noun": np.isin(kind, [code("noun"), code("name")]),
        "past": kind == code("past"),
        "definite": np.isin(before, [code(w) for w in ("the", "'s", "his", "her", "this")]).any(0),
        "indefinite": np.isin(before, [code("a"), code("an")]).any(0),
        "rarity": terms.idf[evidence.lemma],
        "frequency": np.log(np.bincount(evidence.lemma)[evidence.lemma]),
        "lead": 1 / (1 + evidence.position[evidence.sentence]),
        "title": in_title(evidence),
        "length": np.log(np.bincount(evidence.sentence_document))[evidence.document],
        "recalled": np.minimum(long_ago, 1),
        "routine": evidence.routine[evidence.document],
    }
    return {name: values.astype(np.float32) for name, values in traits.items()}


def in_title(evidence: Evidence) -> Floats:
    """Returns 1 where the title of a mention's document has its head, or else 0. [M]."""
    return cosines(
        _one_each(evidence.lemma, evidence.terms.size),
        np.arange(len(evidence.head)),
        evidence.document,
        evidence.title_terms,
    )


def _year_terms(evidence: Evidence) -> Ints:
    """Returns the year that each term names, or 0. [V]."""
    return np.array([int(term) if _YEAR.fullmatch(term) else 0 for term in evidence.terms.spelled])


def _years(evidence: Evidence) -> Sparse:
    """Returns the years named near each mention, or else the year of its article. [M, years]."""
    named = around(
        evidence.terms,
        evidence.head,
        _WINDOW,
        _HALVING,
        _year_terms(evidence)[evidence.terms.term],
        _YEARS,
    )
    published_year = np.array(
        [0 if np.isnan(day) else datetime.date.fromordinal(int(day)).year for day in evidence.days]
    )
    rows = np.flatnonzero((np.diff(named.indptr) == 0) & (published_year[evidence.document] > 0))
    return named + sparse(rows, published_year[evidence.document[rows]], named.shape)


def _kind(word: str) -> str:
    """Returns "name", "plural name", "plural", "past" or "noun" for a word, or else ""."""
    classes = word_class(word)
    plural = classes.endswith(" s") and "NOUN" in classes
    if word[0].isupper():
        return "plural name" if plural else "name"
    return (
        "plural" if plural else "past" if classes.endswith(" ed") else "noun" * ("NOUN" in classes)
    )


def _times(evidence: Evidence, words: Codes) -> tuple[Ints, Flags]:
    """Returns a column for the time that each word names, and whether it is long past. [W] each."""
    terms, when = evidence.terms, np.zeros(len(words), np.int32)
    years = _year_terms(evidence) > 0
    recalled = np.isin(words, [code("ago"), code("anniversary")])
    recalled |= np.roll(words == code("last"), 1) & np.isin(words, [code("year"), code("month")])
    for w in np.flatnonzero((terms.times | years)[terms.term]).tolist():
        word = terms.spelled[terms.term[w]]
        day = evidence.days[evidence.sentence_document[terms.sentence[w]]]
        today = None if np.isnan(day) else datetime.date.fromordinal(int(day))
        if today and word in _WEEKDAYS:
            word = str(int(day) - (today.weekday() - _WEEKDAYS.index(word)) % 7)
        elif MONTH.fullmatch(word):
            beside = (terms.spelled[t] for t in terms.term[max(w - 1, 0) : w + 3].tolist())
            word = word[:3] + next((n for n in beside if n.isdigit() and len(n) < 3), "")
        elif word.isdigit():
            recalled[w] = not today or int(word) < today.year
        when[w] = code(word) % COLUMNS
    return when, recalled
