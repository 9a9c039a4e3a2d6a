"""Turns the reader's judgement of a passage into reports.

Axes: K candidates, M an event's mentions.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial

import numpy as np
from scipy.special import expit, softmax

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.config import ReaderConfig
from escr_jax.kinds import KINDS, TOLLS
from escr_jax.news.networks.reader import COUNTED, ROLES, TAGS, TRAITS
from escr_jax.news.read.judging import Passage, mention_probabilities
from escr_jax.news.read.tolls import Group, toll_values
from escr_jax.news.reports import Claim, Extent, PlaceName, Report, Stated
from escr_jax.text.numbers import count_at, sums_of_money
from escr_jax.text.times import Tense, find_times, resolve
from escr_jax.text.words import LONGEST_TITLE, VisibleStretch, shortened, tidy

_FAINT = 0.02  # A claim that is less likely than this is not kept.
_DATELINE_WORDS = 6  # A name among so many first words of the text may be its dateline.
_REACH = 60  # A figure is near a mention if it is within so many characters.
_TITLES_KEPT = 3
_LEAST_NAME_LOGIT = -1.5  # A candidate needs more than this to start a place's name.


class JudgedPassage:
    """This is a passage with the network's logits for it."""

    def __init__(self, passage: Passage, logits: Batch, config: ReaderConfig) -> None:
        self.passage, self.logits, self.config = passage, logits, config
        self.words = [passage.word_at(slot) for slot in logits["slots"].tolist()]

    def wording(self, first: int, last: int) -> str:
        """Returns the text from one slot to another of the same sentence."""
        sentence, word = self.passage.word_at(first)
        words = self.passage.sentences[sentence]
        return tidy(
            self.passage.text_of(sentence)[words.starts[word] : words.ends[word + last - first]]
        )

    def sentence_at(self, k: int) -> tuple[VisibleStretch, int]:
        """Returns the sentence of a candidate, and the offset of its word there."""
        sentence, word = self.words[k]
        words = self.passage.sentences[sentence]
        stretch = VisibleStretch(self.passage.text_of(sentence), words.starts[0], words.ends[-1])
        return stretch, stretch.offset_of(words.starts[word])

    def has_tag(self, slot: int, tag: str) -> bool:
        sentence, word = self.passage.word_at(slot)
        is_word = slot >= 0 and word < len(self.passage.sentences[sentence].forms)
        return is_word and self.logits["tags"][slot, TAGS.index(tag)] > 0

    @cached_property
    def names(self) -> dict[int, tuple[str, int]]:
        """Returns the place name that starts at each candidate, with its last slot."""
        names, tags = {}, self.logits["tags"]
        for k, first in enumerate(self.logits["slots"].tolist()):
            start, rest = (tags[first, TAGS.index(tag)] for tag in ("name start", "name rest"))
            if self.logits["present"][k] and start > max(rest, _LEAST_NAME_LOGIT):
                last = first
                while self.has_tag(last + 1, "name rest"):
                    last += 1
                names[k] = self.wording(first, last), last
        return names

    def place_names(self) -> Iterator[PlaceName]:
        by_slot = {int(self.logits["slots"][k]): name for k, (name, _) in self.names.items()}
        for k, (name, last) in self.names.items():
            sentence, word = self.words[k]
            qualifier = by_slot.get(last + 1) or by_slot.get(last + 2)
            yield PlaceName(name, qualifier, sentence == 1 and word < _DATELINE_WORDS)


class _Event:
    """Builds the report of one group of candidates that name the same event."""

    def __init__(self, judged: JudgedPassage, members: Ints, extents: Mapping[int, Extent]) -> None:
        self._judged, self._members, self._extents = judged, members, extents
        self._first = next(extents[k] for k in members.tolist() if k in extents)
        self._least = judged.config.fact_threshold
        logits = judged.logits["roles"][members]  # [M, K, ROLES]
        # As in training, the mention that is surest of a fact counts most.
        pooled = (softmax(logits.clip(-15, 15), 0) * logits).sum(0)
        self._roles = expit(pooled) * judged.logits["present"][:, None]
        self._ties = members[logits.argmax(0)]

    def _mean(self, logits: Floats) -> Floats:
        return np.average(logits[self._members], 0, self._sureness)

    @cached_property
    def _sureness(self) -> Floats:
        return mention_probabilities(self._judged.logits)[self._members]

    def _tied(self, role: str, least: float) -> Iterator[tuple[int, float, Extent]]:
        """Yields each candidate that has this role, with its probability and its mention."""
        r = ROLES.index(role)
        for k in np.flatnonzero(self._roles[:, r] > least).tolist():
            mention = self._extents.get(int(self._ties[k, r]), self._first)
            yield k, round(float(self._roles[k, r]), 3), mention

    def _probability(self, k: int, role: str) -> float:
        return self._roles[k, ROLES.index(role)]

    def report(self) -> Report:
        logits = self._judged.logits
        traits = dict(zip(TRAITS, expit(self._mean(logits["traits"])).tolist(), strict=True))
        kinds = zip(KINDS, softmax(self._mean(logits["kinds"])).tolist(), strict=True)
        counts = dict(zip(COUNTED, softmax(self._mean(logits["counts"]), -1), strict=True))
        groups = {toll: list(self._groups(toll)) for toll in TOLLS}
        tolls = {t: toll_values(groups[t], counts.get(t), self._judged.config) for t in TOLLS}
        mentions = (self._extents[k] for k in self._members.tolist() if k in self._extents)
        names = self._judged.names
        return Report(
            mentions=tuple(dict.fromkeys(mentions)),
            certainty=round(float(1 - np.prod(1 - self._sureness[:3])), 3),
            main=round(traits["main"], 3),
            planned=round(traits["planned"], 3),
            fresh=round(traits["fresh"], 3),
            is_main=False,
            kinds={
                kind: round(probability, 3) for kind, probability in kinds if probability > _FAINT
            },
            titles=_best(self._titles())[:_TITLES_KEPT],
            days=_best(self._days(traits["planned"])),
            names=_best(
                Claim(names[k][0], weight, mention)
                for k, weight, mention in self._tied("place", _FAINT)
                if k in names
            ),
            actors=_best(self._people("actors")),
            victims=_best(self._people("victims")),
            tolls={toll: values for toll, values in tolls.items() if values},
            figures=(*self._figures(groups, tolls), *self._money()),
        )

    def _titles(self) -> Iterator[Claim]:
        logits = self._judged.logits
        for k, sure in zip(self._members.tolist(), self._sureness, strict=True):
            title = self._judged.wording(*logits["title ends"][k].tolist())
            weight = (
                sure
                * expit(logits["traits"][k, TRAITS.index("title")])
                * logits["title sure"][k] ** 0.5
            )
            if len(title) > LONGEST_TITLE:  # It is cut, and so is a last resort.
                title, weight = shortened(title), weight / 10
            yield Claim(
                title[:1].upper() + title[1:],
                round(float(weight), 3),
                self._extents.get(k, self._first),
            )

    def _days(self, planned: float) -> Iterator[Claim]:
        tense: Tense = "future" if planned > 0.5 else "past" if planned < 0.15 else None
        passage = self._judged.passage
        for k, weight, mention in self._tied("day", self._least / 2):
            sentence, offset = self._judged.sentence_at(k)
            for phrase in find_times(sentence.text):
                covers = phrase.start() <= offset < phrase.end()
                if covers and (period := resolve(phrase, passage.document.date, tense)):
                    days = period.first.isoformat(), period.last.isoformat(), period.any_year
                    yield Claim(days, weight, mention)

    def _people(self, role: str) -> Iterator[Claim]:
        for k, weight, mention in self._tied(role, self._least):
            first = last = int(self._judged.logits["slots"][k])
            while self._judged.has_tag(first - 1, "person rest"):
                first -= 1
            if not self._judged.has_tag(last, "person rest") or self._judged.has_tag(
                last, "person end"
            ):
                yield Claim(self._judged.wording(first, last), weight, mention)

    def _groups(self, toll: str) -> Iterator[Group]:
        """Yields each group of people that is tied to a toll. A word with no number is one."""
        for k, weight, mention in self._tied(toll, self._least / 2):
            sentence, word = self._judged.words[k]
            words = self._judged.passage.sentences[sentence]
            stretch, offset = self._judged.sentence_at(k)
            if amount := count_at(stretch.text, offset):
                # A number counts towards one toll, but "nobody" can be both dead and injured.
                if not amount.value or toll == max(TOLLS, key=partial(self._probability, k)):
                    extent = stretch.given_extent(amount.start, amount.end)
                    yield Group(int(amount.value), weight, sentence, extent, mention)
            elif toll not in ("displaced", "participants") and words.forms[word].isalpha():
                yield Group(1, weight, sentence, (words.starts[word], words.ends[word]), mention)

    def _figures(
        self, groups: Mapping[str, Sequence[Group]], tolls: Mapping[str, Sequence[Claim]]
    ) -> Iterator[Stated]:
        """Yields each toll that the report gives, with the words of the text that state it best."""
        for toll, values in tolls.items():
            if not values or values[0].weight < self._least:
                continue
            by_sentence = defaultdict(list)
            for group in groups[toll]:
                by_sentence[group.sentence].append(group)
            by_sentence.pop(0, None)  # A title has no offsets in the text.

            def fit(stated: Sequence[Group], total: int = values[0].value) -> tuple[bool, float]:
                return sum(group.value for group in stated) == total, max(
                    group.weight for group in stated
                )

            if best := max(by_sentence.values(), key=fit, default=None):
                edges = [edge for group in best for edge in group.extent]
                mention = max(best, key=lambda group: group.weight).mention
                yield Stated(
                    toll, values[0].value, *self._phrase(best[0].sentence, edges, mention), mention
                )

    def _phrase(self, sentence: int, edges: Sequence[int], mention: Extent) -> Extent:
        """Returns a figure's span, widened to a nearby mention or to the word after its number."""
        words = self._judged.passage.sentences[sentence]
        first, last = min(edges), max(edges)
        if max(words.starts[0], first - _REACH) <= mention[0] < min(words.ends[-1], last + _REACH):
            first, last = min(first, mention[0]), max(last, mention[1])
        after = bisect_left(words.starts, last)
        if last == max(edges) and words.forms[after - 1][-1].isdigit():
            has_noun = after < len(words.forms) and words.forms[after].isalpha()
            last = words.ends[after] if has_noun else last
        return first, last

    def _money(self) -> Iterator[Stated]:
        """Yields the sums of money that stand close to a mention."""
        by_start = {}
        for k in self._members.tolist():
            if mention := self._extents.get(k):
                sentence, _ = self._judged.sentence_at(k)
                for currency, amount in sums_of_money(sentence.text):
                    first, last = sentence.given_extent(amount.start, amount.end)
                    if max(first - mention[1], mention[0] - last) < _REACH:
                        by_start[first] = Stated(currency, amount.value, first, last, mention)
        yield from by_start.values()


def _best(claims: Iterator[Claim]) -> tuple[Claim, ...]:
    """Returns the surest claim for each value, with the surest of those first."""
    best: dict[object, Claim] = {}
    for claim in sorted(claims, key=lambda claim: (-claim.weight, claim.mention)):
        best.setdefault(claim.value, claim)
    return tuple(best.values())


def report_of(judged: JudgedPassage, members: Ints, extents: Mapping[int, Extent]) -> Report:
    """Returns the report of a group of candidates. `extents` has each one's mention."""
    return _Event(judged, members, extents).report()
