"""Finds which column or key holds a document's text, id, title, date, source and URL."""

import re
from collections.abc import Mapping, Sequence

from escr_jax.errors import InputError

LINES_BEFORE_HEADER = 10
# For each field, ranks of names. A later rank counts only where no earlier one is present.
NAMES = {
    "text": (
        "text body content fulltext articletext articlebody articlecontent bodytext maintext",
        "article story document news",
    ),
    "id": ("id", "docid documentid articleid storyid newsid uuid guid"),
    "title": ("title", "headline articletitle heading webtitle"),
    "date": (
        "date",
        "published publishedat publishedon publisheddate publishdate datepublish datepublished "
        "publicationdate pubdate webpublicationdate",
        "datetime timestamp createdat seendate dategmt datecreated publishedtime publishtime "
        "publishedutc publishedparsed articledate releasedate postedat dateposted",
    ),
    "source": (
        "source",
        "sourcename publisher publication outlet newspaper medianame",
        "domain sourcedomain sourcecommonname sitename sourceid",
    ),
    "url": ("url", "link weburl articleurl sourceurl permalink"),
}
_SURE_TEXTS, _LOOSE_TEXTS = (rank.split() for rank in NAMES["text"])
# Ranks of names for a part of an article. It stands in where nothing is named for the whole text.
_SUMMARIES = ("leadparagraph", "summary description abstract", "snippet")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower()


def _first_rank(ranks: Sequence[str], columns: Sequence[str]) -> list[str]:
    by_rank = ([column for column in columns if _plain(column) in rank.split()] for rank in ranks)
    return next(filter(None, by_rank), [])


def candidates(field: str, columns: Sequence[str], chosen: Mapping[str, str]) -> list[str]:
    """Returns the columns that could hold a field. `chosen` has the user's choices."""
    if field in chosen:
        wanted = chosen[field]
        exact = [column for column in columns if column == wanted]
        return exact or [
            column for column in columns if wanted and _plain(column) == (_plain(wanted) or None)
        ]
    free = [column for column in columns if column not in chosen.values()]
    matches = _first_rank(NAMES[field], free) or _inner(field, free, columns, chosen)
    return matches or (_first_rank(_SUMMARIES, free) if field == "text" else [])


def is_loose_text_name(column: str) -> bool:
    """Tells whether a name is one such as `story`, which other things than the text have too."""
    return _plain(column) in _LOOSE_TEXTS


def is_summary(column: str) -> bool:
    return bool(_first_rank(_SUMMARIES, [column]))


def has_whole_text(columns: Sequence[str], chosen: Mapping[str, str]) -> bool:
    """Tells whether a column is chosen or named for the text, and not only for a summary."""
    matches = candidates("text", columns, chosen)
    return bool(matches) and ("text" in chosen or not is_summary(matches[0]))


def _inner(
    field: str, free: Sequence[str], columns: Sequence[str], chosen: Mapping[str, str]
) -> list[str]:
    """Returns the nested keys, such as `fields.body`, that could hold a field.

    A field other than the text must be in the same object as the text.
    """
    if not (inner := [column for column in free if "." in column]):
        return []
    if field == "text":
        return [column for column in inner if _plain(column.rpartition(".")[2]) in _SURE_TEXTS]
    prefix = "".join("".join(candidates("text", columns, chosen)[:1]).rpartition(".")[:2])
    beside = [column.removeprefix(prefix) for column in inner if column.startswith(prefix)]
    return [prefix + name for name in candidates(field, beside, {})] if prefix else []


def find_header(
    lines: Sequence[Sequence[str]], chosen: Mapping[str, str], positions: Sequence[int] = ()
) -> int | None:
    """Returns which of a table's first lines is its header, or None if none has a usual name.

    Lines that have equal `positions` are one line, split at different delimiters.
    """
    positions = positions or range(len(lines))
    fits = {}
    for n, cells in enumerate(lines):
        fields = sum(bool(candidates(field, cells, chosen)) for field in NAMES)
        above = [line for line, at in zip(lines, positions, strict=True) if at < positions[n]]
        if fields > 1 or (fields and not _is_row(cells, above, chosen)):
            # A title above the header has few cells, or only its first one filled.
            has_text = bool(candidates("text", cells, chosen))
            fits[n] = fields + has_text, has_whole_text(cells, chosen), len(cells), any(cells[1:])
    return max(fits, key=fits.__getitem__, default=None)


def _is_row(
    cells: Sequence[str], above: Sequence[Sequence[str]], chosen: Mapping[str, str]
) -> bool:
    """Tells whether a line is data: under a line as wide, a cell such as `article` is a value."""
    filled = max(2, len(cells) - 1)  # An index column has no name.
    if not any(len(line) == len(cells) and sum(map(bool, line)) >= filled for line in above):
        return False
    has_values = any(cell[:1].isdigit() or cell.count(" ") >= 3 for cell in cells)
    is_sure = "text" in chosen or any(_plain(cell) in _SURE_TEXTS for cell in cells)
    return has_values or not is_sure


def find_columns(columns: Sequence[str], chosen: Mapping[str, str], place: str) -> dict[str, str]:
    """Returns each field's column. Only the text is needed; a choice of "" leaves a field out."""
    column_of = {}
    for field in NAMES:
        options = candidates(field, columns, chosen)
        if len(options) == 1:
            column_of[field] = options[0]
        elif options or {"text": "any", **chosen}.get(field):
            if options:
                fault = f"the {field} could be in {' or '.join(map(repr, options))}"
            elif field in chosen:
                fault = f"there is no column {chosen[field]!r}"
            else:
                fault = "no column has a usual name for the text"
            raise unknown_column(place, fault, columns, field)
    return column_of


def unknown_column(place: str, fault: str, columns: Sequence[str], field: str) -> InputError:
    listed = ", ".join(f"{column!r:.40}" for column in columns[:30]) or "none"
    return InputError(
        f"{place}: {fault}. The columns are {listed}. Name one with --{field}_column=NAME."
    )
