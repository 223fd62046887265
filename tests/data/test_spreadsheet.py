import csv
import gzip
import io
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqkern.data.readers import lines, spans
from seqkern.data.spreadsheet import Columns, parse_numbers, read_spreadsheet
from seqkern.errors import InputError

COLUMNS = Columns(required=("id",), optional=("label",), one_of=("path", "text"))
CLEAN = 'id,text,label\n007,"café, noir",NA\n2,"say ""two""\nlines",\n'
ROWS = [["007", "café, noir", "NA"], ["2", 'say "two"\nlines', ""]]


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", columns=COLUMNS):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_spreadsheet(tmp_path / name, columns)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        unicodedata.normalize("NFD", CLEAN),
        'sep=;\nID;Text;Label\n007;café, noir;NA\n2;"say ""two""\nlines";\n',
        'id\ttext\tlabel\n007\tcafé, noir\tNA\n2\t"say ""two""\nlines"\t\n',
        ' id , "text" , label \n 007\xa0,\t"café, noir" , NA \n2, "say ""two""\nlines"  ,\n',
        '"My corpus\nText, id\n,,\n\n' + CLEAN + "\n , ,\n",
        'id,text,label,,\n007,"café, noir",NA,,\n2,"say ""two""\nlines",,,\n',
        'id,text,label\n007,"café, noir",NA,\n2,"say ""two""\nlines",,\n',
        ',id,text,label\n0,007,"café, noir",NA\n1,2,"say ""two""\nlines",\n',
        CLEAN + "id,text,label\n",
    ],
)
def test_a_saved_or_typed_file_reads_like_the_clean_one(read, content):
    table = read(content)
    assert (list(table), table.to_numpy().tolist()) == (["id", "text", "label"], ROWS)


def test_gzip_long_cells_and_other_columns(read):
    table = read(gzip.compress(f"id,path,Notes\n1,{'a' * 10**6},x\n".encode()), "table.csv.gz")
    assert (list(table), len(table["path"].item())) == (["id", "path", "Notes"], 10**6)


def test_the_index_is_the_line_on_which_a_row_starts(read):
    assert read('Title\n\nid,text\n1,"a\nb"\n\n2,c\n').index.tolist() == [4, 7]


def test_a_single_column_keeps_its_commas_and_semicolons(read):
    table = read('Text\na, b; c\n"d, e"\ntext\n', columns=Columns(("text",)))
    assert table["text"].tolist() == ["a, b; c", "d, e", "text"]


@given(st.lists(st.text('ab ,;\t"\n', max_size=8), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_comes_back(tmp_path_factory, texts, separator):
    content, path = io.StringIO(), tmp_path_factory.getbasetemp() / "written.csv"
    csv.writer(content, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    path.write_bytes(content.getvalue().encode())
    assert read_spreadsheet(path, COLUMNS)["text"].tolist() == [text.strip() for text in texts]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no header.*id, path or text"),
        ("1,a\n2,b\n", "has no header"),
        ("Title\nid,txt\n1,a\n", "line 2: the header 'id,txt' lacks the column path or text"),
        ("id,text\n\n", "no rows"),
        ("id,text,Text\n1,a,b\n", "line 1: two columns are named text"),
        ("id,text\n1,a\n2,b, c\n", "line 3: the row has 3 cells, but the header names 2"),
        ("id,text,label\n1,a,\n2,b, c,\n", "line 3: the row has 4 cells"),
        ("id,text,label\n1,a,x\n2,b\n", "line 3: the row has 2 cells"),
        ('id,text\n1,"a\n2,b\n', "line 2: a cell opens with a double quote"),
        ('id,text\n1,"a\n2,"b"\n', "line 2: a cell opens with a double quote"),
        ('id\ttext\n1\t"Yes", she said\n', "line 2: a cell opens with a double quote"),
        ("id,text\n1,a\n2,é\n".encode("cp1252"), "line 3: not UTF-8.*CSV UTF-8"),
        (CLEAN.encode("utf-16"), "line 1: not UTF-8"),
        ("id,text\n1,a\n".encode("utf-16-le"), "UTF-16"),
    ],
)
def test_an_ambiguous_file_gets_its_line_and_cause(read, content, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read(content)


def test_files_that_are_no_text_table(read, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="is a workbook"):
        read(b"PK\x03\x04", "table.XLSX")
    with pytest.raises(InputError, match="is cut off"):
        read(gzip.compress(CLEAN.encode())[:-9], "table.csv.gz")
    with pytest.raises(InputError, match="can't be opened"):
        read_spreadsheet(tmp_path / "absent.csv", COLUMNS)
    monkeypatch.setattr(lines, "MAX_CHARACTERS", 20)
    monkeypatch.setattr(spans, "BLOCK_BYTES", 8)
    assert len(read("id,text\n" + "1,a\n" * 50)) == 50
    with pytest.raises(InputError, match="line 3: the item takes more than 20 bytes"):
        read('id,text\n1,a\n2,"open\n' + "3,a\n" * 50)


@pytest.fixture
def numbers(read):
    def numbers(cells, separator):
        content = "id|text\n" + "".join(f"1|{cell}\n" for cell in cells)
        return parse_numbers("table.csv", read(content.replace("|", separator))["text"])

    return numbers


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1.234", "", "-2e3", ".5"], ",", [1.234, np.nan, -2000, 0.5]),
        (["1.234", "7"], "\t", [1.234, 7]),
        (["1,234", "\N{MINUS SIGN}0,5", "3"], ";", [1.234, -0.5, 3]),
        (["1.234", "0.250"], ";", [1.234, 0.25]),
        (["1.234,5", "1\xa0234", "1.000.000"], ";", [1234.5, 1234, 1e6]),
        (["1,234.5", "1'234.25"], "\t", [1234.5, 1234.25]),
        ([""], ";", [np.nan]),
    ],
)
def test_numbers_with_either_decimal_mark(numbers, cells, separator, expected):
    np.testing.assert_array_equal(numbers(cells, separator), expected)


@pytest.mark.parametrize("cell", ["1,234", "1.234", "1.23,5", "1,234,5", "2 s", "nan", "1e999"])
def test_an_ambiguous_number_is_refused(numbers, cell):
    with pytest.raises(InputError, match=f"line 3: '{cell}' in the column text"):
        numbers(["5", cell], ";")


def test_mixed_decimal_marks_are_refused(numbers):
    with pytest.raises(InputError, match=r"line 4: '1\.5'.*another decimal mark"):
        numbers(["0,5", "2,5", "1.5"], ";")
