"""Removes the title and timestamp that scrapers glue to a first sentence (Örs et al., §2.1)."""

import re

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)(?:\ ?\.)?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_GAP = r"[\s,]+"
_DATE = rf"""(?:{_DAY}\s+{_MONTH}{_GAP}\d{{4}} | {_MONTH}\s+{_DAY}{_GAP}\d{{4}}
    | \d{{4}}-\d\d-\d\d | \d{{1,2}}\ ?[/.-]\ ?\d{{1,2}}\ ?[/.-]\ ?\d{{2,4}})"""
_TIME = r"""\d{1,2}\ ?[:.]\ ?\d\d(?::\d\d)? (?:\s*(?:[ap]m\b|[ap]\ ?\.\ ?m\ ?\.|hrs\b))?
    (?:\s+(?-i:IST|GMT|UTC|BST|CET|SAST|HKT|[ECMP][SD]?T)\b)?"""
_LABEL = r"(?-i:(?:(?:First|Last)\s+)?(?:Published|Updated|Posted|PUBLISHED|UPDATED))(?:\s+on)?"
_WEEKDAY = r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?"
_STAMP = rf"""(?:{_LABEL}\s*:?\s*(?:{_WEEKDAY}{_GAP})?{_DATE}(?:[\s,|]+(?:at\s+)?{_TIME})?
    | (?:{_WEEKDAY}{_GAP})?{_DATE}[\s,|]+{_TIME})"""
_STAMPS = re.compile(rf"\b{_STAMP}(?:[\s,|]+{_STAMP})*(?:\s*[|:–—-]+)?\s+", re.I | re.X)
_DATELINE = re.compile(r"[A-Z][A-Z.'/ -]{2,30}(?:\([\w .]{1,30}\)\s*)?(?::|\s[–—-]+\s)\s*")
_PREPOSITION = re.compile(
    r"\b(?:on|at|by|of|to|from|since|until|till|before|after|around|between|and|dated|was|is)\s+$",
    re.I,
)
_LONGEST_TITLE = 300


def clean_first_sentence(sentence: str) -> str:
    """Returns what follows the title, timestamp and dateline, or the sentence if it has none.

    Only a timestamp marks the end of a title. One that the sentence's grammar runs through, as
    in "On 3 May 2011, 10:15 AM, police came", is no such mark.
    """
    stamp = _STAMPS.search(sentence, 0, 2 * _LONGEST_TITLE)
    if stamp is None or stamp.start() > _LONGEST_TITLE:
        return sentence
    title, rest = sentence[: stamp.start()], sentence[stamp.end() :]
    if dateline := _DATELINE.match(rest):
        rest = rest[dateline.end() :]
    elif _PREPOSITION.search(title) or not re.match(r"""[A-Z"“‘'`]""", rest):
        return sentence
    return rest if len(rest.split()) >= 3 else sentence
