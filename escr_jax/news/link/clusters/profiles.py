"""The profiles of mentions: trigger, arguments, place and time. Axes: M mentions, W words."""

import datetime
import re
from collections.abc import Iterator

import numpy as np
from scipy.sparse import eye_array

from escr_jax.arrays import Flags, Floats, Ints, Pairs
from escr_jax.config import NewsConfig
from escr_jax.news.link.evidence import Evidence
from escr_jax.news.link.profiles import Profiles, Vocabulary, day_totals, summed
from escr_jax.news.link.status import KINDS, word_class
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

_LINK_FROM = 0.03  # a pair of mentions that scores less is left out


def vocabulary(e: Evidence) -> Vocabulary:
    terms = e.terms
    return Vocabulary(terms.idf, terms.names, terms.numbers, np.bincount(e.lemma, None, terms.size))


def cluster_profiles(
    e: Evidence, status: Floats, pairs: Pairs, groups: Ints, labels: Ints, config: NewsConfig
) -> Profiles:
    """One for each label of the mentions. `groups` are the clusters that `pairs` alone give."""
    kept = pairs.where(pairs.probability > _LINK_FROM)
    words, kinds = (
        codes((form for forms in e.sentences for form in forms), own) for own in (str.lower, _kind)
    )
    when, recalled = _times(e, words)
    scores = mirrored(kept)
    fields = _fields(e, words, kinds, when, scores, groups)
    totals = day_totals(e.days[e.document]) | _traits(e, words, kinds, recalled)
    totals |= dict(zip(KINDS, status.T, strict=True)) | {"linked": scores.sum(1)}
    links = (
        ("count", mapped(scores, np.ones_like)),
        ("probability", scores),
        ("strong", mapped(scores, lambda p: p**4)),
    )
    return summed(fields, totals.items(), links, vocabulary(e), labels, config.profile_size)


def _one_each(column: Ints | Codes, width: int) -> Sparse:
    return sparse(np.arange(len(column)), column, (len(column), width))


def _fields(
    e: Evidence, words: Codes, kinds: Codes, when: Ints, scores: Sparse, groups: Ints
) -> Iterator[tuple[str, Sparse]]:
    """[M, columns] each."""
    terms, size = e.terms, len(e.head)
    trigger = _one_each(e.lemma, terms.size)
    alike = scores + eye_array(size, format="csr", dtype=np.float32)
    yield "trigger", trigger
    yield "form", _one_each(words[e.head] % COLUMNS, COLUMNS)
    yield "synonyms", stacked(lambda b: largest(unit(alike[b] @ trigger), _SYNONYMS), size)
    yield "group", _one_each(groups, size)
    yield "beside", around(terms, e.head, np.array([-2, -1, 1, 2]), 1)
    yield "arguments", context(terms, e.head)

    named = terms.names[terms.term] & np.isin(kinds, [code("name"), code("plural name")])
    joined = np.append(named[:-1] & named[1:] & (np.diff(terms.sentence) == 0), False)
    place = named & np.roll(np.isin(words, [code(word) for word in _BEFORE_PLACES]), 1)
    place |= np.roll(place & joined, 1)
    full_names = columns("name", words, np.roll(words, -1)) * joined
    yield "full names", around(terms, e.head, _WINDOW, _HALVING, full_names, COLUMNS)
    yield (
        "name parts",
        around(terms, e.head, _WINDOW, _HALVING, terms.term * (joined | np.roll(joined, 1))),
    )
    yield "year", _years(e)
    yield "place", around(terms, e.head, _WINDOW, _HALVING, terms.term * place)
    yield "time", around(terms, e.head, _WINDOW, _HALVING, when, COLUMNS)

    owner, count = e.sentence_document, len(e.sentences)
    near = np.arange(count)[:, None] + _NEARBY
    same = owner.take(near, mode="clip") == owner[:, None]
    rows, k = (same & (near >= 0) & (near < count)).nonzero()
    nearby = sparse(rows, near[rows, k], (count, count), _NEARBY_WEIGHTS[k])
    names = nearby @ weighted(terms.in_sentence, terms.names)
    yield "nearby", largest(names, _NAMES_NEARBY)[e.sentence]
    yield "subject", largest(e.subjects, _SUBJECT_TERMS)[e.document]
    yield "documents", _one_each(e.document, len(e.days))
    yield "sentences", _one_each(e.sentence, count)


def _traits(e: Evidence, words: Codes, kinds: Codes, recalled: Flags) -> dict[str, Floats]:
    """[M] each."""
    terms, kind = e.terms, kinds[e.head]
    before = np.stack([words[np.maximum(e.head - k, terms.starts[e.sentence])] for k in (1, 2, 3)])
    long_ago = around(terms, e.head, _WINDOW, _HALVING, recalled.astype(np.int8), 2).sum(1)
    traits = {
        "plural": np.isin(kind, [code("plural"), code("plural name")]),
        "noun": np.isin(kind, [code("noun"), code("name")]),
        "past": kind == code("past"),
        "definite": np.isin(before, [code(w) for w in ("the", "'s", "his", "her", "this")]).any(0),
        "indefinite": np.isin(before, [code("a"), code("an")]).any(0),
        "rarity": terms.idf[e.lemma],
        "frequency": np.log(np.bincount(e.lemma)[e.lemma]),
        "lead": 1 / (1 + e.position[e.sentence]),
        "title": in_title(e),
        "length": np.log(np.bincount(e.sentence_document))[e.document],
        "recalled": np.minimum(long_ago, 1),
        "routine": e.routine[e.document],
    }
    return {name: own.astype(np.float32) for name, own in traits.items()}


def in_title(e: Evidence) -> Floats:
    """[M]: 1 where the title of a mention's document has its head."""
    return cosines(
        _one_each(e.lemma, e.terms.size), np.arange(len(e.head)), e.document, e.title_terms
    )


def _year_terms(e: Evidence) -> Ints:
    """[V]: the year that a term names, or 0."""
    return np.array([int(term) if _YEAR.fullmatch(term) else 0 for term in e.terms.spelled])


def _years(e: Evidence) -> Sparse:
    """[M, years]: those that a mention's sentence names, or else that of its report."""
    named = around(e.terms, e.head, _WINDOW, _HALVING, _year_terms(e)[e.terms.term], _YEARS)
    own = np.array([0 if np.isnan(d) else datetime.date.fromordinal(int(d)).year for d in e.days])
    rows = np.flatnonzero((np.diff(named.indptr) == 0) & (own[e.document] > 0))
    return named + sparse(rows, own[e.document[rows]], named.shape)


def _kind(word: str) -> str:
    own = word_class(word)
    plural = own.endswith(" s") and "NOUN" in own
    if word[0].isupper():
        return "plural name" if plural else "name"
    return "plural" if plural else "past" if own.endswith(" ed") else "noun" * ("NOUN" in own)


def _times(e: Evidence, words: Codes) -> tuple[Ints, Flags]:
    """[W] each: a column for the day, month or year that a word names, and if that is long past."""
    terms, when = e.terms, np.zeros(len(words), np.int32)
    years = _year_terms(e) > 0
    recalled = np.isin(words, [code("ago"), code("anniversary")])
    recalled |= np.roll(words == code("last"), 1) & np.isin(words, [code("year"), code("month")])
    for w in np.flatnonzero((terms.times | years)[terms.term]).tolist():
        word, day = terms.spelled[terms.term[w]], e.days[e.sentence_document[terms.sentence[w]]]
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
