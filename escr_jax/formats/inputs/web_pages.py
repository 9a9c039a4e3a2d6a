"""Reads saved web pages: one article of a news site, or the many that Factiva shows on a page."""

import re
from dataclasses import replace
from typing import Any

from escr_jax.errors import InputError
from escr_jax.formats.inputs.exports import factiva
from escr_jax.formats.inputs.exports.layouts import find_layout
from escr_jax.formats.inputs.extras import require
from escr_jax.formats.records import Record
from escr_jax.formats.sources import Source
from escr_jax.limits import WHOLE_FILE_BYTES
from escr_jax.text.tags import BLOCK_TAGS

_FACTIVA_ARTICLES = "//div[starts-with(@class, 'article ') and contains(@class, 'Article')]"
_FACTIVA_HEADLINE = ".//span[contains(@class, 'Headline')]"
_FACTIVA_PARAGRAPHS = ".//p[contains(@class, 'articleParagraph')]"
_HEAD_LINE = re.compile(r"(?:by|published|updated|posted|last updated)\b|.*\b(?:19|20)\d\d\b", re.I)
_HEAD_LINE_WORDS = 15
_NO_ARTICLE = {"title": "no article"}  # With no field at all, it would be listed as an empty row.


def read_export_page(source: Source) -> list[Record] | None:
    """Returns the articles of a page that Factiva has made, or None for a page of a site."""
    if (page := _parsed(source)) is None:
        return None
    if articles := list(filter(None, map(_factiva_article, page.xpath(_FACTIVA_ARTICLES)))):
        return [Record(f"{source}, article {n}", fields) for n, fields in enumerate(articles, 1)]
    _refuse_other_exports(source, _lines(page))
    return None


def read_site_page(source: Source) -> Record:
    """Returns the article on a page. A page with none gives a record with no text."""
    page = _parsed(source)
    return Record(str(source), _NO_ARTICLE if page is None else _site_article(page))


def _parsed(source: Source) -> Any:
    require(source, "exports", "trafilatura")
    import trafilatura

    if source.encoding:
        return trafilatura.load_html("".join(replace(source, most_bytes=WHOLE_FILE_BYTES).chunks()))
    return trafilatura.load_html(source.read_bytes(WHOLE_FILE_BYTES))


def _lines(element: Any) -> list[str]:
    """Returns the text of an element, with a line for each block in it."""
    from lxml.etree import iterwalk

    parts = []
    for event, inner in iterwalk(element, ("start", "end")):
        text = inner.text if event == "start" else inner is not element and inner.tail
        parts += ["\0" * (inner.tag in BLOCK_TAGS), text or ""]
    return list(filter(None, (" ".join(line.split()) for line in "".join(parts).split("\0"))))


def _factiva_article(element: Any) -> dict[str, Any] | None:
    """Returns an article's fields. The markup settles the headline and the paragraphs."""
    lines = _lines(element)
    if not (fields := factiva.article(lines)):
        return None
    for headline in element.xpath(_FACTIVA_HEADLINE)[:1]:
        fields["title"] = " ".join(_lines(headline))
    if "WC" not in lines and (paragraphs := element.xpath(_FACTIVA_PARAGRAPHS)):
        fields["text"] = "\n".join(line for paragraph in paragraphs for line in _lines(paragraph))
    return fields


def _refuse_other_exports(source: Source, lines: list[str]) -> None:
    layout = find_layout(lines)
    is_proquest = any(line.startswith("ProQuest document ID") for line in lines)
    if database := "ProQuest" if is_proquest else layout and layout.database:
        raise InputError(
            f"{source}: it is an export of {database} in a form of HTML that cannot be read. "
            "Export the articles as text, or from Nexis Uni as Word."
        )


def _site_article(page: Any) -> dict[str, Any]:
    import trafilatura

    extracted: Any = trafilatura.bare_extraction(
        page,
        with_metadata=True,
        include_comments=False,
        # The wider search takes any year on the page, such as the copyright's, for a date.
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if extracted is None:
        return _NO_ARTICLE
    lines = (extracted.text or "").split("\n")
    while len(lines) > 1 and _is_head_line(lines[0], extracted.title, extracted.author):
        del lines[0]
    fields = {
        "title": extracted.title,
        "date": extracted.date,
        "source": extracted.sitename,
        "url": extracted.url,
    }
    return fields | {"text": "\n".join(lines)}


def _is_head_line(line: str, title: str | None, author: str | None) -> bool:
    """Tells whether a line above the text is the headline, the byline or the date."""
    if line in (title, author, ""):
        return True
    is_sentence = line.endswith((".", "!", "?", '"', "”")) and not line.endswith(".m.")
    return (
        not is_sentence and len(line.split()) <= _HEAD_LINE_WORDS and bool(_HEAD_LINE.match(line))
    )
