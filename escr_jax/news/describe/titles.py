"""An event's title: of its reports' clauses and headlines, the one that says most of the others."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from escr_jax.config import NewsConfig
from escr_jax.news.describe.statements import Statement
from escr_jax.text.clauses import worded
from escr_jax.text.lemmas import lemma

_COMPARED = 150  # statements, evenly spread
_LEAD = 100  # characters, after which a sentence counts half as a lead


class Title(NamedTuple):
    score: float
    text: str
    said: Statement


def _terms(said: Statement, words: Sequence[int]) -> dict[str, bool]:
    """Each word of content, and whether it is a name."""
    s = said.sentence
    return {lemma(s.forms[i]): s.tags[i] == "N" for i in words if s.tags[i] in "nNvg0"}


def ranked_titles(
    statements: Sequence[Statement], place: str | None, config: NewsConfig
) -> list[Title]:
    """The best first."""
    if len(statements) < 2:
        return [Title(0, worded(s.sentence, s.clause, s.head)[0], s) for s in statements]
    carried = {(term, s.report) for s in statements for term in _terms(s, s.clause.words)}
    shared, reports = Counter(term for term, _ in carried), len({s.report for s in statements})
    triggers = Counter(trigger for trigger, _ in {(s.trigger, s.report) for s in statements})
    usual = max(triggers.values())

    def scored(said: Statement) -> Title:
        title, words = worded(said.sentence, said.clause, said.head)
        tags = "".join(said.sentence.tags[i] for i in words)
        shares = (
            ((shared[term] - 1) / max(reports - 1, 1)) ** 0.5 * (1 + config.title_names * name)
            for term, name in _terms(said, words).items()
            if term in shared
        )
        score = sum(share - config.title_word for share in shares)
        score += config.title_trigger * (triggers[said.trigger] / usual) ** 0.5
        score += config.title_place * bool(place and place in title)
        score += config.title_lead / (1 + (said.offset or 0) / _LEAD)
        whole = any(i in said.clause.subject for i in words) and "v" in tags
        vague = "o" in tags or "?" in said.sentence.forms or tags[0] in "pvgtx"
        cut = tags[-1] in "vg" and len(words) + 3 < len(said.clause.words)
        score += config.title_clause * (whole * (1 + said.clause.verbal) / 2 - vague - cut)
        return Title(score, title, said)

    compared = map(scored, statements[:: -(-len(statements) // _COMPARED)])
    return sorted(compared, key=lambda title: title[:2], reverse=True)


def ranked_sentences(titles: Sequence[Title], config: NewsConfig) -> list[int]:
    """Their mentions. A sentence is about the event if it opens with a clause that names it."""

    def score(title: Title) -> float:
        said, start = title.said, title.said.clause.words[0]
        aside = start > 0 and "r" in said.sentence.tags[start : said.head]  # "the ferry that sank"
        return title.score - config.sentence_delay * start - config.sentence_aside * aside

    own = (title for title in titles if title.said.offset is not None)
    return [title.said.mention for title in sorted(own, key=score, reverse=True)]
