"""What kind of input a file holds, and which files of a folder are read."""

from collections import Counter
from pathlib import Path

from escr_jax.errors import InputError
from escr_jax.formats.files import suffix
from escr_jax.formats.sources import Source

KINDS = {
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "json": (".json", ".jsonl", ".ndjson"),
    "txt": (".txt",),
    "parquet": (".parquet", ".pq"),
    "xlsx": (".xlsx", ".xlsm"),
    "feed": (".rss", ".atom", ".xml", ".rdf"),
}
_BY_SUFFIX = {ending: kind for kind, endings in KINDS.items() for ending in endings}
_NOT_TEXT = (".xls", ".ods", ".docx", ".doc", ".pdf", ".zip")
_BY_BYTES = {b"PAR1": "parquet", b"PK\3\4": "xlsx"}
_BY_CHARACTER = {"{": "json", "[": "json", "<": "feed", "": "json"}


def kind_of(source: Source, chosen: str | None) -> str:
    """By the user's word, by the name's ending, or else by how it starts."""
    if kind := chosen or _BY_SUFFIX.get(suffix(source.path)):
        return kind
    if suffix(source.path) in _NOT_TEXT:
        raise InputError(f"{source}: this kind of file cannot be read. Save it as CSV or as .txt.")
    with source.open() as file:
        if kind := _BY_BYTES.get(file.read(4)):
            return kind
    start = next(filter(None, map(str.lstrip, source.chunks())), "")
    return _BY_CHARACTER.get(start[:1], "csv")


def folder_files(
    folder: Path, chosen: str | None
) -> tuple[list[tuple[str, Path, str | None]], str]:
    """Each file's relative path, the file, and its kind if it is read; and why others are not.

    Those of the commonest kind are, and .txt files. Others tend to be notes, lists and outputs.
    """
    named = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*")}
    files = {n: named[n] for n in sorted(named) if "/." not in f"/{n}" and named[n].is_file()}
    kinds = {name: _BY_SUFFIX.get(suffix(file)) for name, file in files.items()}
    counts = Counter(filter(None, kinds.values()))
    commonest = max(counts, key=lambda kind: (counts[kind], kind == "txt"), default=None)
    if not counts[chosen or commonest or ""]:
        raise InputError(
            f"{folder}: the folder has no {chosen or '.txt, JSON, CSV or other readable'} file. "
            "Add some, or name a file itself."
        )
    read = {chosen} if chosen else {commonest, "txt"}
    found = [(name, files[name], kind if kind in read else None) for name, kind in kinds.items()]
    return found, f"not a {KINDS[chosen or commonest or ''][0]} file"
