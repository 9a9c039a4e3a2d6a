import re
from datetime import date

from escr_jax.corpus import Document
from escr_jax.text.duplicates import find_originals

STORY = " ".join(f"word{n}" for n in range(200))


def test_edited_and_shortened_copies_go_to_the_longest():
    texts = [STORY[:500], STORY.replace("word90 ", ""), STORY, " ".join(STORY.split()[::-1])]
    assert find_originals([Document(n, t) for n, t in enumerate(texts)]).tolist() == [2, 2, 2, 3]


def test_the_same_words_months_later_are_no_copy():
    days = [date(2024, 1, 2), date(2024, 1, 1), date(2024, 6, 1), date(2024, 6, 2)]
    documents = [Document(n, STORY, date=day) for n, day in enumerate(days)]
    assert find_originals(documents, 45).tolist() == [1, 1, 2, 2]


def test_an_update_is_a_copy_and_another_days_notice_is_not():
    words = re.sub(r"\d", lambda digit: "abcdefghij"[int(digit[0])], STORY)
    texts = [f"{words} {figures}" for figures in ("450 12 31 end", "450 12 38", "800 17 31")]
    assert find_originals([Document(n, t) for n, t in enumerate(texts)]).tolist() == [0, 0, 2]
