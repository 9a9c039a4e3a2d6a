"""News in the shapes that collectors save it in. All of it is invented."""

import datetime
import gzip
import io
import json
import sys

import pandas as pd
import pytest

from escr_jax import InputError
from escr_jax.cli import predict
from escr_jax.formats.inputs.dates import parse_dates
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from tests.stages import python_documents

FIRE, STRIKE = "A fire destroyed a mill in Kelm.", "Dockers went on strike in Elvan."
ROWS = [
    {"title": "Mill burns", "text": FIRE, "date": "2024-03-05", "source": "Kelm Herald"},
    {"title": "Port stops", "text": STRIKE, "date": "2024-03-06", "source": "Elvan Post"},
]
TABLE = pd.DataFrame(ROWS)
DAY = datetime.date(2024, 3, 5)


def rows_of(corpus):
    return [
        {"title": d.title, "text": d.text, "date": str(d.date), "source": d.source}
        for d in corpus.documents
    ]


@pytest.fixture
def read(tmp_path):
    def of(name, content, **options):
        (tmp_path / name).write_text(content, "utf-8")
        return read_documents(tmp_path / name, Reading(**options))

    return of


def test_a_header_with_an_index_column_wins_over_a_cell_that_looks_like_one(read):
    (document,) = read("a.csv", f",section,headline,body\n0,News,Mill burns,{FIRE}\n").documents
    assert (document.title, document.text) == ("Mill burns", FIRE)


@pytest.mark.parametrize("texts", [['"It burned', "b", 'c 5"'], ['a "b', "c"], ['"a', "b"]])
def test_a_stray_quotation_mark_in_a_tsv_is_text(texts, read):
    lines = "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert [d.text for d in read("a.tsv", f"id\ttext\n{lines}").documents] == texts


@pytest.mark.parametrize("order", [None, "dmy", "mdy"])
@pytest.mark.parametrize(
    "written",
    [
        *("202403051230", "2024030512", "20240305123000", "20240305T123000Z", "2024-03-05 10 AM"),
        "Tue Mar 05 2024 09:15:00 GMT+0000 (Coordinated Universal Time)",
        *("Published: March 5, 2024 at 10:15 a.m. EST", "Updated 5 March 2024, 09:15"),
        *("1709640000", "1709640000000"),
    ],
)
def test_dates(written, order):
    assert parse_dates([("line 2", written)], order) == [DAY]


def test_the_zero_of_unix_time_is_no_date(caplog):
    cells = [("line 2", "2024-03-05"), ("line 3", "1970-01-01T00:00:00Z")]
    assert parse_dates(cells, None) == [DAY, None]
    assert "line 3" in caplog.text
    assert None not in parse_dates([("line 2", "1970-02-11"), cells[1]], None)


def test_seendate(read):
    assert read("a.csv", f"seendate,text\n20240305T123000Z,{FIRE}\n").documents[0].date == DAY


@pytest.mark.parametrize("columns", [{}, {"text": "content"}, {"source": "source.name"}])
def test_a_services_response(columns, read):
    articles = [
        {
            "source": {"id": None, "name": row["source"]},
            "title": row["title"],
            "description": "In short.",
            "publishedAt": f"{row['date']}T10:00:00Z",
            "content": row["text"],
        }
        for row in ROWS
    ]
    response = {"status": "ok", "totalResults": 2, "articles": articles}
    assert rows_of(read("a.json", json.dumps(response), columns=columns)) == ROWS
    assert rows_of(python_documents(response, Reading(columns=columns))) == ROWS


def test_a_response_with_the_text_inside_an_object(read):
    results = [
        {
            "webTitle": r["title"],
            "date": r["date"],
            "source": r["source"],
            "fields": {"body": r["text"]},
        }
        for r in ROWS
    ]
    assert rows_of(read("a.json", json.dumps({"response": {"results": results}}))) == ROWS


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table"])
def test_the_layouts_of_pandas(orient, read):
    assert rows_of(read("a.json", TABLE.to_json(orient=orient))) == ROWS


def test_a_folder_with_a_json_file_for_each_article(tmp_path):
    for n, row in enumerate(ROWS):
        names = {"maintext": "text", "date_publish": "date", "source_domain": "source"}
        fields = {name: row[key] for name, key in names.items()} | {"title": row["title"]}
        (tmp_path / f"{n}.json").write_text(json.dumps(fields | {"text": None}, indent=4))
    corpus = read_documents(tmp_path, Reading())
    assert rows_of(corpus) == ROWS
    assert [document.id for document in corpus.documents] == ["0.json", "1.json"]


def test_the_same_row_twice_is_a_copy_and_another_text_is_refused(read):
    corpus = read("a.csv", f"id,text\n7,{FIRE}\n7,{FIRE}\n")
    assert (len(corpus.documents), corpus.skipped[0].reason) == (1, "a copy of an earlier row")
    with pytest.raises(InputError, match=r"line 3: id '7' is also .*line 2.*--id_column"):
        read("a.csv", f"id,text\n7,{FIRE}\n7,{STRIKE}\n")


@pytest.mark.parametrize(("name", "save"), [("a.parquet", "to_parquet"), ("a.xlsx", "to_excel")])
def test_tables_that_need_the_extra(name, save, tmp_path, monkeypatch):
    getattr(TABLE.assign(date=pd.to_datetime(TABLE["date"])), save)(path := tmp_path / name)
    assert rows_of(read_documents(path, Reading())) == ROWS
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match="not a whole"):
        read_documents(path, Reading())
    for module in ("pyarrow", "openpyxl"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=r"escr-jax\[tables\]"):
        read_documents(path, Reading())


RSS = f"""<?xml version="1.0"?><rss version="2.0"><channel><title>Kelm Herald</title><item>
<title>Mill burns</title><pubDate>Tue, 05 Mar 2024 09:00:00 GMT</pubDate>
<description>{FIRE}</description></item></channel></rss>"""
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Kelm Herald</title><entry>
<title>Mill burns</title><updated>2024-03-05T09:00:00Z</updated><summary>In short.</summary>
<content>{FIRE}</content></entry></feed>"""


@pytest.mark.parametrize(("name", "feed"), [("a.rss", RSS), ("a.xml", ATOM), ("feed", RSS)])
def test_feeds(name, feed, read):
    assert rows_of(read(name, feed)) == ROWS[:1]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_several_inputs_with_standard_input(pack, tmp_path, jsonl, monkeypatch, capsys):
    piped = io.BytesIO(pack(TABLE[1:].to_csv(index=False).encode()))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    (tmp_path / "b.txt").write_text("A bus overturned near Orsa.")
    flags = ["--input", str(jsonl("a.jsonl", ROWS[0])), "-", f"--input={tmp_path / 'b.txt'}"]
    assert predict.main(flags) == 0
    documents = json.loads(capsys.readouterr().out)["documents"]
    assert [document["title"] for document in documents] == ["Mill burns", "Port stops", None]
    assert len({document["id"] for document in documents}) == 3


@pytest.mark.parametrize(
    ("name", "start"), [("a.csv", b'text\n"'), ("a.json", b'{"text": "'), ("a.txt", b"")]
)
def test_an_endless_cell_is_refused_before_its_end(name, start, tmp_path):
    """The file is cut off well after the limit, which reading to the end would report."""
    packed = gzip.compress(start + b"a" * 60_000_000, 1)
    (path := tmp_path / f"{name}.gz").write_bytes(packed[:-100])
    with pytest.raises(InputError, match="one cell or text runs past"):
        read_documents(path, Reading())
