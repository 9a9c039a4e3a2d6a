"""Tests what becomes of text in languages that a model does not read. All texts are invented."""

import sqlite3
from contextlib import closing

import pytest

from escr_jax.cli import predict
from escr_jax.corpus import Document, Mention
from escr_jax.news.read.cleaning import in_readable_languages, split_pages
from escr_jax.news.read.unread import Unread, characters_by_language, skip_reason
from escr_jax.text.language import UNSPACED

ENGLISH = "A fire destroyed a grain store in Orsa on Monday, and two of the workers were hurt."
SPANISH = "Un incendio destruyó un almacén durante la noche. La policía detuvo a dos hombres."
UNSPACED_TEXTS = [
    "周一夜间一场大火烧毁了一座粮仓，两名工人受伤。",
    "月曜日の夜、穀物倉庫で火事があり、二人がけがをした。",
    "เกิดเหตุไฟไหม้โกดังข้าวเมื่อคืนวันจันทร์",
    "གཟའ་ཟླ་བའི་མཚན་མོར་འབྲུ་མཛོད་ལ་མེ་ཤོར་བ་རེད།",
]


def readable(document, can_read="en".__eq__):
    return in_readable_languages(split_pages([document], 120), can_read)[0]


@pytest.mark.parametrize("flags", [[], ["--keep_furniture"]])
def test_one_warning_counts_all_that_was_left_unread(jsonl, tmp_path, capsys, flags):
    rows = [
        {"id": "mixed", "text": f"{ENGLISH}\n{SPANISH}", "language": "Klingon"},
        {"id": "whole", "text": SPANISH, "language": "en"},
    ]
    store = tmp_path / "news.db"
    assert predict.main([f"--input={jsonl('in.jsonl', *rows)}", f"--store={store}", *flags]) == 0
    (warning,) = (line for line in capsys.readouterr().err.splitlines() if "Left unread" in line)
    assert "(es): 1 whole article and 1 paragraph of other articles, 66.1%" in warning
    assert "--model=multilingual" in warning
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("SELECT id, language FROM documents").fetchall() == [("mixed", "en")]


def test_the_english_of_a_mostly_foreign_article_is_read(fast):
    text = f"{SPANISH}\n{SPANISH}\n{ENGLISH}"
    result = fast.predict(
        [{"id": 1, "title": "Arde un almacén de granos en la noche del lunes", "text": text}]
    )
    (document,) = result.documents
    assert (document.language, document.passed_over) == ("en", ((0, text.index(ENGLISH) - 1),))
    assert [story.title for story in result.stories] == [ENGLISH]
    assert result.events
    assert all(event.title.rstrip(".") in ENGLISH for event in result.events)


def test_a_paragraph_with_a_given_mention_stays():
    mention = Mention(0, 3, 11, "incendio")
    page, unread = readable(Document(0, f"{SPANISH}\n{ENGLISH}\n{SPANISH}", (mention,)))
    assert [words.language for words in page.sentences] == ["es", "es", "en"]
    assert len(unread) == 1


@pytest.mark.parametrize("text", UNSPACED_TEXTS)
def test_no_model_is_advised_for_a_script_without_spaces(text, caplog):
    document = Document(0, f"{SPANISH}\n{text}\n{SPANISH}")
    page, unread = readable(document, lambda language: language not in UNSPACED)
    assert page.document.text.split() == 2 * SPANISH.split()
    Unread(0, 1, characters_by_language(unread), len(document.text)).warn()
    for message in (skip_reason(unread), caplog.text):
        assert "without spaces" in message
        assert "multilingual" not in message
