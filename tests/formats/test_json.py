"""JSON, and the responses of services. All the articles are invented."""

import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escr_jax import InputError
from escr_jax.corpus import Skipped
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_into
from escr_jax.formats.inputs.staging import open_staging
from escr_jax.formats.records import json_lines, parse_records
from tests.formats.news import FIRE, ROWS, rows_of
from tests.stages import python_documents

STRINGS = st.lists(st.sampled_from([*'a "\\\n,]é😢\0', "NaN", "\ud83d"])).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | STRINGS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(STRINGS, inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(VALUES, max_size=3), st.integers(1, 30), st.sampled_from([None, 1]))
def test_records_are_those_of_the_standard_library_wherever_a_line_is_cut(values, size, indent):
    records = [{"value": value} for value in values]
    texts = [json.dumps(record, indent=indent) for record in records]
    for text in ("\n".join(texts), f"[{','.join(texts)}]"):
        lines = text.splitlines(keepends=True)
        chunks = [line[n : n + size] for line in lines for n in range(0, len(line), size)]
        assert [record.fields for record in parse_records(chunks, "a")] == records


def test_nan_is_a_missing_value(read):
    (document,) = read("a.json", '{"title": NaN, "text": "NaN", "n": -Infinity}').documents
    assert (document.title, document.text) == (None, "NaN")


@pytest.mark.parametrize(
    "second", ['{"text": "b"', '{"text": "b', '{"text": "b",}', "{'text': 1}", '{"text": 1 2}', "]"]
)
@pytest.mark.parametrize("rest", ["", "\n", '\n{"text": "c"}\n'])
def test_broken_json_is_refused_with_its_line(second, rest, read):
    with pytest.raises(InputError, match=r"a\.jsonl, line 2: broken JSON"):
        read("a.jsonl", f'{{"text": "a"}}\n{second}{rest}')


@pytest.mark.parametrize("key", ["comments", "reactions"])
@pytest.mark.parametrize("first", [{}, {"text": None}, {"title": "Gone"}])
def test_comments_do_not_replace_the_articles(first, key, read):
    records = [fields | {key: [{"text": "How sad."}]} for fields in ({"id": 9} | first, *ROWS)]
    for corpus in (
        read("a.jsonl", json_lines(records)),
        read("a.json", json.dumps(records)),
        python_documents(records, Reading()),
    ):
        assert (rows_of(corpus), corpus.skipped) == (ROWS, (Skipped(9, "empty text"),))


@pytest.mark.parametrize("more", [{}, {"query": {"text": "fire"}}])
@pytest.mark.parametrize("empty_page", [0, 1, 2])
def test_pages_of_responses_with_an_empty_one(empty_page, more, read):
    pages = [ROWS[:1], ROWS[1:]]
    pages.insert(empty_page, [])
    corpus = read("a.jsonl", json_lines(more | {"articles": rows} for rows in pages))
    assert (rows_of(corpus), corpus.skipped) == (ROWS, ())


@pytest.mark.parametrize("lead", [{"lead_paragraph": FIRE}, {"lead_paragraph": ""}, {}])
def test_the_search_and_the_archive_of_the_new_york_times(lead, read):
    article = lead | {
        "abstract": "In short." if any(lead.values()) else FIRE,
        "web_url": "https://herald.example/mill",
        "snippet": "In short.",
        "source": "Kelm Herald",
        "multimedia": [{"caption": "The mill.", "url": "a.jpg"}],
        "headline": {"main": "Mill burns", "kicker": None, "print_headline": "A Mill Is Lost"},
        "keywords": [{"name": "subject", "value": "Fires", "rank": 1}],
        "pub_date": "2024-03-05T09:00:00+0000",
        "document_type": "article",
        "byline": {"original": "By Ilse Maran", "person": [{"firstname": "Ilse"}]},
        "_id": "nyt://article/1",
    }
    response = {"status": "OK", "response": {"docs": [article], "meta": {"hits": 1}}}
    for saved in (response, [response], [article]):
        corpus = read("a.json", json.dumps(saved))
        assert rows_of(corpus) == ROWS[:1]
        assert [(d.id, d.url) for d in corpus.documents] == [(article["_id"], article["web_url"])]


def test_the_top_stories_of_the_new_york_times(read):
    article = {"title": "Mill burns", "abstract": FIRE, "url": "https://www.herald.example/mill"}
    article |= {"updated_date": "2024-03-07T10:00:00-05:00", "published_date": "2024-03-05"}
    response = {"status": "OK", "section": "World", "results": [article]}
    assert rows_of(read("a.json", json.dumps(response))) == [ROWS[0] | {"source": "herald.example"}]


def test_a_response_is_not_held_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("escr_jax.formats.inputs.responses._SAMPLED_ITEMS", 10)
    articles = [{"text": f"{n} {'Flood ' * 7000}"} for n in range(700)]
    (path := tmp_path / "a.json").write_text(json.dumps({"response": {"docs": articles}}))
    with open_staging() as staged:
        tracemalloc.start()
        try:
            read_into(staged, path, Reading())
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        assert len(staged) == len(articles)
    assert peak < path.stat().st_size / 2
