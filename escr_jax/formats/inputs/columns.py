"""Which column or key holds a document's text, id, title, date, source and URL."""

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


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower()


def candidates(field: str, columns: Sequence[str], chosen: Mapping[str, str]) -> list[str]:
    """The columns that could hold a field. `chosen` has the user's own choices."""
    if field in chosen:
        wanted = chosen[field]
        exact = [column for column in columns if column == wanted]
        return exact or [c for c in columns if wanted and _plain(c) == (_plain(wanted) or None)]
    free = [column for column in columns if column not in chosen.values()]
    ranks = ([c for c in free if _plain(c) in rank.split()] for rank in NAMES[field])
    return next(filter(None, ranks), []) or _inner(field, free, columns, chosen)


def _inner(
    field: str, free: Sequence[str], columns: Sequence[str], chosen: Mapping[str, str]
) -> list[str]:
    """Keys such as `fields.body`. A field other than the text must be beside the text."""
    if not (inner := [column for column in free if "." in column]):
        return []
    if field == "text":
        return [c for c in inner if _plain(c.rpartition(".")[2]) in NAMES[field][0].split()]
    prefix = "".join("".join(candidates("text", columns, chosen)[:1]).rpartition(".")[:2])
    beside = [column.removeprefix(prefix) for column in inner if column.startswith(prefix)]
    return [prefix + name for name in candidates(field, beside, {})] if prefix else []


def header_fit(cells: Sequence[str], chosen: Mapping[str, str]) -> tuple[int, ...]:
    """Higher for a likelier header, and empty with no text column. The first of equals is it.

    A title above the header has few cells, or only its first one filled.
    """
    if not candidates("text", cells, chosen):
        return ()
    return sum(bool(candidates(f, cells, chosen)) for f in NAMES), len(cells), any(cells[1:])


def find_columns(columns: Sequence[str], chosen: Mapping[str, str], place: str) -> dict[str, str]:
    """Field -> column. Only the text is needed, and a choice of "" leaves a field out."""
    found = {}
    for field in NAMES:
        options = candidates(field, columns, chosen)
        if len(options) == 1:
            found[field] = options[0]
        elif options or {"text": "any", **chosen}.get(field):
            if options:
                fault = f"the {field} could be in {' or '.join(map(repr, options))}"
            elif field in chosen:
                fault = f"there is no column {chosen[field]!r}"
            else:
                fault = "no column has a usual name for the text"
            listed = ", ".join(f"{column!r:.40}" for column in columns[:30]) or "none"
            raise InputError(
                f"{place}: {fault}. The columns are {listed}. Name one with --{field}_column=NAME."
            )
    return found
