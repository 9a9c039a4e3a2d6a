"""Splits raw text into sentences. A line break ends one, except in hard-wrapped text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import sentencex

from escr_jax.corpus import Mention
from escr_jax.text.en import DAY, FUNCTION_WORDS, MONTH
from escr_jax.text.language import paragraph_languages
from escr_jax.text.words import Words, split_words

MAX_WORDS = 120
_WRAP_WIDTHS = range(30, 133)
_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_ENDED = re.compile(r"""[.!?:।؟]["'’”)\s]*$""")
_TOKENISED = re.compile(r""" [.!?]["'’” ]*$""")
_URL = re.compile(r"\s*(?:https? ?: ?/ ?/|www ?\.)", re.IGNORECASE)
_TWO_WORDS = re.compile(r"[^\W_]\s+[^\W_]")
_INITIALS = re.compile(r"[A-Z]\.[A-Z]\. $")
_HOUR = re.compile(r"[ap]\.m\. $", re.IGNORECASE)
_ZONE_OR_DAY = re.compile(
    r"\(|(?:[A-Z]{1,3}T|UTC|MSK|Eastern|Central|Mountain|Pacific|(?:[A-Z][\w.]+ ){1,3}[Tt]ime"
    rf"|(?i:{DAY.pattern}|(?:{MONTH.pattern}|may)\.? \d+))\b(?!['’]s)"
)
_SURROGATES = dict.fromkeys(range(0xD800, 0xE000), "\ufffd")
_CHUNK = 5000  # characters: an unclosed quote makes the splitter merge what follows, up to here


def _is_url(line: str) -> bool:
    """Tells whether a line is nothing but a web address, as typed or cut into tokens."""
    return bool(_URL.match(line)) and not _TWO_WORDS.search(line)


def without_urls(text: str) -> str:
    """Returns the text without the lines that are only a web address."""
    return "\n".join(line for line in _LINE.findall(text) if not _is_url(line))


def has_words(text: str) -> bool:
    return bool(re.search(r"[^\W_]", without_urls(text)))


def overlap_test(mentions: Sequence[Mention]) -> Callable[[int, int], bool]:
    """Returns a function that tells whether a span of text overlaps one of the mentions.

    For an empty span, it tells whether that offset lies inside a mention.
    """
    spans = sorted((mention.start, mention.end) for mention in mentions)
    starts = [start for start, _ in spans]
    reach = list(accumulate((end for _, end in spans), max))  # the furthest end so far

    def touches(start: int, end: int) -> bool:
        before = bisect_left(starts, end)
        return before > 0 and reach[before - 1] > start

    return touches


def split_sentences(
    text: str,
    mentions: Sequence[Mention] = (),
    most: int = MAX_WORDS,
    *,
    any_language: bool = False,
) -> list[Words]:
    """Returns sentences of at most `most` words, and breaks no mention that fits in one.

    A line that is a web address is left out, unless it holds a mention. With `any_language`, each
    paragraph is split by the rules of its own language. Otherwise all is taken for English.
    """
    touches = overlap_test(mentions)
    blocks = [
        block
        for block in paragraph_spans(text)
        if not _is_url(text[slice(*block)]) or touches(*block)
    ]
    paragraphs = [text[start:end] for start, end in blocks]
    languages = paragraph_languages(paragraphs) if any_language else ["en"] * len(blocks)
    merged: list[tuple[int, int, str]] = []
    for block, language in zip(blocks, languages, strict=True):
        for start, end in _sentence_spans(text, *block, language):
            if merged and touches(start, start):
                start = merged.pop()[0]
            merged.append((start, end, language))

    sentences = []
    for span in merged:
        words, first = split_words(text, *span), 0
        while (left := len(words.forms) - first) > most:
            pieces = -(-left // most)  # The divisions round up, to give pieces of equal length.
            even = first + -(-left // pieces)
            free = (i for i in range(even, first, -1) if not touches(*[words.starts[i]] * 2))
            last = next(free, even)
            sentences.append(words[first:last])
            first = last
        if left:
            sentences.append(words[first:])
    return sentences


def locate(sentences: Sequence[Words], mention: Mention) -> tuple[int, int, int]:
    """Returns the indices of a mention's sentence, its first word, and the word after its last."""
    index = bisect_right(sentences, mention.start, key=lambda words: words.ends[-1])
    words = sentences[index]
    return index, bisect_right(words.ends, mention.start), bisect_left(words.starts, mention.end)


def with_sentence(mention: Mention, words: Words) -> Mention:
    """Returns the mention with its sentence's span, extended if the mention runs past the end."""
    return replace(mention, sentence_span=(words.starts[0], max(words.ends[-1], mention.end)))


def paragraph_spans(text: str) -> list[tuple[int, int]]:
    """Returns the spans of the lines or, in hard-wrapped text, of the paragraphs."""
    spans = [match.span() for match in _LINE.finditer(text) if not match[0].isspace()]
    lines = [text[start:end].rstrip() for start, end in spans]
    width = max((len(line) for line in lines[1:] if " " in line.strip()), default=0)
    if lines and len(lines[0]) in _WRAP_WIDTHS and len(lines) < 4:  # else it may be a long title
        width = max(width, len(lines[0]))
    # A soft break only wraps a line. `evidence` counts the full lines that break mid-sentence.
    soft_breaks, evidence, in_capitals = [], 0, text.isupper()
    for i, (line, next_line) in enumerate(pairwise(lines)):
        indent, next_indent = (len(row) - len(row.lstrip()) for row in (line, next_line))
        adjacent = text[spans[i][1] : spans[i + 1][0]] in ("\n", "\r\n", "\r")
        full = len(line) + 1 + len(next_line.split()[0]) > 0.8 * width
        goes_on = full if in_capitals else next_line.lstrip()[0].islower()
        runs_on = goes_on and not _ENDED.search(line)
        title = i == 0 and _is_title(line) and not in_capitals
        # A first line is short where a dateline was cut from it.
        cut_short = i == 1 and len(line) > 0.4 * width and _is_unfinished(line)
        soft = runs_on or ((full or cut_short) and next_indent <= indent and not title)
        soft_breaks.append(adjacent and soft and not _is_url(line) and not _is_url(next_line))
        evidence += soft_breaks[-1] and full and runs_on
    if width not in _WRAP_WIDTHS or not evidence:
        return spans
    blocks = spans[:1]
    for soft, (start, end) in zip(soft_breaks, spans[1:], strict=True):
        blocks.append((blocks.pop()[0] if soft else start, end))
    return blocks


def _is_title(line: str) -> bool:
    words = [word for word in line.split() if word[0].isalpha() and len(word) > 3]
    return all(word[0].isupper() for word in words)


def _is_unfinished(line: str) -> bool:
    """Tells whether a line is prose that has not ended, and not a heading, byline or table row."""
    return not (_ENDED.search(line) or _is_title(line) or "  " in line.strip())


def _is_inside_a_name(text: str, cut: int) -> bool:
    """Tells whether a cut falls inside a name such as `the U.S. Government`.

    After initials, only a function word such as `The` starts a sentence.
    """
    after = re.match(r"\w+", text[cut : cut + 20])
    initials = _INITIALS.search(text[max(cut - 8, 0) : cut])
    return bool(initials and after and after[0].lower() not in FUNCTION_WORDS)


def _is_inside_a_time(text: str, cut: int) -> bool:
    """Tells whether a cut falls inside a time such as `10 p.m. EST`."""
    return bool(_HOUR.search(text[max(cut - 6, 0) : cut]) and _ZONE_OR_DAY.match(text, cut))


def _sentence_spans(text: str, start: int, end: int, language: str) -> Iterator[tuple[int, int]]:
    block, is_english = text[start:end], language == "en"
    # Tokenised text has a sentence on each line, and a splitter would cut at "U . S .".
    # French has a space before a question mark even when it is not tokenised.
    is_tokenised = is_english and _TOKENISED.search(block[-20:])
    if is_tokenised and block.count(" ") < MAX_WORDS and "\n" not in block:
        yield start, end
        return
    # A wrapped line's break counts as one space, however it is spelled.
    pieces = list(re.finditer(r"\S+", block))
    flat = " ".join(piece[0] for piece in pieces).translate(_SURROGATES)
    flat_starts = list(accumulate((len(piece[0]) + 1 for piece in pieces), initial=0))
    cuts, done = [0], 0
    while done < len(flat):
        boundaries = sentencex.get_sentence_boundaries(language, flat[done : done + _CHUNK])
        inner = [done + sentence["start_index"] for sentence in boundaries[1:]]
        cuts += [
            cut
            for cut in inner
            if not (is_english and (_is_inside_a_name(flat, cut) or _is_inside_a_time(flat, cut)))
        ]
        done = inner[-1] if inner and done + _CHUNK < len(flat) else done + _CHUNK
    offsets = []
    for cut in cuts:
        word = min(bisect_right(flat_starts, cut), len(pieces)) - 1
        offsets.append(
            start + pieces[word].start() + min(cut - flat_starts[word], len(pieces[word][0]))
        )
    yield from pairwise([*offsets, end])
