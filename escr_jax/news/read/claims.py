"""This turns the reader's judgement of a passage into reports.

A passage is an article, or a part of a very long one. Its sentence 0 is the headline. A claim is
one possible value of a fact, with its probability and the mention that it belongs to. A candidate
is a word that may name an event or a fact. Its title is the clause around it, which may become the
event's title.

A word has up to three indexes. Its `slot` counts through the whole passage, `word` counts within
its sentence, and `k` counts the candidates. Axes: K candidates, M an event's mentions.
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
from escr_jax.text.foreign_numbers import foreign_count_at, foreign_sums_of_money
from escr_jax.text.foreign_times import foreign_period_at
from escr_jax.text.numbers import Amount, count_at, sums_of_money
from escr_jax.text.times import Period, Tense, find_times, resolve
from escr_jax.text.words import LONGEST_TITLE, VisibleStretch, is_word, shortened, tidy

_FAINT = 0.02  # A kind or a place that is less likely than this is not kept.
_DATELINE_WORDS = 6  # A name among so many first words of the text may be its dateline.
_REACH = 60  # A figure is near a mention if it is within so many characters.
_TITLES_KEPT = 3
_LEAST_NAME_LOGIT = -1.5  # A candidate needs more than this to start a place's name.
# A report's certainty is the chance that any of its surest few members names an event.
_CERTAINTY_MEMBERS = 3
# A date is read as future if its event is likelier than the first to be planned, and as past if it
# is less likely than the second.
_FUTURE_ABOVE, _PAST_BELOW = 0.5, 0.15


class JudgedPassage:
    """This is a passage with the network's outputs for it.

    `logits` has the keys that `ArticleNetwork` returns, without their batch axis, and "title sure",
    the probability that both ends of each candidate's title are right. The trait "title" says
    whether that candidate is the one to take the title from. "slots" and "title ends" hold slots,
    and "present" is false for the candidates that are only padding.
    """

    def __init__(
        self, passage: Passage, logits: Batch, config: ReaderConfig, glosses: Mapping[str, str]
    ) -> None:
        self.passage, self.logits, self.config, self._glosses = passage, logits, config, glosses
        self.words = [passage.word_at(slot) for slot in logits["slots"].tolist()]

    def wording(self, first: int, last: int) -> str:
        """Returns the text from one slot to another of the same sentence."""
        sentence, word = self.passage.word_at(first)
        words = self.passage.sentences[sentence]
        return tidy(
            self.passage.text_of(sentence)[words.starts[word] : words.ends[word + last - first]]
        )

    def sentence_at(self, k: int) -> tuple[VisibleStretch, int]:
        """Returns the sentence of a candidate, and the offset of its word there.

        Both leave out invisible characters. `given_extent` converts back to the article's offsets.
        """
        sentence, word = self.words[k]
        words = self.passage.sentences[sentence]
        stretch = VisibleStretch(self.passage.text_of(sentence), words.starts[0], words.ends[-1])
        return stretch, stretch.offset_of(words.starts[word])

    def _language_at(self, k: int) -> str:
        return self.passage.sentences[self.words[k][0]].language

    def period_at(self, k: int, tense: Tense) -> Period | None:
        """Returns the days that the phrase at a candidate means."""
        (sentence, offset), today = self.sentence_at(k), self.passage.document.date
        if (language := self._language_at(k)) != "en":
            return foreign_period_at(sentence.text, offset, language, self._glosses, today, tense)
        for phrase in find_times(sentence.text):
            if phrase.start() <= offset < phrase.end():
                return resolve(phrase, today, tense)
        return None

    def count_at(self, k: int) -> Amount | None:
        """Returns the number at a candidate, with its offsets in the article."""
        sentence, offset = self.sentence_at(k)
        if (language := self._language_at(k)) == "en":
            amount = count_at(sentence.text, offset)
        else:
            amount = foreign_count_at(sentence.text, offset, language, self._glosses)
        return amount and Amount(amount.value, *sentence.given_extent(amount.start, amount.end))

    def money_at(self, k: int) -> Iterator[tuple[str, Amount]]:
        """Yields the sums in a candidate's sentence, with their offsets in the article."""
        (sentence, _), language = self.sentence_at(k), self._language_at(k)
        text = sentence.text
        sums = sums_of_money(text) if language == "en" else foreign_sums_of_money(text, language)
        for currency, amount in sums:
            yield currency, Amount(amount.value, *sentence.given_extent(amount.start, amount.end))

    def has_tag(self, slot: int, tag: str) -> bool:
        sentence, word = self.passage.word_at(slot)
        holds_word = slot >= 0 and word < len(self.passage.sentences[sentence].forms)
        return holds_word and self.logits["tags"][slot, TAGS.index(tag)] > 0

    @cached_property
    def place_name_at(self) -> dict[int, tuple[str, int]]:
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
        """Yields each place name, with the name after it and whether it may be a dateline."""
        by_slot = {
            int(self.logits["slots"][k]): name for k, (name, _) in self.place_name_at.items()
        }
        for k, (name, last) in self.place_name_at.items():
            sentence, word = self.words[k]
            # A comma may stand between the two names, as in "Paris, Texas".
            qualifier = by_slot.get(last + 1) or by_slot.get(last + 2)
            opens_text = sentence == 1 and word < _DATELINE_WORDS
            yield PlaceName(name, qualifier, opens_text)


class _ReportBuilder:
    """This builds the report of one event from its members: its candidates, surest first."""

    def __init__(self, judged: JudgedPassage, members: Ints, extents: Mapping[int, Extent]) -> None:
        self._judged, self._members, self._extents = judged, members, extents
        self._first_mention = next(extents[k] for k in members.tolist() if k in extents)
        self._fact_threshold = judged.config.fact_threshold
        # Days and tolls are kept when they are less sure, as their probabilities are summed later.
        self._faint_fact_threshold = self._fact_threshold / 2
        logits = judged.logits["roles"][members]  # [M, K, ROLES]
        # As in training, the mention that is surest of a fact counts most.
        pooled = (softmax(logits.clip(-15, 15), 0) * logits).sum(0)
        self._roles = expit(pooled) * judged.logits["present"][:, None]
        self._surest_member = members[logits.argmax(0)]  # [K, ROLES]

    def _mean(self, logits: Floats) -> Floats:
        return np.average(logits[self._members], 0, self._sureness)

    @cached_property
    def _sureness(self) -> Floats:
        """Returns the probability that each member names an event. [M]."""
        return mention_probabilities(self._judged.logits)[self._members]

    def _with_role(self, role: str, least: float) -> Iterator[tuple[int, float, Extent]]:
        """Yields each candidate that has this role, with its probability and its mention."""
        r = ROLES.index(role)
        for k in np.flatnonzero(self._roles[:, r] > least).tolist():
            mention = self._extents.get(int(self._surest_member[k, r]), self._first_mention)
            yield k, round(float(self._roles[k, r]), 3), mention

    def _probability(self, k: int, role: str) -> float:
        return self._roles[k, ROLES.index(role)]

    def report(self) -> Report:
        logits = self._judged.logits
        traits = dict(zip(TRAITS, expit(self._mean(logits["traits"])).tolist(), strict=True))
        kinds = zip(KINDS, softmax(self._mean(logits["kinds"])).tolist(), strict=True)
        # The network also predicts small numbers of dead and injured directly.
        counts = dict(zip(COUNTED, softmax(self._mean(logits["counts"]), -1), strict=True))
        groups = {toll: list(self._groups(toll)) for toll in TOLLS}
        tolls = {t: toll_values(groups[t], counts.get(t), self._judged.config) for t in TOLLS}
        mentions = (self._extents[k] for k in self._members.tolist() if k in self._extents)
        place_name_at = self._judged.place_name_at
        return Report(
            mentions=tuple(dict.fromkeys(mentions)),
            certainty=round(float(1 - np.prod(1 - self._sureness[:_CERTAINTY_MEMBERS])), 3),
            main=round(traits["main"], 3),
            planned=round(traits["planned"], 3),
            fresh=round(traits["fresh"], 3),
            is_main=False,  # main_report.py sets it, once it can compare all the article's reports.
            kinds={
                kind: round(probability, 3) for kind, probability in kinds if probability > _FAINT
            },
            titles=_best(self._titles())[:_TITLES_KEPT],
            days=_best(self._days(traits["planned"])),
            names=_best(
                Claim(place_name_at[k][0], weight, mention)
                for k, weight, mention in self._with_role("place", _FAINT)
                if k in place_name_at
            ),
            actors=_best(self._people("actors")),
            victims=_best(self._people("victims")),
            tolls={toll: values for toll, values in tolls.items() if values},
            figures=(*self._figures(groups, tolls), *self._money()),
        )

    def _titles(self) -> Iterator[Claim]:
        logits = self._judged.logits
        for k, sureness in zip(self._members.tolist(), self._sureness, strict=True):
            title = self._judged.wording(*logits["title ends"][k].tolist())
            weight = (
                sureness
                * expit(logits["traits"][k, TRAITS.index("title")])
                * logits["title sure"][k] ** 0.5
            )
            if len(title) > LONGEST_TITLE:  # It is cut, and so is a last resort.
                title, weight = shortened(title), weight / 10
            yield Claim(
                title[:1].upper() + title[1:],
                round(float(weight), 3),
                self._extents.get(k, self._first_mention),
            )

    def _days(self, planned: float) -> Iterator[Claim]:
        tense: Tense = (
            "future" if planned > _FUTURE_ABOVE else "past" if planned < _PAST_BELOW else None
        )
        for k, weight, mention in self._with_role("day", self._faint_fact_threshold):
            if period := self._judged.period_at(k, tense):
                days = period.first.isoformat(), period.last.isoformat(), period.any_year
                yield Claim(days, weight, mention)

    def _people(self, role: str) -> Iterator[Claim]:
        """Yields the actors or the victims.

        A name's last word is tagged "person end", and its earlier words "person rest". So a name is
        read backwards from its candidate, and a candidate in the middle of a name is dropped.
        """
        for k, weight, mention in self._with_role(role, self._fact_threshold):
            first = last = int(self._judged.logits["slots"][k])
            while self._judged.has_tag(first - 1, "person rest"):
                first -= 1
            continues = self._judged.has_tag(last, "person rest")
            if not continues or self._judged.has_tag(last, "person end"):
                yield Claim(self._judged.wording(first, last), weight, mention)

    def _groups(self, toll: str) -> Iterator[Group]:
        """Yields each group of people in a toll.

        A word with no number, such as "nurse", counts as one person. That does not hold for the
        displaced or for participants, where such a word tends to name a crowd.
        """
        for k, weight, mention in self._with_role(toll, self._faint_fact_threshold):
            sentence, word = self._judged.words[k]
            words = self._judged.passage.sentences[sentence]
            is_crowd = toll in ("displaced", "participants")
            if amount := self._judged.count_at(k):
                if is_crowd and amount.value == 1 and words.language != "en":
                    continue  # The word for "one" is often the article, as in "una multitud".
                # A number counts towards one toll, but "nobody" can be both dead and injured.
                if not amount.value or toll == max(TOLLS, key=partial(self._probability, k)):
                    extent = amount.start, amount.end
                    yield Group(int(amount.value), weight, sentence, extent, mention)
            elif not is_crowd and is_word(words.forms[word]):
                yield Group(1, weight, sentence, (words.starts[word], words.ends[word]), mention)

    def _figures(
        self, groups: Mapping[str, Sequence[Group]], tolls: Mapping[str, Sequence[Claim]]
    ) -> Iterator[Stated]:
        """Yields each toll that the report gives, with the words of the text that state it best."""
        for toll, values in tolls.items():
            if not values or values[0].weight < self._fact_threshold:
                continue
            by_sentence = defaultdict(list)
            for group in groups[toll]:
                by_sentence[group.sentence].append(group)
            by_sentence.pop(0, None)  # The headline has no offsets in the text.

            def rank(stated: Sequence[Group], total: int = values[0].value) -> tuple[bool, float]:
                """Ranks a sentence by whether its groups add up to the toll, and then by weight."""
                return sum(group.value for group in stated) == total, max(
                    group.weight for group in stated
                )

            if best := max(by_sentence.values(), key=rank, default=None):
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
        ends_with_figure = last == max(edges)  # The mention has not moved the end.
        if ends_with_figure and words.forms[after - 1][-1].isdigit():
            word_follows = after < len(words.forms) and is_word(words.forms[after])
            last = words.ends[after] if word_follows else last
        return first, last

    def _money(self) -> Iterator[Stated]:
        """Yields the sums of money that stand close to a mention."""
        by_start = {}
        for k in self._members.tolist():
            if mention := self._extents.get(k):
                for currency, (value, first, last) in self._judged.money_at(k):
                    if max(first - mention[1], mention[0] - last) < _REACH:
                        by_start[first] = Stated(currency, value, first, last, mention)
        yield from by_start.values()


def _best(claims: Iterator[Claim]) -> tuple[Claim, ...]:
    """Returns the surest claim for each value, with the surest of those first."""
    best: dict[object, Claim] = {}
    for claim in sorted(claims, key=lambda claim: (-claim.weight, claim.mention)):
        best.setdefault(claim.value, claim)
    return tuple(best.values())


def report_of(judged: JudgedPassage, members: Ints, extents: Mapping[int, Extent]) -> Report:
    """Returns the report of the candidates `members`, which name one event.

    `extents` has their mentions. A member has none if it is in the headline, or if another event
    has taken its mention.
    """
    return _ReportBuilder(judged, members, extents).report()
