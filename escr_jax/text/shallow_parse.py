"""A sentence with a letter for each word, so that patterns can find its phrases and clauses.

    n  noun or adjective    v  verb         d  determiner     s  opens a clause     ,  comma
    N  part of a name       g  -ing verb    p  preposition    r  who, which, that   ;  any stop
    0  number               y  says         t  to             c  and, or            q  quote
    T  part of a time       x  auxiliary    o  pronoun        C  and, of clauses    '  's
    R  ", Texas,"           a  adverb

A parser would cost as much as the encoder. Events have many reports, whose votes outweigh slips.
"""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from escr_jax.text.gazetteer import regions, spelling
from escr_jax.text.keywords import DIGITS, REPORTING_WORDS, TENS
from escr_jax.text.lemmas import lemma, word_classes
from escr_jax.text.times import find_times
from escr_jax.text.words import visible

_SHORTENED = "Mrs?|Ms|Dr|St|Gen|Sen|Rep|Gov|Lt|Col|Maj|Capt|Sgt|Adm|Rev|[JS]r|Inc|Corp|Co|Ltd"
_WORD = re.compile(
    rf"(?:[A-Za-z]\.){{2,}}(?:-\w+)?|(?:[A-Z]|{_SHORTENED})\.(?= )|[$£€]?\d+(?:[.,:/]\d+)*[\w%-]*"
    r"|\w+(?:[-&\u00ad]\w+|['’](?!s\b)\w+)*|['’]s\b|--+|\S"
)
_CLOSED = {
    "d": """a an the this these those his her its their our my your some any each every another
        no several both all such many most more other""",
    "p": """about above across against along amid among around at behind below between beyond by
        despite down during for from in inside into like near of off on onto out outside over per
        than through throughout toward towards under up upon via with within without following
        including""",
    "s": """when while because but although though if unless whether where whereas why how what so
        yet according""",
    "b": "after before since as until",  # a preposition, unless a clause follows
    "r": "who which whose whom that",
    "x": """am is are was were be been being has have had having do does did will would shall should
        can could may might must not never cannot""",
    "o": "he she it they we i you him them us me there",
    "a": "also just still then now already even only later once again however meanwhile ever",
    "c": "and or nor",
    "t": "to",
    "y": " ".join(REPORTING_WORDS - {"according", "according to", "report", "reports", "add"}),
    "0": " ".join([*DIGITS, *TENS, "one dozens hundreds thousands million billion"]),
    ",": ",",
    ";": ". ! ? ; : - -- – — ( ) [ ] | … • *",
    "q": "\" “ ” ‘ ’ ' `",
    "'": "'s ’s",
}
_TAGS = {word: tag for tag, words in _CLOSED.items() for word in words.split()}
_UNCHANGED_PAST = frozenset({"hit", "cut", "quit", "set", "put", "shut", "hurt", "spread", "burst"})
# Until their neighbours decide, B is a noun or a verb's base, S a plural or a verb, G a noun or an
# -ing verb, and H a noun or a past. Each pattern's group takes the letter.
_BY_NEIGHBOURS = [
    (re.compile(pattern), tag)
    for pattern, tag in (
        (r"o(')", "x"),
        (r"[d']a?([vgGHy])", "n"),
        (r"p([vH])(?=[nNBS])", "n"),
        (r"(?:[xto]a*|r)([BSH])(?![xv])", "v"),
        (r"[nNBSGRT]a?(H)(?![xvy])", "v"),
        (r"[nNB]a?(S)(?=[dN0o])", "v"),
        (r"^[^xvy]*?[nNB](S)(?=[^xvy]*$)", "v"),
        (r"(?:^|[,xpbsc])a?(G)", "g"),
        (r"(G)(?=[dN0o])", "g"),
        (r"([BSGH])", "n"),
        (r"(b)(?=g|o|[dnN0'paTR]*[xvy])", "s"),
        (r"(b)", "p"),
        (r"p(r)(?=n)", "d"),
        (r"(r)(?=[dNo0])", "s"),
        (r"[xvg][^,;sry]*?(c)(?=a*[xvyog]|d?[nN0']+[xvy])", "C"),
    )
]
_SEGMENT = re.compile(r"[^,;srCy]*y[T]*|[^,;srCy]+")
_GLUED = re.compile(r"[nN0vT][dpo]")
_NAME = re.compile(r"N+")
_REGION_AFTER = re.compile(r"(?=(N+)(,(N+))(?:(,)(?=[xvpnTtca])|[,;]|$))")


@dataclass(frozen=True, slots=True)
class Parsed:
    """Ranges count words."""

    text: str
    forms: tuple[str, ...]
    starts: tuple[int, ...]
    tags: str
    segments: tuple[range, ...]  # what lies between commas, stops and the words that open clauses
    names: tuple[range, ...]
    times: tuple[tuple[range, re.Match[str]], ...]

    def wording(self, words: range) -> str:
        end = self.starts[words[-1]] + len(self.forms[words[-1]])
        return " ".join(self.text[self.starts[words[0]] : end].split())


def capitalised(text: str) -> frozenset[str]:
    """The words that have a capital in mid-sentence, and so are names at a sentence's start too."""
    return frozenset(re.findall(r"(?<=[a-z,] )[A-Z]\w+", visible(text)))


@lru_cache(maxsize=2**16)
def _common(word: str) -> str:
    """Its tag, were it no name."""
    lower = word.lower().replace("’", "'")
    if tag := _TAGS.get(lower):
        return tag
    if not word[-1].isalnum() and len(word) == 1:
        return "q"
    if "'" in lower and lower.rpartition("'")[2] in ("t", "re", "ve", "ll", "d", "m"):
        return "x"
    if not word[0].isalpha() or all(_TAGS.get(part) == "0" for part in lower.split("-")):
        return "0"
    classes = word_classes(lower)
    if "VERB" not in classes:
        return "a" if classes == {"ADV"} else "n"
    if lower.endswith("ing") and lemma(lower) != lower:
        return "G" if "NOUN" in classes else "g"
    if lower in _UNCHANGED_PAST:
        return "H"
    if lemma(lower) == lower or lower.endswith("s"):
        return "v" if classes == {"VERB"} else "B" if lemma(lower) == lower else "S"
    return "H" if "NOUN" in classes else "v"


def _tags(forms: tuple[str, ...], names: Container[str]) -> list[str]:
    tags = list(map(_common, forms))
    capitals = [i for i, w in enumerate(forms) if not w.islower() and w.lower() != w and w != "I"]
    headline = len(capitals) > max(0.7 * sum(tag in "nvgBSGH" for tag in tags), 3) and not any(
        tag in "vH" and word.islower() for tag, word in zip(tags, forms, strict=True)
    )
    for i in capitals:
        word = forms[i]
        if not (headline or i == 0 or tags[i - 1] in ";q"):
            closed = tags[i] not in "nvgaBSGH" and word not in ("US", "WHO", "May", "Will")
            tags[i] = tags[i] if closed else "N"
        elif tags[i] in "nvgaBSGH" and (word in names or not word_classes(word)):
            tags[i] = "N"
    for i in range(1, len(forms) - 1):  # "Halden Foods' offer", unlike a closing quote
        if forms[i] in "'’" and forms[i - 1][-1] == "s" and not {"'", "‘"} & {*forms[:i]}:
            tags[i] = "'"
    for i in capitals:  # "Bank of Orsa", unlike "Aske of Kelm"
        joins = forms[i + 1 : i + 2] == ("of",) and tags[i : i + 3] == ["N", "p", "N"]
        if joins and "NOUN" in word_classes(forms[i]):
            tags[i + 1] = "N"
    return tags


def parse(text: str, names: Container[str] = ()) -> Parsed:
    """`names` tell what a capital means at the start, and in a headline."""
    words = list(_WORD.finditer(text))
    forms, starts = tuple(m[0] for m in words), tuple(m.start() for m in words)
    tags, times = _tags(forms, names), []
    for time in find_times(text):
        if own := [i for i, start in enumerate(starts) if time.start() <= start < time.end()]:
            times.append((range(own[0], own[-1] + 1), time))
            tags[own[0] : own[-1] + 1] = "T" * len(own)
    line = "".join(tags)
    for pattern, tag in _BY_NEIGHBOURS:
        for m in pattern.finditer(line):
            line = f"{line[: m.start(1)]}{tag}{line[m.end(1) :]}"
    found = tuple(range(*m.span()) for m in _NAME.finditer(line))
    for m in _REGION_AFTER.finditer(line):
        town, region = (spelling(" ".join(forms[slice(*m.span(k))])) for k in (1, 3))
        if region in regions() and town not in regions():
            start, end = m.start(2), max(m.end(2), m.end(4))
            line = line[:start] + "R" * (end - start) + line[end:]
    return Parsed(text, forms, starts, line, tuple(_segments(forms, line)), found, tuple(times))


def _segments(forms: tuple[str, ...], tags: str) -> Iterator[range]:
    """A scraper can run a heading or caption into the text, where a "The" gives it away."""
    glued = (m.end() - 1 for m in _GLUED.finditer(tags))
    cuts = [i for i in glued if forms[i].istitle() and forms[i] != "I"]
    title_case = cuts and not any(word.islower() for word in forms if len(word) > 4)
    for start, end in pairwise([0, *([] if title_case else cuts), len(tags)]):
        yield from (range(*m.span()) for m in _SEGMENT.finditer(tags, start, end))
