"""The words of a sentence that say who did what, for one mention. Tags: shallow_parse.py."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from escr_jax.text.shallow_parse import Parsed

LONGEST = 90  # characters
_VERB, _FINITE = re.compile(r"[xvgy]"), re.compile(r"[xy]|(?<!t)v")
_SECOND_VERB = re.compile(r"[xa]*v[^xv]*[nN]([xv])")  # "a fire that began in a shed | spread"
_PHRASE_AT_END = re.compile(r"d?[nN0'qT]*[nN]q?R*T*$")
_DANGLING = ("nv", "ng", "Nv", "Ng")  # as in "an order requiring", cut from what it requires
_MOST_WORDS = 24
_ENOUGH = 3  # words of content


@dataclass(frozen=True, slots=True)
class Clause:
    words: Sequence[int]  # ascending
    subject: range
    verbal: bool  # the mention is its verb


def _tags(s: Parsed, words: range) -> str:
    return s.tags[words.start : words.stop]


def _before_verb(s: Parsed, words: range, verbs: re.Pattern[str] = _VERB) -> range:
    verb = verbs.search(s.tags, words.start, words.stop)
    return range(words.start, verb.start() if verb else words.stop)


def _has_noun(s: Parsed, words: range) -> bool:
    return any(tag in "nNo0" for tag in _tags(s, words))


def _last_phrase(s: Parsed, words: range) -> range:
    found = _PHRASE_AT_END.search(s.tags, words.start, words.stop)
    return range(*found.span()) if found else range(0)


def _absent_subject(s: Parsed, k: int) -> range:
    """That of segment `k`, which starts with its verb."""
    start = s.segments[k].start
    if not (earlier := [own for own in s.segments[:k] if _has_noun(s, own)]):
        return range(0)
    if s.tags[start - 1] == "r":
        return _last_phrase(s, earlier[-1])
    # An apposition or a relative clause may stand between, so the subject is the earliest.
    for own in earlier if s.tags[start - 1] != "C" else reversed(earlier):
        subject = _before_verb(s, own)
        opens = s.tags[own.start] not in "pt" and "y" not in _tags(s, own)
        if opens and _has_noun(s, subject) and (subject == own or s.tags[start - 1] == "C"):
            return subject
    subject = _before_verb(s, earlier[-1])
    return subject if _has_noun(s, subject) else range(0)


def _whole(s: Parsed, k: int) -> tuple[list[int], range]:
    """A segment with its subject, and that subject."""
    own = s.segments[k]
    subject = _before_verb(s, own)
    if _has_noun(s, subject) or subject == own or not k:
        return list(own), subject
    if s.tags[subject.stop] == "g" and own.start - s.segments[k - 1].stop <= 2:  # ", killing two"
        words, subject = _whole(s, k - 1)
        return [*words, *range(s.segments[k - 1].stop, own.stop)], subject
    if s.tags[own.start - 1] == "r" and (verb := _SECOND_VERB.match(s.tags, own.start, own.stop)):
        own = range(own.start, verb.start(1))
    subject = _absent_subject(s, k)
    return [*subject, *own], subject


def _content(s: Parsed, words: Sequence[int]) -> int:
    return sum(s.tags[i] in "nN0vg" for i in words)


def clause(s: Parsed, head: int) -> Clause:
    k = next((k for k, own in enumerate(s.segments) if head in own), None)
    if k is None:
        return Clause(range(len(s.forms)), range(0), False)
    own, (words, subject) = s.segments[k], _whole(s, k)
    if head not in words:  # it is in the main clause, after a relative one
        words = [*subject, *range(words[-1] + 1, own.stop)]
    verbal = s.tags[head] in "vgy" or (head > 0 and s.tags[head - 1] in "xv")
    after = s.segments[k + 1 : k + 2]
    relative = [i for n in after if s.tags[own.stop : n.start] == "r" for i in (own.stop, *n)]
    if not verbal and head not in subject:  # the clause is about something else
        start = _last_phrase(s, range(own.start, head + 1)).start or head
        rest = _before_verb(s, range(head + 1, own.stop), _FINITE)
        phrase = [*range(start, rest.stop), *(relative if rest.stop == own.stop else ())]
        if _content(s, phrase) >= _ENOUGH or any(s.tags[i] == "N" for i in phrase):
            return Clause(phrase, range(0), False)
    if not verbal and subject == own:
        words += relative
    # As in "ruled that ...".
    introduces = s.tags[own.stop :][:1] in ("s", "r") and not s.tags[head + 1 : own.stop].strip("T")
    if s.tags[head] == "y" or (verbal and introduces) or _content(s, words) < _ENOUGH - verbal:
        words = [*words, *range(own.stop, len(s.forms))]
        if _content(s, words) < _ENOUGH + (s.tags[head] == "y"):
            words = list(range(len(s.forms)))
    return Clause(words, subject, verbal)


def _is_dateline(s: Parsed, words: range) -> bool:
    """Whether a time says when, as in "on Friday", and is no part of a name: "the 2016 vote"."""
    return not (words.start and s.tags[words.start - 1] in "d'" and s.tags[words.stop :][:1] != "'")


def _joined(s: Parsed, words: Sequence[int]) -> str:
    parts, end = [], -1
    for i in words:
        parts.append(s.forms[i] if s.starts[i] == end or s.tags[i] in ",'" else f" {s.forms[i]}")
        end = s.starts[i] + len(s.forms[i])
    return "".join(parts).lstrip()


def _is_too_long(s: Parsed, words: Sequence[int]) -> bool:
    reach = s.starts[words[-1]] + len(s.forms[words[-1]]) - s.starts[words[0]]
    return reach > LONGEST and len(_joined(s, words)) > LONGEST


def _trimmed(s: Parsed, words: list[int], head: int) -> list[int]:
    while words[-1] != head and s.tags[words[-1]] in ",;pdtcCsrxy":
        words.pop()
    while words[0] != head and s.tags[words[0]] in ",;cCsra'":
        words.pop(0)
    return words


def worded(s: Parsed, own: Clause, head: int) -> tuple[str, list[int]]:
    """As a title, and its words. It has no "on Friday", and loses its farthest phrases to fit."""
    times = [words for words, _ in s.times if _is_dateline(s, words)]
    unsaid = {i for words in times for i in words}
    unsaid |= {words.stop for words in times if s.tags[words.stop :][:1] == "'"}
    near = (i for i in own.words if i < head + _MOST_WORDS)
    words = _trimmed(
        s, [i for i in near if i == head or not (s.tags[i] in "qR" or i in unsaid)], head
    )
    while words[1:] and (words[_MOST_WORDS:] or _is_too_long(s, words)):
        at = words.index(head)
        cuts = [n for n, i in enumerate(words) if s.tags[i] in "ptcCsr,;"]
        cuts = [n for n in cuts if s.forms[words[n]] != "of"] or cuts
        right, left = [n for n in cuts if n > at + 2], [n for n in cuts if n < at - 2]
        if right:
            words = words[: right[-1]]
        elif left and not own.verbal:
            words = words[left[0] + 1 :]
        elif within := [n for n in left if words[n] in own.subject and n]:  # "A man from Kelm"
            words = words[: within[-1]] + [i for i in words if i >= own.subject.stop]
        else:
            words = words[1:] if 2 * at >= len(words) else words[:-1]
        words = _trimmed(s, words, head)
        if words[-1] > head and words[1:] and s.tags[words[-2] : words[-1] + 1] in _DANGLING:
            words.pop()
    text = _joined(s, words)
    return (text[0].upper() + text[1:] if text.split()[0].islower() else text)[:LONGEST], words
