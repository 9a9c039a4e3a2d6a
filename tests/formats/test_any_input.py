"""Given a damaged file, every reader returns a result or raises InputError, and never crashes."""

import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from escr_jax import load
from escr_jax.corpus import Corpus
from escr_jax.errors import InputError
from escr_jax.evaluation import compare
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.ecbplus import SENTENCE_LIST
from escr_jax.formats.inputs.propbank import read_propbank
from escr_jax.formats.inputs.reading import read_input
from escr_jax.formats.model_folder import read_manifest
from escr_jax.formats.pair_scores import read_scores
from tests.formats import exports
from tests.stages import python_documents

MENTION = {"start": 2, "end": 7, "cluster": "q", "type": "t", "text": "quake"}
DOCUMENT = {"id": "a", "text": "A quake hit.", "date": "3/14/2024", "mentions": [MENTION]}
ARTICLE = {"id": 1, "sentences": ["A", "B"], "sentence_no": [1, 3], "event_clusters": [[1, 3]]}
XML = """<Document><token t_id="1" sentence="0">A</token><token t_id="2" sentence="0">quake</token>
<Markables><ACTION_OCCURRENCE m_id="1"><token_anchor t_id="2"/></ACTION_OCCURRENCE></Markables>
<Relations><CROSS_DOC_COREF r_id="1" note="q"><source m_id="1"/></CROSS_DOC_COREF></Relations>
</Document>"""
FEED = """<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><item>
<title>A &#55357;&#56866;</title><description>A quake &#104;it.</description>
</item></channel></rss>"""
CONLL = "#begin document a\nA (1\nquake 1)\nit (1)\n#end document\n"
ROLES = {"tokens": ["It", "hit"], "upos": ["X", "VERB"]}
CONFIG = {"kind": "fast", "encoder": {"name": "a", "revision": "b"}, "config": {"seed": 1}}

# Each file's valid content, and what reads it, given its path.
FILES = {
    "a.txt": ("A quake hit.\nIt shook.", None),
    "a.csv": ('id,date,url,text\n1,2024-03-14,https://a.example,"A quake, it hit."\n', None),
    "a.tsv.gz": (gzip.compress(b"id\ttext\n1\tA quake\n", mtime=0), None),
    "factiva.rtf": (exports.as_rtf(exports.FACTIVA), None),
    "proquest.txt": (exports.PROQUEST, None),
    "a.rss": (FEED, None),
    "entry.json": ({"title": "A", "content": [{"value": "A quake"}]}, None),
    "documents.json": (DOCUMENT | {"title": "A", "source": {"name": "B"}, "url": "C"}, None),
    "articles.json": (ARTICLE, None),
    "ecb/ECB+/1/1_1ecb.xml": (XML, lambda path: read_input(path.parents[2], Reading())),
    f"ecb/{SENTENCE_LIST}": ("Topic,File,Sentence\n1,1ecb,0\n", None),
    "gold.conll": (CONLL, lambda path: compare(path, path, Reading()).scores()),
    "events.json": (
        {"format": 1, "clusters": [{"mentions": [MENTION | {"doc": "a"}]}]},
        lambda path: compare(path.with_name("documents.json"), path, Reading()).scores(),
    ),
    "clusters.json": (
        {"id": 1, "pred_clusters": [[1], [3]]},
        lambda path: compare(path.with_name("articles.json"), path, Reading()).scores(),
    ),
    "dev.jsonl": (
        ROLES | {"predicates": [{"index": 1, "args": [["ARG0", 0, 1]]}]},
        lambda path: read_propbank(path.parent, "dev"),
    ),
    "scores.jsonl": (
        {"format": 1, "name": "a", "part": "b", "labels": [0, 0], "probabilities": [0.5]},
        read_scores,
    ),
    "model.json": (CONFIG | {"format": 1}, lambda path: read_manifest(path.parent)),
}
ODD = ["", " ", "\ud83d", "\0", "1" * 30, "31/31/31", "0000-00-00", -1, 10**400, float("inf")]
VALUES = st.recursive(
    st.sampled_from(ODD) | st.none() | st.booleans() | st.integers(-1, 9) | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)
PIECES = st.binary(max_size=3) | st.text('"\\,;\t\r\n\0{}[]()<>&-0 9é', max_size=3).map(str.encode)


def changed(value, data):
    """Changes a value by replacing or leaving out one of its parts, at any depth."""
    if not (isinstance(value, dict | list) and data.draw(st.integers(0, 4))):
        return data.draw(VALUES)
    copy = value.copy()
    key = data.draw(st.sampled_from(list(copy) if isinstance(copy, dict) else range(len(copy))))
    if data.draw(st.integers(0, 5)):
        copy[key] = changed(copy[key], data)
    else:
        del copy[key]
    return copy


def as_bytes(content):
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    return text if isinstance(text, bytes) else text.encode()


def check(found):
    for document in found.documents if isinstance(found, Corpus) else ():
        assert all(document.text[m.start : m.end] == m.text for m in document.mentions or ())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    for name, (content, _) in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=100)
@given(data=st.data())
def test_a_changed_file(folder, name, data):
    (content, reader), path = FILES[name], folder / name
    reading = Reading(mentions="gold" if name in ("documents.json", "articles.json") else "given")
    read, valid = reader or (lambda path: read_input(path, reading)), as_bytes(content)
    path.write_bytes(valid)
    assert read(path)
    if isinstance(content, dict) and data.draw(st.integers(0, 3)):
        path.write_text(json.dumps(changed(content, data)))
    else:
        at, cut = data.draw(st.integers(0, len(valid))), data.draw(st.integers(0, 5))
        path.write_bytes(valid[:at] + data.draw(PIECES) + valid[at + cut :])
    with suppress(InputError):
        check(read(path))
    path.write_bytes(valid)


@given(st.data())
def test_changed_python_values(data):
    with suppress(InputError):
        check(python_documents(changed([DOCUMENT, "Flood"], data), Reading()))


@pytest.mark.parametrize("value", [-1, None, 2.5, True])
@pytest.mark.parametrize("model", ["fast", "sentences"])
def test_a_lone_python_value_is_refused(model, value):
    with pytest.raises(InputError, match="is no text, dict or list"):
        load(model).predict(value)


PHRASES = [
    "A ferry sank",
    "fire",
    ". ",
    "\r\n",
    "\n",
    "\u200b",
    "\ud83d",
    "🌊",
    "&amp;",
    "n't",
    '"',
]


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from(PHRASES) | st.text(max_size=3)).map("".join), max_size=6))
def test_every_found_mention_gives_back_its_text(fast, texts):
    texts = [*texts, "A ferry sank."]
    result = fast.predict(texts)
    mentions = [m for cluster in result.clusters for m in cluster.mentions]
    assert mentions
    assert all(texts[m.doc][m.start : m.end] == m.text for m in mentions)
    assert len(result.documents) + len(result.skipped) == len(texts)
