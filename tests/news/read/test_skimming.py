"""Reading less: the skimmer, and the mentions that get no vectors. All texts are invented."""

import json

import numpy as np
import pytest

import escr_jax
from escr_jax.cli import predict, train
from escr_jax.corpus import Document
from escr_jax.formats.model_folder import BUNDLED
from escr_jax.news.read import articles
from escr_jax.news.read.cleaning import split_pages
from escr_jax.news.read.pooling import VIEWS
from escr_jax.news.run import Run

LEAD = "A fire destroyed a warehouse in Leeds on Monday."
MUSINGS = [
    f"People who {habit} often think that {thing} is something everybody should enjoy more."
    for habit in ("read novels", "keep gardens", "like music", "cook daily", "walk far", "sing")
    for thing in ("patience", "good bread", "quiet", "company", "poetry", "sunshine")
]
LATE_NEWS = "On Friday a bomb exploded at a market in Karachi and killed 12 people."
LONG = " ".join([LEAD, *MUSINGS[:30], LATE_NEWS, *MUSINGS[30:]])


def sentences_with_mentions(result):
    return {mention.sentence_span for cluster in result.clusters for mention in cluster.mentions}


def test_a_long_article_is_skimmed_and_its_late_news_is_still_found(fast):
    skimmed, whole = fast.predict([LONG]), fast.predict([LONG], read_all=True)
    assert len(sentences_with_mentions(skimmed)) < 12 < len(sentences_with_mentions(whole))
    for result in (skimmed, whole):
        assert [(e.place, e.dead) for e in result.events if e.kind == "bombing"] == [
            ("Karachi", 12)
        ]


def test_the_lead_a_short_article_and_given_mentions_are_always_read(fast):
    in_lead = sentences_with_mentions(fast.predict([" ".join(MUSINGS)]))
    assert sorted(in_lead)[4][0] == len(" ".join(MUSINGS[:4])) + 1
    assert len(sentences_with_mentions(fast.predict([" ".join(MUSINGS[:12])]))) == 12
    start = LONG.rindex("think")
    given = fast.predict([{"text": LONG, "mentions": [{"start": start, "end": start + 5}]}])
    assert [cluster.label for cluster in given.clusters] == ["think"]


def test_the_command_reads_all_when_told(jsonl, tmp_path):
    def clusters(*flags):
        files = f"--input={jsonl('long.jsonl', {'text': LONG})}", f"--output={tmp_path}/out.json"
        assert predict.main([*files, *flags]) == 0
        return len(json.loads((tmp_path / "out.json").read_text())["clusters"])

    assert clusters() < clusters("--read_all") / 2


@pytest.fixture(scope="module")
def pages(news):
    documents = [Document(row["id"], row["text"], title=row["title"]) for row in news[:8]]
    return split_pages([Document("long", LONG), *documents], 120)


def test_only_mentions_that_can_be_linked_have_vectors(fast, pages):
    (read,) = fast.model.read(pages[:1], Run(read_all=True))
    linked = {
        mention.text for mention, flag in zip(read.mentions, read.linked, strict=True) if flag
    }
    assert {"fire", "exploded", "killed"} <= linked
    assert read.linked.mean() < 0.5
    assert len(read.vectors) == read.has_vector.sum() + len(VIEWS) * read.linked.sum()


def test_an_article_is_read_alike_in_any_company(fast, pages, monkeypatch):
    together = fast.model.read(pages, Run())
    monkeypatch.setattr(articles, "_WORDS_AT_ONCE", 300)
    for one, other in zip(together, fast.model.read(pages[::-1], Run())[::-1], strict=True):
        assert (one.mentions, one.reports) == (other.mentions, other.reports)
        np.testing.assert_array_equal(one.vectors, other.vectors)
        np.testing.assert_array_equal(one.status, other.status)


def test_copies_share_even_the_clusters_that_are_not_linked(fast):
    copies = [{"id": n, "text": LONG, "source": f"Outlet {n}"} for n in range(2)]
    clusters = fast.predict(copies, read_all=True).clusters
    assert {cluster.documents for cluster in clusters} == {2}


def test_a_skimmer_learns_where_the_reader_finds_events(jsonl, tmp_path, refused):
    texts = [" ".join([LEAD, *MUSINGS[:n], LATE_NEWS, *MUSINGS[n:]]) for n in (9, 20, 30)]
    data = jsonl("texts.jsonl", *({"text": text} for text in texts))
    flags = ["--config=skimmer", f"--workdir={tmp_path}/skimmer", "--config.batch_size=2"]
    assert train.main([*flags, f"--config.data={data}", "--config.steps=80"]) == 0
    manifest = json.loads((BUNDLED / "fast" / "model.json").read_text())
    manifest["config"]["skimmer"] = str(tmp_path / "skimmer")
    (model := tmp_path / "fast").mkdir()
    (model / "model.json").write_text(json.dumps(manifest))
    (model / "weights.safetensors").symlink_to(BUNDLED / "fast" / "weights.safetensors")
    starts = sorted(
        start for start, _ in sentences_with_mentions(escr_jax.load(model).predict([LONG]))
    )
    assert starts[5:] == [LONG.index(LATE_NEWS)]

    short = jsonl("short.jsonl", {"text": LEAD})
    flags = "--config=skimmer", f"--workdir={tmp_path}/other", f"--config.data={short}"
    assert "no article of more than 400 words" in refused(train, *flags)
