"""Furniture and markup give no events and join no stories. All texts are invented."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escr_jax.cli import predict
from escr_jax.news.read.markup import blanked, markup_spans

FERRY = [
    "A ferry sank off Port Elvan on Monday, and the coastguard rescued 80 passengers.",
    "Eighty passengers were rescued after a ferry sank near Port Elvan on Monday.",
]
UNRELATED = [
    "Halden Foods bought Brightwell Dairies for $310 million.",
    "Nurses in Kelm went on strike over night shifts.",
    "A wildfire burned 400 hectares of pine forest near Tessick.",
    "The novelist Ilse Maran won the Orsa Prize for her third book.",
    "Astronomers discovered a comet beyond Neptune.",
]
COOKIES = [
    "We use cookies to improve your experience. By continuing to browse, you accept our policy.",
    "This site stores cookies on your device. Click Accept to agree, or manage your preferences.",
    "Our partners collect data through cookies to personalise ads. You may withdraw consent.",
]


def assert_only_the_ferry_is_shared(result):
    shared = [{m.doc for m in c.mentions} for c in result.clusters if c.documents > 1]
    assert shared
    assert all(documents == {0, 1} for documents in shared)
    assert [story.documents for story in result.stories] == [2, 1, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("footer", "source"),
    [
        ("\nSign up for our newsletter. Copyright 2024. All rights reserved.", None),
        (" Sign up for our newsletter to get the news. Copyright 2024. All rights reserved.", None),
        ("\n\nAlso read: Mayor of Brenna resigns after bribery scandal", None),
        (" Also read: Mayor of Brenna resigns after bribery scandal", None),
        ("\n\nThe Post was founded by two printers in 1887 and won the Maran Medal twice.", "Post"),
    ],
)
def test_a_footer_gives_no_event_and_joins_no_story(fast, footer, source):
    texts = [text + footer * (n < 6) for n, text in enumerate(FERRY + UNRELATED)]
    result = fast.predict([{"text": text, "source": source} for text in texts])
    assert_only_the_ferry_is_shared(result)
    cut = [[d.text[start:end] for start, end in d.passed_over] for d in result.documents]
    assert cut == [[footer.strip()]] * 6 + [[]]


def test_cookie_notices_as_whole_texts_are_skipped(fast):
    result = fast.predict(FERRY + UNRELATED + COOKIES)
    assert_only_the_ferry_is_shared(result)
    assert [(s.doc, "furniture" in s.reason) for s in result.skipped] == [
        (n, True) for n in (7, 8, 9)
    ]
    assert fast.predict(COOKIES).documents == ()
    assert len(fast.predict(COOKIES, keep_furniture=True).documents) == 3


@pytest.mark.parametrize(
    "text",
    [
        "The regulator fined Zorbex on Monday for setting cookies without consent.",
        "A court in Brenna fined Ilse Maran on June 4, 2023.",
        "ZORBEX FINED OVER LATE ACCOUNTS",
    ],
)
def test_news_that_looks_like_furniture_is_read(fast, text):
    assert [document.passed_over for document in fast.predict([text]).documents] == [()]


def test_a_wire_story_in_many_outlets_is_no_furniture(fast):
    wire = "\n".join(
        [*FERRY, "The captain was arrested on the quay.", "Divers searched the wreck."]
    )
    records = [
        {"text": f"{wire}\nCopyright 2024 The {name} Post.", "source": name, "id": name}
        for name in ("Elvan", "Kelm", "Orsa", "Tessick", "Brenna", "Halden")
    ]
    result = fast.predict(records)
    assert all(d.passed_over == ((len(wire) + 1, len(d.text)),) for d in result.documents)
    (first,) = (d.id for d in result.documents if d.copy_of is None)
    assert {d.copy_of for d in result.documents} == {None, first}


def test_a_given_mention_in_furniture_stays(fast):
    text = '<a href="/crash">Bus</a>\nAlso read: Mayor resigns'
    spans = [(text.index(word), text.index(word) + len(word)) for word in ("crash", "resigns")]
    result = fast.predict({"text": text, "mentions": [{"start": a, "end": b} for a, b in spans]})
    assert sorted((m.start, m.end) for c in result.clusters for m in c.mentions) == spans


def test_markup_gives_no_mention_and_is_counted(jsonl, capsys):
    text = '<p>A <a href="https://a.example/crash-kills-two">ferry</a> <b>sank</b>.</p>'
    assert predict.main([f"--input={jsonl('in.jsonl', {'text': text})}"]) == 0
    out, err = capsys.readouterr()
    (cluster,) = json.loads(out)["clusters"]
    assert cluster["sentence"] == "A ferry sank."
    assert [(m["text"], m["start"]) for m in cluster["mentions"]] == [("sank", text.index("sank"))]
    spans = json.loads(out)["documents"][0]["passed_over"]
    assert [text[start:end] for start, end in spans][-2:] == ["</b>", "</p>"]
    assert f"another language: {sum(end - start for start, end in spans)} characters" in err


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("A<script>kill(1)</script> b<!-- fire --> c<br/>d", "A b c d"),
        ("See [the fire](https://a.example/blast) ![crash](a.png)", "See the fire"),
        (
            "Sen. Ilse Maran Ilse Rut MaranMayor quits Dam bursts MORE (Orsa) left.",
            "Sen. Ilse Maran (Orsa) left.",
        ),
        ("Halden <HLD> and <A Kelm Group> rose, as 2 < 3 > 1.", None),
        ('A <a title="2 > 1"\nhref=x>b</a> <nav>Home <nav>Up</nav> Out</nav> c', "A b c"),
        ("A <!-- b <i>c</i> <a d", "A <!-- b c <a d"),
        ("Maran met Ilse Maran. MORE rain fell.", None),
    ],
)
def test_what_is_markup(text, left):
    assert blanked(text, markup_spans(text)).split() == (left or text).split()


@given(
    st.lists(st.sampled_from(["<p>", "</a>", "<a href=", '"', ">", "a ", "<!--", "-->", "\n", "é"]))
)
def test_blanking_moves_no_character(parts):
    text = "".join(parts)
    bare = blanked(text, markup_spans(text))
    assert all(new == old or new.isspace() for new, old in zip(bare, text, strict=True))
