"""Invents corpora with what two weeks of national news lack: many short reports that look alike.

A scenario is a set of sentence templates in `invented/`. An invented event is a scenario with
names, places and a day drawn for its slots. A marked word is `[word|event status]`, as in
labelling.md. A template is a `title`, a `lead` (a first sentence), `more` (a further sentence) or a
`recall` (a brief reference to the event, long afterwards).
"""

import datetime
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from benchmarks.real_news.articles import STATUSES, Row

Scenario: TypeAlias = dict[str, list[str]]

FOLDER = Path(__file__).parent / "invented"
_MARK = re.compile(r"\[([^|\]]+)\|(\S+) (\w)\]")
_MALE_NAMES = (
    "Adam Ali Ben Daniel David Emeka Hugo Ivan John Jose Kevin Luis Mark Omar Paul Ravi Sam Tom"
)
_FEMALE_NAMES = (
    "Alice Amina Clara Elena Emma Grace Julia Laura Lucy Maria Mei Nora Priya Rosa Sarah Zoe"
)
_SURNAMES = "Baker Brown Chen Clark Cook Diaz Green Hall Hill Khan King Lee Novak Smith Stone Young"
_TOWNS = "Albany Bristol Cork Dallas Denver Durban Leeds Lyon Oslo Perth Pune Reno Tampa Tulsa York"
_NAME_STARTS = (
    "Al Ash Bel Bram Cal Cor Dun El Fen Gar Hal Kes Lin Mor Nor Oak Pel Rad Sel Tor Ven Wes"
)
_NAME_MIDDLES = ("", "", "a", "en", "er", "i", "ing", "o")
_NAME_ENDS = (
    "berg by cott dale ford gate ham ley mark mont ra ridge sen son tek ton va well wick worth"
)


def _scenarios(*names: str) -> list[Scenario]:
    """Returns the scenarios in the named files, each as its templates by their kind."""
    scenarios = []
    for name in names:
        for block in (FOLDER / f"{name}.txt").read_text().split("\n\n"):
            scenario: Scenario = {}
            for line in block.strip().splitlines()[1:]:
                kind, _, text = line.partition(": ")
                scenario.setdefault(kind, []).append(text)
            scenarios.append(scenario)
    return scenarios


@dataclass(frozen=True)
class _InventedEvent:
    """This is one event: a scenario, a day, and the value of each slot in its templates."""

    name: str
    scenario: Scenario
    day: datetime.date
    slots: dict[str, str]


class Inventor:
    """This invents events, reports on them and whole corpora. A seed always gives the same ones."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.scenarios = _scenarios("crime", "disasters", "business")
        self._terse = _scenarios("terse")
        self._used_templates: set[str] = set()

    def _name(self, usual: str = "") -> str:
        """Returns a made-up name or, one time in five, one of any `usual` names."""
        pick = self.random.choice
        if usual and self.random.random() < 0.2:
            return pick(usual.split())
        return pick(_NAME_STARTS.split()) + pick(_NAME_MIDDLES) + pick(_NAME_ENDS.split())

    def event(self, scenario: Scenario, days: int) -> _InventedEvent:
        """Returns a new event of a scenario, within `days` days from 2 May 2016."""
        generator, words = self.random, " ".join(scenario.get("more", ())).lower().split()
        day = datetime.date(2016, 5, 2) + datetime.timedelta(generator.randrange(days))
        first_names = _FEMALE_NAMES if words.count("she") > words.count("he") else _MALE_NAMES
        slots = {
            "first": generator.choice(first_names.split()),
            "first2": generator.choice(f"{_MALE_NAMES} {_FEMALE_NAMES}".split()),
        }
        slots |= {key: self._name(_SURNAMES) for key in ("last", "last2")}
        slots |= {key: self._name(_TOWNS) for key in ("town", "town2")}
        slots |= {key: self._name() for key in ("firm", "firm2", "region")}
        slots |= {key: str(generator.randint(2, 90)) for key in ("n", "n2")}
        slots["street"] = f"{self._name()} {generator.choice(['Street', 'Road', 'Avenue'])}"
        slots["age"] = str(generator.randint(19, 80))
        if "verbs" in scenario:  # Each entry lists synonyms for one act, with slashes.
            slots["verb"] = generator.choice(" ".join(scenario["verbs"]).split())
        return _InventedEvent(f"{generator.getrandbits(32):x}", scenario, day, slots)

    def report(self, event: _InventedEvent, extra_sentences: int, *, recall: bool = False) -> Row:
        """Returns an article on an event, with the span, cluster and status of each marked word.

        It has a lead and `extra_sentences` more. With `recall`, it only refers back to the event.
        """
        generator, scenario, day = self.random, event.scenario, event.day
        slots = event.slots | {"day": f"{day:%A}", "date": f"{day:%B} {day.day}"}
        slots |= {
            "month": f"{day:%B}",
            "year": str(day.year),
            "toll": str(generator.randint(3, 40)),
        }
        slots["verb"] = generator.choice(slots.get("verb", "").split("/"))
        lines = [generator.choice(scenario["recall" if recall else "lead"])]
        if not recall and "more" in scenario:
            lines += generator.sample(scenario["more"], extra_sentences)
        text, words = "", list[object]()
        for line in lines:
            is_first_use = line not in self._used_templates
            self._used_templates.add(line)  # Only a template's first use gives its statuses.
            before, *parts = _MARK.split(line.format(**slots))
            text += before
            for word, slug, status, after in zip(*[iter(parts)] * 4, strict=True):
                aspect = f"{line} {word}" if slug == "-" else slug
                cluster = None if status in "gm" else f"{event.name} {aspect.replace('/', ' ')}"
                words.append(
                    [
                        len(text),
                        len(text + word),
                        cluster,
                        STATUSES[status] if is_first_use else None,
                    ]
                )
                text += word + after
            text += generator.choice(" \n")
        days_later = (
            generator.randint(300, 2000) if recall else generator.choice([0, 0, 1, 1, 1, 2, 3, 6])
        )
        title = _MARK.sub(r"\1", generator.choice(scenario["title"]).format(**slots))
        return {
            "title": "" if recall else title,
            "date": str(day + datetime.timedelta(days_later)),
            "text": text.strip(),
            "words": words,
            "story": None if recall else event.name,
        }

    def _later_reference(self, event: _InventedEvent) -> Row:
        """Returns a brief later reference to an event, mostly at the end of another report."""
        generator, row = self.random, self.report(event, 0, recall=True)
        if generator.random() < 0.3:
            return row
        other = self.report(self.event(generator.choice(self.scenarios), 1), 2)
        shift = len(other["text"]) + 1
        words = other["words"] + [
            [start + shift, end + shift, *rest] for start, end, *rest in row["words"]
        ]
        return other | {
            "text": f"{other['text']} {row['text']}",
            "words": words,
            "date": row["date"],
        }

    def _report_on_two(self, plural: str, events: list[_InventedEvent], row: Row) -> Row:
        """Returns a one-sentence article whose plural noun refers to two events at once."""
        towns = " and ".join(event.slots["town"] for event in events[:2])
        end = self.random.choice(
            ["are on every front page", "had much in common", "were the worst"]
        )
        words = [[4, 4 + len(plural), None, None]]
        text = f"The {plural} in {towns} {end}."
        return {"title": "", "date": row["date"], "text": text, "words": words, "story": None}

    def _reports(self, events: list[_InventedEvent], counts: list[int]) -> list[Row]:
        """Returns reports on the events, each of which gets one of the `counts` of them.

        The reports share a style: a greatest length, and whether they have titles and dates.
        """
        generator, rows = self.random, []
        longest = generator.choice([0, 2, 5, 8])
        for event in events:
            count = generator.choice(counts)
            rows += [self.report(event, generator.randint(0, longest)) for _ in range(count)]
            if generator.random() < 0.25:
                rows.append(self._later_reference(event))
        plurals = re.findall(r"\[(\w+s)\|- m\]", " ".join(events[0].scenario.get("more", ())))
        if plurals and len(events) > 1 and generator.random() < 0.6:
            rows.append(self._report_on_two(generator.choice(plurals), events, rows[0]))
        omitted_fields = [key for key in ("title", "date") if generator.random() < 0.5]
        return [row | {"id": n} | dict.fromkeys(omitted_fields) for n, row in enumerate(rows)]

    def few(self) -> list[Row]:
        """Returns reports on two or three events that share a name, a number or a town.

        Events in one town are spread over years, and their reports always have dates.
        """
        generator = self.random
        scenario, shared_slot = (
            generator.choice(self.scenarios),
            generator.choice(["first", "last", "town", "n"]),
        )
        scenarios = [
            scenario,
            scenario,
            generator.choice([scenario, generator.choice(self.scenarios)]),
        ]
        events = [
            self.event(scenario, 900 if shared_slot == "town" else 9)
            for scenario in scenarios[generator.randrange(2) :]
        ]
        for event in events:
            event.slots[shared_slot] = events[0].slots[shared_slot]
        rows = self._reports(events, [1, 1, 2, 3])
        return rows if rows[0]["date"] or shared_slot != "town" else self.few()

    def terse(self) -> list[Row]:
        """Returns very short reports on events that share a name or a number."""
        generator = self.random
        scenario, shared_slot = (
            generator.choice(self._terse),
            generator.choice(["first", "last", "last", "n"]),
        )
        events = [self.event(scenario, 9) for _ in range(generator.choice([2, 2, 3, 6]))]
        for event in events:
            for key in (shared_slot, *["verb"] * (generator.random() < 0.4)):
                event.slots[key] = events[0].slots[key]
        return self._reports(events, [1, 1, 1, 2])

    def look_alikes(self) -> list[Row]:
        """Returns reports on many events of one or two scenarios."""
        generator = self.random
        scenarios, days = (
            generator.sample(self.scenarios, generator.randint(1, 2)),
            generator.choice([14, 400]),
        )
        events = [
            self.event(generator.choice(scenarios), days)
            for _ in range(generator.choice([8, 20, 50]))
        ]
        return self._reports(events, [1, 1, 2, 3, 5])

    def crowds(self) -> list[Row]:
        """Returns very many reports on one to three events of one scenario."""
        generator, scenario = self.random, self.random.choice(self.scenarios)
        events = [
            self.event(scenario, generator.choice([5, 400])) for _ in range(generator.randint(1, 3))
        ]
        return self._reports(events, [15, 40, 100])

    def corpora(self) -> Iterator[tuple[str, list[Row]]]:
        """Yields every corpus after its name, which is that of its method and a number."""
        for make, count in (
            (self.look_alikes, 24),
            (self.crowds, 16),
            (self.few, 130),
            (self.terse, 130),
        ):
            yield from ((f"{make.__name__}-{n}", make()) for n in range(count))
