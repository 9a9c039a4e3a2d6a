"""Turns a read article into bytes for the cache, and back. Loading them runs no code."""

import json

import numpy as np
from safetensors.numpy import load, save

from escr_jax.news.read.furniture import Page
from escr_jax.news.read.reads import Read, with_mentions
from escr_jax.news.reports import PlaceName, Report

_ARRAYS = ("spans", "status", "linked", "has_vector", "vectors")


def cache_key(page: Page) -> object:
    """Returns all of a page that reading depends on."""
    document = page.document
    given = document.mentions and [(m.start, m.end) for m in document.mentions]
    sentences = [(words.starts[0], words.ends[-1], words.language) for words in page.sentences]
    return document.text, document.title, document.date, given, sentences, page.detected


def to_bytes(read: Read) -> bytes:
    reports = [report.to_json() for report in read.reports]
    facts = json.dumps([reports, read.place_names, read.glosses])
    arrays = {name: np.ascontiguousarray(getattr(read, name)) for name in _ARRAYS}
    return save(arrays | {"facts": np.frombuffer(facts.encode(), np.uint8)})


def from_bytes(data: bytes, page: Page) -> Read:
    """Returns what `to_bytes` was given, for a page with the same `cache_key`."""
    arrays = load(data)
    spans, status, linked, has_vector, vectors = (arrays[name] for name in _ARRAYS)
    reports, names, glosses = json.loads(arrays["facts"].tobytes())
    return Read(
        with_mentions(page, spans),
        spans,
        status,
        linked,
        has_vector,
        vectors,
        np.arange(len(vectors)),
        reports=tuple(map(Report.from_json, reports)),
        place_names=tuple(map(PlaceName._make, names)),
        glosses=glosses,
    )
