"""Reads numbers of people and sums of money in languages other than English.

The words for numbers come from running CLDR's spell-out rules and inverting the result. A word
that those rules never write, such as one for "dozens" or "nobody", is read by its English gloss.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from escr_jax.text import en
from escr_jax.text.foreign_terms import (
    Phrase,
    Term,
    fold,
    locale_of,
    longest_match,
    phrase_of,
    terms_of,
    without_prefixes,
)
from escr_jax.text.numbers import Amount

_SPELLED = (*range(101), *range(200, 1001, 100), 2000)
_SCALES = (100, 10**3, 10**5, 10**6, 10**7, 10**9, 10**12)
# A separator before exactly three digits groups them. Any other is the decimal point.
_DIGITS = re.compile(r"([1-9]\d{0,2}(?:(?:,\d\d)*\W\d{3})+|\d{1,12})(?:[.,٫](\d{1,6}))?", re.ASCII)
_ARABIC = re.compile(r"[\u0621-\u064a]")
# Russian counts people with collective numerals, which put these endings on a number's stem.
_COLLECTIVE = re.compile("(..+?)(?:ер(?:о|ых|ыми?)|о(?:е|их|ими?))")
_SHORTEST_PART = 3  # letters, of a number within a compound
_LONGEST_COMPOUND = 60


@dataclass(frozen=True)
class _NumberWords:
    """These are a language's words for numbers."""

    values: dict[Phrase, int] = field(default_factory=dict)
    scales: dict[str, int] = field(default_factory=dict)  # They multiply the number before them.
    short_scales: dict[str, int] = field(default_factory=dict)  # They follow digits, as "Mio" does.
    joiners: set[str] = field(default_factory=set)  # as in "treinta y dos"
    stems: dict[str, int] = field(default_factory=dict)  # of the words for two to ten


class _Number(NamedTuple):
    value: float
    first: int  # the index of its first term
    stop: int  # the index after its last


def _spellings(language: str, numbers: Sequence[int], kind: str) -> Iterator[tuple[Phrase, int]]:
    """Yields each number in every case and gender. `kind` is "cardinal" or "ordinal"."""
    from unicode_rbnf import RbnfEngine  # English text does not need it.
    from unicode_rbnf.engine import RbnfError

    if language not in RbnfEngine.get_supported_languages():
        return
    engine = RbnfEngine.for_language(language)
    names = [
        name
        for name, rules in engine.rulesets.items()
        if not rules.is_private
        and (
            name.startswith(f"spellout-{kind}")
            or (kind, name) == ("cardinal", "spellout-numbering")
        )
    ]
    for number in numbers if names else ():
        with suppress(RbnfError, RecursionError):  # Some languages' rules stop short.
            texts = engine.format_number(number, ruleset_names=names).text_by_ruleset.values()
            yield from ((phrase_of(text), number) for text in dict.fromkeys(texts) if text)


@cache
def day_ordinals(language: str) -> dict[Phrase, int]:
    """Returns the words from "first" to "thirty-first"."""
    return dict(_spellings(language, range(1, 32), "ordinal"))


def _variants(phrase: Phrase, number: int) -> Iterator[Phrase]:
    """Yields the spellings of a number that CLDR's rules do not write."""
    yield tuple(word for word in phrase if word != "-")
    head, *rest = phrase
    if _ARABIC.match(head):  # Its endings change with the case, and before a noun.
        yield (*phrase[:-1], phrase[-1] + "ا")
        if 3 <= number <= 19:  # The other gender lacks the last letter.
            short = head.removesuffix("ه")
            yield (short, *(word + "ه" for word in rest))
            yield (short + "ا", *rest)
        if rest:
            yield (re.sub("ا$", "ي", head), *rest)
            yield (head.removesuffix("ي"), *rest)
        elif number in (2, 200, 2000):
            yield (head.removesuffix("ن"),)


@cache
def _number_words(language: str) -> _NumberWords:
    words = _NumberWords()
    for phrase, number in _spellings(language, _SPELLED, "cardinal"):
        words.values.setdefault(phrase, number)
    for phrase, _ in _spellings(language, [102], "cardinal"):
        if words.values.get(phrase[-1:]) == 2:  # Spanish says "cien", but "ciento dos".
            words.values.setdefault(phrase[:1], 100)
    for phrase, number in list(words.values.items()):
        for variant in _variants(phrase, number):
            words.values.setdefault(variant, number)
    for phrase, number in words.values.items():
        if 20 < number < 100:
            words.joiners.update(word for word in phrase[1:-1] if (word,) not in words.values)
    for kind in "cardinal", "ordinal":
        for (word, *_), number in _spellings(language, range(2, 11), kind):
            for length in range(2, len(word)):
                words.stems.setdefault(word[:length], number)
    multiples = [times * scale for scale in _SCALES for times in (1, 2, 5)]
    for phrase, number in _spellings(language, multiples, "cardinal"):
        times = words.values.get(phrase[:-1]) if phrase[:-1] else 1
        if times and number // times in _SCALES:
            words.scales.setdefault(phrase[-1], number // times)
    if locale := locale_of(language):
        for width, scales in ("long", words.scales), ("short", words.short_scales):
            for patterns in locale.compact_decimal_formats.get(width, {}).values():
                for size, pattern in patterns.items():
                    names = [word for word in phrase_of(pattern.pattern) if word[0].isalpha()]
                    if len(names) == 1 and pattern.pattern.count("0") == 1:
                        scales.setdefault(names[0], int(size))
    return words


def _compound(word: str, words: _NumberWords) -> int | None:
    """Returns the value of a number that is written as one word, such as "zweihundertzehn"."""
    if (word,) in words.values:
        return words.values[word,]
    if len(word) > _LONGEST_COMPOUND:
        return None
    for cut in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
        if (head := words.values.get((word[:cut],))) and head >= 100:
            tail = _compound(word[cut:], words)
            if tail and tail < head:
                return head + tail
    for name, scale in words.short_scales.items() | words.scales.items():
        times, found, rest = word.partition(name)
        if found and times and len(name) >= _SHORTEST_PART:
            head, tail = _compound(times, words), _compound(rest, words) if rest else 0
            if head and head < scale and tail is not None and tail < scale:
                return head * scale + tail
    return None


def _in_letters(word: str, words: _NumberWords) -> int | None:
    for form in without_prefixes(word):
        if (number := _compound(form, words)) is not None:
            return number
    collective = _COLLECTIVE.fullmatch(word)
    return words.stems.get(collective[1]) if collective else None


def _in_digits(word: str) -> float | None:
    match = _DIGITS.fullmatch(word)
    if not match or len(word) > _LONGEST_COMPOUND:
        return None
    return float(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0"))


def word_value(word: str, language: str) -> int | None:
    """Returns the value of one word that is a whole number, in digits or in letters.

    An indefinite article that also means "one", such as "una", gives 1.
    """
    if (value := _in_digits(fold(word))) is not None:
        return int(value) if value % 1 == 0 else None
    return _in_letters(fold(word), _number_words(language))


def _scale(term: Term, words: _NumberWords, follows_digits: bool) -> int | None:
    short = words.short_scales.get(term.folded) if follows_digits else None
    name = term.folded.removesuffix("ا")  # That is the ending of Arabic's accusative.
    # CLDR lacks only this scale. A wrong gloss such as "thousand" would do too much harm.
    dozen = en.SCALES["dozen"] if term.gloss in ("dozen", "dozens") else None
    return words.scales.get(term.folded) or words.scales.get(name) or short or dozen


def _spelled(terms: Sequence[Term], first: int, words: _NumberWords) -> tuple[int, int] | None:
    """Returns the value of the number word at a term, and the index after it."""
    if match := longest_match(words.values, terms, first):
        return match
    term = terms[first]
    value = _in_letters(term.folded, words) or en.NUMBERS.get(term.gloss)
    return (value, first + 1) if value else None


def _vague(terms: Sequence[Term], first: int) -> _Number | None:
    """Returns a number such as "dozens" or "tens of thousands", which only glosses tell."""
    for length in (3, 2, 1):
        glosses = [term.gloss for term in terms[first : first + length]]
        whole = " ".join(glosses)
        # Most languages say "several thousands".
        for phrase in whole, f"{glosses[0]} of {glosses[-1]}", whole.removesuffix("s"):
            if len(glosses) == length and phrase in en.VAGUE_NUMBERS:
                return _Number(en.VAGUE_NUMBERS[phrase], first, first + length)
    return None


def _can_add(group: float, value: int) -> bool:
    """Tells whether a number continues another, as in "twenty one" and "one and twenty"."""
    if group % 100 == 0:
        return value < (100 if group else 1000)
    units, tens = sorted((group % 100, value))
    return 0 < units < 10 <= tens < 100 and tens % 10 == 0


def _number_at(terms: Sequence[Term], first: int, words: _NumberWords) -> _Number | None:
    """Returns the number that starts at a term."""
    digits = _in_digits(terms[first].folded)
    start = (digits, first + 1) if digits is not None else _spelled(terms, first, words)
    if not start:
        if vague := _vague(terms, first):
            return vague
        forms = without_prefixes(terms[first].folded)
        scale = next(filter(None, map(words.scales.get, forms)), None)
        if not (scale := scale or en.SCALES.get(terms[first].gloss)):
            return None
        start = scale, first + 1
    total, (group, stop) = 0.0, start
    if group >= 1000 and digits is None:
        total, group = group, 0
    while stop < len(terms):
        if scale := _scale(terms[stop], words, digits is not None):
            if scale < 1000:
                group = (group or 1) * scale
            elif total < scale:  # as in "dos mil millones"
                total, group = (total + group) * scale, 0
            else:
                total, group = total + (group or 1) * scale, 0
            stop += 1
            continue
        if total and not group and re.fullmatch(r"[1-9]\d\d", terms[stop].folded):  # "15 mil 393"
            group, stop = int(terms[stop].folded), stop + 1
            continue
        following = stop + (terms[stop].folded in words.joiners)
        part = digits is None and following < len(terms) and _spelled(terms, following, words)
        if not part or not _can_add(group, part[0]):
            break
        group, stop = group + part[0], part[1]
    if total + group == 1 and stop < len(terms) and (vague := _vague(terms, stop)):
        return vague._replace(first=first)  # as in "un par de"
    return _Number(total + group, first, stop)


def _numbers(terms: Sequence[Term], language: str) -> Iterator[_Number]:
    words, first = _number_words(language), 0
    while first < len(terms):
        if number := _number_at(terms, first, words):
            yield number
        first = number.stop if number else first + 1


def _is_range(terms: Sequence[Term], low: _Number, high: _Number) -> bool:
    if low.stop + 1 != high.first or low.value >= high.value:
        return False
    joint, before = terms[low.stop], terms[low.first - 1].gloss if low.first else ""
    return joint.folded == "-" or joint.gloss == "or" or before == "between"


def foreign_count_at(
    sentence: str, offset: int, language: str, glosses: Mapping[str, str]
) -> Amount | None:
    """Returns the number that covers this offset. A range gives its low end.

    `glosses` has English words for the sentence's words as they are written.
    """
    terms, previous = terms_of(sentence, glosses), None
    for number in _numbers(terms, language):
        start, end = terms[number.first].start, terms[number.stop - 1].end
        particle = terms[number.first - 1]
        if particle.end == start and _ARABIC.match(particle.folded):
            start = particle.start
        if start <= offset < end:
            after = [term for term in terms[number.stop : number.stop + 2] if term.folded != "-"]
            if after and after[0].gloss in ("year", "years", "old", "aged"):  # It is an age.
                return Amount(1, start, after[0].end)
            if previous and _is_range(terms, previous, number):
                return Amount(round(previous.value), terms[previous.first].start, end)
            return Amount(round(number.value), start, end)
        previous = number
    return None


def foreign_sums_of_money(sentence: str, language: str) -> Iterator[tuple[str, Amount]]:
    """Yields each sum in digits that has a currency's sign before or after it."""
    locale = locale_of(language)
    if not locale or not any(sign in sentence for sign in en.CURRENCIES):
        return
    # In many languages a bare "$" is as likely to be a peso, and "R$" is no dollar in any.
    dollar = r"\bUS ?\$|\$ ?US\b"
    if locale.currency_symbols.get("USD", "$") == "$":
        dollar += r"|(?<![^\W\d])\$(?!\s?[A-Z]{2}\b)"
    signs = list(re.finditer(rf"{dollar}|[£€]", sentence))
    terms = terms_of(sentence, {})
    for number in _numbers(terms, language):
        start, end = terms[number.first].start, terms[number.stop - 1].end
        for sign in signs if sentence[start].isdigit() else ():
            is_before = sign.end() <= start and not sentence[sign.end() : start].strip()
            is_after = end <= sign.start() and sentence[end : sign.start()].strip() in ("", ".")
            if is_before or is_after:
                value = round(number.value, 6)
                extent = min(start, sign.start()), max(end, sign.end())
                currency = en.CURRENCIES.get(sign[0], en.CURRENCIES["$"])
                yield currency, Amount(int(value) if value % 1 == 0 else value, *extent)
                signs.remove(sign)
                break
