"""Where an event happened, by the votes of its reports."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from escr_jax.config import NewsConfig
from escr_jax.news.describe.statements import Statement, Votes, least_votes
from escr_jax.text.gazetteer import (
    Location,
    has_namesakes,
    is_place,
    is_well_known,
    locate,
    regions,
    spelling,
)
from escr_jax.text.lemmas import word_classes

_WITHIN = frozenset({"in", "near", "off", "outside", "across", "throughout", "inside", "around"})
_BESIDE = frozenset({"at", "on", "to", "into", "over", "through"})  # as often before a person
_AREAS = frozenset(
    """city town village island islands valley region province county district capital coast state
    suburb area north south east west""".split()  # noqa: SIM905
)
_STRIKES = frozenset({"hit", "strike", "shake", "rock", "jolt", "visit", "invade", "bomb", "flood"})
_LEAD_IN = 3  # words after the preposition, as in "in the northern Orsa valley"


class Place(NamedTuple):
    name: str
    location: Location | None
    mentions: tuple[int, ...]


def _known_part(said: Statement, words: range) -> range | None:
    """The longest that the gazetteer has: "Baghdad" of "Baghdad International Airport"."""
    parts = (words[:n] for n in range(min(len(words), 4), 0, -1))
    return next((part for part in parts if is_place(said.sentence.wording(part))), None)


def _claim(said: Statement, words: range, config: NewsConfig) -> tuple[range, float]:
    """The part of a name that is a place, and how surely the grammar makes it the event's."""
    s = said.sentence
    start = max(len(s.tags[: words.start].rstrip("dn0q")), words.start - _LEAD_IN)
    before = s.forms[start - 1].lower() if start else ""
    after = s.forms[words.stop].lower() if words.stop < len(s.forms) else ""
    area = after in _AREAS or (before == "of" and s.forms[start - 2].lower() in _AREAS)
    struck = start - 1 == said.head and said.trigger in _STRIKES
    qualifies = None if area else said.modifies(words)
    if not (area or struck or qualifies or before in _WITHIN or before in _BESIDE):
        return words, 0
    known, owner = _known_part(said, words), s.tags[words.stop :][:1] == "'"
    if known and not owner and (known == words or before in _WITHIN or before == "at"):
        sure = area or struck or before in _WITHIN
        # A town's name can be a person's, as in "in Clinton emails", or a word.
        if qualifies and not sure and spelling(s.wording(known)) in regions():  # "the Iran deal"
            return known, config.place_doubt**2
        if is_well_known(s.wording(known)) or (known == words and sure and qualifies is not False):
            return known, 1 if sure else config.place_doubt
        if qualifies:
            return known, config.place_doubt**2
    ordinary = all(word_classes(s.forms[i]) for i in words) and before not in ("at", "outside")
    if owner or qualifies is not None or (ordinary and not area):  # "in Congress"
        return words, 0
    bare = start == words.start  # "in Kelm", unlike "in the Senate"
    sure = area or ((struck or before in _WITHIN) and bare)
    return words, config.place_unlisted * (1 if sure else config.place_doubt * (before != "to"))


def _claims(
    statements: Sequence[Statement], config: NewsConfig
) -> Iterator[tuple[str, float, Statement]]:
    for said in statements:
        for words in said.sentence.names:
            part, weight = _claim(said, words, config)
            if weight:
                yield said.sentence.wording(part), weight * said.closeness(words, config), said


def _regions_named(statements: Sequence[Statement]) -> Counter[Location]:
    """In the event's sentences, and in the headlines and openings of its reports."""
    documents = {said.report: said.document for said in statements[:20]}.values()
    texts = [said.sentence.text for said in statements]
    texts += [f"{document.title}. {document.text[:600]}" for document in documents]
    names = Counter(re.findall(r"[A-Z][a-z]+(?: [A-Z][a-z]+)?|U\.[SK]\.", " . ".join(texts)))
    found: Counter[Location] = Counter()
    for name, count in names.items():
        if region := regions().get(spelling(name)):
            found[region] += count
    return found


def _regions_after(statements: Sequence[Statement]) -> Iterator[tuple[str, str]]:
    for s in (said.sentence for said in statements):
        for town, region in pairwise(s.names):
            if s.tags[region.start] == "R":
                yield spelling(s.wording(town)), s.wording(region)


def event_place(statements: Sequence[Statement], config: NewsConfig) -> Place | None:
    """A city wins over the state or country that it lies in, with a part of that one's votes."""
    if not (claims := list(_claims(statements, config))):
        return None
    named = (
        said.sentence.forms[w[-1]] for said in statements for w in said.sentence.names if w[1:]
    )
    surnames = {name for name, count in Counter(named).items() if count > 1}
    claims = [claim for claim in claims if claim[0] not in surnames or is_well_known(claim[0])]
    votes = Votes((spelling(name), weight, said) for name, weight, said in claims)
    ranked = sorted(votes.totals, key=lambda name: -votes.totals[name])[:5]
    if not ranked or votes.totals[ranked[0]] < least_votes(statements, config):
        return None
    beside = _regions_named(statements) if any(map(has_namesakes, ranked)) else {}
    after = dict(_regions_after(statements))
    best, locations = ranked[0], {n: locate(n, beside, after.get(n, "")) for n in ranked}
    for name in ranked[1:]:
        wide, narrow = locations[best], locations[name]
        enough = votes.totals[name] >= config.place_narrower * votes.totals[best]
        if enough and wide and narrow and wide.holds(narrow):
            best = name
    written = Counter(name for name, _, _ in claims if spelling(name) == best)
    name = max(written, key=lambda name: (not name.isupper(), written[name]))
    return Place(name, locations[best], votes.mentions([best]))
