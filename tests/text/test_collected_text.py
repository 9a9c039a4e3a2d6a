"""These tests cover the debris that news collectors leave in a text. All texts are invented."""

import lemminflect
import pytest

import escr_jax
from escr_jax.corpus import Document
from escr_jax.text.language import foreign_language
from escr_jax.text.lemmas import lemma, word_classes
from escr_jax.text.placeholders import placeholders
from escr_jax.text.sentences import split_sentences


def test_no_mention_is_inside_markup(fast):
    text = 'A bus overturned. <a href="https://example.org/crash-kills-two">Map</a> [+212 chars]'
    assert [event.label for event in fast.predict(text).clusters] == ["overturned"]


@pytest.mark.parametrize("mark", ["\u00ad", "\u200b", "\u2060", "&shy;"])
def test_soft_hyphens_change_nothing_but_the_offsets(mark, fast):
    pattern = "A gas main ex|plod|ed in Tes|sick on Mon|day, and ten peo|ple were in|jured."
    clean, text = pattern.replace("|", ""), pattern.replace("|", mark)
    results = [fast.predict({"text": version, "date": "2024-03-05"}) for version in (clean, text)]
    facts = [
        [(e.label, e.title, e.date, e.place, [f.text for f in e.figures]) for e in r.events]
        for r in results
    ]
    assert sorted(facts[0]) == sorted(facts[1])
    (event,) = results[1].events
    assert text[event.mentions[0].start : event.mentions[0].end] == f"ex{mark}plod{mark}ed"
    assert (event.date, event.figures[0].value) == ("2024-03-04", 10)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("The blast hit at 10 p.m. EST on Monday.", 1),
        ("It began at 9 a.m. Tuesday and ended at 3 P.M. (0300 GMT) in Kelm.", 1),
        ("It began at 9 a.m. New York time, and at 4 p.m. Jan. 5 it ended.", 1),
        ("The blast hit at 10 p.m. Police closed the road.", 2),
    ],
)
def test_a_time_does_not_end_a_sentence(text, sentences):
    assert len(split_sentences(text)) == sentences


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("La police a arrêté un suspect. Il sera jugé en mars.", "fr"),
        ("Die Bank hat den Manager entlassen. Er will nun klagen.", "de"),
        ("Die Polizei hat einen Mann festgenommen. Er war fast blind. Das Kind fand man.", "de"),
        ("La policía detuvo a dos hombres. El motor del auto era robado.", "es"),
        ("Los Angeles, San Diego, Las Vegas brace for El Nino", None),
        ("KASLO CORP 1ST QTR JAN 31 NET", None),
    ],
)
def test_short_texts_in_other_languages(text, language):
    assert foreign_language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        *("[Removed]", "N/A", "null", "ONLY AVAILABLE IN PAID PLANS", "403 Forbidden"),
        *("No content available.", "This article has been removed.", "Subscribe to continue"),
        *("Please enable JavaScript to view this page.", "Content not available", "[deleted]"),
        "Access Denied\nYou don't have permission to access this server.",
    ],
)
def test_placeholders_are_skipped(text, fast):
    result = fast.predict([text, "A fire destroyed a mill in Kelm."])
    assert [(s.doc, s.reason) for s in result.skipped] == [(0, "a placeholder, and no article")]


def test_one_text_under_unrelated_titles_is_a_placeholder_and_a_brief_is_none():
    titles = ("Mill burns in Kelm", "Fire guts Kelm mill", "Kelm loses its mill")
    texts = ["Our team stopped the feed.", "A fire destroyed a mill in Kelm."]
    documents = [Document(n, text, title=title) for n, title in enumerate(titles) for text in texts]
    reports = ("The mayor was removed.", "Error caused crash, police say.", "Ten are missing.")
    assert placeholders([*documents, *(Document(0, text) for text in reports)]) == {texts[0]}


def test_the_lemmas_are_the_librarys():
    for word in ("shooting", "shot", "Attacks", "was", "another", "quickly", "Kelm", "children"):
        readings = lemminflect.getAllLemmas(word.lower())
        assert word_classes(word) == set(readings)
        assert lemma(word) == (readings.get("VERB") or readings.get("NOUN") or [word.lower()])[0]


def test_a_broken_spacy_does_no_harm(python, tmp_path):
    (tmp_path / "spacy.py").write_text("raise ValueError('numpy.dtype size changed')")
    program = "from escr_jax.text.lemmas import lemma; print(lemma('sank'))"
    assert python("-c", program, PYTHONPATH=str(tmp_path)).stdout == "sink\n"


def test_the_negation_of_a_contraction_is_on_its_ending():
    text = "Police couldn't find the driver."
    roles = escr_jax.load("roles").tag(text)
    negations = {
        text[a:b] for predicate in roles for role, a, b in predicate.arguments if role == "ARGM-NEG"
    }
    assert negations == {"n't"}
