"""Reads saved RSS and Atom feeds, and the entries that `feedparser` makes of them."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from escr_jax.errors import InputError
from escr_jax.formats.records import Record
from escr_jax.formats.sources import Source, not_decoded
from escr_jax.limits import WHOLE_FILE_BYTES
from escr_jax.progress import log
from escr_jax.text.tags import plain_line, resolve_references

# feedparser takes the description of a photo for the entry's content, so it is renamed first.
_MEDIA_DESCRIPTION = re.compile(r"<(/?)(?!dc:|rss:)[\w.-]+:description\b[^<>]*?(/?)>")
_NUMBERED_CHARACTERS = re.compile(r"(?:&#[xX]?[0-9a-fA-F]+;)+")
_RSS_DATE = re.compile(r"(?:\w{3}, )?\d\d? \w{3} ")  # Atom's dates are all in numbers.
_HTML_CHARACTERS = "<>&\"'"


def read_feed(source: Source) -> Iterator[Record]:
    import feedparser

    text = _decoded(source)
    if "<!ENTITY" in text:
        raise InputError(f"{source}: it defines XML entities, which are not read. Remove them.")
    text = _NUMBERED_CHARACTERS.sub(_valid_in_xml, _MEDIA_DESCRIPTION.sub(r"<\1caption\2>", text))
    try:
        feed = feedparser.parse(
            io.BytesIO(text.encode(errors="replace")),  # It takes a string for an address to fetch.
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except (ValueError, OverflowError, AssertionError) as error:
        raise InputError(f"{source}: the feed is broken ({error!s:.200}). Save it again.") from None
    if not feed.get("version"):
        raise InputError(f"{source}: it is no RSS or Atom feed. Give one, or a CSV or JSON file.")
    if feed.bozo:
        log.warning(
            "%s: the feed is faulty, and may lack entries (%s).", source, feed.bozo_exception
        )
    for n, entry in enumerate(map(dict, feed.entries), 1):
        yield Record(f"{source}, entry {n}", entry_fields(entry, feed.feed.get("title")))


def _decoded(source: Source) -> str:
    """Returns the feed in the encoding that the user names, or else in the one that it declares."""
    from feedparser.encodings import convert_to_utf8

    if source.encoding:
        return "".join(replace(source, most_bytes=WHOLE_FILE_BYTES).chunks())
    outcome: dict[str, Any] = {}
    data = convert_to_utf8({}, source.read_bytes(WHOLE_FILE_BYTES), outcome)
    if outcome.get("bozo") and not outcome["encoding"].startswith("utf"):  # It has guessed.
        raise not_decoded(source, "in the encoding that the feed declares")
    return data.decode()


def _valid_in_xml(references: re.Match[str]) -> str:
    """Rewrites character references to join an emoji's two halves, on which feedparser fails."""
    characters = resolve_references(references[0], but=_HTML_CHARACTERS)
    return characters.encode("ascii", "xmlcharrefreplace").decode()


def is_entry(fields: Mapping[str, Any]) -> bool:
    """Tells whether a record is one of feedparser's entries."""
    if "text" in fields:
        return False
    return "title_detail" in fields or "summary_detail" in fields or bool(_contents(fields))


def _contents(entry: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    parts = entry["content"] if isinstance(entry.get("content"), list) else []
    return [part for part in parts if _inner(part, "value")]


def _inner(holder: Any, key: str) -> str:
    value = holder.get(key) if isinstance(holder, Mapping) else None
    return value if isinstance(value, str) else ""


def _text(entry: Mapping[str, Any]) -> str:
    """Returns an entry's whole content or, without that, its summary."""
    summary, parts = _inner(entry, "summary"), _contents(entry)
    is_rss = _RSS_DATE.match(_inner(entry, "published")) or "media_content" in entry
    if summary and is_rss:
        # RSS has no plain content. It is a second description, which in saved entries is a caption.
        parts = [part for part in parts if part.get("type") != "text/plain"]
    content = max((part["value"] for part in parts), key=len, default="")
    return content or summary or _inner(entry, "caption")


def entry_fields(entry: Mapping[str, Any], feed_title: str | None = None) -> dict[str, Any]:
    """Returns an entry in the Documents form."""
    outlet = _inner(entry.get("source"), "title") or _inner(entry, "source") or feed_title
    text = resolve_references(_text(entry), but=_HTML_CHARACTERS)
    return {
        **entry,
        "id": entry.get("id") or entry.get("link"),
        "title": plain_line(_inner(entry, "title")),
        "date": entry.get("date") or entry.get("published") or entry.get("updated"),
        "source": plain_line(outlet or ""),
        "url": entry.get("url") or entry.get("link"),
        "text": text,
        "content": text,
    }
