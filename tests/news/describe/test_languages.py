"""Tests that events and stories are described in English where they can be. Texts are invented."""

from types import SimpleNamespace

from escr_jax.config import NewsConfig
from escr_jax.corpus import Document, Mention
from escr_jax.news.describe.coverage import Source, coverage
from escr_jax.news.describe.people import event_people
from escr_jax.news.describe.stories import story_title
from escr_jax.news.describe.titles import event_title
from escr_jax.news.describe.votes import Voter

AT = (0, 4)
REPORTS = [
    ("es", "Incendio destruye almacén en Orsa", "policía"),
    ("es", "Incendio arrasa almacén de Orsa", "policía"),
    ("hi", "गोदाम में आग लगी", "पुलिस"),
    ("en", "Fire destroys grain store", "police"),
]


def voters(reports):
    def claims(value):
        return [SimpleNamespace(value=value, weight=1.0, mention=AT)]

    sure = {"mentions": [AT], "main": 1.0, "is_main": True, "certainty": 1.0}
    return [
        Voter(
            SimpleNamespace(titles=claims(title), actors=claims(actor), **sure),
            n,
            None,
            {AT: n},
            code,
        )
        for n, (code, title, actor) in enumerate(reports)
    ]


def test_an_event_is_described_in_one_language():
    for reports, titles, actor in (
        (REPORTS, REPORTS[3:], "police"),
        (REPORTS[:3], REPORTS[:2], "policía"),
    ):
        assert event_title(voters(reports), NewsConfig())[0] in [title for _, title, _ in titles]
        assert list(event_people(voters(reports), lambda r: r.actors, NewsConfig())) == [actor]


def test_the_label_and_sentence_are_english():
    sources = [
        Source(Document(n, text, language=code), n, n) for n, (code, text, _) in enumerate(REPORTS)
    ]
    mentions = [
        Mention(n, 0, text.index(" "), text.split()[0], sentence_span=(0, len(text)))
        for n, (_, text, _) in enumerate(REPORTS)
    ]
    cells, first, shown = coverage(mentions, sources)
    assert (cells["label"], cells["documents"], first, shown) == ("Fire", 4, 0, 3)


def test_a_story_has_an_english_title():
    documents = [Document(title, "", title=title, language=code) for code, title, _ in REPORTS]
    assert story_title(documents, REPORTS[0][1]) == "Fire destroys grain store"
    assert story_title(documents[:3], None).startswith("Incendio")
