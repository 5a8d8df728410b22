import pytest

from analysis.files.labelled import read_labels, read_ratings
from models.errors import SimmerError

HEADER = "text,valence,arousal,dominance\n"


@pytest.fixture
def file(tmp_path):
    def write(content, name="rows.csv"):
        (tmp_path / name).write_text(content, "utf-8", newline="")
        return [tmp_path / name]

    return write


def test_rows_with_missing_values_are_dropped_and_counted(file):
    table = file(f"{HEADER}ok,1,5.5,10\n,5,5,5\na,,5,5\nb,5,NaN,5\nc,5,5,#N/A\n")
    lines = file(
        '{"text": "a", "valence": 2, "arousal": 3}\n'
        '{"text": "b", "valence": null, "arousal": NaN, "dominance": 4}\n'
        '{"text": "None", "valence": "2", "arousal": 3, "dominance": 4}\n',
        "rows.jsonl",
    )
    assert read_ratings(table + lines) == ([("ok", [1, 5.5, 10]), ("None", [2, 3, 4])], 6)


def test_a_spreadsheets_file_reads_alike(file):
    saved = file(
        "\ufeffMy ratings\r\n\r\n Text ;Valence;AROUSAL;Dominance\r\n;;;\r\nok;1;5,5;10\r\n"
    )
    assert read_ratings(saved) == ([("ok", [1, 5.5, 10])], 0)


def test_another_scale_is_stretched(file):
    assert read_ratings(file(f"{HEADER}ok,1,3,5\n"), 1, 5) == ([("ok", [1, 5.5, 10])], 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{HEADER}a,5,5,5\nb,5,high,5\n", "rows.csv, line 3: `arousal` is 'high'"),
        (f"{HEADER}a,0.5,5,5\n", "line 2: `valence` is 0.5, outside 1 to 10.*--scale"),
        ("text,valence,arousal\na,5,5\n", "no `dominance` column"),
        ('{"text": "a", "valence": 5, "arousal": 5}\n', "`dominance` is missing"),
        (HEADER, "has no rows"),
        ("", "has no rows"),
    ],
)
def test_broken_ratings_are_named(file, content, message):
    with pytest.raises(SimmerError, match=message):
        read_ratings(file(content))


@pytest.mark.parametrize("column", ["Label", "emotion", "sentiment"])
def test_labels_are_found_and_spelt_alike(file, column):
    rows = file(f"text,{column}\na,Joy \nb,\nc,joy\nd,none\n")
    assert read_labels(rows) == ([("a", "joy"), ("c", "joy"), ("d", "none")], 1)


def test_label_zero_and_half_an_emoji_are_kept(file):
    assert read_labels(file('{"text": "a\\ud83d", "label": 0}\n')) == ([("a?", "0")], 0)


@pytest.mark.parametrize("header", ["text,label,emotion", "text,id,My Mood"])
def test_an_unclear_column_must_be_named(file, header):
    rows = file(f"{header}\na,1,joy\n")
    with pytest.raises(SimmerError, match="--label"):
        read_labels(rows)
    assert read_labels(rows, header.split(",")[2]) == ([("a", "joy")], 0)


def test_a_key_that_no_line_has_is_named(file):
    with pytest.raises(SimmerError, match=r"No row of .* has `dominance`"):
        read_ratings(file('{"text": "a", "valence": 5, "arousal": 5}\n', "rows.jsonl"))
