"""Facts from mentions that are linked by hand, so that no model decides. All texts are invented."""

import re
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from escr_jax.corpus import Corpus, Document, Linked, Mention
from escr_jax.formats.inputs.reading import piled_corpus
from escr_jax.grouping import numbered
from escr_jax.news.pipeline import describe_linked
from escr_jax.text.sentences import locate, split_sentences, with_sentence


def described(*reports):
    """Each report is (day of March 2024, outlet, text). [word] is of event 0, and [word|x] of x."""
    documents, mentions, labels = [], [], []
    for n, (day, source, marked) in enumerate(reports):
        text, own = "", []
        for plain, word, label in re.findall(r"([^[]*)(?:\[([^]|]+)\|?(\w*)\])?", marked):
            text += plain + word
            if word:
                own.append(Mention(n, len(text) - len(word), len(text), word))
                labels.append(label)
        sentences = split_sentences(text, own)
        mentions += [with_sentence(m, sentences[locate(sentences, m)[0]]) for m in own]
        documents.append(Document(n, text, date=day and date(2024, 3, day), source=source))
    linked = Linked(mentions, numbered(labels), np.zeros(len(documents), int))
    with (
        piled_corpus(Corpus(tuple(documents))) as pile,
        describe_linked(pile, lambda _: linked) as events,
    ):
        return events.whole()


FERRY = [
    (7, "Orsa Courier", "Mayor Ines Roe will speak in Bergen on Friday. She mourns the [sinking]."),
    (5, "Elvan Post", "A car ferry [sank] off Lisbon on Monday, [killing|k] four people."),
    (6, "Kelm Herald", "The ferry [sank] off Lisbon on Monday night. The death toll rose to 11."),
    (7, "elvan post", "Police on Thursday held the captain of the ferry that [sank] on March 4."),
]


@pytest.fixture(scope="module")
def ferry():
    return described(*FERRY).clusters[0]


def test_the_reports_vote(ferry):
    assert (
        ferry.title.endswith("ferry sank off Lisbon") or "sank off Lisbon, killing" in ferry.title
    )
    assert (ferry.date, ferry.place, ferry.country) == ("2024-03-04", "Lisbon", "Portugal")
    assert (round(ferry.latitude), round(ferry.longitude)) == (39, -9)
    assert ferry.actors == ("ferry",)
    assert ferry.source_names == ("Elvan Post", "Kelm Herald", "Orsa Courier")
    assert ferry.first_report == 1
    assert "ferry sank off Lisbon" in ferry.sentence


def test_a_rising_toll_shows_with_its_sources(ferry):
    assert [(f.kind, f.value, f.source, f.date.day) for f in ferry.figures] == [
        ("dead", 4, "Elvan Post", 5),
        ("dead", 11, "Kelm Herald", 6),
    ]


def test_each_fact_leads_to_its_mentions(ferry):
    def documents(positions):
        return {ferry.mentions[n].doc for n in positions}

    assert documents(ferry.evidence.date) == {1, 2, 3}
    assert documents(ferry.evidence.place) == {1, 2}
    assert documents(ferry.evidence.title) < {1, 2}
    assert [ferry.mentions[f.mention].doc for f in ferry.figures] == [1, 2]


def test_the_order_of_the_reports_changes_nothing(ferry):
    other = described(*reversed(FERRY)).clusters[0]
    for fact in ("key", "title", "date", "place", "actors", "sentence"):
        assert getattr(other, fact) == getattr(ferry, fact)


@pytest.mark.parametrize(
    ("day", "text", "when"),
    [
        (5, "The mill [closed] last month.", "2024-02"),
        (5, "The mill [closed] in 1998.", "1998"),
        (5, "The mill [closed].", None),
        (None, "The mill [closed] on Monday.", None),
        (5, "The mill has [closed], its owner said on Monday after he met staff.", None),
    ],
)
def test_a_date_is_no_finer_than_the_words(day, text, when):
    assert described((day, None, text)).clusters[0].date == when


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Police [arrested] Ian Vask on Monday, a spokesman said.", "Police arrested Ian Vask"),
        ("Ian Vask, who is 44, [resigned] as mayor of Kelm.", "Ian Vask resigned as mayor of Kelm"),
        ("A fire that [began] in a shed burned three barns.", "A fire began in a shed"),
        ("A fire that began in a shed [burned] three barns.", "A fire burned three barns"),
        ("Unions opposed Halden Foods' [takeover] of Linnet.", "Halden Foods' takeover of Linnet"),
    ],
)
def test_a_title_is_the_mentions_clause(text, title):
    assert described((5, None, text)).clusters[0].title == title


@pytest.mark.parametrize(
    ("text", "place", "country"),
    [
        ("A bank was [robbed] in Paris.", "Paris", "France"),
        ("A bank was [robbed] in Paris, Texas.", "Paris", "United States"),
        ("A bank was [robbed] in Tessick.", "Tessick", None),
        ("The bill [failed] in Congress.", None, None),
    ],
)
def test_places(text, place, country):
    event = described((5, None, text)).clusters[0]
    assert (event.place, event.country) == (place, country)


def test_a_row_for_each_event():
    row = described(*FERRY).event_records()[0]
    assert (row["dead"], row["injured"], row["first_source"]) == (11, None, "Elvan Post")
    assert row["figures"] == "4 dead (Elvan Post, 2024-03-05); 11 dead (Kelm Herald, 2024-03-06)"


WORDS = """a The of in on , . " ' ( - 's that who and said was killed killing 12 $ Monday May 1998
last Kelm Paris Texas U.S. fire toll to 😀 İ ²"""


@given(st.lists(st.sampled_from(WORDS.split()), max_size=40), st.integers(0, 40))
def test_any_words_give_a_title_of_their_own(words, at):
    text = " ".join([*words[:at], "[sank]", *words[at:]])
    title = described((5, None, text)).clusters[0].title
    assert "sank" in title.lower()
    assert len(title) <= 90
    assert set(re.findall(r"\w+", title.lower())) <= set(re.findall(r"\w+", text.lower()))
