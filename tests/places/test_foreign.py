import pytest

from escr_jax.places.foreign import english_name, places_called
from escr_jax.places.foreign_articles import meanings_in_article
from escr_jax.places.spelling import spelling
from escr_jax.text.sounds import skeleton, sounds_of


def in_article(language, *names):
    return meanings_in_article({spelling(name): name for name in names}, language)


@pytest.mark.parametrize(
    ("name", "language", "english", "country"),
    [
        ("Londres", "es", "London", "GB"),
        ("Estados Unidos", "es", "United States", "US"),
        ("EE. UU.", "es", "United States", "US"),
        ("Bavière", "fr", "Bavaria", "DE"),
        ("Neuseelands", "de", "New Zealand", "NZ"),
        ("Москве", "ru", "Moscow", "RU"),
        ("Северной Каролине", "ru", "North Carolina", "US"),
        ("США", "ru", "United States", "US"),
        ("ببغداد", "ar", "Baghdad", "IQ"),
        ("للصين", "ar", "China", "CN"),
        ("मुंबई", "hi", "Mumbai", "IN"),
        ("東京", "ja", "Tokyo", "JP"),
    ],
)
def test_a_usual_foreign_name_counts_as_the_place_s_own(name, language, english, country):
    usual = [match.place for match in places_called(name, language) if not match.is_other]
    assert (english, country) in {(place.name, place.country_code) for place in usual}


@pytest.mark.parametrize(
    ("name", "language", "english"),
    [
        ("provincia de Salta", "es", "Salta"),
        ("Тюменской области", "ru", "Tyumen"),
        ("محافظة البصرة", "ar", "Basra"),
        ("पुणे जिला", "hi", "Pune"),
        ("هوانكافيليكا", "ar", "Huancavelica"),
        ("लैनिडलोस", "hi", "Llanidloes"),
    ],
)
def test_a_name_is_found_by_its_sound_and_among_other_words(name, language, english):
    assert english in places_called(name, language)[0].place.name


def test_a_name_in_another_script_means_all_the_namesakes():
    assert {"AU", "GB"} <= {match.place.country_code for match in places_called("Перте", "ru")}


@pytest.mark.parametrize("name", ["", "?", "Xqzwrtplk", "щщщжжжкрпт", "\ud800", "a " * 500])
def test_nonsense_means_no_place(name):
    assert places_called(name, "xx") == ()


def test_only_a_listed_name_is_put_into_english():
    assert english_name("Москве", "ru") == "Moscow"
    assert english_name("लैनिडलोस", "hi") is None


def test_the_cases_of_a_name_are_one_name():
    _, first_forms = in_article("ru", "Москва", "Москве", "Казани")
    assert first_forms == {"москва": "москва", "москве": "москва", "казани": "казани"}


def test_a_guess_at_a_small_town_needs_its_country_named():
    alone, _ = in_article("es", "pueblo de Dolgelau")
    borne_out, _ = in_article("es", "pueblo de Dolgelau", "Wales")
    assert alone["pueblo de dolgelau"] == ()
    assert [place.name for place, _ in borne_out["pueblo de dolgelau"]] == ["Dolgellau"]


def test_transcriptions_share_a_skeleton():
    sounds = sounds_of(["Chelyabinsk", "Tcheliabinsk", "Челябинск", "चेल्याबिंस्क"])
    assert len(set(map(skeleton, sounds))) == 1


def test_spelling_keeps_the_vowels_of_devanagari_but_not_its_optional_dot():
    assert spelling("पुणे") != spelling("पाणी")
    assert spelling("ग़ाज़ा") == spelling("गाजा")


def test_a_town_that_only_sounds_alike_is_no_candidate_outside_the_articles_countries():
    meanings, _ = in_article("fr", "Yahukimo", "Jakarta")
    assert "Jacmel" not in {place.name for place, _ in meanings["yahukimo"]}
