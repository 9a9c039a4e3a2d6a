"""The largest inputs. Beyond them a run would exhaust a laptop, so it is refused at once."""

from escr_jax.errors import InputError

FILE_BYTES = 10**9  # once unpacked
XML_BYTES = 20 * 10**6  # of one ECB+ document
DOCUMENT_CHARACTERS = 5_000_000
ARTICLE_SENTENCES = 2_000  # all their pairs are scored
JSON_DEPTH = 100


def check_length(place: str, characters: int) -> None:
    if characters > DOCUMENT_CHARACTERS:
        raise InputError(
            f"{place}: the text has {characters:,} characters, and the limit is "
            f"{DOCUMENT_CHARACTERS:,}. If it holds many articles, give each on its own."
        )
