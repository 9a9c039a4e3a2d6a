"""Saved RSS and Atom feeds."""

import io
from collections.abc import Iterator

from escr_jax.errors import InputError
from escr_jax.formats.records import Record
from escr_jax.formats.sources import Source, read_limited
from escr_jax.limits import FEED_BYTES
from escr_jax.progress import log


def read_feed(source: Source) -> Iterator[Record]:
    """An entry's text is its whole content or, without that, its summary."""
    import feedparser

    with source.open() as file:
        data = b"".join(read_limited(file, source, FEED_BYTES))
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise InputError(f"{source}: it defines XML entities, which are not read. Remove them.")
    # As a stream, since the library takes a string for an address to fetch.
    feed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise InputError(f"{source}: it is no RSS or Atom feed. Give one, or a CSV or JSON file.")
    if feed.bozo:
        log.warning(
            "%s: the feed is faulty, and may lack entries (%s).", source, feed.bozo_exception
        )
    for n, entry in enumerate(map(dict, feed.entries), 1):
        texts = [part["value"] for part in entry.get("content", ())]
        fields = {
            "id": entry.get("id") or entry.get("link"),
            "title": entry.get("title"),
            "date": entry.get("published") or entry.get("updated"),
            "source": entry.get("source", {}).get("title") or feed.feed.get("title"),
            "url": entry.get("link"),
            "text": max(texts, key=len, default="") or entry.get("summary"),
            "summary": entry.get("summary"),
        }
        yield Record(f"{source}, entry {n}", fields)
