"""Finds documents inside JSON of other shapes, above all the responses of news services.

A first pass over the records finds which lists hold the documents. A second one reads those.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import tee
from typing import Any

from escr_jax.formats.inputs.columns import candidates, has_whole_text
from escr_jax.formats.inputs.feeds import entry_fields, is_entry
from escr_jax.formats.inputs.nested import flattened, plain_keys, rows_of_layout
from escr_jax.formats.json_events import Event, build, item_starts, keys
from escr_jax.formats.records import Record, as_record, parse_records, record_starts
from escr_jax.formats.sources import Source

_SAMPLED_ITEMS = 100  # of each list, in the first pass
# Lists that belong to an article, though their items have texts.
_ATTACHMENTS = """annotations attachments authors captions categories comments entities images
keywords links media mentions multimedia photos quotes related replies tags videos"""


@dataclass
class _Shape:
    """This says where the documents are. With neither lists nor a table, each record is one."""

    lists: set[str] = field(default_factory=set)  # keys such as `response.docs`
    is_table: bool = False  # in one of pandas' layouts
    feed_titles: dict[int, str] = field(default_factory=dict)  # by the number of the response


def _item_keys(items: Sequence[Any]) -> list[str]:
    sample = (entry_fields(item) if is_entry(item) else item for item in items[:_SAMPLED_ITEMS])
    return list({key for item in sample for key in plain_keys(item)})


def _lists(fields: Mapping[str, Any]) -> dict[str, list[Any]]:
    return {
        key: value
        for key, value in flattened(fields).items()
        if isinstance(value, list) and all(isinstance(item, dict) for item in value)
    }


def _document_lists(fields: Mapping[str, Any], chosen: Mapping[str, str]) -> list[str]:
    """Returns the keys of the lists that hold documents, or none if the record is a document."""
    all_keys = plain_keys(fields)
    outer_keys = [key for key in all_keys if "." not in key]
    has_title, has_text = candidates("title", outer_keys, chosen), has_whole_text(all_keys, chosen)
    # With no title, an inner text can be a response's, such as the query's.
    if has_whole_text(outer_keys, chosen) or (has_text and has_title):
        return []
    lists = {}
    for key, items in _lists(fields).items():
        if items and key.rpartition(".")[2].lower() not in _ATTACHMENTS.split():
            names = _item_keys(items)
            # Untitled texts under a title are the parts of one article.
            if not (has_title or has_text) or candidates("title", names, chosen):
                lists[key] = names
    return (
        [key for key, names in lists.items() if has_whole_text(names, chosen)]
        or [key for key, names in lists.items() if candidates("text", names, chosen)]
        # A lone list with no text is taken too, so that the refusal names its keys.
        or (list(lists) if len(lists) == 1 and "status" in fields else [])
    )


def _is_document(fields: Mapping[str, Any], chosen: Mapping[str, str]) -> bool:
    """Tells a record with a text from an empty page of a response, which may have an inner one."""
    all_keys = plain_keys(fields)
    outer_keys = [key for key in all_keys if "." not in key]
    may_be_page = [] in _lists(fields).values() and not candidates("title", outer_keys, chosen)
    return has_whole_text(outer_keys if may_be_page else all_keys, chosen)


def _find_shape(records: Iterable[Record], chosen: Mapping[str, str]) -> _Shape:
    """Finds where the documents are. One record with its own text shows that all are documents."""
    shape = _Shape()
    for number, record in enumerate(records):
        fields = record.fields
        is_known = "mentions" in fields or is_entry(fields)
        lists = [] if is_known else _document_lists(fields, chosen)
        if number == 0 and not lists and rows_of_layout(fields, chosen) is not None:
            return _Shape(is_table=True)
        if is_known or (not lists and _is_document(fields, chosen)):
            return _Shape()
        shape.lists.update(lists)
        if isinstance(title := flattened(fields).get("feed.title"), str):
            shape.feed_titles[number] = title
    return shape


def _documents(place: str, items: Iterable[Any], feed_title: str | None = None) -> Iterator[Record]:
    for number, item in enumerate(items, 1):
        yield _in_documents_form(as_record(f"{place}, item {number}", item), feed_title)


def _in_documents_form(record: Record, feed_title: str | None = None) -> Record:
    if not is_entry(record.fields):
        return record
    return Record(record.place, entry_fields(record.fields, feed_title))


def _unwrapped(
    record: Record, shape: _Shape, number: int, chosen: Mapping[str, str]
) -> Iterator[Record]:
    rows = rows_of_layout(record.fields, chosen) if shape.is_table else None
    if shape.lists and (lists := _lists(record.fields)).keys() & shape.lists:
        rows = [item for key, items in lists.items() if key in shape.lists for item in items]
    if rows is None:
        yield _in_documents_form(record)
    else:
        yield from _documents(record.place, rows, shape.feed_titles.get(number))


def unwrapped(records: Iterable[Record], chosen: Mapping[str, str]) -> Iterator[Record]:
    """Yields the documents of records that are in memory."""
    first_pass, second_pass = tee(records)
    shape = _find_shape(first_pass, chosen)
    del first_pass  # or it would keep every later record
    for number, record in enumerate(second_pass):
        yield from _unwrapped(record, shape, number, chosen)


def record_outlines(source: Source) -> Iterator[Record]:
    """Yields a file's records for the first pass, with only the first items of their lists."""
    return parse_records(source.chunks(), source, _SAMPLED_ITEMS)


def read_json(
    source: Source, outlines: Iterable[Record], chosen: Mapping[str, str]
) -> Iterator[Record]:
    """Yields the documents of a file. Those of a response are read one at a time."""
    shape = _find_shape(outlines, chosen)
    for number, (place, first, events) in enumerate(record_starts(source.chunks(), source)):
        if shape.lists and first[0] == "start_map":
            rest: dict[str, Any] = {}
            items = _streamed_items(events, shape.lists, rest)
            yield from _documents(place, items, shape.feed_titles.get(number))
            record = Record(place, rest)
        else:
            record = as_record(place, build(first, events))
        yield from _unwrapped(record, shape, number, chosen)


def _streamed_items(
    events: Iterator[Event], lists: set[str], rest: dict[str, Any], prefix: str = ""
) -> Iterator[Any]:
    """Yields the items of an object's `lists`, and puts the object in `rest` with these empty."""
    for key in keys(events):
        first, name = next(events), f"{prefix}{key}"
        if first[0] == "start_array" and name in lists:
            rest[key] = []
            yield from (build(start, events) for start in item_starts(events))
        elif first[0] == "start_map":
            rest[key] = {}
            yield from _streamed_items(events, lists, rest[key], f"{name}.")
        else:
            rest[key] = build(first, events)
