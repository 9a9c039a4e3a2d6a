"""Finds the HTML tags in a text, and resolves character references such as `&amp;`."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html.entities import html5
from html.parser import HTMLParser
from typing import Literal, TypeAlias

_BLOCKS = """address article aside blockquote body br button center dd div dl dt figcaption figure
footer form h1 h2 h3 h4 h5 h6 head header hr html li main nav ol option p pre section table tbody td
th thead title tr ul"""
_INLINE = """a abbr audio b cite code del em embed font i img input ins label link mark meta path
picture q s small source span strong sub sup time u video wbr"""
_UNSEEN = "script style noscript iframe svg nav aside footer figcaption button"
BLOCK_TAGS, _UNSEEN_TAGS = frozenset(_BLOCKS.split()), frozenset(_UNSEEN.split())
_NAMES = "|".join(f"{_BLOCKS} {_INLINE} {_UNSEEN}".split())
# The parser gets a space for each of these. Only HTML's own names open a tag, as wires put the
# names of firms in angle brackets too. With no line breaks, the parser's column is the offset.
_HIDDEN = re.compile(rf"<(?!/?(?:{_NAMES})[\s/>]|!--|!doctype)|[&\n]", re.IGNORECASE | re.ASCII)
_ATTRIBUTE_NAME = re.compile(r"[\w:@-][\w:.-]*")
_MOST_UNFINISHED = 20  # Each unfinished tag or comment costs a search to the end of the text.
_REFERENCE = re.compile(r"&(?:#(\d{1,10})|#[xX]([0-9a-fA-F]{1,8})|[a-zA-Z][a-zA-Z0-9]{1,31});")

_Kind: TypeAlias = Literal["start", "end", "comment", "text"]
_Attributes: TypeAlias = list[tuple[str, str | None]]


@dataclass(frozen=True, slots=True)
class _Token:
    kind: _Kind
    name: str
    start: int
    end: int = 0


class _Tokenizer(HTMLParser):
    """Notes where each token starts. It ends where the next one does."""

    # Python's releases differ in which other elements they read as plain text.
    CDATA_CONTENT_ELEMENTS, RCDATA_CONTENT_ELEMENTS = ("script", "style"), ()  # type: ignore

    def __init__(self, offset: int) -> None:
        super().__init__()
        self.tokens: list[_Token] = []
        self._first_offset = offset

    @property
    def reached(self) -> int:
        return self._first_offset + self.getpos()[1]

    def _note(self, kind: _Kind, name: str = "") -> None:
        self.tokens.append(_Token(kind, name, self.reached))

    def handle_starttag(self, tag: str, attrs: _Attributes) -> None:
        """Notes a tag. Words with no value, as in `<A Kelm Group>`, are noted as text instead."""
        has_value = any(value is not None for _, value in attrs)
        are_names = all(_ATTRIBUTE_NAME.fullmatch(name) for name, _ in attrs)
        is_tag = not attrs or (has_value and are_names) or tag in _UNSEEN_TAGS
        self._note("start" if is_tag else "text", tag)

    def handle_startendtag(self, tag: str, attrs: _Attributes) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._note("end", tag)

    def handle_comment(self, data: str) -> None:
        self._note("comment")

    def handle_decl(self, decl: str) -> None:
        self._note("comment")

    def handle_data(self, data: str) -> None:
        self._note("text")


def _tokens(text: str) -> Iterator[_Token]:
    """Yields the HTML tokens.

    The parser stops at a tag or comment that never ends, so we treat that as text and go on.
    """
    shown, offset = _HIDDEN.sub(" ", text), 0
    for _ in range(_MOST_UNFINISHED):
        tokenizer = _Tokenizer(offset)
        tokenizer.feed(shown[offset:])
        ends = [*(token.start for token in tokenizer.tokens[1:]), tokenizer.reached]
        yield from (
            replace(token, end=end) for token, end in zip(tokenizer.tokens, ends, strict=False)
        )
        if (offset := max(tokenizer.reached, offset + 1)) >= len(text):
            return


def tag_spans(text: str) -> list[tuple[int, int, str]]:
    """Returns the start and end of each tag, comment and element that a reader does not see.

    With each comes the white space that stands for it: a line break where a block starts or ends.
    """
    if "<" not in text:
        return []
    spans: list[tuple[int, int, str]] = []
    opened = defaultdict[str, list[int]](list)
    for token in _tokens(text):
        start, is_block = token.start, token.name in BLOCK_TAGS
        if token.kind == "start" and token.name in _UNSEEN_TAGS:
            opened[token.name].append(start)
        elif token.kind == "end" and opened[token.name]:
            start, is_block = opened[token.name].pop(), True
            while spans and spans[-1][1] > start:
                start = min(start, spans.pop()[0])
        if token.kind != "text":
            spans.append((start, token.end, "\n" if is_block else " "))
    return spans


def resolve_references(text: str, but: str = "") -> str:
    """Returns the text with its references resolved, except those to the characters in `but`.

    Unlike `html.unescape`, it leaves `?a=1&copy=2` alone, and joins the two halves of an emoji.
    """

    def character(reference: re.Match[str]) -> str:
        number = int(reference[1] or 0) or int(reference[2] or "0", 16)
        if 0xD800 <= number < 0xE000:
            return chr(number)
        resolved = html.unescape(f"&#{number};") if number else html5.get(reference[0][1:])
        return reference[0] if resolved is None or resolved in set(but) else resolved

    return with_whole_characters(_REFERENCE.sub(character, text))


def with_whole_characters(text: str) -> str:
    """Joins each pair of UTF-16's halves of a character. A lone half becomes U+FFFD."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def plain_line(markup: str) -> str:
    """Returns a piece of HTML, such as a headline, as one line of text."""
    parts, done = [], 0
    for start, end, filler in tag_spans(markup):
        parts += [markup[done:start], filler.strip(" ")]
        done = end
    return " ".join(resolve_references("".join([*parts, markup[done:]])).split())
