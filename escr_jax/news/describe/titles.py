"""This titles an event with the clause or headline that its reports agree with most."""

from collections import Counter
from collections.abc import Sequence

from escr_jax.config.news import FactSettings
from escr_jax.news.describe.votes import Voter, by_language
from escr_jax.news.vectors.terms import term_of
from escr_jax.text.words import split_words

_FULL_TITLE = 4  # Up to so many content words, a longer title says more.


def event_title(voters: Sequence[Voter], config: FactSettings) -> tuple[str, int]:
    """Returns the title, and the position of the mention that it belongs to.

    The title is in English if a report is, and otherwise in the language of most reports.
    """
    voters = next(
        members for members in by_language(voters) if any(v.report.titles for v in members)
    )
    options = [(claim, voter) for voter in voters for claim in voter.report.titles]
    terms = [set(map(term_of, split_words(claim.value).forms)) - {""} for claim, _ in options]
    term_articles = {
        (term, voter.article)
        for (_, voter), words in zip(options, terms, strict=True)
        for term in words
    }
    articles_with = Counter(term for term, _ in term_articles)
    other_articles = len({voter.article for voter in voters}) - 1

    def score(n: int) -> float:
        claim, voter = options[n]
        agreed = sum(
            ((articles_with[term] - 1) / max(other_articles, 1)) ** 0.5 for term in sorted(terms[n])
        )
        fullness = min(len(terms[n]), _FULL_TITLE) / _FULL_TITLE
        sureness = ((claim.weight + 0.001) * voter.standing(config)) ** 0.25
        return sureness * fullness * (1 + agreed) / (1 + len(terms[n]) / 20)

    claim, voter = options[max(range(len(options)), key=score)]
    return claim.value, voter.position(claim)
