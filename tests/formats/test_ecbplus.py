import shutil
from collections import Counter

import pytest

from escr_jax.errors import InputError
from escr_jax.formats.inputs.ecbplus import SENTENCE_LIST, read_ecbplus
from escr_jax.formats.inputs.standin import read_standin
from escr_jax.metrics import article_scores


@pytest.mark.parametrize(
    ("split", "counts"),
    [
        ("train", (574, 1037, 3808, 1527)),
        ("dev", (196, 346, 1245, 409)),
        ("test", (206, 457, 1780, 805)),
    ],
)
def test_the_published_counts(data, split, counts):
    documents = read_ecbplus(data("ecbplus"), split)
    mentions = [mention for document in documents for mention in document.mentions]
    sentences = sum(len(document.annotated) for document in documents)
    assert (len(documents), sentences, len(mentions), len({m.cluster for m in mentions})) == counts
    assert all(d.text[m.start : m.end] == m.text for d in documents for m in d.mentions)


def test_the_zip_reads_like_the_folder_and_both_need_the_csv(data, tmp_path):
    corpus = data("ecbplus")
    shutil.make_archive(tmp_path / "ECB+", "zip", corpus, "ECB+")
    with pytest.raises(InputError, match=f"{SENTENCE_LIST} is missing"):
        read_ecbplus(tmp_path)
    shutil.copy(corpus / SENTENCE_LIST, tmp_path)
    expected = read_ecbplus(corpus / "ECB+", "dev")
    assert read_ecbplus(tmp_path, "dev") == read_ecbplus(tmp_path / "ECB+.zip", "dev") == expected


def test_the_standin_articles(data):
    corpus = data("ecbplus")
    parts, documents = read_standin(corpus, "test"), read_ecbplus(corpus, "test")
    assert parts == read_standin(corpus, "test")
    assert len(parts["real"]) == sum(len(document.annotated) > 1 for document in documents)
    composite = parts["composite"]
    assert len(composite) == 500
    assert set(Counter(len(article.sentences) for article in composite)) == set(range(3, 9))
    topics = {d.text[start:end]: d.topic for d in documents for start, end in d.annotated}
    assert all(len({topics[text] for text in article.sentences}) == 1 for article in composite)

    gold = [article.labels for article in composite]
    together = article_scores(gold, [[0] * len(labels) for labels in gold])
    apart = article_scores(gold, [range(len(labels)) for labels in gold])
    assert together["ari"]["macro"] == pytest.approx(0.06, abs=0.03)
    assert apart["ari"]["macro"] == pytest.approx(0.09, abs=0.03)
