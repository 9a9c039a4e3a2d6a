"""Parses an article of Factiva, which ends with its accession number.

Where it is saved with its indexing, each field has a code such as `HD`. Otherwise the fields are
bare lines: section, headline, byline, word count, date, time, outlet, the outlet's code, page,
language and copyright. The text and the publisher follow.
"""

import re
from collections import defaultdict
from itertools import groupby
from typing import Any

LAST_LINE = re.compile(
    r"(?:\*?AN\*?[|\s]+(?:\w+ )?|(?:Do[ck]umento?|Документ|文書|文件) )"
    r"(?=\w*\d{8})(?P<id>[A-Za-z0-9]{16,32})\|?"
)
# The word is in the language of the user's settings. With indexing, the code alone will do.
WORD_COUNT = re.compile(
    r"(?:\*?WC\*?[|\s]+)?\d[\d,.]* (?:words?|Wörter|mots|palabras|parole|palavras|слов\w*|字|語)\|?"
    r"|\*?WC\*?"
)
_HEAD_CODES = (
    *("SE", "CLM", "HD", "BY", "CR", "WC", "PD", "ET", "SN", "SC", "NGC", "GC", "ED", "PG"),
    *("VOL", "LA", "CY"),
)
_TEXT_CODES, _INDEX_CODES = ("LP", "TD"), ("CO", "IN", "NS", "RE")
_TAIL_CODES = (*_INDEX_CODES, "CT", "RF", "ART", "IPC", "IPD", "PUB", "AN")
_CODED = re.compile(r"(?P<code>[A-Z]{2,3})(?P<gap>$|\||\t| +)(?P<value>.*)", re.DOTALL)
# Firefox saves a page as text with stars around what is bold, and each link's address after it.
_STARRED_CODE = re.compile(r"\*(?P<code>[A-Z]{2,3})\*(?P<gap>\s*)(?P<value>.*)")
_BOLD_OR_LINK = re.compile(
    r"(?<![\w*])\*(?P<bold>[^*\s][^*]*)\*(?!\*)|\s?<(?:javascript|https?):[^<>]*>"
)
_WRAP_WIDTH = 72
_INDEX_TERM = re.compile(r"\w+ : ")
_TIME = re.compile(r"\d\d?:\d\d\b")
_BYLINE = re.compile(r"by\b", re.IGNORECASE)
_COPYRIGHT = re.compile(r"©|\(c\)|copyright|rights reserved|^(?:distribut|provid)ed by", re.I)
_PAGE_FOOT = re.compile(r"Page \d+ of \d+|.*\bFactiva, Inc\b|Factiva$")
_SHORT_FORM = re.compile(r"\b(?:Inc|Ltd|Co|Corp|Bhd|Pty|Pvt|LLC|[A-Za-z])\.$")
_MOST_LINES_ABOVE, _MOST_LINES_BELOW = 4, 8  # above the word count, and below the outlet
_PUBLISHER_WORDS = 10
# How each month's name starts in English, German, French, Spanish, Italian and Portuguese.
_MONTHS = (
    *("jan ene gen", "feb fév fev", "mar mär", "apr avr abr", "may mai mag", "jun juin giu"),
    *("jul juil lug", "aug aoû ago", "sep set", "oct okt ott out", "nov", "dec dez déc dic"),
)
_WORDED_DATE = re.compile(r"(\d\d?)\.? (?:de )?(\w+) (?:de )?(\d{4})")
_EAST_ASIAN_DATE = re.compile(r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?日")


def article(lines: list[str]) -> dict[str, Any] | None:
    """Returns the fields in the lines, or None if they are the summary of the search."""
    filled = [line for line in lines if line]
    last = LAST_LINE.fullmatch(filled[-1]) if filled else None
    lines = [line for line in lines if not (last and line == last[0])]
    count_line = next((n for n, line in enumerate(lines) if WORD_COUNT.fullmatch(line)), None)
    if count_line is None:  # An article with no text is listed as skipped.
        return {"id": last["id"]} if last else None
    is_coded = "WC" in lines[count_line]
    fields = _coded(lines, lines[count_line]) if is_coded else _bare(lines, count_line)
    for name in ("title", "source", "text"):
        fields[name] = _BOLD_OR_LINK.sub(lambda match: match["bold"] or "", fields[name])
    return fields | {"id": last["id"] if last else None, "date": _date(fields["date"])}


def _date(written: str) -> str:
    """Rewrites a date in numbers. Factiva words it in the language of the user's settings."""
    if match := _EAST_ASIAN_DATE.match(written):
        return "-".join(match.groups())
    if match := _WORDED_DATE.match(written):
        for month, starts in enumerate(_MONTHS, 1):
            if match[2].lower().startswith(tuple(starts.split())):
                return f"{match[3]}-{month}-{match[1]}"
    return written


def _coded(lines: list[str], word_count: str) -> dict[str, Any]:
    """Parses coded fields. A code stands alone, in a first cell, before spaces or between stars."""
    pattern = _STARRED_CODE if word_count.startswith("*") else _CODED
    has_spaces = word_count.startswith(("WC ", "*"))
    values, code = defaultdict[str, list[str]](list), ""
    for line in lines:
        match = pattern.fullmatch(line)
        if match and _is_code(match, code, has_spaces):
            code, line = match["code"], match["value"]
        if line := line.removesuffix("|").strip():
            values[code].append(" ".join(line.split()))
    names = {"title": "HD", "date": "PD", "source": "SN"}
    fields = {name: " ".join(values[code]) for name, code in names.items()}
    return fields | {"text": "\n".join(values["LP"] + values["TD"])}


def _is_code(match: re.Match[str], current: str, has_spaces: bool) -> bool:
    """Tells a real code from a paragraph that starts with "IN" or "BY", or an outlet coded "RE"."""
    code, is_spaced = match["code"], match["gap"].startswith(" ")
    if is_spaced and not has_spaces:
        return False
    if code in _TEXT_CODES:
        return True
    if current in ("", *_HEAD_CODES):
        return code in _HEAD_CODES
    if is_spaced and match.re is _CODED and code in _INDEX_CODES:
        return bool(_INDEX_TERM.match(match["value"]))
    return code in _TAIL_CODES


def _bare(lines: list[str], count_line: int) -> dict[str, Any]:
    date, *below = [line for line in lines[count_line + 1 :] if line] or [""]
    source, *below = below[bool(below and _TIME.match(below[0])) :] or [""]
    text = [line for line in below[_head_length(below) :] if not line.startswith("Released: ")]
    if len(text) > 1 and _is_publisher(text[-1]):
        text.pop()
    title = _headline(lines, count_line)
    return {"title": title, "date": date, "source": source, "text": "\n".join(text)}


def _headline(lines: list[str], count_line: int) -> str:
    """Returns the headline, which may have a section's name above it and a byline below it."""
    above = [line for line in lines[:count_line] if not _PAGE_FOOT.match(line)]
    blocks = [list(block) for is_filled, block in groupby(above, bool) if is_filled]
    # An RTF file has a blank line under the headline, and none among the fields that follow.
    if blocks and all(lines[count_line : count_line + 2]):
        if not above[-1]:
            return blocks[-1][-1]
        if len(blocks) > 1 and len(blocks[-1]) == 1:
            return blocks[-2][-1]
    filled = [line for block in blocks for line in block][-_MOST_LINES_ABOVE:]
    byline = next((n for n, line in enumerate(filled) if n and _BYLINE.match(line)), len(filled))
    is_wrapped = all(len(line) <= _WRAP_WIDTH or " " not in line for line in lines)
    options: list[str] = []
    for n, line in enumerate(filled[:byline]):
        runs_on = n and is_wrapped and len(f"{filled[n - 1]} {line.split()[0]}") > _WRAP_WIDTH
        options.append(f"{options.pop()} {line}" if runs_on else line)
    return max(options, key=lambda line: len(line.split()), default="")


def _head_length(lines: list[str]) -> int:
    """Counts the lines above the text.

    The last are the language and the copyright, maybe wrapped.
    """
    head = lines[:_MOST_LINES_BELOW]
    notices = [n for n, line in enumerate(head) if _COPYRIGHT.search(line)]
    end = head.index("English") + 1 if "English" in head else min(notices, default=1)
    if end not in notices:
        return end
    notice = lines[end]
    is_wrapped = _WRAP_WIDTH - 15 < len(notice) <= _WRAP_WIDTH and not notice.endswith((".", ")"))
    return end + 1 + (is_wrapped and all(len(line) <= _WRAP_WIDTH for line in lines[end:][:5]))


def _is_publisher(line: str) -> bool:
    """Tells the publisher's name from a short last sentence, such as `He was 84.`"""
    words = line.split()
    is_sentence = line.endswith((".", "!", "?", '"', "”")) and not _SHORT_FORM.search(line)
    has_prose = any(word.islower() and len(word) > 3 for word in words)
    return len(words) <= _PUBLISHER_WORDS and not is_sentence and not has_prose
