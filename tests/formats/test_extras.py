"""Each extra must be enough to read its formats. Dev packages such as pandas would hide a gap."""

import json
import tomllib
from importlib.metadata import packages_distributions, requires

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.formats import exports
from tests.formats.news import FIRE

PROGRAM = """
import json, sys
from pathlib import Path

class Hider:
    def find_spec(name, *_):
        if name in json.loads(sys.argv[1]):
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, Hider)
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents

for file in sorted(Path(sys.argv[2]).iterdir()):
    document = read_documents(file, Reading()).documents[0]
    print(document.date, document.text.splitlines()[0])
"""


def installed_with(requirements):
    """Returns the packages that pip would install for these."""
    done, waiting = set(), [(line, "") for line in requirements]
    while waiting:
        line, parents_extra = waiting.pop()
        wanted = Requirement(line)
        if wanted.marker and not wanted.marker.evaluate({"extra": parents_extra}):
            continue
        for extra in ("", *wanted.extras):
            if (key := (canonicalize_name(wanted.name), extra)) not in done:
                done.add(key)
                waiting += [(inner, extra) for inner in requires(wanted.name) or ()]
    return {name for name, _ in done}


def write_tables(folder):
    times = pa.array([1_709_640_000_123_456_789], pa.timestamp("ns", "UTC"))
    others = {
        "seen": pa.ListArray.from_arrays([0, 1], times),
        "took": pa.array([1], "duration[ns]"),
    }
    others["crawl"] = pa.StructArray.from_arrays([times], ["at"])
    pq.write_table(pa.table({"text": [FIRE], "date": times, **others}), folder / "a.parquet")
    book = openpyxl.Workbook()
    for row in (["text", "date"], [FIRE, "2024-03-05"]):
        book.active.append(row)
    book.save(folder / "a.xlsx")


def write_exports(folder):
    (folder / "a.docx").write_bytes(exports.as_word(exports.NEXIS))
    (folder / "a.rtf").write_text(exports.as_rtf(exports.FACTIVA))
    (folder / "factiva.html").write_text(exports.FACTIVA_HTML)
    (folder / "site.html").write_text(
        f'<html><head><meta name="date" content="2024-03-05"></head><body><p>{FIRE}</p></body>'
    )


def write_others(folder):
    (folder / "a.txt").write_text(exports.PROQUEST)
    (folder / "a.json").write_text(json.dumps({"text": FIRE, "date": "5 March 2024"}))
    (folder / "a.rss").write_text(
        f'<rss version="2.0"><channel><item><description>{FIRE}</description>'
        "<pubDate>5 Mar 2024</pubDate></item></channel></rss>"
    )


@pytest.fixture(scope="module")
def owners():
    found = packages_distributions().items()
    return {module: set(map(canonicalize_name, names)) for module, names in found}


@pytest.mark.parametrize(
    ("extra", "write"), [(None, write_others), ("tables", write_tables), ("exports", write_exports)]
)
def test_an_extra_alone(extra, write, owners, root, python, tmp_path):
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    wanted = project["dependencies"] + project["optional-dependencies"].get(extra, [])
    present = {"escr-jax", *installed_with(wanted)}
    hidden = [module for module, names in owners.items() if not names & present]
    assert "pandas" in hidden
    write(tmp_path)
    done = python("-c", PROGRAM, json.dumps(hidden), str(tmp_path))
    assert done.stdout.splitlines() == [f"2024-03-05 {FIRE}" for _ in tmp_path.iterdir()], (
        done.stderr
    )
