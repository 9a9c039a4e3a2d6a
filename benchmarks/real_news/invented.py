"""Invented corpora, for what two weeks of national news lack: many short reports that look alike.

Each occasion is a scenario of `invented/` with names, places and days drawn for its slots. A marked
word is `[word|event status]`, as in labelling.md. Lines are titles, leads, more, and recalls.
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
_HE = "Adam Ali Ben Daniel David Emeka Hugo Ivan John Jose Kevin Luis Mark Omar Paul Ravi Sam Tom"
_SHE = "Alice Amina Clara Elena Emma Grace Julia Laura Lucy Maria Mei Nora Priya Rosa Sarah Zoe"
_SURNAMES = "Baker Brown Chen Clark Cook Diaz Green Hall Hill Khan King Lee Novak Smith Stone Young"
_TOWNS = "Albany Bristol Cork Dallas Denver Durban Leeds Lyon Oslo Perth Pune Reno Tampa Tulsa York"
_STARTS = "Al Ash Bel Bram Cal Cor Dun El Fen Gar Hal Kes Lin Mor Nor Oak Pel Rad Sel Tor Ven Wes"
_MIDDLES = ("", "", "a", "en", "er", "i", "ing", "o")
_ENDS = "berg by cott dale ford gate ham ley mark mont ra ridge sen son tek ton va well wick worth"


def _scenarios(*names: str) -> list[Scenario]:
    found = []
    for name in names:
        for block in (FOLDER / f"{name}.txt").read_text().split("\n\n"):
            scenario: Scenario = {}
            for line in block.strip().splitlines()[1:]:
                kind, _, text = line.partition(": ")
                scenario.setdefault(kind, []).append(text)
            found.append(scenario)
    return found


@dataclass(frozen=True)
class _Occasion:
    name: str
    scenario: Scenario
    day: datetime.date
    slots: dict[str, str]


class Inventor:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.scenarios = _scenarios("crime", "disasters", "business")
        self._terse = _scenarios("terse")
        self._taught: set[str] = set()

    def _name(self, usual: str = "") -> str:
        pick = self.random.choice
        if usual and self.random.random() < 0.2:
            return pick(usual.split())
        return pick(_STARTS.split()) + pick(_MIDDLES) + pick(_ENDS.split())

    def occasion(self, scenario: Scenario, days: int) -> _Occasion:
        """On one of the first `days` from a fixed one."""
        draw, words = self.random, " ".join(scenario.get("more", ())).lower().split()
        day = datetime.date(2016, 5, 2) + datetime.timedelta(draw.randrange(days))
        firsts = _SHE if words.count("she") > words.count("he") else _HE
        slots = {
            "first": draw.choice(firsts.split()),
            "first2": draw.choice(f"{_HE} {_SHE}".split()),
        }
        slots |= {key: self._name(_SURNAMES) for key in ("last", "last2")}
        slots |= {key: self._name(_TOWNS) for key in ("town", "town2")}
        slots |= {key: self._name() for key in ("firm", "firm2", "region")}
        slots |= {key: str(draw.randint(2, 90)) for key in ("n", "n2")}
        slots["street"] = f"{self._name()} {draw.choice(['Street', 'Road', 'Avenue'])}"
        slots["age"] = str(draw.randint(19, 80))
        if "verbs" in scenario:  # several words for one act
            slots["verb"] = draw.choice(" ".join(scenario["verbs"]).split())
        return _Occasion(f"{draw.getrandbits(32):x}", scenario, day, slots)

    def report(self, occasion: _Occasion, more: int, *, recall: bool = False) -> Row:
        draw, scenario, day = self.random, occasion.scenario, occasion.day
        slots = occasion.slots | {"day": f"{day:%A}", "date": f"{day:%B} {day.day}"}
        slots |= {"month": f"{day:%B}", "year": str(day.year), "toll": str(draw.randint(3, 40))}
        slots["verb"] = draw.choice(slots.get("verb", "").split("/"))
        lines = [draw.choice(scenario["recall" if recall else "lead"])]
        if not recall and "more" in scenario:
            lines += draw.sample(scenario["more"], more)
        text, words = "", list[object]()
        for line in lines:
            new = line not in self._taught
            self._taught.add(line)  # a line's statuses are given once, however often it is used
            before, *parts = _MARK.split(line.format(**slots))
            text += before
            for word, slug, status, after in zip(*[iter(parts)] * 4, strict=True):
                own = f"{line} {word}" if slug == "-" else slug
                event = None if status in "gm" else f"{occasion.name} {own.replace('/', ' ')}"
                words.append(
                    [len(text), len(text + word), event, STATUSES[status] if new else None]
                )
                text += word + after
            text += draw.choice(" \n")
        later = draw.randint(300, 2000) if recall else draw.choice([0, 0, 1, 1, 1, 2, 3, 6])
        title = _MARK.sub(r"\1", draw.choice(scenario["title"]).format(**slots))
        return {
            "title": "" if recall else title,
            "date": str(day + datetime.timedelta(later)),
            "text": text.strip(),
            "words": words,
            "story": None if recall else occasion.name,
        }

    def _recalled(self, occasion: _Occasion) -> Row:
        """In one clause, at times at the end of a report on something else."""
        draw, row = self.random, self.report(occasion, 0, recall=True)
        if draw.random() < 0.3:
            return row
        other = self.report(self.occasion(draw.choice(self.scenarios), 1), 2)
        shift = len(other["text"]) + 1
        words = other["words"] + [[a + shift, b + shift, *rest] for a, b, *rest in row["words"]]
        return other | {
            "text": f"{other['text']} {row['text']}",
            "words": words,
            "date": row["date"],
        }

    def _bridge(self, plural: str, occasions: list[_Occasion], row: Row) -> Row:
        """A sentence on two occasions at once."""
        towns = " and ".join(occasion.slots["town"] for occasion in occasions[:2])
        end = self.random.choice(
            ["are on every front page", "had much in common", "were the worst"]
        )
        words = [[4, 4 + len(plural), None, None]]
        text = f"The {plural} in {towns} {end}."
        return {"title": "", "date": row["date"], "text": text, "words": words, "story": None}

    def _reports(self, occasions: list[_Occasion], counts: list[int]) -> list[Row]:
        """In one style: of some length, and with or without titles and dates."""
        draw, rows = self.random, []
        longest = draw.choice([0, 2, 5, 8])
        for occasion in occasions:
            count = draw.choice(counts)
            rows += [self.report(occasion, draw.randint(0, longest)) for _ in range(count)]
            if draw.random() < 0.25:
                rows.append(self._recalled(occasion))
        plurals = re.findall(r"\[(\w+s)\|- m\]", " ".join(occasions[0].scenario.get("more", ())))
        if plurals and len(occasions) > 1 and draw.random() < 0.6:
            rows.append(self._bridge(draw.choice(plurals), occasions, rows[0]))
        absent = [key for key in ("title", "date") if draw.random() < 0.5]
        return [row | {"id": n} | dict.fromkeys(absent) for n, row in enumerate(rows)]

    def few(self) -> list[Row]:
        """Two or three occasions that have a name, or a town at another time, in common."""
        draw = self.random
        scenario, shared = draw.choice(self.scenarios), draw.choice(["first", "last", "town", "n"])
        kinds = [scenario, scenario, draw.choice([scenario, draw.choice(self.scenarios)])]
        occasions = [
            self.occasion(s, 900 if shared == "town" else 9) for s in kinds[draw.randrange(2) :]
        ]
        for occasion in occasions:
            occasion.slots[shared] = occasions[0].slots[shared]
        rows = self._reports(occasions, [1, 1, 2, 3])
        return rows if rows[0]["date"] or shared != "town" else self.few()

    def terse(self) -> list[Row]:
        """A few reports of a few words, on people or firms that have something in common."""
        draw = self.random
        scenario, shared = draw.choice(self._terse), draw.choice(["first", "last", "last", "n"])
        occasions = [self.occasion(scenario, 9) for _ in range(draw.choice([2, 2, 3, 6]))]
        for occasion in occasions:
            for key in (shared, *["verb"] * (draw.random() < 0.4)):
                occasion.slots[key] = occasions[0].slots[key]
        return self._reports(occasions, [1, 1, 1, 2])

    def look_alikes(self) -> list[Row]:
        """Many occasions of one or two kinds."""
        draw = self.random
        kinds, days = draw.sample(self.scenarios, draw.randint(1, 2)), draw.choice([14, 400])
        occasions = [
            self.occasion(draw.choice(kinds), days) for _ in range(draw.choice([8, 20, 50]))
        ]
        return self._reports(occasions, [1, 1, 2, 3, 5])

    def crowds(self) -> list[Row]:
        """Very many reports of one to three occasions of a kind."""
        draw, scenario = self.random, self.random.choice(self.scenarios)
        occasions = [
            self.occasion(scenario, draw.choice([5, 400])) for _ in range(draw.randint(1, 3))
        ]
        return self._reports(occasions, [15, 40, 100])

    def corpora(self) -> Iterator[tuple[str, list[Row]]]:
        for make, count in (
            (self.look_alikes, 24),
            (self.crowds, 16),
            (self.few, 130),
            (self.terse, 130),
        ):
            yield from ((f"{make.__name__}-{n}", make()) for n in range(count))
