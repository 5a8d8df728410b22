"""Reads the labelled files that `simmer train` and `simmer compare --data` take."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from analysis.files.tables import Row, column_name, is_json, read_rows
from analysis.scoring import check_length
from models.errors import SimmerError
from models.signals import SCALE_MAX, SCALE_MIN, VAD

LABEL_COLUMNS = ("label", "emotion", "sentiment")

_MISSING = {"", "-", "?", "na", "n/a", "#n/a", "<na>", "nan", "none", "null"}


def _rows(paths: Sequence[Path], columns: Sequence[str]) -> Iterator[Row]:
    """A CSV header must name the columns; in JSON Lines, an absent key is a missing value."""
    for path in paths:
        seen: set[str] = set()
        for row in read_rows(path, () if is_json(path.name, "") else columns):
            seen.update(row.values)
            yield row
        if not seen:
            raise SimmerError(f"{path} has no rows: give CSV with a header, or JSON Lines.")
        if absent := [column for column in columns if column not in seen]:
            raise SimmerError(f"No row of {path} has `{absent[0]}`: add it, or rename its key.")


def _text(row: Row) -> str:
    text = row.text("text").strip()
    check_length(text, f"{row.file}, line {row.line}: the text")
    # JSON can hold half of a surrogate pair, which tokenizers refuse.
    return text.encode("utf-8", "replace").decode()


def _rating(row: Row, column: str, low: float, high: float) -> float:
    if not low <= (rating := row.number(column)) <= high:
        raise row.error(
            f"`{column}` is {rating:g}, outside {low:g} to {high:g}; "
            "mend the row, or give the file's range with --scale LOW HIGH."
        )
    return SCALE_MIN + (rating - low) * (SCALE_MAX - SCALE_MIN) / (high - low)


def read_ratings(
    paths: Sequence[Path], low: float = SCALE_MIN, high: float = SCALE_MAX
) -> tuple[list[tuple[str, list[float]]], int]:
    """Return texts with their VAD put on the 1-10 scale, and how many rows lacked a value."""
    rated, dropped = [], 0
    for row in _rows(paths, ("text", *VAD)):
        text = _text(row)
        if text and not any(row.text(name).strip().lower() in _MISSING for name in VAD):
            rated.append((text, [_rating(row, name, low, high) for name in VAD]))
        else:
            dropped += 1
    return rated, dropped


def _label_column(row: Row) -> str | None:
    found = [column for column in LABEL_COLUMNS if column in row.values]
    if len(found) > 1:
        raise row.error(f"both `{found[0]}` and `{found[1]}` are here; choose one with --label.")
    return next(iter(found), None)


def read_labels(
    paths: Sequence[Path], column: str | None = None
) -> tuple[list[tuple[str, str]], int]:
    """Return texts with their labels in lower case, and how many rows lacked either."""
    labelled: list[tuple[str, str]] = []
    dropped = 0
    named = [column_name(column)] if column else []
    for path in paths:
        before = len(labelled)
        for row in _rows([path], ("text", *named)):
            found = named[0] if named else _label_column(row)
            text, label = _text(row), row.text(found).strip().lower() if found else ""
            # "none" is a label in some sets.
            if text and label not in _MISSING - {"none"}:
                labelled.append((text, label))
            else:
                dropped += 1
        if len(labelled) == before:
            raise SimmerError(
                f"{path} has no labelled text: call its column of labels `label`, `emotion` or "
                "`sentiment`, or name it with --label."
            )
    return labelled, dropped
