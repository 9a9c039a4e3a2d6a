"""Checks a column whose name only suggests the text, by what its first rows hold."""

from collections.abc import Mapping, Sequence
from typing import Any

from escr_jax.formats.inputs.columns import (
    NAMES,
    candidates,
    is_loose_text_name,
    is_summary,
    unknown_column,
)

_LABEL_WORDS = 5  # A slug, a section's name or an id has at most so many.
_COUNTED_WORDS = 1000
_SENTENCE_ENDS = (".", "!", "?")


def label_columns(
    rows: Sequence[Mapping[str, Any]], chosen: Mapping[str, str], place: str
) -> set[str]:
    """Returns the columns such as `story` that hold a slug or a number, and so are not the text.

    It asks for the text's column if no other is named for it, or if a summary would stand in
    beside a much longer column.
    """
    if "text" in chosen:
        return set()
    most_words, with_sentences = _contents(rows)
    prose = with_sentences | {name for name, words in most_words.items() if words > _LABEL_WORDS}
    summary_words = max((most_words[name] for name in filter(is_summary, most_words)), default=0)
    prose_words = max((most_words[name] for name in prose), default=0)
    labels = {
        name
        for name, words in most_words.items()
        if is_loose_text_name(name)
        and (2 * words < summary_words or (name not in prose and words < prose_words))
    }
    columns = list(dict.fromkeys(name for row in rows for name in row))
    others = [name for name in columns if name not in labels]
    texts = candidates("text", others, chosen)
    if not texts and labels:
        fault = f"{min(labels)!r} holds short labels, and no other column is named for the text"
        raise unknown_column(place, fault, columns, "text")
    if texts and is_summary(texts[0]):
        recognised = {name for field in NAMES for name in candidates(field, others, chosen)}
        for name in sorted(with_sentences - recognised):
            if "." not in name and most_words[name] > 2 * max(summary_words, _LABEL_WORDS):
                fault = f"the text could be {texts[0]!r} or the longer {name!r:.40}"
                raise unknown_column(place, fault, columns, "text")
    return labels


def _contents(rows: Sequence[Mapping[str, Any]]) -> tuple[dict[str, int], set[str]]:
    """Returns the words in each column's longest cell, and the columns that hold a sentence."""
    most_words: dict[str, int] = {}
    with_sentences = set()
    for name, value in (cell for row in rows for cell in row.items()):
        if isinstance(value, str | int) and (words := str(value).split(maxsplit=_COUNTED_WORDS)):
            most_words[name] = max(most_words.get(name, 0), len(words))
            if any(word.endswith(_SENTENCE_ENDS) for word in words):
                with_sentences.add(name)
    return most_words, with_sentences
