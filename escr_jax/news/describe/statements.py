"""What each mention says of its event, and how the reports vote. Tags: text/shallow_parse.py."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from escr_jax.config import NewsConfig
from escr_jax.corpus import Document, Mention
from escr_jax.text.clauses import Clause, clause
from escr_jax.text.lemmas import head, lemma
from escr_jax.text.shallow_parse import Parsed, capitalised, parse
from escr_jax.text.words import visible

Value = TypeVar("Value", bound=Hashable)
_VERBS = re.compile(r"[xa]*[vgy]+(?:t?[vg])*|x+")
_QUALIFIED = re.compile(r"R*'?[nN0]+")
_LONGEST_SENTENCE = 1500  # characters that are read on each side of a mention


class Report(NamedTuple):
    """The document of a mention."""

    document: Document
    rank: int  # by date, in an order that owes nothing to the input's
    original: int  # which copies share


@dataclass(frozen=True, slots=True)
class Statement:
    """A mention in its sentence, or its article's headline where that names the event too."""

    mention: int  # its position in the event
    report: int  # which copies share
    document: Document
    offset: int | None  # of the sentence in the text; None for the headline
    sentence: Parsed
    head: int
    clause: Clause

    @property
    def trigger(self) -> str:
        return lemma(self.sentence.forms[self.head])

    def closeness(self, words: range, config: NewsConfig) -> float:
        """How surely these words are said of this mention and of nothing else in the sentence."""
        between = min(words.stop, self.head + 1), max(words.start, self.head)
        tags = self.sentence.tags[slice(*between)]
        if words.start < self.head and self.clause.verbal:
            tags = tags.rstrip("xat")
        own = next((own for own in self.sentence.segments if words.start in own), words)
        # As in "On Friday, ..." and "..., in Kelm, ...".
        loose = not _VERBS.search(self.sentence.tags, own.start, own.stop) and tags.count(",") < 2
        elsewhere = words.start not in self.clause.words and not loose
        steps = len(_VERBS.findall(tags)) + elsewhere
        return config.fact_step**steps * 0.5 ** (len(tags) / config.fact_halving)

    def modifies(self, words: range) -> bool | None:
        """Whether they qualify this mention, as in "Monday's fire", or another noun; else None."""
        phrase = _QUALIFIED.match(self.sentence.tags, words.stop)
        if phrase is None:
            return None
        return words.stop <= self.head < phrase.end()


class Reader:
    """Parses sentences, and remembers the last ones: an article's events come one after another."""

    def __init__(self) -> None:
        self._names = lru_cache(2**12)(capitalised)
        self._parsed = lru_cache(2**11)(
            lambda text, whole: parse(visible(text), self._names(whole))
        )

    def statements(self, mentions: Sequence[Mention], reports: Sequence[Report]) -> list[Statement]:
        """The earliest report's come first. A sentence that copies share is said once."""
        found: dict[object, Statement] = {}
        for n in sorted(range(len(mentions)), key=lambda n: reports[n].rank):
            m, (document, _, report) = mentions[n], reports[n]
            first, last = m.sentence_span or (m.start, m.end)
            first = max(first, m.start - _LONGEST_SENTENCE)
            text = document.text[first : min(last, m.start + _LONGEST_SENTENCE)]
            if (key := (report, text, m.start - first)) in found:
                continue
            if not (s := self._parsed(text, document.text)).forms:
                continue
            edges = [m.start - first, m.end - 1 - first]
            if len(s.text) < len(text):
                edges = [len(visible(text[:edge])) for edge in edges]
            start, end = (max(bisect_right(s.starts, edge), 1) for edge in edges)
            word = start - 1 + (head(s.forms[start - 1 : end]) if end > start else 0)
            found[key] = Statement(n, report, document, first, s, word, clause(s, word))
        said = list(found.values())
        return [*said, *self._headlines(said)]

    def _headlines(self, said: Sequence[Statement]) -> Iterator[Statement]:
        """A lone mention's word may mean something else in the headline, unless it leads."""
        firsts = {own.report: own for own in reversed(said)}
        if len(firsts) == 1 and all(own.offset for own in said):
            return
        triggers = {own.trigger for own in said}
        for own in reversed(firsts.values()):
            s = self._parsed((own.document.title or "")[:_LONGEST_SENTENCE], own.document.text)
            word = next((i for i, form in enumerate(s.forms) if lemma(form) in triggers), None)
            if word is not None:
                yield Statement(
                    own.mention, own.report, own.document, None, s, word, clause(s, word)
                )


def least_votes(statements: Sequence[Statement], config: NewsConfig) -> float:
    """For a fact. Among many reports, some word always falls beside a mention by chance."""
    return max(config.fact_least, config.fact_share * len({said.report for said in statements}))


class Votes(Generic[Value]):
    """A report has one vote for a value: the surest of its mentions'."""

    def __init__(self, claims: Iterable[tuple[Value, float, Statement]]) -> None:
        self.claims = list(claims)
        best: dict[tuple[Value, int], float] = {}
        for value, weight, said in self.claims:
            best[value, said.report] = max(weight, best.get((value, said.report), 0))
        self.totals: dict[Value, float] = {}
        for (value, _), weight in best.items():
            self.totals[value] = self.totals.get(value, 0) + weight

    def mentions(self, values: Iterable[Value]) -> tuple[int, ...]:
        """Those that gave one of these, the surest first. Faint ones are left out."""
        wanted = set(values)
        own = [(weight, said.mention) for value, weight, said in self.claims if value in wanted]
        own.sort(key=lambda claim: (-claim[0], claim[1]))
        return tuple(dict.fromkeys(n for weight, n in own if 3 * weight >= own[0][0]))
