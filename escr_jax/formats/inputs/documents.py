"""Reads the Documents form from records of any origin: JSON, rows of a table, or dicts."""

import numbers
import re
import uuid
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache
from itertools import chain, groupby, islice
from typing import Any, Literal

from escr_jax.corpus import Document, Mention, Name, Skipped
from escr_jax.errors import InputError
from escr_jax.formats.inputs.columns import (
    NAMES,
    candidates,
    find_columns,
    has_whole_text,
    is_summary,
)
from escr_jax.formats.inputs.nested import flattened
from escr_jax.formats.inputs.text_column import label_columns
from escr_jax.formats.records import Record
from escr_jax.formats.sources import checked_encoding, not_decoded
from escr_jax.limits import check_length
from escr_jax.progress import log
from escr_jax.text.words import split_words

_HOST = re.compile(r"(?:https?://)(?:www\.)?([^/:?#\s]+)", re.IGNORECASE)
_TIME_NAME = re.compile("date|time|publish", re.IGNORECASE)
_KEYS_KEPT = 1000  # for a message
_SAMPLED_ROWS = 20  # They show what a column holds.
_EXAMPLE = '{"start": 2, "end": 7}'


@dataclass(frozen=True)
class Reading:
    """These options say how to read an input."""

    split: str | None = None
    encoding: str | None = None
    mentions: Literal["ignore", "given", "gold"] = "given"
    columns: Mapping[str, str] = field(default_factory=dict)  # field -> the user's name for it
    date_order: str | None = None
    kind: str | None = None  # of the files, where their names do not say it
    defaults: Mapping[str, str] = field(default_factory=dict)  # field -> value, for empty cells


@dataclass(frozen=True)
class Entry:
    """This is a document whose date is parsed later, together with the rest of its column."""

    place: str
    document: Document
    date: str | None  # as written
    named: bool  # whether its id was given

    @property
    def origin(self) -> str:
        """This names the file and the row, without the id."""
        return self.place.rpartition(" (id ")[0]


def parse_entries(
    records: Iterable[Record],
    reading: Reading,
    names: Iterator[Name],
    columns: Mapping[str, str] | None = None,
) -> Iterator[Entry | Skipped]:
    """Yields an entry for each record, or the reason to skip it.

    A table passes its `columns`. Each record takes one of the `names`, in case it has no id.
    """
    chosen, keys = tuple(reading.columns.items()), dict[str, None]()
    usable, dated = False, "date" in reading.columns or "date" in reading.defaults
    rows = _filled_rows(records)
    sample = list(islice(rows, _SAMPLED_ROWS))
    filled = [record for record in sample if isinstance(record, Record)]
    first_place = filled[0].place if filled else ""
    labels = label_columns([flattened(row.fields) for row in filled], reading.columns, first_place)
    if columns and columns.get("text") in labels:
        others = [name for name in filled[0].fields if name not in labels]
        columns = find_columns(others, reading.columns, first_place)
    for record in chain(sample, rows):
        if isinstance(record, Skipped):
            yield record
            continue
        fields = flattened(record.fields)
        if len(keys) < _KEYS_KEPT:
            keys |= dict.fromkeys(fields)
        key_of = _keys(record.place, fields, labels, chosen) if columns is None else columns
        cells = {
            name: _cell(record, name, fields.get(key), reading) for name, key in key_of.items()
        }
        values = {
            **reading.defaults,
            **{field_name: cell for field_name, cell in cells.items() if cell is not None},
        }
        named, dated = "id" in values, dated or "date" in key_of
        values["id"] = name = _name(record, values.get("id"), next(names))
        record = Record(f"{record.place} (id {name!r})", record.fields)
        if values.get("text") is None and not record.fields.get("mentions"):
            yield Skipped(name, "empty text")
            continue
        document = _document(record, values, columns is None and reading.mentions != "ignore")
        date, usable = values.get("date"), True
        yield Entry(record.place, document, None if date is None else str(date), named)
    if columns is None and keys:
        wanted = _choices(list(keys), chosen) | _ignored(reading)
        find_columns(list(keys), {"text": ""} | wanted if usable else wanted, first_place)
    likely = next(filter(_TIME_NAME.search, keys), None)
    if likely and usable and not dated and not candidates("date", list(keys), {}):
        log.warning("%s: no date is read. If %r has it, add --date_column.", first_place, likely)


def _filled_rows(records: Iterable[Record]) -> Iterator[Record | Skipped]:
    """Yields the rows. A run of empty ones is skipped as one, as a sheet can save a million."""
    for is_empty, run in groupby(records, _is_empty):
        if not is_empty:
            yield from run
            continue
        places = (record.place.rpartition(", ")[2] for record in run)
        first, last = next(places), deque(places, maxlen=1)
        yield (
            Skipped(f"{first} to {last[0]}", "empty rows") if last else Skipped(first, "empty row")
        )


def _is_empty(record: Record) -> bool:
    return all(_value(value) is None for value in record.fields.values())


def _ignored(reading: Reading) -> dict[str, str]:
    """Returns "" for each optional field that the user did not choose, as JSON records differ."""
    return {name: "" for name in NAMES if name != "text" and name not in reading.columns}


def _choices(keys: Sequence[str], chosen: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """Returns the user's choices of keys. In JSON, a key "text" is the text by default."""
    return ({"text": "text"} if "text" in keys else {}) | dict(chosen)


@lru_cache(256)
def _options(keys: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    return {name: candidates(name, keys, _choices(keys, chosen)) for name in NAMES}


@lru_cache(256)
def _needless_summaries(keys: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> set[str]:
    """Returns the summary keys to ignore: they do not stand in for a text key that is empty."""
    choices = dict(chosen)
    has_text = "text" not in choices and has_whole_text(keys, choices)
    return set(filter(is_summary, keys)).difference(choices.values()) if has_text else set()


def _keys(
    place: str, fields: Mapping[str, Any], labels: set[str], chosen: tuple[tuple[str, str], ...]
) -> dict[str, str]:
    """Returns each field's key. An object may be the source, but not if the text is inside it."""
    present = tuple(key for key in fields if key not in labels)
    needless = _needless_summaries(present, chosen)
    filled = {
        key: fields[key]
        for key in present
        if key not in needless and _value(fields[key]) is not None
    }
    plain = tuple(key for key, value in filled.items() if not isinstance(value, Mapping))
    texts = _options(plain, chosen)["text"]
    keys = tuple(key for key in filled if not any(text.startswith(f"{key}.") for text in texts))
    options = _options(keys, chosen)
    if any(len(matches) > 1 for matches in options.values()):
        lacking = {name: "" for name, matches in options.items() if not matches}
        return find_columns(keys, _choices(keys, chosen) | lacking, place)
    return {name: matches[0] for name, matches in options.items() if matches}


def _value(value: Any) -> Any:
    """Returns the value, or None if it is blank or one of pandas' missing values."""
    if isinstance(value, str | bytes):
        return value if value.strip() else None
    return None if str(value) in ("None", "nan", "NaT", "<NA>") else value


def _cell(record: Record, name: str, value: Any, reading: Reading) -> Any:
    """Returns a field's value. Parquet can hold a text as bytes, and a UUID as its 16 bytes."""
    if name == "source" and isinstance(value, Mapping):  # as news services give it
        value = value.get("name") or value.get("title") or value.get("id")
    if not isinstance(value, bytes):
        return _value(value)
    if name == "id" and len(value) == 16 and not (value.isascii() and value.decode().isprintable()):
        return uuid.UUID(bytes=value)
    try:
        return _value(value.decode(checked_encoding(reading.encoding)))
    except UnicodeError:
        raise not_decoded(f"{record.place}, the {name}", reading.encoding) from None


def _is_whole(value: Any) -> bool:
    return not isinstance(value, bool) and isinstance(value, numbers.Integral)


def _name(record: Record, value: Any, default: Name) -> Name:
    if value is None:
        return default
    if isinstance(value, str | uuid.UUID):
        return str(value).strip()
    if isinstance(value, Decimal) and value.is_finite():
        return int(value) if value == value.to_integral_value() else str(value)
    if _is_whole(value) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    raise record.fault(f"the id is {value!r:.40}. Give text or a whole number.")


def _document(record: Record, values: Mapping[str, Any], with_mentions: bool) -> Document:
    text = values.get("text") or ""
    if not isinstance(text, str):
        raise record.fault(f"the text is {text!r:.40}. Give it as one string.")
    check_length(record.place, len(text))
    title, source, url = (
        None if value is None else str(value).strip()
        for value in map(values.get, ("title", "source", "url"))
    )
    if source is None and (host := _HOST.match(url or "")):
        source = host[1].lower()
    given = _value(record.fields.get("mentions")) if with_mentions else None
    mentions = None if given is None else _mentions(record, given, values["id"], text)
    return Document(values["id"], text, mentions, title=title, source=source, url=url)


def _mentions(record: Record, given: Any, name: Name, text: str) -> tuple[Mention, ...]:
    if not isinstance(given, list | tuple) or not all(isinstance(item, Mapping) for item in given):
        raise record.fault(
            f'"mentions" is not a list of objects such as {_EXAMPLE}. '
            "Correct it, or pass over it with --detect."
        )
    by_span: dict[tuple[int, int], Mention] = {}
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
        is_blank = not split_words(text, start, end).forms
        if is_blank or fields.get("text", text[start:end]) != text[start:end]:
            raise record.fault(
                f"{about} covers {text[start:end]!r:.40}, which is not its text. "
                "Count Unicode code points in the text as given, line breaks included."
            )
        if cluster is not None and type(cluster) not in (str, int):
            raise record.fault(f"{about} has cluster {cluster!r:.40}. Give text or a whole number.")
        if other := by_span.get((start, end)):
            clusters = f", in cluster {other.cluster!r} and in cluster {cluster!r}"
            raise record.fault(
                f"the span {start}-{end} ({other.text!r:.40}) is given twice"
                f"{'' if cluster is None else clusters}. Keep it once, in one cluster."
            )
        kind = None if fields.get("type") is None else str(fields["type"])
        label = None if cluster is None else str(cluster)
        by_span[start, end] = Mention(name, start, end, text[start:end], kind, label)
    return tuple(by_span[span] for span in sorted(by_span))


def with_gold(entries: Sequence[Entry]) -> list[Document]:
    """Returns the documents as gold data, where a mention with no cluster gets one to itself."""
    for entry in entries:
        if entry.document.mentions is None:
            raise InputError(
                f'{entry.place}: gold data needs "mentions", each with its "cluster". '
                "Add them, or [] for none."
            )
    documents = [entry.document for entry in entries]
    labelled = [
        mention.cluster is not None for document in documents for mention in document.mentions or ()
    ]
    if documents and not any(labelled):
        raise InputError(f'{entries[0].place}: no mention has a "cluster". Add the gold answer.')
    if not all(labelled):
        log.warning('%d mentions have no "cluster": each is one alone.', labelled.count(False))

    def alone(mention: Mention) -> Mention:
        return (
            mention
            if mention.cluster is not None
            else replace(mention, cluster=f"\0{mention.doc}:{mention.start}-{mention.end}")
        )

    return [
        replace(document, mentions=tuple(map(alone, document.mentions or ())))
        for document in documents
    ]
