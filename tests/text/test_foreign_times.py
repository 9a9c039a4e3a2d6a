"""The sentences are invented. A star stands before the word that the reader has tagged."""

from datetime import date

import pytest

from escr_jax.text.foreign_times import find_foreign_times, foreign_period_at

TODAY = date(2023, 5, 11)  # a Thursday


def days(language, marked, tense="past", glosses=None):
    sentence, offset = marked.replace("*", ""), marked.index("*")
    period = foreign_period_at(sentence, offset, language, glosses or {}, TODAY, tense)
    return period and f"{period.first} {period.last}"


@pytest.mark.parametrize(
    ("language", "marked", "day"),
    [
        ("es", "Ardió el martes por la *noche.", "2023-05-09"),
        ("es", "Ardió la *mañana del martes.", "2023-05-09"),
        ("es", "Ardió esta *mañana.", "2023-05-11"),
        ("es", "Ardió el jueves *pasado.", "2023-05-04"),
        ("es", "Ardió el 3 de mayo de *2021.", "2021-05-03"),
        ("es", "Ardió hace dos *días.", "2023-05-09"),
        ("pt", "Ardeu na *segunda-feira.", "2023-05-08"),
        ("pt", "Ardeu na *segunda.", "2023-05-08"),
        ("fr", "Il a brûlé le 1er *mai.", "2023-05-01"),
        ("fr", "Il a brûlé il y a sept *jours.", "2023-05-04"),
        ("de", "Es brannte gestern *Abend.", "2023-05-10"),
        ("de", "Es brannte heute *Morgen.", "2023-05-11"),
        ("de", "Es brannte am 3. *Mai.", "2023-05-03"),
        ("de", "Es brannte am *Montagabend.", "2023-05-08"),
        ("ru", "Склад сгорел в *среду.", "2023-05-10"),
        ("ru", "Склад сгорел 23 апреля 2021 *года.", "2021-04-23"),
        ("ar", "احترق يوم الثلاثاء *الماضي", "2023-05-09"),
        ("ar", "احترق في ٢٣ *نيسان", "2023-04-23"),
        ("ar", "احترق في الثامن من *أبريل", "2023-04-08"),
        ("hi", "सोमवार *रात आग लगी", "2023-05-08"),
        ("it", "È bruciato *ieri.", "2023-05-10"),
    ],
)
def test_a_day_is_read(language, marked, day):
    assert days(language, marked) == f"{day} {day}"


def test_longer_periods_are_read():
    assert days("fr", "la semaine *dernière") == "2023-04-30 2023-05-07"
    assert days("es", "Murieron 3 en *marzo.") == "2023-03-01 2023-03-31"
    assert days("ru", "в июне прошлого *года") == "2022-06-01 2022-06-30"
    assert days("hi", "*२००९ में") == "2009-01-01 2009-12-31"


def test_the_tense_decides_a_word_with_two_meanings():
    assert days("hi", "*कल") == "2023-05-10 2023-05-10"
    assert days("hi", "*कल", "future") == days("es", "*mañana", "future") == "2023-05-12 2023-05-12"
    assert days("hi", "*कल", None) is None
    assert days("es", "Ardió por la *mañana.") is None


def test_glosses_supply_the_words_that_the_libraries_lack():
    assert days("de", "am *Wochenende") is None
    assert days("de", "am *Wochenende", glosses={"Wochenende": "weekend"}) == (
        "2023-05-06 2023-05-07"
    )


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("es", "Cayó al *mar."),
        ("es", "el 45 de *mayo"),
        ("es", "el 30 de *febrero"),
        ("es", "El martes, *luego"),
        ("pt", "a segunda *vez"),
        ("de", "*2000 €"),
        ("zz", "*martes"),
        ("es", "*"),
    ],
)
def test_other_words_give_no_day(language, marked):
    assert days(language, marked) is None


def test_a_phrase_has_its_offsets():
    sentence = "Ardió el 3 de mayo de 2021 en Lugo."
    (phrase,) = find_foreign_times(sentence, "es", {})
    assert sentence[phrase.start : phrase.end] == "3 de mayo de 2021"
