import gzip
import json
import os

import pytest

from escr_jax.errors import InputError
from escr_jax.formats.files import write_file
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_articles

RECORDS = [
    {"id": 7, "sentences": ["é\u2028", "b", "c"], "event_clusters": [[1, 3], [2]]},
    {"url": "u", "sentences": ["y", "x"], "sentence_no": [30, 2], "event_clusters": [[30], [2]]},
]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.jsonl", LINES.encode(), None),
        ("a.json", json.dumps(RECORDS, indent=2).encode(), None),
        ("a.json", ("\n" + LINES.replace("\n", "\r\n\r\n")).encode("utf-8-sig"), None),
        ("a.json", LINES.encode("utf-8-sig"), "utf-8"),
        ("a.jsonl.gz", gzip.compress(LINES.encode()), None),
        ("a.jsonl", LINES.encode("utf-16"), "utf-16"),
    ],
    ids=["lines", "array", "bom-crlf", "bom-named", "gzip", "utf-16"],
)
def test_every_container_gives_the_same_articles(tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content)
    first, second = read_articles(tmp_path / name, Reading(encoding=encoding, mentions="gold"))
    assert (first.name, first.sentences[0], first.labels) == (7, "é\u2028", (0, 1, 0))
    assert (second.name_key, second.numbers, second.sentences) == ("url", (2, 30), ("x", "y"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"event_clusters": [[1, 2], [2, 3]]}, r"sentence 2 is in \[1, 2\] and in \[2, 3\]"),
        ({"event_clusters": [[1, 1], [2, 3]]}, "sentence 1 is twice in"),
        ({"event_clusters": [[1, 2]]}, "sentence 3 is in no cluster"),
        ({"event_clusters": [[0, 1, 2]]}, "names sentence 0"),
        ({"event_clusters": [1, 2, 3]}, "not a list of clusters"),
        ({"event_clusters": None}, "missing"),
        ({"sentence_no": [1, 2]}, "for 3 sentences"),
        ({"sentence_no": [1, 1, 2]}, "of its own"),
        ({"sentences": "a b c"}, "not a list of texts"),
        ({"sentences": ["a", None, "c"]}, "not a list of texts"),
        ({"id": None}, "has no name"),
        ({"id": [1]}, "Give text or a whole number"),
        ({"id": "7"}, "also the id of .*line 1"),
    ],
)
def test_faults_name_the_line(jsonl, change, message):
    path = jsonl("a.jsonl", RECORDS[0], RECORDS[0] | {"id": 8} | change)
    with pytest.raises(InputError, match=rf"a\.jsonl, line 2.*{message}"):
        read_articles(path, Reading(mentions="gold"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", LINES.encode() + b'{"id": 1\n{}', "line 3: broken JSON"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", b"[3]", "record 1: 3 is not an object"),
        ("a.json", '\n{"id": "é"}'.encode("cp1252"), "line 2: .*--encoding"),
        ("a.json.gz", gzip.compress(LINES.encode())[:-9], "not a whole gzip file"),
    ],
    ids=["json", "deep", "number", "cp1252", "gzip"],
)
def test_unreadable_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_articles(tmp_path / name, Reading())


def test_a_file_splits_80_20_by_article(articles_file):
    train, dev = (
        read_articles(articles_file, Reading(s, mentions="gold")) for s in ("train", "dev")
    )
    assert (len(train), len(dev), len({a.name for a in train + dev})) == (32, 8, 40)


def test_a_failed_write_leaves_the_earlier_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    write_file(tmp_path / "out.json", "earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_file(tmp_path / "out.json", "later")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
