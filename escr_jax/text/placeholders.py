"""Finds placeholders: texts such as "Access denied" that a collector saved for an article."""

import re
from collections import defaultdict
from collections.abc import Sequence

from escr_jax.corpus import Document
from escr_jax.text.keywords import keywords
from escr_jax.text.words import split_words

PLACEHOLDER = "a placeholder, and no article"  # the reason for skipping one
_LONGEST = 400  # characters
_TITLES = 3  # A text under this many unrelated titles is a placeholder.
_THING = r"""(?:(?:this|the|full|requested) )*
    (?:article|body|content|description|page|post|story|summary|text|video)"""
_GONE = r"""(?:(?:is|was|has been) )?(?:(?:currently|temporarily) )?(?:removed|deleted|redacted
    |withheld|missing|empty|unavailable|blocked|expired|paywall(?:ed)?
    |(?:not|no longer) (?:available|found|provided)|(?:could not|cannot) be \w+)"""
_FAULT = r"""(?:(?:http )?error:? )?(?:[45]\d\d\W* )?(?:error|forbidden|access denied|bad gateway
    |unauthori[sz]ed|too many requests|service unavailable|internal server error
    |(?:page )?not found|(?:request|connection) timed out
    |(?:download|extraction|scraping|fetch|request) failed
    |failed to (?:download|extract|fetch|load)[\w ]*)"""
# These match a placeholder's whole text, and its start. No real article reads like either.
_WHOLE = rf"""n/?a|null|none|nan|nil|undefined|tb[ad]|loading|just a moment|{_FAULT}
    |no {_THING}(?: available| found| provided)?|(?:{_THING} )?{_GONE}"""
_START = rf"""lorem ipsum|{_FAULT}(?:[.!\n]| on this)|checking your browser
    |(?:{_THING} (?:is )?)?(?:only available|available only) \w+ (?:[\w-]+ ){{0,3}}
    (?:plans?|subscri\w+|members)
    |(?:sorry\W+)?(?:this {_THING}|the {_THING} you(?: \w+){{1,3}}) {_GONE}
    |(?:please )?(?:enable|turn on) (?:javascript|js|cookies)
    |javascript is (?:disabled|required|not)|you (?:do not|don.t) have permission
    |(?:please )?(?:subscribe|log in|sign in|register)(?: now)? to (?:continue|keep|read|view)
    |(?:are you|(?:please )?(?:verify|confirm) (?:that )?you(?: are|.re)(?: not)?)(?: a)?
    \s(?:robot|human)"""
_PLACEHOLDER = re.compile(
    re.sub(r"\n +", "", rf"[\W_]*(?:(?:{_WHOLE})[\W_]*$|{_START})"), re.IGNORECASE
)


def _stems(text: str) -> frozenset[str]:
    return keywords(split_words(text)).stems


def placeholders(documents: Sequence[Document]) -> set[str]:
    """Returns the texts that are placeholders.

    They are short, and either match a known wording or stand under several titles that share no
    word with them.
    """
    titles = defaultdict(set)
    for document in documents:
        if len(document.text) <= _LONGEST:
            titles[document.text].add(document.title)
    placeholder_texts = {text for text in titles if _PLACEHOLDER.match(text)}
    for text, text_titles in titles.items():
        if len(text_titles) >= _TITLES:
            stems = _stems(text)
            unrelated = sum(not stems & _stems(title) for title in filter(None, text_titles))
            if unrelated >= max(_TITLES, 0.8 * len(text_titles)):
                placeholder_texts.add(text)
    return placeholder_texts
