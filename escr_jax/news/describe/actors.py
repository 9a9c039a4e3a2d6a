"""Who or what took part in an event, by the votes of its reports."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from escr_jax.config import NewsConfig
from escr_jax.news.describe.statements import Statement, Votes, least_votes
from escr_jax.text.keywords import FUNCTION_WORDS
from escr_jax.text.lemmas import lemma, word_classes

_NOUN = re.compile(r"[d0q]*(?:[nN]+'[0q]*)?[nN]*(n)(?![nN'])")  # the head of a subject
_WHERE = frozenset({"in", "near", "off", "outside", "across", "at", "throughout"})
_NOBODY = FUNCTION_WORDS | {"minute", "hour", "day", "week", "month", "year", "time", "part"}
_BORNE_OUT = 4  # reports, from which an actor must be in two


def _can_act(word: str) -> bool:
    return lemma(word.lower()) not in _NOBODY and "NOUN" in (word_classes(word) or {"NOUN"})


def _claims(statements: Sequence[Statement]) -> Iterator[tuple[range, Statement]]:
    """The names in each clause that say no "where", and the noun of a subject that is no name."""
    for said in statements:
        s, subject = said.sentence, said.clause.subject
        noun = _NOUN.match(s.tags, subject.start, subject.stop)
        if noun and said.clause.verbal and _can_act(s.forms[noun.start(1)]):
            yield range(*noun.span(1)), said
        for words in s.names:
            before = s.forms[words.start - 1].lower() if words.start else ""
            adjective = s.tags[words.stop :][:1] == "n" and not said.modifies(words)
            own = words.start in said.clause.words and said.head not in words
            if own and not (adjective or before in _WHERE or s.tags[words.start] == "R"):
                yield words, said


def event_actors(
    statements: Sequence[Statement], place: str | None, config: NewsConfig
) -> dict[str, tuple[int, ...]]:
    """Each with its mentions, the most named first. Names with one last word are one actor."""
    claims = [(words, said, said.sentence.wording(words)) for words, said in _claims(statements)]
    itself = {(place or "").casefold(), *(said.trigger for said in statements)}
    if not (claims := [claim for claim in claims if claim[2].casefold() not in itself]):
        return {}
    votes = Votes(
        (name.split()[-1].casefold(), said.closeness(words, config), said)
        for words, said, name in claims
    )
    ranked = sorted(votes.totals, key=lambda last: -votes.totals[last])[: config.actors]
    most, actors = max(votes.totals.values(), default=0), {}
    least = max(least_votes(statements, config), config.actor_share * most)
    reports = Counter(last for last, _ in {(last, said.report) for last, _, said in votes.claims})
    fewest = 1 + (len({said.report for said in statements}) >= _BORNE_OUT)
    for last in ranked:
        if votes.totals[last] >= least and reports[last] >= fewest:
            written = Counter(name for _, _, name in claims if name.split()[-1].casefold() == last)
            # A full name is given once, and the surname many times.
            name = max(written, key=lambda n: written[n] * (1 + 9 * (len(n.split()) == 2)))
            actors[name] = votes.mentions([last])
    return actors
