"""What a page's code leaves inside the sentences: tags, link targets and hover cards."""

import re
from collections.abc import Iterable

_BLOCKS = """address article aside blockquote body br button center dd div dl dt figcaption figure
footer form h[1-6] head header hr html li main nav ol option p pre section table tbody td th thead
title tr ul"""
_INLINE = """a abbr audio b cite code del em embed font i img input ins label link mark meta path
picture q s small source span strong sub sup time u video wbr"""
_ATTRIBUTES = r"""(?:\s+[\w:-]+(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))?)*\s*/?"""
# Only HTML's own names, as wires put the names of firms in angle brackets too.
_BLOCK_TAG = rf"</?(?:{'|'.join(_BLOCKS.split())})(?=\s*/?>|[^<>]*=){_ATTRIBUTES}>"
_INLINE_TAG = rf"</?(?:{'|'.join(_INLINE.split())})(?=\s*/?>|[^<>]*=){_ATTRIBUTES}>"
_UNSEEN = "script|style|noscript|iframe|svg|nav|aside|footer|figcaption|button"
_MARKUP = re.compile(
    "|".join(
        [
            rf"(?P<block><(?P<tag>{_UNSEEN})\b[^<>]*>(?:(?!<(?P=tag)\b).)*?</(?P=tag)>|{_BLOCK_TAG})",
            rf"<!--(?:(?!<!--).)*?-->|<!doctype[^<>]*>|{_INLINE_TAG}|&nbsp;",
            r"!\[[^\[\]\n]*\]\([^()\s]*\)",  # Markdown's image
            r"\[(?=[^\[\]\n]+\]\((?:https?:|/))|\]\((?:https?:|/)[^()\s]*\)",  # and its link
            r"\[\+\d+ chars\]",  # where a service cut the text
            r"\[\w+\s+\w+=[^\[\]\n]*\]|\[/\w+\]",  # a blog's shortcode
            r"""(?:https?://|\bwww\.|\bpic\.\w+\.com/)[^\s<>"]*[^\s<>".,;:!?)]""",
        ]
    ),
    re.IGNORECASE | re.DOTALL,
)
# A linked name comes again as the card's heading, the card's text follows with no space, and a
# link to more of it closes the card.
_HOVER_CARD = re.compile(
    r"\b([A-Z][\w'’]+)"
    r"(?P<card>(?: [^\sa-z]\S*){1,5}?[ -]\1(?:,? [JS]r\.| I+)?[A-Z\d'\"‘“$#]"
    r"[^\n]{0,600}? (?:MORE|(?i:(?:read|see|learn) more|(?:view|full) (?:profile|bio)))\b)"
)


def markup_spans(text: str) -> list[tuple[int, int, str]]:
    """Each one's start and end, and the white space that stands for it."""
    found = [(*m.span(), "\n" if m["block"] else " ") for m in _MARKUP.finditer(text)]
    cards = _HOVER_CARD.finditer(blanked(text, found))
    return found + [(*m.span("card"), " ") for m in cards]


def blanked(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    """With white space in place of the spans, so that every offset holds."""
    parts, done = [], 0
    for start, end, filler in sorted(spans):
        if end > (start := max(start, done)):
            parts += [text[done:start], filler.ljust(end - start)]
            done = end
    return "".join([*parts, text[done:]]) if parts else text
