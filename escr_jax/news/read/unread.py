"""Counts the text that a model left unread for its language, and tells the user of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from escr_jax.progress import log
from escr_jax.text.language import UNSPACED

_LANGUAGES_NAMED = 6


class Paragraph(NamedTuple):
    """This is a paragraph, or a title, that was left unread."""

    language: str
    characters: int


def characters_by_language(paragraphs: Sequence[Paragraph]) -> Counter[str]:
    characters: Counter[str] = Counter()
    for paragraph in paragraphs:
        characters[paragraph.language] += paragraph.characters
    return characters


def skip_reason(paragraphs: Sequence[Paragraph]) -> str:
    """Returns why an article is skipped that has nothing to read but these paragraphs."""
    ((language, _),) = characters_by_language(paragraphs).most_common(1)
    if language in UNSPACED:
        return f"in a script without spaces (it looks like {language!r}), which no model reads"
    return f"not English (it looks like {language!r}; --model=multilingual reads it)"


@dataclass(frozen=True)
class Unread:
    """This is how much of some articles is in languages that the model does not read."""

    articles: int = 0  # those that were skipped whole
    paragraphs: int = 0  # in the other articles
    characters: Counter[str] = field(default_factory=Counter)  # of both, by language
    all_characters: int = 0  # whether they were read or not

    def __add__(self, other: "Unread") -> "Unread":
        return Unread(
            self.articles + other.articles,
            self.paragraphs + other.paragraphs,
            self.characters + other.characters,
            self.all_characters + other.all_characters,
        )

    def warn(self) -> None:
        """Gives one warning, if anything was left unread."""
        if not self.characters:
            return
        languages = [language for language, _ in self.characters.most_common()]
        sentences = [
            f"Left unread, in other languages ({_listed(languages)}): "
            f"{_counted(self.articles, 'whole article')} and "
            f"{_counted(self.paragraphs, 'paragraph')} of other articles, "
            f"{_percentage(self.characters.total() / self.all_characters)} of the characters."
        ]
        if spaced := [language for language in languages if language not in UNSPACED]:
            sentences.append(
                f"To read {_listed(spaced)}, use --model=multilingual "
                '(in Python, load("multilingual")).'
            )
        if unspaced := [language for language in languages if language in UNSPACED]:
            sentences.append(f"No model reads a script without spaces ({_listed(unspaced)}).")
        log.warning("%s", " ".join(sentences))


def _listed(languages: Sequence[str]) -> str:
    more = len(languages) - _LANGUAGES_NAMED
    return ", ".join(languages[:_LANGUAGES_NAMED]) + f" and {more} more" * (more > 0)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _percentage(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 else "under 0.1%"
