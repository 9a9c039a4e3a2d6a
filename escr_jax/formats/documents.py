"""The Documents form, from records of any origin: JSON, rows of a table, or Python dicts."""

import numbers
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal

from escr_jax.corpus import Corpus, Document, Mention, Name, Skipped
from escr_jax.errors import InputError
from escr_jax.formats.columns import NAMES, candidates, find_columns
from escr_jax.formats.dates import parse_dates
from escr_jax.formats.records import Record
from escr_jax.limits import check_length
from escr_jax.progress import log

_HOST = re.compile(r"(?:https?://)(?:www\.)?([^/:?#\s]+)", re.IGNORECASE)
_EXAMPLE = '{"start": 2, "end": 7}'


@dataclass(frozen=True)
class Reading:
    """How to read an input."""

    split: str | None = None
    encoding: str | None = None
    mentions: Literal["ignore", "given", "gold"] = "given"
    columns: Mapping[str, str] = field(default_factory=dict)  # field -> the user's name for it
    date_order: str | None = None


def parse_documents(
    records: Sequence[Record],
    reading: Reading,
    columns: Mapping[str, str] | None = None,
    first_number: int = 1,
) -> Corpus:
    """A table gives its `columns`. A document without an id is named by its number."""
    rows: list[tuple[Record, dict[str, Any]]] = []
    skipped: list[Skipped] = []
    places: dict[str, str] = {}
    chosen = tuple(reading.columns.items())
    if columns is None and (keys := [*{key: None for r in records for key in r.fields}]):
        find_columns(keys, _choices(keys, chosen) | _ignored(reading), records[0].place)
    number = first_number
    for record in records:
        if all(_value(value) is None for value in record.fields.values()):
            skipped.append(Skipped(record.place.rpartition(", ")[2], "empty row"))
            continue
        own = _keys(record, chosen) if columns is None else columns
        values = {name: _value(record.fields.get(key)) for name, key in own.items()}
        values["id"] = name = _name(record, values.get("id"), number)
        number += 1
        if (first := places.setdefault(str(name), record.place)) != record.place:
            raise record.fault(
                f"id {name!r} is also the id of {first}. Give each document its own, or number "
                "them all with --id_column=''."
            )
        record = Record(f"{record.place} (id {name!r})", record.fields)
        if values.get("text") is None and not record.fields.get("mentions"):
            skipped.append(Skipped(name, "empty text"))
        else:
            rows.append((record, values))

    dates = parse_dates([(r.place, values.get("date")) for r, values in rows], reading.date_order)
    with_mentions = columns is None and reading.mentions != "ignore"
    documents = [
        replace(_document(record, values, with_mentions), date=date)
        for (record, values), date in zip(rows, dates, strict=True)
    ]
    if reading.mentions == "gold":
        documents = _with_gold(documents, [record for record, _ in rows])
    return Corpus(tuple(documents), tuple(skipped))


def _ignored(reading: Reading) -> dict[str, str]:
    """Records may each have their own keys, so only the text and the user's choices must exist."""
    return {name: "" for name in NAMES if name != "text" and name not in reading.columns}


def _choices(keys: Sequence[str], chosen: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """In JSON, the form's own key for the text leaves no doubt."""
    return ({"text": "text"} if "text" in keys else {}) | dict(chosen)


@cache
def _options(keys: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    return {name: candidates(name, keys, _choices(keys, chosen)) for name in NAMES}


def _keys(record: Record, chosen: tuple[tuple[str, str], ...]) -> dict[str, str]:
    keys = tuple(record.fields)
    options = _options(keys, chosen)
    if any(len(found) > 1 for found in options.values()):
        return find_columns(keys, _choices(keys, chosen), record.place)
    return {name: found[0] for name, found in options.items() if found}


def _value(value: Any) -> Any:
    """None for all that stands for nothing, pandas' missing values too."""
    if isinstance(value, str):
        return value if value.strip() else None
    return None if str(value) in ("None", "nan", "NaT", "<NA>") else value


def _is_whole(value: Any) -> bool:
    return not isinstance(value, bool) and isinstance(value, numbers.Integral)


def _name(record: Record, value: Any, number: int) -> Name:
    if value is None:
        return number
    if isinstance(value, str):
        return value.strip()
    if _is_whole(value) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    raise record.fault(f"the id is {value!r:.40}. Give text or a whole number.")


def _document(record: Record, values: Mapping[str, Any], with_mentions: bool) -> Document:
    text = values.get("text") or ""
    if not isinstance(text, str):
        raise record.fault(f"the text is {text!r:.40}. Give it as one string.")
    check_length(record.place, len(text))
    source = values.get("source")
    if isinstance(source, Mapping):  # as news services give it
        source = source.get("name") or source.get("title") or source.get("id")
    title, source, url = (
        None if value is None else str(value).strip()
        for value in (values.get("title"), source, values.get("url"))
    )
    if source is None and (host := _HOST.match(url or "")):
        source = host[1].lower()
    given = _value(record.fields.get("mentions")) if with_mentions else None
    mentions = None if given is None else _mentions(record, given, values["id"], text)
    return Document(values["id"], text, mentions, title=title, source=source, url=url)


def _mentions(record: Record, given: Any, name: Name, text: str) -> tuple[Mention, ...]:
    if not isinstance(given, list | tuple) or not all(isinstance(m, Mapping) for m in given):
        raise record.fault(
            f'"mentions" is not a list of objects such as {_EXAMPLE}. '
            "Correct it, or pass over it with --detect."
        )
    found: dict[tuple[int, int], Mention] = {}
    for number, fields in enumerate(given, 1):
        start, end, cluster = fields.get("start"), fields.get("end"), fields.get("cluster")
        if not (_is_whole(start) and _is_whole(end)):
            raise record.fault(f"mention {number} needs whole numbers, as in {_EXAMPLE}.")
        start, end = int(start), int(end)
        about = f"mention {number}, {start}-{end},"
        if not 0 <= start < end <= len(text):
            raise record.fault(
                f"{about} is outside the text, which has {len(text)} characters, or is empty. "
                "Count characters from 0, with the end excluded."
            )
        if text[start:end].isspace() or fields.get("text", text[start:end]) != text[start:end]:
            raise record.fault(
                f"{about} covers {text[start:end]!r:.40}, which is not its text. "
                "Count Unicode code points in the text as given, line breaks included."
            )
        if cluster is not None and type(cluster) not in (str, int):
            raise record.fault(f"{about} has cluster {cluster!r:.40}. Give text or a whole number.")
        if other := found.get((start, end)):
            clusters = f", in cluster {other.cluster!r} and in cluster {cluster!r}"
            raise record.fault(
                f"the span {start}-{end} ({other.text!r:.40}) is given twice"
                f"{'' if cluster is None else clusters}. Keep it once, in one cluster."
            )
        kind = None if fields.get("type") is None else str(fields["type"])
        label = None if cluster is None else str(cluster)
        found[start, end] = Mention(name, start, end, text[start:end], kind, label)
    return tuple(found[span] for span in sorted(found))


def _with_gold(documents: Sequence[Document], records: Sequence[Record]) -> list[Document]:
    for document, record in zip(documents, records, strict=True):
        if document.mentions is None:
            raise record.fault(
                'gold data needs "mentions", each with its "cluster". Add them, or [] for none.'
            )
    labelled = [m.cluster is not None for d in documents for m in d.mentions or ()]
    if documents and not any(labelled):
        raise InputError(f'{records[0].place}: no mention has a "cluster". Add the gold answer.')
    if not all(labelled):
        log.warning('%d mentions have no "cluster": each is one alone.', labelled.count(False))

    def alone(m: Mention) -> Mention:
        return m if m.cluster is not None else replace(m, cluster=f"\0{m.doc}:{m.start}-{m.end}")

    return [replace(d, mentions=tuple(map(alone, d.mentions or ()))) for d in documents]
