"""Finds what a page's code leaves inside its sentences: tags, link targets and hover cards."""

import re
from collections.abc import Iterable

from escr_jax.text.tags import tag_spans

_OTHER_MARKUP = re.compile(
    "|".join(
        [
            "&nbsp;",
            r"!\[[^\[\]\n]*\]\([^()\s]*\)",  # Markdown's image
            r"\[(?=[^\[\]\n]+\]\((?:https?:|/))|\]\((?:https?:|/)[^()\s]*\)",  # and its link
            r"\[\+\d+ chars\]",  # where a service cut the text
            r"\[\w+\s+\w+=[^\[\]\n]*\]|\[/\w+\]",  # a blog's shortcode
            r"""(?:https?://|\bwww\.|\bpic\.\w+\.com/)[^\s<>"]*[^\s<>".,;:!?)]""",
        ]
    ),
    re.IGNORECASE,
)
# A linked name comes again as the card's heading, the card's text follows with no space, and a
# link to more of it closes the card. A word has at most 40 characters, which bounds the search.
_HOVER_CARD = re.compile(
    r"\b([A-Z][\w'’]{1,39}+)"
    r"(?P<card>(?: [^\sa-z]\S{0,39}){1,5}?[ -]\1(?:,? [JS]r\.| I{1,3})?[A-Z\d'\"‘“$#]"
    r"[^\n]{0,600}? (?:MORE|(?i:(?:read|see|learn) more|(?:view|full) (?:profile|bio)))\b)"
)


def markup_spans(text: str) -> list[tuple[int, int, str]]:
    """Returns the start and end of each piece of markup, and the white space that replaces it."""
    spans = tag_spans(text)
    spans += [(*match.span(), " ") for match in _OTHER_MARKUP.finditer(blanked(text, spans))]
    cards = _HOVER_CARD.finditer(blanked(text, spans))
    return spans + [(*match.span("card"), " ") for match in cards]


def blanked(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    """Returns the text with white space in place of the spans, so that every offset holds."""
    parts, position = [], 0
    for start, end, filler in sorted(spans):
        if end > (start := max(start, position)):
            parts += [text[position:start], filler.ljust(end - start)]
            position = end
    return "".join([*parts, text[position:]]) if parts else text
