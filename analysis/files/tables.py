"""Reads a table: CSV as spreadsheets and editors save it, or JSON Lines."""

import csv
import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import IO, Any

from analysis.files.opening import (
    LONGEST_LINE,
    extension,
    fault,
    open_file,
    shown_name,
    text_lines,
    unpacked,
)
from models.errors import SimmerError

DELIMITERS = ",;\t|"
JSON_EXTENSIONS = (".json", ".jsonl", ".ndjson")
MOST_TITLE_LINES = 50

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


def quoted(value: object) -> str:
    """Show a cell in an error, cut to a readable length."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:59]}…"


@dataclass(slots=True)
class Row:
    """A record. Its values are strings from CSV, and any JSON value from JSON Lines."""

    file: str
    line: int
    """The line on which it starts."""
    values: dict[str, Any]

    def error(self, problem: str) -> SimmerError:
        """Return an error that names this row's file and line."""
        return fault(self.file, self.line, problem)

    def text(self, column: str) -> str:
        """Return a cell as text, which is empty if the cell is null or absent."""
        value = self.values.get(column)
        if isinstance(value, list | dict):
            raise self.error(f"`{column}` is {quoted(value)}; make it a string.")
        return "" if value is None else str(value)

    def number(self, column: str) -> float:
        """Return a cell as a finite number. A comma is a decimal mark, never a thousands mark."""
        cell = self.text(column).strip().replace("\N{MINUS SIGN}", "-")
        if _NUMBER.fullmatch(cell) and math.isfinite(number := float(cell.replace(",", "."))):
            return number
        shown = quoted(cell) if cell else "empty"
        raise self.error(f"`{column}` is {shown}; write a number such as 3.5, or remove the row.")


@lru_cache(maxsize=256)
def column_name(heading: str) -> str:
    """Normalise a heading: " Reply To" becomes "reply_to"."""
    return "_".join(heading.replace("\ufeff", "").replace("-", " ").casefold().split())


def read_rows(path: Path, required: Sequence[str]) -> Iterator[Row]:
    """Yield the rows of a file that must have some columns, given by their normalised names."""
    with open_file(path) as file, unpacked(file, str(path)) as content:
        yield from rows_in(content, shown_name(path), required)


def is_json(name: str, start: str) -> bool:
    """Tell JSON from CSV by a file's name and first characters."""
    return start.lstrip().startswith("{") or extension(name) in JSON_EXTENSIONS


def rows_in(content: IO[bytes], name: str, required: Sequence[str]) -> Iterator[Row]:
    """Yield the rows of an open file."""
    lines = text_lines(content, name)
    for start, first in enumerate(lines, 1):
        if first.strip():
            read = _json_rows if is_json(name, first) else _csv_rows
            yield from read(chain([first], lines), start, name, required)
            return


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(f"`{column[:40]}`" for column in columns[:12])


def _json_rows(
    lines: Iterator[str], start: int, name: str, required: Sequence[str]
) -> Iterator[Row]:
    remedy = "put one whole JSON object on each line"
    for number, line in enumerate(lines, start):
        if not (line := line.strip().lstrip("\ufeff")):
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deep")
            raise fault(name, number, f"this is not JSON ({cause}); {remedy}.") from error
        if not isinstance(record, dict):
            raise fault(name, number, f"this is not a JSON object; {remedy}.")
        values = {column_name(key): value for key, value in record.items()}
        if missing := [column for column in required if column not in values]:
            problem = f"{_listed(missing)} is missing; each line needs {_listed(required)}."
            raise fault(name, number, problem)
        yield Row(name, number, values)


def _headings(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [column_name(cell) for cell in cells]


def _find_header(
    lines: Iterator[str], start: int, name: str, required: Sequence[str]
) -> tuple[int, str, list[str]]:
    """Skip any title, and return the header's line number, delimiter and columns."""
    best: tuple[tuple[int, int], int, list[str]] = ((-1, 0), start, [])
    for number, line in enumerate(islice(lines, MOST_TITLE_LINES), start):
        splits = [(delimiter, _headings(line, delimiter)) for delimiter in DELIMITERS]
        for delimiter, columns in sorted(splits, key=lambda split: -len(split[1])):
            found = sum(column in columns for column in required)
            if found == len(required) and any(columns):
                return number, delimiter, columns
            if (rank := (found, len(columns))) > best[0]:
                best = (rank, number, columns)
    _, number, columns = best
    missing = [column for column in required if column not in columns]
    raise fault(
        name,
        number,
        f"there is no {_listed(missing)} column among {_listed([c for c in columns if c])}; "
        f"give CSV whose header names {_listed(required)}, or JSON Lines.",
    )


def _csv_rows(
    lines: Iterator[str], start: int, name: str, required: Sequence[str]
) -> Iterator[Row]:
    header, delimiter, columns = _find_header(lines, start, name, required)
    if twice := [column for column in required if columns.count(column) > 1]:
        raise fault(name, header, f"the header names {_listed(twice)} twice; rename one.")
    needed = max((columns.index(column) + 1 for column in required), default=1)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number = header + reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error as error:
            problem = f"a quote is left open or out of place ({error}); mend or remove the row."
            raise fault(name, number, problem) from error
        if cells is None:
            return
        if not any(map(str.strip, cells)):
            continue
        if len(cells) < needed or any(map(str.strip, cells[len(columns) :])):
            problem = f"the row has {len(cells)} cells and the header has {len(columns)}"
            remedy = f"mend or remove it, and put quotes around text that holds {delimiter!r}"
            raise fault(name, number, f"{problem}; {remedy}.")
        # Files that were joined end to end repeat their header.
        if column_name(cells[0][:80]) == columns[0] and [*map(column_name, cells)] == columns:
            continue
        values = dict(zip_longest(columns, cells[: len(columns)], fillvalue=""))
        values.pop("", None)
        yield Row(name, number, values)
