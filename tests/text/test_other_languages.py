"""Tests words, sentences and languages outside English. All texts are invented."""

import unicodedata

import pytest

from escr_jax.corpus import Document
from escr_jax.news.read.cleaning import split_pages
from escr_jax.news.read.judging import title_words
from escr_jax.news.vectors.terms import term_of
from escr_jax.text.duplicates import find_originals
from escr_jax.text.language import paragraph_languages
from escr_jax.text.placeholders import placeholders
from escr_jax.text.shapes import word_case
from escr_jax.text.words import is_word, join_words, split_words

ENGLISH = "A fire destroyed a grain store in Orsa on Monday, and two of the workers were hurt."
SPANISH = "Un incendio destruyó un almacén de granos durante la noche del lunes, según la policía."
HINDI = "सोमवार रात गोदाम में आग लग गई। पुलिस ने दो लोगों को गिरफ्तार किया।"
OTHER_HINDI = "मंगलवार को किसानों ने राजधानी में प्रदर्शन किया। सरकार ने बातचीत का प्रस्ताव दिया।"
RUSSIAN = "Ночью на складе зерна произошёл пожар, пострадали двое рабочих."
ARABIC = "اندلع حريق في مخزن للحبوب ليلة الاثنين وأصيب عاملان بجروح."


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("पुलिस पहुंची।", ("पुलिस", "पहुंची", ".")),
        ("क्\u200dया", ("क्या",)),
        ("\u200fقُتِلَ، حريــق؟\u200e", ("قُتِلَ", ",", "حريق", "?")),
        ("שָׁלוֹם", (unicodedata.normalize("NFC", "שָׁלוֹם"),)),
        (unicodedata.normalize("NFD", "'résumé'"), ("'", "résumé", "'")),
        ("«l’attaque» n'a", ('"', "l", "'", "attaque", '"', "n", "'", "a")),
    ],
)
def test_words(text, forms):
    assert split_words(text, language="und").forms == forms


def test_an_arrow_in_english_is_no_quotation_mark():
    assert split_words("More »").forms == ("More", "»")


@pytest.mark.parametrize("text", ["L'attaque n'a duré qu'un jour.", "¿Quién ganó? ¡Nadie!"])
def test_words_are_joined_as_prose(text):
    assert join_words(split_words(text).forms)[0] == text


def test_a_word_with_vowel_signs_is_a_word():
    assert (is_word("पुलिस"), word_case("पुलिस"), term_of("पुलिस")) == (True, 0, "पुलिस")
    assert not any(map(is_word, ["", "\u093f", "।", "१२"]))


def test_sentences_and_titles_have_their_language():
    (page,) = split_pages([Document(0, f"{HINDI}\n{OTHER_HINDI}\n{ENGLISH}", title="आग")], 120)
    assert [words.language for words in page.sentences] == [*["hi"] * 4, "en"]
    assert page.document.language == title_words(page.document).language == "hi"


def test_a_french_question_does_not_look_tokenised():
    text = "Le feu a détruit un entrepôt pendant la nuit. Qui va payer les dégâts ?"
    assert len(split_pages([Document(0, text)], 120)[0].sentences) == 2


def test_short_lines_and_names_go_with_their_document():
    lines = ["Foto: Juan de la Cruz", "María López, José García, Ana Ruiz, Luis Peña, Eva Núñez"]
    assert paragraph_languages([ENGLISH, *lines, ENGLISH]) == ["en"] * 4
    assert paragraph_languages([SPANISH, "Read more", SPANISH]) == ["es"] * 3


@pytest.mark.parametrize(
    ("paragraph", "language"),
    [(SPANISH, "es"), (SPANISH.upper(), "es"), (RUSSIAN, "ru"), (ARABIC, "ar"), (HINDI, "hi")],
)
def test_a_paragraph_that_clearly_differs(paragraph, language):
    assert paragraph_languages([ENGLISH, paragraph, ENGLISH]) == ["en", language, "en"]


def test_only_copies_are_copies():
    texts = [HINDI, OTHER_HINDI, RUSSIAN, ARABIC, f"\u200f{ARABIC}"]
    documents = [Document(n, text) for n, text in enumerate(texts)]
    assert find_originals(documents).tolist() == [0, 1, 2, 3, 3]


def test_a_text_under_related_titles_is_no_placeholder():
    def under(*titles):
        return placeholders([Document(title, HINDI, title=title) for title in titles])

    assert not under("गोदाम जला", "पुलिस की कार्रवाई", "दो गिरफ्तार")
    assert under("चुनाव परिणाम", "बारिश जारी", "शेयर बाजार") == {HINDI}
