import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.files.opening import LONGEST_LINE
from analysis.files.tables import DELIMITERS, Row, read_rows, rows_in
from models.errors import SimmerError


def rows(content, name="t.csv", required=("text", "valence")):
    data = content if isinstance(content, bytes) else content.encode()
    return list(rows_in(io.BytesIO(data), name, required))


@pytest.mark.parametrize(
    "content",
    [
        'text,valence\n"a, b",2.5\n',
        "\ufeffText ; VALENCE;\r\na, b;2,5;\r\n",
        "sep=;\nMy data;\n;\n\nvalence;text\n;\n2,5;a, b\n\n",
        "\ttext\tvalence\r\ta, b\t2.5\r",
        'text, valence\ntext, valence\n"a, b", "2,5"',
        '\n{"Text": "a, b", "valence": 2.5}\n\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert [(row.text("text"), row.number("valence")) for row in rows(content)] == [("a, b", 2.5)]


def test_a_gzipped_file_is_read_and_a_cut_one_is_named(tmp_path):
    path, packed = tmp_path / "t.jsonl.gz", gzip.compress(b'{"text": "hi"}\n')
    path.write_bytes(packed)
    assert [row.values for row in read_rows(path, ["text"])] == [{"text": "hi"}]
    path.write_bytes(packed[:-6])
    with pytest.raises(SimmerError, match=r"t\.jsonl\.gz is damaged"):
        list(read_rows(path, ["text"]))


def test_a_row_knows_the_line_on_which_it_starts():
    assert [row.line for row in rows('title\ntext,valence\n"a\nb",1\n\nc,2\n')] == [3, 6]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title\ntext,valance\na,1\n", "line 2: there is no `valence` column among `text`, `val"),
        ("text,valence\na,1\nb,c,1\n", "line 3: the row has 3 cells"),
        ("text,valence\na\n", "line 2: the row has 1 cells"),
        ('text,valence\na,1\n"b,2\nc,3\n', "line 3: a quote is left open"),
        ("text,text,valence\n", "line 1: the header names `text` twice"),
        (b"text,valence\na,1\ncaf\xe9,2\n", "line 3: this is not UTF-8"),
        ("text,valence\n".encode("utf-16"), "line 1: this is not UTF-8"),
        ('{"text": "a", "valence": 1}\n{"text": \n', "line 2: this is not JSON"),
        ('{"text": "a", "valence": 1}\n[1]\n', "line 2: this is not a JSON object"),
        ('{"text": "a"}\n', "line 1: `valence` is missing"),
        pytest.param("x" * (LONGEST_LINE + 1), "line 1: the line is longer", id="long"),
    ],
)
def test_a_fault_is_named_by_file_and_line(content, message):
    with pytest.raises(SimmerError, match=f"^t.csv, {message}"):
        rows(content)


@pytest.mark.parametrize("cell", ["", "n/a", "nan", "1e999", "1.234,5", None, True, [1]])
def test_a_cell_that_is_no_number_is_refused(cell):
    with pytest.raises(SimmerError, match="line 7: `v` is"):
        Row("t.csv", 7, {"v": cell}).number("v")


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), max_size=5),
    st.sampled_from(DELIMITERS),
)
def test_any_text_survives_csv(texts, delimiter):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerows([("text", "valence"), *((text, 1) for text in texts)])
    assert [row.text("text") for row in rows(file.getvalue())] == texts
