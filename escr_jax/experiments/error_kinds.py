"""Counts wrong links by kind. As in MUC, a cluster cut into n parts has n - 1 errors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from escr_jax.corpus import Span
from escr_jax.evaluation import Comparison
from escr_jax.experiments.predictions import stored_comparison
from escr_jax.formats.inputs.splits import gold_stories
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.grouping import group
from escr_jax.text.en import REPORTING_WORDS
from escr_jax.text.lemmas import head, lemma
from escr_jax.text.words import split_words

# An error has the first kind that fits it.
KINDS = ("look-alike stories", "reporting verbs", "the same word", "other words")


def count_errors(comparison: Comparison) -> Counter[tuple[str, str]]:
    """Counts errors by ("Merged" or "Split", kind). Missed and false mentions do not count."""
    documents = comparison.documents
    stories = gold_stories([replace(document, topic=None) for document in documents])
    story = {str(documents[i].id): n for n, members in enumerate(stories) for i in members}
    texts = {str(document.id): document.text for document in documents}

    def heads(part: Sequence[Span]) -> set[str]:
        wordings = (split_words(texts[doc], start, end).forms for doc, start, end in part)
        return {forms[head(forms)].lower() for forms in wordings if forms}

    def kind(main: Sequence[Span], part: Sequence[Span]) -> str:
        ours, theirs = heads(main), heads(part)
        fits = (
            story[main[0][0]] != story[part[0][0]],
            bool(ours & REPORTING_WORDS and theirs & REPORTING_WORDS),
            not set(map(lemma, ours)).isdisjoint(map(lemma, theirs)),
            True,
        )
        return KINDS[fits.index(True)]

    gold, predicted = comparison.gold, comparison.predicted
    return Counter(
        (fault, kind(*parts))
        for fault, sides in (("Merged", (predicted, gold)), ("Split", (gold, predicted)))
        for parts in _extra_parts(*sides)
    )


def _extra_parts(
    clusters: Sequence[Sequence[Span]], others: Sequence[Sequence[Span]]
) -> Iterator[tuple[list[Span], list[Span]]]:
    """Yields the largest part of each cluster that `others` cut, with each of its other parts."""
    owner = {span: n for n, other in enumerate(others) for span in other}
    for cluster in clusters:
        shared = sorted(span for span in cluster if span in owner)
        parts = sorted(group(shared, map(owner.get, shared)), key=len, reverse=True)
        yield from ((parts[0], part) for part in parts[1:])


def error_table(workdirs: Sequence[Path], split: str) -> str:
    """Returns a table with a row for each kind of error, and a column for each run."""
    counts = [count_errors(stored_comparison(workdir, split)) for workdir in workdirs]
    errors = [("Merged", kind) for kind in KINDS] + [("Split", kind) for kind in KINDS[1:]]
    rows = [[": ".join(error), *(str(run[error]) for run in counts)] for error in errors]
    return markdown_table(["Wrong links", *(workdir.name for workdir in workdirs)], rows)
