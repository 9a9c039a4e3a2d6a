import csv
import gzip
import io
import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escr_jax.corpus import Document, Skipped
from escr_jax.errors import InputError
from escr_jax.formats.inputs.dates import parse_dates
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from tests.stages import python_documents

TEXT = '"Storm nears," he said.\r\nA pier; it collapsed.'
ROWS = [["a", "2024-03-31", "Post", TEXT], ["b", "", "", "Flood"]]
EXPECTED = (Document("a", TEXT, date=date(2024, 3, 31), source="Post"), Document("b", "Flood"))


def table(header=("id", "date", "source", "text"), rows=ROWS, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows([header, *rows])
    return out.getvalue()


@pytest.fixture
def read(tmp_path):
    def read_back(name, content, **reading):
        data = content.encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return read_documents(tmp_path / name, Reading(**reading))

    return read_back


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table()),
        ("a.CSV.gz", "\ufeff" + table(delimiter=";")),
        ("a.tsv", table(delimiter="\t")),
        ("a.csv", "News\n\n" + table() + "\n\n"),
        ("a.csv", "Export,,,\n" + table([" Doc ID", "Published At", "PUBLISHER", "Full Text "])),
        ("a.csv", table(rows=ROWS[:1]) + table(rows=ROWS[1:])),
        (
            "a.json",
            json.dumps([{"ID": a, "Date": b, "source": c, "Body": d} for a, b, c, d in ROWS]),
        ),
    ],
)
def test_files_as_people_save_them(read, name, content):
    assert read(name, content).documents == EXPECTED


def test_plain_tsv_and_very_long_cells(read):
    texts = ['"Run," she said.', "word " * 50_000]
    found = read("a.tsv", "\n".join(["id\ttext", *(f"{n}\t{t}" for n, t in enumerate(texts))]))
    assert [d.text for d in found.documents] == texts


def test_empty_rows_are_listed_and_rows_are_numbered(read):
    found = read("a.csv", "url,text\nhttps://www.post.example/1,Flood\n,\nx, \nx,Fire\n")
    assert [(d.id, d.source) for d in found.documents] == [(1, "post.example"), (3, None)]
    assert found.skipped == (Skipped("line 3", "empty row"), Skipped(2, "empty text"))


def test_a_folder(tmp_path):
    (tmp_path / "x").mkdir()
    for name, text in {"x/a.TXT": TEXT, "b.txt": " ", "c.pdf": "?", ".DS_Store": "?"}.items():
        (tmp_path / name).write_bytes(text.encode())
    found = read_documents(tmp_path, Reading())
    assert found.documents == (Document("x/a.TXT", TEXT),)
    assert found.skipped == (Skipped("b.txt", "empty text"), Skipped("c.pdf", "not a .txt file"))


def document(*mentions):
    keys = ("start", "end", "cluster", "text")
    spans = [dict(zip(keys, mention, strict=False)) for mention in mentions]
    return json.dumps({"id": "a", "text": "A quake hit.", "mentions": spans})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,body\na,b\n", "'text' or 'body'.*--text_column"),
        ("a.csv", "id,words\n1,b\n", "columns are 'id', 'words'.*--text_column"),
        ("a.json", '{"id": 1, "words": "b"}', "columns are 'id', 'words'.*--text_column"),
        ("a.csv", "id,text\n1,a\n1,b\n", "line 3: id '1' is also the id of .*line 2"),
        ("a.csv", "id,text\n1,a, b\n", "line 2: the row has 3 cells"),
        ("a.csv", "id,text\n1,a\nb\n", "line 3: the row has 1 cells"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: a quoted cell is broken"),
        ("a.csv", "date,text\n3/4/2024,a\n", "line 2.*'3/4/2024'.*--date_order"),
        ("a.json", '{"text": ["a"]}', "Give it as one string"),
        ("a.json", document((2, 70)), r"line 1 \(id 'a'\): mention 1, 2-70, is outside the text"),
        ("a.json", document((1, 2)), "covers ' '"),
        ("a.json", document((2, 7, "q", "hit")), "covers 'quake', which is not its text"),
        ("a.json", document(("2", 7)), "needs whole numbers"),
        ("a.json", document((2.5, 7)), "needs whole numbers"),
        ("a.json", document((2, 7, "q"), (2, 7, "r")), "2-7.*in cluster 'q' and in cluster 'r'"),
        ("a.json", '{"id": 1, "sentences": []}', "Articles form.*Documents form"),
        ("a.xls", "", "Save it as CSV"),
    ],
)
def test_faults_are_named(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_whole_numbers_may_have_a_point(read):
    assert read("a.json", document((2.0, 7.0, 1.0))) == read("a.json", document((2, 7, 1)))


def test_columns_can_be_chosen_and_left_out(read):
    found = read("a.csv", "id,text,Body\n1,a,b\n1,c,d\n", columns={"text": "body", "id": ""})
    assert found.documents == (Document(1, "b"), Document(2, "d"))


@pytest.mark.parametrize(
    "spelling",
    [
        *(
            "2024-03-04",
            "2024/3/4 10:11",
            "20240304",
            "4 March 2024",
            "Mar 4th, 2024",
            "04/03/2024",
        ),
        *("4.3.24", "2024-03-04T23:30:00-05:00", "Mon, 04 Mar 2024 08:00:00 GMT", 1709550000000),
        *("45355", 45355.5),
    ],
)
def test_date_spellings(spelling):
    dates = parse_dates([("here", spelling), ("there", "31/03/2024")], None)
    assert dates == [date(2024, 3, 4), date(2024, 3, 31)]


def test_a_partial_date_is_not_completed(caplog):
    assert parse_dates([("line 2", "March 2024"), ("line 3", "soon")], None) == [None, None]
    assert "line 2: 'March 2024' is not a whole date" in caplog.text


def test_python_values():
    import pandas as pd

    frame = pd.DataFrame(
        {"Text": ["Flood", None], "id": [7, 8], "date": [pd.Timestamp(2024, 3, 4), pd.NaT]}
    )
    found = python_documents(frame, Reading())
    assert found.documents == (Document(7, "Flood", date=date(2024, 3, 4)),)
    assert found.skipped == (Skipped(8, "empty text"),)
    assert python_documents("Flood", Reading()).documents == (Document(0, "Flood"),)


def test_a_split_keeps_each_gold_cluster_whole(documents_file):
    parts = [read_documents(documents_file, Reading(s)).documents for s in ("train", "dev")]
    train, dev = ({m.cluster for d in part for m in d.mentions} for part in parts)
    assert list(map(len, parts)) == [30, 6]
    assert not train & dev


@given(
    st.lists(st.text('a ,;\t"\r\né', min_size=1).filter(str.strip), max_size=4),
    st.sampled_from(",;\t"),
)
def test_any_cell_comes_back_as_written(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.mktemp("cells") / "a.csv"
    path.write_bytes(table(["id", "text"], enumerate(texts), delimiter=delimiter).encode())
    assert [d.text for d in read_documents(path, Reading()).documents] == texts
