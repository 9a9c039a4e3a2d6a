"""Hands labelled articles to a translator with their spans marked, and takes the translations in.

python -m benchmarks.reports.translate sheets FOLDER LANGUAGE SHEETS
python -m benchmarks.reports.translate take FOLDER LANGUAGE ANSWER [ANSWER ...]

FOLDER is `reports/` as `benchmarks.reports.export` writes it. Each invented article, and each from
Wikinews, goes to two languages. Sixty are set aside for scoring, and go to all. A sheet has the
articles that lack a translation. It has `### KEY` above each, whose first line is its title, and
`<3>words</3>` around each labelled span. An answer is a sheet in the other language.
The translations in `translations/` are model-translated, and their labels are model-labelled.
"""

import json
import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from benchmarks.real_news.articles import Row
from escr_jax.formats.files import write_file
from escr_jax.formats.records import json_lines

LANGUAGES = ("es", "pt", "fr", "de", "ru", "ar", "hi")
TRANSLATIONS = Path(__file__).parent / "translations"
_ORIGINALS = ("invented-*.jsonl", "wikinews.jsonl")
_SET_ASIDE = 60
_SHIFTS = (0, 3)  # The articles go round the languages twice, from these starts.
_SPAN_LISTS = ("names", "mentions", "title", "actors", "victims", "spans")
_TAG = re.compile(r"<(/?)(\d+)>")
_NO_TITLE = "(no title)"
_SHEET_CHARACTERS = 14_000
_LEAST_KEPT = 0.8  # A translation must keep this share of the spans.
Extent = tuple[int, int]


def originals_in(folder: Path) -> dict[str, Row]:
    """Returns the articles that may be translated, each under its file's name and its id."""
    return {
        f"{file.stem}/{row['id']}": row
        for pattern in _ORIGINALS
        for file in sorted(folder.glob(pattern))
        for row in map(json.loads, file.read_text("utf-8").splitlines())
    }


def set_aside(originals: Mapping[str, Row]) -> list[str]:
    """Returns the keys of the invented articles that no multilingual model trains on.

    They are all the articles on some main events, which are drawn by a hash of their names.
    """
    by_event = defaultdict(list)
    for key, row in originals.items():
        for event in row["events"]:
            if event["main"] and key.startswith("invented"):
                by_event[event["slug"]].append(key)
    keys: list[str] = []
    for slug in sorted(by_event, key=lambda slug: zlib.crc32(slug.encode())):
        if len(keys) + len(by_event[slug]) <= _SET_ASIDE:
            keys += by_event[slug]
    return keys


def translations_into(language: str) -> dict[str, Row]:
    """Returns the committed translations, each under its original's key."""
    lines = (TRANSLATIONS / f"{language}.jsonl").read_text("utf-8").splitlines()
    return {row["id"]: row for row in map(json.loads, lines)}


def _share(originals: Mapping[str, Row], language: str) -> dict[str, Row]:
    """Returns the articles that go to one language."""
    turns = [(LANGUAGES.index(language) + shift) % len(LANGUAGES) for shift in _SHIFTS]
    for_all = set_aside(originals)
    return {
        key: row
        for n, (key, row) in enumerate(originals.items())
        if n % len(LANGUAGES) in turns or key in for_all
    }


def _with_spans(labels: Any, moved: Callable[[Extent], Extent | None]) -> Any:
    """Returns the labels with each span moved, or dropped where it moves to None."""
    if isinstance(labels, list):
        return [_with_spans(item, moved) for item in labels]
    if not isinstance(labels, dict):
        return labels
    return {
        key: [span for start, end in value if (span := moved((start, end)))]
        if key in _SPAN_LISTS and isinstance(value, list)
        else _with_spans(value, moved)
        for key, value in labels.items()
    }


def _numbered_spans(row: Row) -> dict[Extent, int]:
    spans: list[Extent] = []
    _with_spans(row, spans.append)
    return {span: n for n, span in enumerate(sorted(set(spans)), 1)}


def _marked(row: Row) -> str:
    """Returns the title and the labelled part of the text, with a pair of tags for each span."""
    numbers, title = _numbered_spans(row), row["title"] or ""
    text = f"{title}\n{row['text']}"[: max([row["read_to"], *(end for _, end in numbers)])]
    opening, closing = defaultdict[int, str](str), defaultdict[int, str](str)
    for (start, end), n in sorted(numbers.items(), key=lambda item: (item[0][0], -item[0][1])):
        opening[start] += f"<{n}>"
        closing[end] = f"</{n}>" + closing[end]
    marked = "".join(closing[i] + opening[i] + text[i : i + 1] for i in range(len(text) + 1))
    return ("" if title else _NO_TITLE) + re.sub(r" *\n\s*", "\n", marked).rstrip()


def write_sheets(originals: Mapping[str, Row], folder: Path) -> None:
    sheets = [""]
    for key, row in originals.items():
        if len(sheets[-1]) > _SHEET_CHARACTERS:
            sheets.append("")
        sheets[-1] += f"### {key}\n{_marked(row)}\n"
    for n, sheet in enumerate(sheets, 1):
        write_file(folder / f"{n:02}.txt", sheet)


def translated(original: Row, answer: str, language: str) -> Row:
    """Returns an article in another language. Raises ValueError if too many spans were lost."""
    answer = answer.removeprefix(_NO_TITLE).rstrip()
    edges, removed = {}, 0
    for tag in _TAG.finditer(answer):
        edges[tag[1], int(tag[2])] = tag.start() - removed
        removed += len(tag[0])
    whole, numbers = _TAG.sub("", answer), _numbered_spans(original)
    ends = {span: (edges.get(("", n)), edges.get(("/", n))) for span, n in numbers.items()}
    moved = {span: (a, b) for span, (a, b) in ends.items() if a is not None and b and a < b}
    row = _with_spans(original, moved.get)
    has_lost_event = any(
        before["mentions"] and not after["mentions"]
        for before, after in zip(original["events"], row["events"], strict=True)
    )
    if has_lost_event or len(moved) < _LEAST_KEPT * len(numbers):
        raise ValueError(f"it lacks the tags {[n for s, n in numbers.items() if s not in moved]}")
    title, _, text = whole.partition("\n")
    if not text or bool(title) != bool(original["title"]):
        raise ValueError(f"its first line must be the title, or {_NO_TITLE}")
    return row | {"title": title, "text": text, "read_to": len(whole), "language": language}


def _taken(originals: Mapping[str, Row], answers: str, language: str) -> Iterator[Row]:
    """Yields the translations, and prints what is wrong with the others. A later one prevails."""
    parts = re.split(r"^### (\S+) *\n", answers, flags=re.MULTILINE)
    by_key = dict(zip(parts[1::2], parts[2::2], strict=True))
    for key, original in originals.items():
        try:
            yield translated(original, by_key[key], language) | {"id": key}
        except KeyError:
            print(f"{key}: it has no translation.")
        except ValueError as error:
            print(f"{key}: {error}.")


def main(command: str, folder: str, language: str, *paths: str) -> None:
    share, done = _share(originals_in(Path(folder)), language), translations_into(language)
    lacking = {key: row for key, row in share.items() if key not in done}
    if command == "sheets":
        write_sheets(lacking, Path(*paths))
    else:
        answers = "\n".join(Path(path).read_text("utf-8") for path in paths)
        done |= {row["id"]: row for row in _taken(lacking, answers, language)}
        rows = [done[key] for key in share if key in done]
        write_file(TRANSLATIONS / f"{language}.jsonl", json_lines(rows))
        print(f"There are translations of {len(rows)} of {len(share)} articles.")


if __name__ == "__main__":
    main(*sys.argv[1:])
