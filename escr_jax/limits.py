"""Limits the size of inputs. A larger one would exhaust a laptop, so it is refused at once."""

from escr_jax.errors import InputError

FILE_BYTES = 10**9  # once unpacked
XML_BYTES = 20 * 10**6  # of one ECB+ document
WHOLE_FILE_BYTES = 100 * 10**6  # of a feed, a web page, or a Word or RTF file: they are held whole
DOCUMENT_CHARACTERS = 5_000_000
CELL_CHARACTERS = 8 * DOCUMENT_CHARACTERS  # as written, with escapes: reading stops here
ARTICLE_SENTENCES = 2_000  # all their pairs are scored
JSON_DEPTH = 100


def check_length(place: str, characters: int) -> None:
    if characters > DOCUMENT_CHARACTERS:
        raise InputError(
            f"{place}: the text has {characters:,} characters, and the limit is "
            f"{DOCUMENT_CHARACTERS:,}. If it holds many articles, give each on its own."
        )


def check_cell(place: str, characters: int) -> None:
    """Refuses a line, cell or string once too many of its characters have been read."""
    if characters > CELL_CHARACTERS:
        raise InputError(
            f"{place}: one cell or text runs past {CELL_CHARACTERS:,} characters, and a document's "
            f"limit is {DOCUMENT_CHARACTERS:,}. Give each article on its own, and check that each "
            "quotation mark is closed."
        )
