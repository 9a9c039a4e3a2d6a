"""Decides what kind of input a file holds, and which files of a folder are read."""

import re
import zipfile
from collections import Counter
from collections.abc import Container
from contextlib import suppress
from itertools import islice
from pathlib import Path

from escr_jax.errors import InputError
from escr_jax.formats.files import suffix
from escr_jax.formats.inputs.exports.layouts import find_layout
from escr_jax.formats.sources import Source

KINDS = {
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "json": (".json", ".jsonl", ".ndjson"),
    "txt": (".txt",),
    "parquet": (".parquet", ".pq"),
    "xlsx": (".xlsx", ".xlsm"),
    "feed": (".rss", ".atom", ".xml", ".rdf"),
    "html": (".html", ".htm", ".xhtml"),
    "docx": (".docx",),
    "rtf": (".rtf",),
}
# Beside a folder's other files, these tend to be notes and outputs. Only exports are read there.
EXPORT_KINDS = ("html", "docx", "rtf")
_BY_SUFFIX = {ending: kind for kind, endings in KINDS.items() for ending in endings}
_NOT_TEXT = (".xls", ".ods", ".doc", ".pdf", ".mhtml", ".mht", ".webarchive")
_BY_BYTES = {b"PAR1": "parquet", b"PK\3\4": "xlsx", b"{\\rt": "rtf"}
_PAGE_START = re.compile(r"<(?:!doctype html|html|head|body|meta|div)\b", re.IGNORECASE)
_OPENING_LINES = 2000  # An export's first article ends within them.
_BY_CHARACTER = {"{": "json", "[": "json", "<": "feed", "": "json"}


def kind_of(source: Source, chosen: str | None) -> str:
    """Returns a file's kind: the user's choice, or else by its ending, or else by how it starts."""
    if kind := chosen or _BY_SUFFIX.get(suffix(source.path)):
        return kind
    if suffix(source.path) == ".zip":
        raise InputError(f"{source}: an archive cannot be read. Unpack it, and give its folder.")
    if suffix(source.path) in _NOT_TEXT:
        raise InputError(f"{source}: this kind of file cannot be read. Save it as CSV or as .txt.")
    with source.open() as file:
        if (kind := _BY_BYTES.get(file.read(4))) == "xlsx":
            with suppress(zipfile.BadZipFile):  # The reader of workbooks reports it.
                if "word/document.xml" in zipfile.ZipFile(file).namelist():
                    return "docx"
    if kind:
        return kind
    start = next(filter(None, map(str.lstrip, source.chunks())), "")
    if _PAGE_START.match(start):
        return "html"
    if kind := _BY_CHARACTER.get(start[:1]):
        return kind
    return "txt" if find_layout(islice(source.chunks(), _OPENING_LINES)) else "csv"


def _is_input(name: str, names: Container[str]) -> bool:
    """Tells whether to read a file.

    Hidden files, Word's locks and a saved page's assets are not.
    """
    *folders, _ = parts = name.split("/")
    if any(part.startswith((".", "~$")) for part in parts):
        return False
    paths = ("/".join(folders[: n + 1]) for n in range(len(folders)))
    pages = (path.removesuffix("_files") for path in paths if path.endswith("_files"))
    return not any(f"{page}{ending}" in names for page in pages for ending in KINDS["html"])


def folder_files(
    folder: Path, chosen: str | None
) -> tuple[list[tuple[str, Path, str | None]], str]:
    """Returns each file with its relative path and its kind, and the folder's main kind.

    That is the commonest one. Word and RTF files count only where there is nothing else.
    """
    named = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*")}
    files = {n: named[n] for n in sorted(named) if _is_input(n, named) and named[n].is_file()}
    kinds = {name: _BY_SUFFIX.get(suffix(file)) for name, file in files.items()}
    counts = Counter(filter(None, kinds.values()))
    usual = [kind for kind in counts if kind not in ("docx", "rtf")] or list(counts)
    main_kind = chosen or max(usual, key=lambda k: (counts[k], k == "txt", k != "html"), default="")
    if not counts[main_kind]:
        raise InputError(
            f"{folder}: the folder has no {chosen or '.txt, JSON, CSV or other readable'} file. "
            "Add some, or name a file itself."
        )
    return [(name, files[name], kind) for name, kind in kinds.items()], main_kind
