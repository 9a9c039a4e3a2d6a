import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escr_jax.corpus import Mention
from escr_jax.text.language import foreign_language
from escr_jax.text.lemmas import head, lemma
from escr_jax.text.sentences import has_words, locate, split_sentences
from escr_jax.text.words import split_words

PROSE = [
    "Mr. Okafor said that the U.S. ferry sank at 4.30 p.m. on Friday near Port Elvan.",
    "Two tugs from Tessick reached the wreck within the hour and found no fuel on the water.",
    "Nobody died.",
]


def sentences(text, *more):
    return [text[s.starts[0] : s.ends[-1]] for s in split_sentences(text, *more)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [40, 55, 72, 1000])
def test_wrapping_changes_no_sentence(width, newline):
    text = newline.join(["FERRY SINKS OFF PORT ELVAN", *textwrap.wrap(" ".join(PROSE), width)])
    assert [" ".join(s.split()) for s in sentences(text)] == ["FERRY SINKS OFF PORT ELVAN", *PROSE]


@pytest.mark.parametrize(
    "lines",
    [
        ["Storm nears", "A pier collapsed", "Ferries stay in port"],
        ["The U . S . ferry sank on Friday .", "Mr . Okafor swam ashore ."],
    ],
)
def test_a_line_break_ends_a_sentence(lines):
    assert sentences("\n".join(lines)) == lines


def test_a_first_line_that_lost_its_dateline_runs_on():
    text = (
        "PORT TALKS FAIL\n  Talks on overtime pay at the\n"
        "  Elvan Port Authority broke down on Monday, and the dockers\n"
        "  went back on strike, a spokesman for their union told us.\n"
    )
    assert [words.forms[0] for words in split_sentences(text)] == ["PORT", "Talks"]


def test_initials_end_a_sentence_only_before_a_function_word():
    text = "Orsa asked the U.S. Government for aid. It went to the U.N. The answer was no."
    assert [words.forms[0] for words in split_sentences(text)] == ["Orsa", "It", "The"]


def test_a_web_address_is_no_sentence():
    for url in ("https://news.example/a-b?c=1", "http : / / news . example / ferry - sinks"):
        assert sentences(f"{url}\nA ferry sank .") == ["A ferry sank ."]
        assert not has_words(url)
    assert sentences("www.example.org was hacked on Friday") == [
        "www.example.org was hacked on Friday"
    ]


def test_no_break_falls_inside_a_mention():
    text = "They saw Stop. Now in a cinema."
    assert len(sentences(text)) == 2
    assert sentences(text, [Mention(0, 9, 18, "Stop. Now")]) == [text]


@given(st.text("aB .\n\r\"'!é\ud83d😀\u200b\x1c", max_size=60), st.integers(2, 9), st.data())
def test_every_character_is_in_one_sentence(text, most, data):
    found = split_sentences(text, most=most)
    covered = "".join(text[a:b] for s in found for a, b in zip(s.starts, s.ends, strict=True))
    assert covered.replace(" ", "") == "".join(text.split())
    assert all(0 < len(s.forms) <= most for s in found)
    if places := [i for i, c in enumerate(text) if not c.isspace()]:
        start = data.draw(st.sampled_from(places))
        mention = Mention(0, start, start + 1, text[start])
        split = split_sentences(text, [mention], most)
        s, first, last = locate(split, mention)
        assert split[s].starts[first] <= start < split[s].ends[last - 1]


@pytest.mark.parametrize(
    ("mention", "expected"),
    [
        ("checked in", "check"),
        ("heart attack", "attack"),
        ("opened fire", "open"),
        ("under investigation", "investigation"),
        ("Shooting", "shoot"),
        ("shot", "shoot"),
        ("it", "it"),
    ],
)
def test_head_lemmas(mention, expected):
    forms = split_words(mention).forms
    assert lemma(forms[head(forms)]) == expected


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Flood", None),
        ("Quake hits Aceh, dozens hurt", None),
        ("ZORBEX INC 3RD QTR NET\n Shr 12 cts vs 9 cts\n Revs 5.1 mln vs 4.2 mln", None),
        ("Un incendie a détruit un entrepôt de grains dans la nuit de lundi.", "fr"),
        ("Ein Feuer hat in der Nacht zum Montag ein Lagerhaus zerstört.", "de"),
        ("Un incendio destruyó un almacén de granos durante la noche del lunes.", "es"),
        ("周一夜间一场大火烧毁了一座粮仓。", "zh"),
    ],
)
def test_languages(text, language):
    assert foreign_language(text) == language


def test_a_wire_in_capitals_is_unwrapped_too():
    text = (
        "ORSA, 9 JAN -- THE POLICE SAY THAT A BOMB EXPLODED TODAY OUTSIDE THE MAIN\n"
        "POST OFFICE IN PORT ELVAN, AND THAT TWO CLERKS AND A GUARD WERE TAKEN TO\n"
        "HOSPITAL.\n\n   NOBODY HAS CLAIMED IT."
    )
    assert [words.forms[-2] for words in split_sentences(text)] == ["HOSPITAL", "IT"]
