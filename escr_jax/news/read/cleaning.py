"""Removes from texts their markup, their page furniture, and languages that a model cannot read.

What is removed becomes white space, so offsets stay those of the text as given.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from escr_jax.arrays import Floats
from escr_jax.config.news import CleaningSettings
from escr_jax.corpus import Document
from escr_jax.grouping import group
from escr_jax.news.read.furniture import Page, furniture_features, lay_out
from escr_jax.news.read.judging import title_words
from escr_jax.news.read.markup import blanked, markup_spans
from escr_jax.news.read.unread import Paragraph
from escr_jax.text.language import main_language
from escr_jax.text.sentences import overlap_test, paragraph_spans, split_sentences
from escr_jax.text.words import Words
from escr_jax.threads import in_blocks

_SENTENCES_AT_ONCE = 4096


def _content(document: Document) -> object:
    """Returns a key that is equal for documents with the same text and given mentions."""
    given = document.mentions
    return document.text, None if given is None else tuple(
        (mention.start, mention.end) for mention in given
    )


def _without(document: Document, spans: Sequence[tuple[int, int, str]]) -> Document:
    """Returns the document with these spans blanked, and recorded as passed over."""
    passed_over = sorted([*document.passed_over, *(span[:2] for span in spans)])
    merged = passed_over[:1]
    text = blanked(document.text, spans)
    for start, end in passed_over[1:]:
        first, last = merged[-1]
        if text[last:start].strip():
            merged.append((start, end))
        else:
            merged[-1] = first, max(last, end)
    return replace(document, text=text, passed_over=tuple(merged))


def _like(document: Document, page: Page) -> Page:
    """Returns a page for the document, with the cleaned text and sentences of `page`."""
    cleaned = {name: getattr(page.document, name) for name in ("text", "passed_over", "language")}
    return Page(replace(document, **cleaned), page.sentences)


def _page(document: Document, sentences: list[Words]) -> Page:
    """Returns the page of these sentences, whose document has the language of most of them."""
    return Page(replace(document, language=main_language(sentences)), sentences)


def split_pages(documents: Sequence[Document], most: int, *, markup: bool = True) -> list[Page]:
    """Splits each document into sentences of at most `most` words, each with its language.

    With `markup`, markup is blanked first. Equal texts share one list of sentences.
    """
    by_content: dict[object, Page] = {}
    pages = []
    for document in documents:
        if (key := _content(document)) not in by_content:
            spans = markup_spans(document.text) if markup else []
            touches_mention = overlap_test(document.mentions or ())
            stripped = _without(
                document, [span for span in spans if not touches_mention(*span[:2])]
            )
            given = stripped.mentions or ()
            by_content[key] = _page(
                stripped, split_sentences(stripped.text, given, most, any_language=True)
            )
        pages.append(_like(document, by_content[key]))
    return pages


def in_readable_languages(
    pages: Sequence[Page], can_read: Callable[[str], bool]
) -> list[tuple[Page, list[Paragraph]]]:
    """Returns each page without its paragraphs and title in other languages, and what those were.

    A paragraph with a given mention always stays.
    """
    by_text: dict[int, tuple[Page, list[Paragraph]]] = {}
    results = []
    for page in pages:
        if id(page.sentences) not in by_text:
            by_text[id(page.sentences)] = _without_paragraphs(page, can_read)
        readable, unread = by_text[id(page.sentences)]
        document, title = page.document, title_words(page.document)
        if (
            title.forms
            and not can_read(title.language)
            and title.language != readable.document.language
        ):
            document = replace(document, title=None)
            unread = [*unread, Paragraph(title.language, characters_in([title]))]
        results.append((_like(document, readable), unread))
    return results


def _without_paragraphs(
    page: Page, can_read: Callable[[str], bool]
) -> tuple[Page, list[Paragraph]]:
    if all(map(can_read, {words.language for words in page.sentences})):
        return page, []
    starts = [start for start, _ in paragraph_spans(page.document.text)]
    numbers = (bisect_right(starts, words.starts[0]) for words in page.sentences)
    touches_mention = overlap_test(page.document.mentions or ())
    kept, spans, unread = [], [], []
    for sentences in group(page.sentences, numbers):
        span, language = (sentences[0].starts[0], sentences[-1].ends[-1]), sentences[0].language
        if can_read(language) or touches_mention(*span):
            kept += sentences
        else:
            spans.append((*span, " "))
            unread.append(Paragraph(language, characters_in(sentences)))
    return _page(_without(page.document, spans), kept), unread


def characters_in(sentences: Sequence[Words]) -> int:
    return sum(words.ends[-1] - words.starts[0] for words in sentences if words.forms)


def distinct_pages(pages: Sequence[Page]) -> list[Page]:
    """Returns one page for each text that has a sentence. Order does not affect its outlet."""
    by_outlet = sorted(pages, key=lambda page: page.document.source or "")
    return list({id(page.sentences): page for page in by_outlet if page.sentences}.values())


def clean(pages: Sequence[Page], weights: Floats, config: CleaningSettings) -> list[Page]:
    """Returns the pages without their furniture. A sentence with a given mention always stays."""
    if not (distinct := distinct_pages(pages)):
        return list(pages)
    layout = lay_out(distinct, config.unseen_documents)
    rows = np.arange(len(layout.line))

    def judge(block: slice) -> Floats:
        return expit(furniture_features(layout, rows[block]) @ weights)

    probability = np.concatenate(list(in_blocks(judge, len(rows), _SENTENCES_AT_ONCE)))
    line_mean = (np.bincount(layout.line, probability) / np.bincount(layout.line))[layout.line]
    # A doubtful sentence goes with the rest of its line, if that is likelier to be furniture.
    probability = np.maximum(probability, line_mean * (probability > config.furniture_doubt))
    verdicts = iter(
        ((probability > config.furniture_threshold) & ~layout.is_foreign_prose).tolist()
    )
    cleaned = {}
    for page in distinct:
        kept, spans, touches_mention = [], [], overlap_test(page.document.mentions or ())
        for words, furniture in zip(page.sentences, verdicts, strict=False):
            span = words.starts[0], words.ends[-1]
            if furniture and not touches_mention(*span):
                spans.append((*span, " "))
            else:
                kept.append(words)
        cleaned[id(page.sentences)] = _page(_without(page.document, spans), kept)
    return [_like(page.document, cleaned.get(id(page.sentences), page)) for page in pages]
