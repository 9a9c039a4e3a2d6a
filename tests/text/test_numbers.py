import pytest

from escr_jax.text.numbers import count_at, sums_of_money


@pytest.mark.parametrize(
    ("marked", "value"),
    [
        ("killing at least ^12 and injuring forty-two", 12),
        ("killing at least 12 and injuring ^forty-two", 42),
        ("Some 1,^200 people", 1200),
        ("^two dozen pickets", 24),
        ("half a ^dozen were hurt", 6),
        ("a ^dozen", 12),
        ("^two hundred and ten miners", 210),
        ("^three thousand four hundred", 3400),
        ("^1.5 million people", 1_500_000),
        ("^3 lakh people", 300_000),
        ("^2,50,000 people", 250_000),
        ("^five and six others", 5),
        ("30 to ^40 people", 30),
        ("between 30 and ^40 people", 30),
        ("the toll rose from 4 to ^9", 9),
        ("4 soldiers and ^11 others", 11),
        ("^Dozens were hurt", 24),
        ("tens of ^thousands", 20_000),
        ("^NO ONE WAS HURT", 0),
        ("a ^nurse", None),
    ],
)
def test_the_count_at_a_word(marked, value):
    amount = count_at(marked.replace("^", ""), marked.index("^"))
    assert (amount and amount.value) == value


def test_sums_of_money():
    found = sums_of_money("It paid $1.5 billion, or €3m a share.")
    assert [(currency, amount.value) for currency, amount in found] == [
        ("dollars", 1_500_000_000),
        ("euros", 3_000_000),
    ]


@pytest.mark.parametrize(
    ("sentence", "word", "people"),
    [
        ("A 17-year-old was killed.", "17", 1),
        ("The victim, 42 years old, died.", "42", 1),
        ("A six-month-old girl died.", "six", 1),
        ("Two 17-year-olds were killed.", "Two", 2),
        ("Two 17-year-olds were killed.", "17", None),
    ],
)
def test_an_age_is_no_number_of_people(sentence, word, people):
    amount = count_at(sentence, sentence.index(word))
    assert (amount and amount.value) == people
