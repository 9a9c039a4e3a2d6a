"""The tasks of an archive: linking and describing one part, and joining two."""

from dataclasses import dataclass

import numpy as np

from escr_jax.corpus import Skipped
from escr_jax.events.encoding import Encodings
from escr_jax.events.joining import Digest, Joined, digest, join
from escr_jax.events.mentions import Copies, occurrences
from escr_jax.events.ranking import prominences
from escr_jax.events.stages import Links, event_linker, story_linker
from escr_jax.grouping import group
from escr_jax.pipeline.documents import Run
from escr_jax.pipeline.fast import FastModel
from escr_jax.pipeline.tasks import Cleaned, link_cleaned
from escr_jax.store import articles
from escr_jax.store.database import Database, scratch
from escr_jax.store.describing import describe_touched
from escr_jax.store.keys import EVENT, STORY

_NUMBERS = 2**32  # that each part has for its documents, and for its events and its stories


@dataclass(frozen=True)
class Part:
    rows: bytes  # a database
    digest: Digest | None  # if it has any mention to link
    skipped: tuple[Skipped, ...]


def link_part(
    model: FastModel, run: Run, number: int, cleaned: Cleaned, *shares: Encodings
) -> Part:
    config, first, own = model.describing, (number + 1) * _NUMBERS, None
    with scratch(config) as db:
        if cleaned.pages:
            copies, links = link_cleaned(model, run, cleaned.pages, shares)
            if links.event_profiles:
                profiles = links.event_profiles, links.story_profiles
                own = digest(*profiles, links.evidence.terms, first, config)
            with db.writing():
                _write(db, cleaned, copies, links, first)
                del links
                describe_touched(db, config)
        return Part(db.serialize(), own, cleaned.skipped)


def _write(db: Database, cleaned: Cleaned, copies: Copies, links: Links, first: int) -> None:
    """Events and stories are numbered by their labels, and documents by their places."""
    for kind, labels in ((EVENT, links.events), (STORY, links.stories)):
        numbers = [(first + label,) for label in np.unique(labels).tolist()]
        db.executemany(f"INSERT INTO {kind.table} (number, born) VALUES (?, 0)", numbers)
        db.executemany(f"INSERT INTO touched_{kind.plural} VALUES (?)", numbers)
    db.run("UPDATE stored_events SET changed = 0")  # in this addition, and so with no `change`
    db.run("INSERT INTO sqlite_sequence VALUES ('stored_documents', ?)", first - 1)
    table, prominence = links.evidence, prominences(links.evidence, db.settings())
    mentions, rows = occurrences(cleaned.pages, copies, table.sentence, table.spans)
    places = {
        mentions[own[0]].doc: own for own in group(range(len(rows)), (m.doc for m in mentions))
    }
    for n, (given, page) in enumerate(zip(cleaned.documents, cleaned.pages, strict=True)):
        own = places.get(given.id, [])
        story, original = (
            first + int(links.stories[copies.document[n]]),
            first + int(copies.originals[n]),
        )
        number = articles.insert(db, given, page, story, original)
        at = rows[own]
        events = (first + links.events[at]).tolist()
        articles.insert_mentions(
            db, number, [mentions[k] for k in own], events, links.status[at], prominence[at]
        )


def join_parts(model: FastModel, run: Run, earlier: Digest, later: Digest) -> Joined:
    heads, config = model.news.network, model.describing
    lower = config.replace({"event_threshold": config.join_threshold})
    events = event_linker(heads.events, lower, model.with_threshold(run.threshold))
    with model.running(run):
        return join(
            earlier, later, events, story_linker(heads.stories, config.story_threshold), config
        )
