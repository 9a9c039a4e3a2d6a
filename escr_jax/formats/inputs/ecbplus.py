"""Reads ECB+ 1.0 (Cybulska and Vossen 2014), with the usual split and its checked sentences."""

import csv
import io
import zipfile
from collections import defaultdict
from importlib.resources.abc import Traversable
from pathlib import Path
from xml.etree import ElementTree

from escr_jax.corpus import Document, Mention
from escr_jax.errors import InputError
from escr_jax.formats.sources import read_limited, read_text
from escr_jax.limits import XML_BYTES

SENTENCE_LIST = "ECBplus_coreference_sentences.csv"
FOLDER, ARCHIVE = "ECB+", "ECB+.zip"
DEV_TOPICS = {2, 5, 12, 18, 21, 23, 34, 35}
FIRST_TEST_TOPIC = 36
_REMEDY = "Get it again from https://github.com/cltl/ecbPlus."


def is_ecbplus(path: Path) -> bool:
    """Tells whether a path is the corpus's folder, or the `ECB+` folder or zip inside it."""
    names = (FOLDER, ARCHIVE, SENTENCE_LIST)
    return (path.name in names and path.exists()) or any((path / n).exists() for n in names)


def _split(topic: int) -> str:
    return "dev" if topic in DEV_TOPICS else "test" if topic >= FIRST_TEST_TOPIC else "train"


def read_ecbplus(path: Path, split: str | None = None) -> list[Document]:
    """Returns the documents with listed sentences. A line is a sentence; spaces separate tokens."""
    inner = path.name in (FOLDER, ARCHIVE, SENTENCE_LIST) and not (path / SENTENCE_LIST).exists()
    root = path.parent if inner else path
    listed = _listed_sentences(root / SENTENCE_LIST)
    folder: Traversable = root / FOLDER
    source: Traversable = root / ARCHIVE
    try:
        if not folder.is_dir():
            folder = zipfile.Path(root / ARCHIVE, f"{FOLDER}/")
        documents = []
        for (topic, file), sentences in sorted(listed.items()):
            if split in (None, _split(topic)):
                name = f"{topic}_{file}"
                source = folder / str(topic) / f"{name}.xml"
                documents.append(_document(_xml(source), name, str(topic), sentences))
    except InputError:
        raise
    except Exception as error:  # zipfile, its decompressors and the XML parser share no base class
        raise InputError(f"{source}: missing or damaged ({error}). {_REMEDY}") from None
    return documents


def _xml(source: Traversable) -> ElementTree.Element:
    with source.open("rb") as file:
        text = b"".join(read_limited(file, source, XML_BYTES)).decode()
    if "<!ENTITY" in text or "\0" in text:  # the parser would take zeros for UTF-16
        raise InputError(f"{source}: it defines XML entities, or is not UTF-8. {_REMEDY}")
    return ElementTree.fromstring(text)


def _listed_sentences(path: Path) -> dict[tuple[int, str], set[int]]:
    if not path.is_file():
        raise InputError(
            f"{path.parent}: {SENTENCE_LIST} is missing, and it says which sentences are "
            f"annotated. Put it beside {FOLDER}/ or {ARCHIVE}. {_REMEDY}"
        )
    listed = defaultdict(set)
    rows = csv.reader(io.StringIO(read_text(path), newline=""))
    try:
        next(rows, None)
        for topic, file, sentence in filter(any, rows):
            listed[int(topic), file.strip()].add(int(sentence))
    except (ValueError, csv.Error):
        raise InputError(
            f"{path}, line {rows.line_num}: expected topic,file,sentence number. {_REMEDY}"
        ) from None
    return listed


def _chains(xml: ElementTree.Element, name: str) -> dict[str, str]:
    """Returns each markable's chain. A cross-document chain overrides one within the document."""
    chains = {}
    for tag in ("INTRA_DOC_COREF", "CROSS_DOC_COREF"):
        for relation in xml.iterfind(f"Relations/{tag}"):
            within = f"{name}:r{relation.attrib['r_id']}"
            chain = relation.attrib["note"] if tag == "CROSS_DOC_COREF" else within
            chains.update({source.attrib["m_id"]: chain for source in relation.iter("source")})
    return chains


def _document(xml: ElementTree.Element, name: str, topic: str, listed: set[int]) -> Document:
    text = ""
    tokens: dict[str, tuple[int, int, int]] = {}  # id -> start, end, sentence
    sentences: dict[int, tuple[int, int]] = {}
    for token in xml.iter("token"):
        number = int(token.attrib["sentence"])
        if sentences:
            text += " " if number in sentences else "\n"
        start = len(text)
        text += " ".join((token.text or "").split())
        tokens[token.attrib["t_id"]] = (start, len(text), number)
        sentences[number] = (sentences.get(number, (start,))[0], len(text))

    chains, mentions = _chains(xml, name), []
    for markable in xml.iterfind("Markables/*"):
        anchors = sorted(tokens[anchor.attrib["t_id"]] for anchor in markable.iter("token_anchor"))
        if markable.tag.startswith(("ACTION", "NEG")) and anchors and anchors[0][2] in listed:
            start, end, key = anchors[0][0], anchors[-1][1], markable.attrib["m_id"]
            chain = chains.get(key, f"{name}:m{key}")
            mentions.append(Mention(name, start, end, text[start:end], markable.tag, chain))
    mentions.sort(key=lambda mention: (mention.start, mention.end))
    annotated = tuple(span for number, span in sentences.items() if number in listed)
    return Document(name, text, tuple(mentions), topic=topic, annotated=annotated)
