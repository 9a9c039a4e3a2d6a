import gzip
import json
import zipfile

import pytest

from escr_jax import limits
from escr_jax.errors import InputError
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.ecbplus import SENTENCE_LIST
from escr_jax.formats.inputs.reading import read_input
from tests.stages import python_documents

CAPS = {"as": 10**9, "cpu": 30}  # bytes and seconds


def nested(levels):
    return '{"text": "Flood", "more": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"


def article(sentences):
    return json.dumps({"id": 1, "sentences": ["A bus crashed."] * sentences})


def ecbplus(folder, xml):
    (folder / SENTENCE_LIST).write_text("Topic,File,Sentence Number\n1,1ecb,0\n")
    with zipfile.ZipFile(folder / "ECB+.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ECB+/1/1_1ecb.xml", xml)
    return folder


@pytest.fixture
def refusal(python):
    def capped(path):
        done = python("predict.py", f"--input={path}", limits=CAPS, OPENBLAS_NUM_THREADS="1")
        assert done.returncode == 2, done.stderr
        (message,) = done.stderr.splitlines()
        assert path.name in message
        return message

    return capped


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", lambda: "word " * 1_000_001, "5,000,005 characters, and the limit is 5,000,000"),
        ("a.csv", lambda: "text\n" + "word " * 4_000_000, "line 2 (id 1): the text has 20,000,000"),
        ("a.json", lambda: article(2001), "2,001 sentences, and the limit is 2,000"),
        ("a.json", lambda: nested(101), "The limit is 100 levels"),
        ("a.json", lambda: nested(10**6), "The limit is 100 levels"),
    ],
)
def test_input_past_a_limit(refusal, tmp_path, name, content, message):
    (tmp_path / name).write_text(content())
    assert message in refusal(tmp_path / name)


def test_input_at_a_limit(tmp_path):
    for content in (nested(limits.JSON_DEPTH), article(limits.ARTICLE_SENTENCES)):
        (tmp_path / "a.json").write_text(content)
        assert read_input(tmp_path / "a.json", Reading())
    assert python_documents("x" * limits.DOCUMENT_CHARACTERS, Reading()).documents
    with pytest.raises(InputError, match=r"document 0.*the limit is 5,000,000"):
        python_documents("x" * (limits.DOCUMENT_CHARACTERS + 1), Reading())


def test_a_file_that_unpacks_to_a_hundred_gigabytes(refusal, tmp_path):
    (tmp_path / "a.json.gz").write_bytes(gzip.compress(b" " * 10**7) * 10**4)
    assert "limit of 1,000 MB" in refusal(tmp_path / "a.json.gz")


def test_a_file_of_two_gigabytes(refusal, tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(2 * 10**9)
    assert "limit of 1,000 MB" in refusal(tmp_path / "a.csv")


def test_a_zip_member_that_unpacks_too_far(refusal, tmp_path):
    assert "limit of 20 MB" in refusal(ecbplus(tmp_path, " " * (limits.XML_BYTES + 1)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize("entity", ['"quake"', 'SYSTEM "other.txt"'])
def test_xml_entities_are_never_expanded(tmp_path, entity, encoding):
    xml = f'<!DOCTYPE a [<!ENTITY e {entity}>]><a><token t_id="1" sentence="0">&e;</token></a>'
    with pytest.raises(InputError, match=r"1_1ecb\.xml: it defines XML entities"):
        read_input(ecbplus(tmp_path, xml.encode(encoding)), Reading())


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_other_encodings_need_their_flag(tmp_path, encoding):
    text = "A café burned." if encoding == "cp1252" else "A shop burned."
    (path := tmp_path / "a.txt").write_bytes(text.encode(encoding))
    with pytest.raises(InputError, match=r"a\.txt, line 1: the text is not UTF-8.*--encoding"):
        read_input(path, Reading())
    assert read_input(path, Reading(encoding=encoding)).documents[0].text == text
