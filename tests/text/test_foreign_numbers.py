"""The phrases are invented."""

import pytest

from escr_jax.text.foreign_numbers import foreign_count_at, foreign_sums_of_money, word_value


@pytest.mark.parametrize(
    ("language", "phrase", "value"),
    [
        ("es", "1.200 personas", 1200),
        ("es", "1,5 millones de personas", 1_500_000),
        ("es", "ciento treinta y dos mil personas", 132_000),
        ("es", "dos y tres", 2),
        ("pt", "dezesseis pessoas", 16),
        ("fr", "1\u202f200 personnes", 1200),
        ("fr", "quatre-vingt-dix-sept morts", 97),
        ("fr", "soixante et onze morts", 71),
        ("de", "zweihundertdreiundvierzig Tote", 243),
        ("de", "dreitausend Menschen", 3000),
        ("ru", "пятерых человек", 5),
        ("ru", "двое", 2),
        ("ru", "2 тысячи человек", 2000),
        ("ar", "٢٠٠ شخص", 200),
        ("ar", "ثلاثة عشر شخصا", 13),
        ("ar", "وخمسة وعشرين", 25),
        ("ar", "بـ53 ألفا", 53_000),
        ("ar", "ألف وأربعمائة", 1400),
        ("ar", "خمس عشرة امرأة", 15),
        ("hi", "2,00,000 लोग", 200_000),
        ("hi", "दो लाख लोग", 200_000),
        ("zz", "२००", 200),
    ],
)
def test_a_count_is_read(language, phrase, value):
    assert foreign_count_at(phrase, 0, language, {}).value == value


@pytest.mark.parametrize(
    ("phrase", "offset", "glosses", "value"),
    [
        ("nadie", 0, {"nadie": "nobody"}, 0),
        ("decenas de miles", 0, {"decenas": "tens", "miles": "thousands"}, 20_000),
        ("dos docenas", 0, {"docenas": "dozens"}, 24),
        ("de 17 años", 3, {"años": "years"}, 1),
        ("20-30 heridos", 3, {}, 20),
    ],
)
def test_vague_numbers_ages_and_ranges(phrase, offset, glosses, value):
    assert foreign_count_at(phrase, offset, "es", glosses).value == value


def test_a_single_word_has_a_value_only_if_it_is_a_number():
    assert word_value("Dieciséis", "es") == word_value("١٦", "ar") == 16
    assert word_value("enfermera", "es") is word_value("dos", "zz") is None
    assert word_value("9" * 5000, "es") is None


@pytest.mark.parametrize(
    ("language", "phrase", "sums"),
    [
        ("de", "1.200 € und €3,50", [("euros", 1200), ("euros", 3.5)]),
        ("de", "2,5 Mio. €", [("euros", 2_500_000)]),
        ("ru", "$5 млн", [("dollars", 5_000_000)]),
        ("pt", "R$ 300 ou US$ 2 milhões", [("dollars", 2_000_000)]),
        ("es", "$300", []),
    ],
)
def test_money_is_read_rightly_or_not_at_all(language, phrase, sums):
    assert [(name, sum.value) for name, sum in foreign_sums_of_money(phrase, language)] == sums


def test_a_gloss_completes_a_vague_number_and_never_multiplies_a_stated_one():
    glosses = {"Varios": "several", "miles": "thousands", "vecinos": "thousand"}
    assert foreign_count_at("Varios miles marcharon.", 0, "es", glosses).value == 3000
    assert foreign_count_at("150 vecinos marcharon.", 0, "es", glosses).value == 150
