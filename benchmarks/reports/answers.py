"""Turns a batch's answers, which quote the articles, into labels that hold only offsets.

python -m benchmarks.reports.answers BATCH_FOLDER LABELS.jsonl

It reads the files `answers-*.txt`, and prints each line that it cannot follow.
"""

import datetime
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

Row: TypeAlias = dict[str, Any]
Span: TypeAlias = tuple[int, int]

_KINDS = """battle airstrike bombing shooting assault abduction protest riot walkout arrest court
disaster fire accident outbreak election legislation appointment diplomacy statement business death
sport culture other"""
_TOLLS = ("dead", "injured", "missing", "displaced", "arrested", "participants")
_EVENT = re.compile(rf"([*-]) ({'|'.join(_KINDS.split())}) ([hp]) (\S+)")
_SENTENCE = re.compile(r"(\d+) (.*)")


def _pattern(quotation: str) -> re.Pattern[str]:
    """Returns a pattern for a quotation as whole words, in any spacing, case or quote marks."""
    pieces = []
    for piece in quotation.split(" ... "):
        words = r"\s+".join(map(re.escape, piece.split()))
        words = re.sub('["“”]', '["“”]', re.sub("['’‘]", "['’‘]", words))
        pieces.append(rf"(?<![^\W_]){words}(?![^\W_])")
    return re.compile(".*?".join(pieces), re.IGNORECASE | re.DOTALL)


def _quoted_spans(quotations: str, article: Row, faults: list[str]) -> list[Span]:
    """Returns the spans of quotations such as `3 shot, died#2; 4 fled`, and adds to `faults`.

    Each part starts with a sentence's number. `#2` asks for the second occurrence in it.
    """
    spans = []
    for part in filter(None, map(str.strip, quotations.split(";"))):
        numbered = _SENTENCE.fullmatch(part)
        if not numbered or int(numbered[1]) >= len(article["sentences"]):
            faults.append(f"{part!r} does not start with the number of a sentence")
            continue
        start, end = article["sentences"][int(numbered[1])]
        for quotation in numbered[2].split(", "):
            words, occurrence = re.split(r"#(?=\d+$)|$", quotation.strip())[:2]
            matches = list(_pattern(words).finditer(article["text"], start, end))
            if words and len(matches) >= int(occurrence or 1):
                spans.append(matches[int(occurrence or 1) - 1].span())
            else:
                faults.append(f"{quotation!r} is not in sentence {numbered[1]}")
    return sorted(set(spans))


def _value(field: str, written: str) -> object:
    """Returns a toll, a day or a place as the labels store it, or raises ValueError."""
    if field in _TOLLS:
        return int(written.replace(",", ""))
    if field == "day":
        datetime.date.fromisoformat(f"{written}-01-01"[:10])
        return written
    town, region, country = (part.strip() or None for part in written.split("|"))
    return [town, region, country]


def _labels(lines: list[str], article: Row, faults: list[str]) -> Row:
    """Returns the labels that an article's answer lines give, and adds any errors to `faults`."""
    read_to = article["sentences"][-1][1]
    names: set[Span] = set()
    events: list[Row] = []
    for line in lines:
        field, _, rest = line.partition(" ")
        if field == "names":
            for name in filter(None, map(str.strip, rest.split(";"))):
                matches = _pattern(name).finditer(article["text"], 0, read_to)
                names |= {match.span() for match in matches if not match[0].islower()}
        elif heading := _EVENT.fullmatch(line):
            mark, kind, status, slug = heading.groups()
            status = "happened" if status == "h" else "planned"
            events.append({"slug": slug, "main": mark == "*", "kind": kind, "status": status})
        elif events and field in ("m", "title", "actors", "victims"):
            events[-1]["mentions" if field == "m" else field] = _quoted_spans(rest, article, faults)
        elif events and field in ("day", "place", *_TOLLS):
            quotations, _, written = rest.rpartition("=")
            try:
                value = _value(field, written.strip())
            except ValueError:
                faults.append(f"{line!r} does not end with = and a value of the right form")
                continue
            spans = _quoted_spans(quotations, article, faults)
            events[-1][field] = {"spans": spans, "value": value}
        else:
            faults.append(f"{line!r} is no line of labelling.md")
    faults += [f"{event['slug']} has no mention" for event in events if not event.get("mentions")]
    events = [event for event in events if event.get("mentions")]
    return {"read_to": read_to, "names": sorted(names), "events": events}


def _invented(name: str, day: str, lines: list[str]) -> Row:
    """Returns the article whose numbered sentences stand among the lines."""
    sentences = {int(match[1]): match[2] for line in lines if (match := _SENTENCE.fullmatch(line))}
    text, spans = "", []
    for number in range(max(sentences) + 1):
        sentence = sentences.get(number, "")
        spans.append((len(text), len(text) + len(sentence)))
        text += sentence + "\n"
    datetime.date.fromisoformat(day)
    return {"source": "invented", "id": name, "date": day, "text": text[:-1], "sentences": spans}


def _answers(folder: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Yields the words of each article's heading, and the lines under it."""
    for file in sorted(folder.glob("answers-*.txt")):
        for block in re.split(r"(?m)^## ", file.read_text())[1:]:
            heading, *lines = filter(None, map(str.strip, block.splitlines()))
            yield heading.split(), lines


def main(batch: str, output: str) -> None:
    folder, rows = Path(batch), {}
    drawn = folder / "articles.json"
    articles = json.loads(drawn.read_text()) if drawn.exists() else None
    for heading, lines in _answers(folder):
        if articles:
            article = articles[int(heading[0])]
            row = {key: article[key] for key in ("source", "id")}
        else:
            article = _invented(f"{folder.name}-{heading[0]}", heading[-1], lines)
            lines = [line for line in lines if not _SENTENCE.fullmatch(line)]
            title, _, text = article["text"].partition("\n")
            row = {key: article[key] for key in ("source", "id", "date")}
            row |= {"title": title, "text": text}
        faults: list[str] = []
        rows[int(heading[0])] = row | _labels(lines, article, faults)
        for fault in faults:
            print(f"## {heading[0]}: {fault}")
    compact = (json.dumps(rows[n], separators=(",", ":"), ensure_ascii=False) for n in sorted(rows))
    Path(output).write_text("".join(f"{line}\n" for line in compact))
    print(f"{len(rows)} articles, {sum(len(row['events']) for row in rows.values())} events")


if __name__ == "__main__":
    main(*sys.argv[1:])
