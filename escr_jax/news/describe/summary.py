"""One event with all that its own reports say of it."""

import hashlib
import re
import sys
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from escr_jax.config import NewsConfig
from escr_jax.corpus import Document, Mention
from escr_jax.news.describe.actors import event_actors
from escr_jax.news.describe.dates import event_date
from escr_jax.news.describe.places import event_place
from escr_jax.news.describe.statements import Reader, Report
from escr_jax.news.describe.titles import ranked_sentences, ranked_titles
from escr_jax.results import Cluster, Support
from escr_jax.text.keywords import FUNCTION_WORDS
from escr_jax.text.words import visible

READABLE_WORDS = range(6, 46)


class Bare(NamedTuple):
    """An event as linking leaves it."""

    id: int
    mentions: tuple[Mention, ...]
    reports: Sequence[Report]  # for each mention. One with no text counts, and has no vote.
    story: int
    status: str | None


class Keys:
    """Names each event by its first mention, whatever the input's order and ids."""

    def __init__(self) -> None:
        self._taken: Counter[str] = Counter()
        self._digest = lru_cache(2**12)(_digest)

    def of(self, mention: Mention, document: Document) -> str:
        own = f"{self._digest(document.text)} {document.date} {mention.start} {mention.end}"
        self._taken[key := _digest(own)] += 1
        again = self._taken[key] - 1  # equal texts can be in several events
        return f"e-{_digest(f'{own} {again}') if again else key}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]


@lru_cache(2**10)
def _tidy(text: str) -> str:
    """On one line, with no gap before a mark where something was passed over."""
    return sys.intern(
        " ".join(re.sub(r"(?<=\S)\s{3,}(?=[,.;:]|['’]s\b)", "", visible(text)).split())
    )


def _label(wordings: Sequence[str], texts: Sequence[str]) -> str:
    """The commonest wording."""
    said = set(zip(wordings, texts, strict=True))
    counts = Counter(wording.lower() for wording, text in said if text)
    commonest = min(counts, key=lambda w: (w in FUNCTION_WORDS, -counts[w], w))
    return sys.intern(
        max(w for w in wordings if w.lower() == commonest)
    )  # lower case, if it occurs


def described(event: Bare, reader: Reader, keys: Keys, config: NewsConfig) -> Cluster:
    mentions, reports = event.mentions, event.reports
    order = sorted(range(len(mentions)), key=lambda n: reports[n].rank)
    documents = list({reports[n].rank: reports[n].document for n in order}.values())
    dates = [document.date for document in documents if document.date]
    sources: dict[str, str] = {}
    for source in filter(None, (document.source for document in documents)):
        sources.setdefault(source.casefold(), source)

    texts = [
        r.document.text[slice(*m.sentence_span or ())]
        for m, r in zip(mentions, reports, strict=True)
    ]
    wordings = [" ".join(visible(mention.text).split()) for mention in mentions]
    label, statements = _label(wordings, texts), reader.statements(mentions, reports)
    place, location, placed = event_place(statements, config) or (None, None, ())
    titles = ranked_titles(statements, place, config)
    title, titled = (titles[0].text, titles[0].said.mention) if titles else (label[:90], order[0])
    choices = [
        n
        for n in (*ranked_sentences(titles, config), *order)
        if texts[n] and wordings[n].lower() == label.lower()
    ]
    shown = next((n for n in choices if len(texts[n].split()) in READABLE_WORDS), choices[0])

    date, dated = event_date(statements, event.status == "planned", config)
    actors = event_actors(statements, place, config)
    return Cluster(
        id=event.id,
        mentions=mentions,
        story=event.story,
        status=event.status,
        label=label,
        sentence=_tidy(texts[shown]),
        documents=len(documents),
        distinct_documents=len({report.original for report in reports}),
        sources=len(sources),
        first_date=min(dates, default=None),
        last_date=max(dates, default=None),
        key=keys.of(mentions[order[0]], documents[0]),
        title=title,
        date=date,
        place=place,
        country=location.country if location else None,
        latitude=location.latitude if location else None,
        longitude=location.longitude if location else None,
        actors=tuple(actors),
        source_names=tuple(sources.values()),
        first_report=documents[0].id if dates or len(documents) == 1 else None,
        evidence=_shared(Support((titled,), (shown,), dated, placed, tuple(actors.values()))),
    )


@lru_cache(2**10)
def _shared(support: Support) -> Support:
    """Most events have one mention, and so the same few kinds of evidence."""
    return support
